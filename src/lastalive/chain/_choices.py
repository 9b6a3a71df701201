"""Best play: settle every choice, from the end of the game backwards, to leave a plain chain.

A side is the set of outcomes that a chooser wants. A plan gives the successor taken at each
choice. Choices on a cycle depend on one another, and are settled together by improving a plan
until no choice can be bettered (policy iteration; Hoffman and Karp's, if there is an opponent).
"""

import math
import warnings
from typing import Any

from lastalive._progress import progress
from lastalive.chain import _exact
from lastalive.chain._graph import ENDS, NEVER, Graph, Row, Weight

Side = frozenset[int]
Plan = dict[int, int]


class BestPlay:
    """Replaces the row of each choice in the graph by its best option."""

    def __init__(self, graph: Graph) -> None:
        if graph.kind == "symbolic":
            state = graph.states[min(graph.choices)]
            raise ValueError(f"state {state!r} is a choice, and symbols cannot be compared")
        self.graph = graph
        self.side = {here: _side(graph, here) for here in graph.choices}
        ends = range(ENDS, ENDS + len(graph.outcomes))
        # For each side, its chance from every outcome and from every state settled so far.
        self.worth: dict[Side, Row] = {
            side: {end: graph.divide(int(end in side), 1) for end in ends}
            for side in set(self.side.values())
        }
        groups = _exact.components(graph.rows)
        with progress(total=len(graph.rows), unit="state") as self.bar:
            for group in reversed(groups):
                if len(group) == 1 and group[0] not in graph.rows[group[0]]:
                    self._settle_state(group[0])
                else:
                    self._settle_cycle(group)
                self.bar.update(len(group))
        del self.bar

    def _settle_state(self, here: int) -> None:
        if here in self.side:
            self.graph.rows[here] = {self._best(here, self.side[here])[0]: 1}
        row = self.graph.rows[here]
        for worth in self.worth.values():
            total = sum(weight * worth[j] for j, weight in row.items())
            worth[here] = self.graph.divide(total, sum(row.values()))

    def _settle_cycle(self, cycle: list[int]) -> None:
        plan = {here: next(iter(self.graph.rows[here])) for here in cycle if here in self.side}
        sides = list(dict.fromkeys(self.side[here] for here in plan))
        self._check_opposed(cycle, sides, plan)
        safest: Plan = {}
        for side in sides:
            self._optimise(cycle, plan, side)
            safest |= {here: plan[here] for here in plan if self.side[here] == side}
        self._evaluate(cycle, safest, list(self.worth))
        while self._prefer_first_options(set(cycle), safest):
            self._evaluate(cycle, safest, list(self.worth))
        for here, taken in safest.items():
            if taken not in self._best(here, self.side[here]):
                raise self._refusal(here, "each side does best to wait for the other")
        for here, taken in safest.items():
            self.graph.rows[here] = {taken: 1}

    def _check_opposed(self, cycle: list[int], sides: list[Side], plan: Plan) -> None:
        if len(sides) > 2:
            raise self._refusal(min(plan), f"{len(sides)} sides choose")
        if len(sides) == 2:
            for j in self._exits(cycle):
                if not self._tied(sum(self.worth[side][j] for side in sides), 1):
                    raise self._refusal(min(plan), "both sides can lose, or both can win")

    def _optimise(self, cycle: list[int], plan: Plan, side: Side) -> None:
        """Give `side` the plan that does best against any opponent."""
        own = [here for here in plan if self.side[here] == side]
        theirs = [here for here in plan if self.side[here] != side]
        while True:
            if theirs:
                plan |= self._stalling(cycle, plan, side)
            self._evaluate(cycle, plan, [side])
            while self._switch(theirs, plan, side, min):
                self._evaluate(cycle, plan, [side])
            if not self._switch(own, plan, side, max):
                return

    def _switch(self, choices: list[int], plan: Plan, side: Side, goal: Any) -> bool:
        """Change each choice that can be strictly bettered, and say whether any was."""
        best = {here: self._best(here, side, goal) for here in choices}
        changes = {here: options[0] for here, options in best.items() if plan[here] not in options}
        plan |= changes
        return bool(changes)

    def _stalling(self, cycle: list[int], plan: Plan, side: Side) -> Plan:
        """The opponent's choices that leave `side` no chance at all, if only by endless play.

        No single switch finds these, because going round once more looks like a tie.
        """
        hopeless = {*cycle, *(j for j in self._exits(cycle) if not self.worth[side][j])}
        theirs = {here for here in plan if self.side[here] != side}

        def stays_hopeless(here: int) -> bool:
            if here in theirs:
                return not hopeless.isdisjoint(self.graph.rows[here])
            return hopeless.issuperset(self._row(here, plan))

        left = cycle
        while escaped := {here for here in left if not stays_hopeless(here)}:
            hopeless -= escaped
            left = [here for here in left if here in hopeless]
        return {
            here: next(j for j in self.graph.rows[here] if j in hopeless)
            for here in theirs & hopeless
        }

    def _prefer_first_options(self, cycle: set[int], plan: Plan) -> bool:
        """Break ties for the first option, unless that would circle for ever and lose a chance."""
        before, changed = dict(plan), True
        while changed:
            changed = False
            for here, taken in plan.items():
                nothing_to_lose = not self.worth[self.side[here]][here]
                tied = self._best(here, self.side[here])
                for option in tied[: tied.index(taken)] if taken in tied else []:
                    if nothing_to_lose or self._can_leave(cycle, plan, here, option):
                        plan[here], changed = option, True
                        break
        return plan != before

    def _can_leave(self, cycle: set[int], plan: Plan, here: int, option: int) -> bool:
        """Whether play can get from `option` out of the cycle without coming back `here`."""
        seen, stack = {here}, [option]
        while stack:
            if (state := stack.pop()) not in cycle:
                return True
            if state not in seen:
                seen.add(state)
                stack += self._row(state, plan)
        return False

    def _evaluate(self, cycle: list[int], plan: Plan, sides: list[Side]) -> None:
        """Find what the cycle's states are worth under a plan, as a game that ends at its exits."""
        self.bar.update(0)
        exits = self._exits(cycle)
        number = {j: k for k, j in enumerate(cycle)} | {j: k for k, j in enumerate(exits, ENDS)}
        rows = [{number[j]: w for j, w in self._row(here, plan).items()} for here in cycle]
        game = Graph(cycle, list(exits), rows, kind=self.graph.kind)
        solved = _exact.without_cycles(game)
        for side in sides:
            prize = {number[j]: self.worth[side][j] for j in exits}
            self.worth[side].update(zip(cycle, _exact.pull(game, solved, prize)))

    def _best(self, here: int, side: Side, goal: Any = max) -> list[int]:
        """The options, in order, that are worth the most to `side` (or the least, with `min`)."""
        worth, options = self.worth[side], self.graph.rows[here]
        best = goal(worth[j] for j in options)
        return [j for j in options if self._tied(worth[j], best)]

    def _tied(self, a: Weight, b: Weight) -> bool:
        return math.isclose(a, b, rel_tol=1e-12) if self.graph.kind == "float" else bool(a == b)

    def _row(self, here: int, plan: Plan) -> Row:
        return {plan[here]: 1} if here in plan else self.graph.rows[here]

    def _exits(self, cycle: list[int]) -> set[int]:
        return {j for here in cycle for j in self.graph.rows[here]}.difference(cycle)

    def _refusal(self, here: int, reason: str) -> ValueError:
        return ValueError(
            f"state {self.graph.states[here]!r} is a choice on a cycle where {reason}; "
            "best play on a cycle is defined for one side, or for two of which exactly one wins"
        )


def _side(graph: Graph, here: int) -> Side:
    """The outcomes that this chooser wants. None at all may be the game, or may be a slip."""
    wants = graph.choices[here].wants
    side = frozenset(graph.matching(wants))
    if not side and not callable(wants):
        problem = f"wants {wants!r}, but the outcomes are {graph.outcomes}"
        if wants == NEVER or str(wants).lower() in [str(o).lower() for o in graph.outcomes]:
            raise ValueError(f"state {graph.states[here]!r} {problem}")
        if len(graph.outcomes) > 1:
            warnings.warn(f"a Choice {problem}, so it takes its first option", stacklevel=1)
    return side
