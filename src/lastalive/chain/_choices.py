"""Best play: settle every choice, from the end of the game backwards, to leave a plain chain.

A side is the set of outcomes that a chooser wants. A plan gives the successor taken at each
choice. Choices on a cycle depend on one another, and are settled together by improving a plan
until no choice can be bettered (policy iteration; Hoffman and Karp's, if there is an opponent).

Each side starts from its safest plan, the one that does best against any opponent. Since endless
play is nobody's win, a side may then find a better reply to the other's plan. If it matters which
side replies first, the game is a standoff, with no one answer.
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
        harshest: Plan = {}  # The choices that leave the other side least.
        unsure: list[int] = []  # Where the chooser can be kept from any chance.
        for side in sides:
            self._optimise(cycle, plan, side)
            safest |= {here: plan[here] for here in self._own(plan, side)}
            harshest |= {here: plan[here] for here in plan if self.side[here] != side}
            unsure += [here for here in self._own(plan, side) if not self.worth[side][here]]
        plan = self._tidied(cycle, safest, [])
        if len(sides) == 2 and self._regrets(plan):
            plan = self._agreed(cycle, safest | {here: harshest[here] for here in unsure}, sides)
        for here, taken in plan.items():
            self.graph.rows[here] = {taken: 1}

    def _agreed(self, cycle: list[int], plan: Plan, sides: list[Side]) -> Plan:
        """The plan that best replies lead to, if the odds do not depend on who replies first."""
        other = self._worths(cycle, self._replies(cycle, plan, sides[::-1]), sides)
        plan = self._tidied(cycle, self._replies(cycle, plan, sides), sides)
        disputed = self._regrets(plan) or [
            here
            for here in plan
            if not all(self._tied(other[side][here], self.worth[side][here]) for side in sides)
        ]
        if disputed:
            raise ValueError(
                f"state {self.graph.states[disputed[0]]!r} is a choice in a standoff: each side "
                "may wait for the other, and the odds depend on which gives way; "
                "add a rule that makes one of them move"
            )
        return plan

    def _replies(self, cycle: list[int], plan: Plan, sides: list[Side]) -> Plan:
        """Let the sides take turns to reply as well as they can, until a plan recurs."""
        plan, seen = dict(plan), []
        while plan not in seen:
            seen.append(dict(plan))
            for side in sides:
                self._improve(cycle, self._own(plan, side), plan, side, max)
        return plan

    def _regrets(self, plan: Plan) -> list[int]:
        """The choices that their side would change, if it knew the other's plan."""
        return [here for here in plan if plan[here] not in self._best(here, self.side[here])]

    def _check_opposed(self, cycle: list[int], sides: list[Side], plan: Plan) -> None:
        if len(sides) > 2:
            raise self._refusal(min(plan), f"{len(sides)} sides choose")
        if len(sides) == 2:
            # Where the two chances do not add up to one, only endless play may be to blame.
            stack, seen = list(self._exits(cycle)), set()
            while stack:
                j = stack.pop()
                if j in seen or self._tied(sum(self.worth[side][j] for side in sides), 1):
                    continue
                if j >= ENDS:
                    raise self._refusal(min(plan), "both sides can lose, or both can win")
                seen.add(j)
                stack += self.graph.rows[j]

    def _optimise(self, cycle: list[int], plan: Plan, side: Side) -> None:
        """Give `side` the plan that does best against any opponent."""
        theirs = [here for here in plan if self.side[here] != side]
        while True:
            if theirs:
                plan |= self._stalling(cycle, plan, side)
            self._improve(cycle, theirs, plan, side, min)
            if not self._switch(cycle, self._own(plan, side), plan, side, max):
                return

    def _improve(
        self, cycle: list[int], free: list[int], plan: Plan, side: Side, goal: Any
    ) -> None:
        """Change the `free` choices until `side` has the most that they allow (or the least)."""
        self._evaluate(cycle, plan, [side])
        while self._switch(cycle, free, plan, side, goal):
            self._evaluate(cycle, plan, [side])

    def _switch(
        self, cycle: list[int], choices: list[int], plan: Plan, side: Side, goal: Any
    ) -> bool:
        """Change each choice that can be strictly bettered, and say whether any was."""
        best = {here: self._best(here, side, goal) for here in choices}
        changes = {here: options[0] for here, options in best.items() if plan[here] not in options}
        plan |= changes
        if changes or self.graph.kind != "float":
            return bool(changes)
        worth = self.worth[side]
        for here in choices:  # Among floats, an apparent tie has to be tried.
            option = goal(plan[here], *best[here], key=worth.get)
            if option != plan[here]:
                tried = self._tried(cycle, plan, here, option, side)
                if not self._tied(tried, worth[here]) and goal(tried, worth[here]) == tried:
                    plan[here] = option
                    return True
        return False

    def _tried(self, cycle: list[int], plan: Plan, here: int, option: int, side: Side) -> Weight:
        """What `here` is worth after one change. Going round can magnify what floats call a tie."""
        return self._worths(cycle, plan | {here: option}, [side])[side][here]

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

    def _tidied(self, cycle: list[int], plan: Plan, wary: list[Side]) -> Plan:
        """The plan, evaluated, with its ties broken. A tie must be one for the `wary` sides too."""
        plan = dict(plan)
        self._evaluate(cycle, plan, list(self.worth))
        while self._prefer_first_options(cycle, plan, wary):
            self._evaluate(cycle, plan, list(self.worth))
        return plan

    def _prefer_first_options(self, cycle: list[int], plan: Plan, wary: list[Side]) -> bool:
        """Break ties for the first option, unless that would circle for ever and lose a chance."""
        before, changed, states = dict(plan), True, set(cycle)

        def as_good(here: int, option: int) -> bool:
            side, worth = self.side[here], self.worth[self.side[here]][here]
            if not all(self._tied(self.worth[s][option], self.worth[s][here]) for s in wary):
                return False
            at_stake = worth or any(self.worth[s][here] for s in wary)
            if at_stake and not self._can_leave(states, plan, here, option):
                return False
            exact = self.graph.kind != "float" or not worth
            return exact or self._tied(self._tried(cycle, plan, here, option, side), worth)

        while changed:
            changed = False
            for here, taken in plan.items():
                tied = self._best(here, self.side[here])
                for option in tied[: tied.index(taken)] if taken in tied else []:
                    if as_good(here, option):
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
        for side, worth in self._worths(cycle, plan, sides).items():
            self.worth[side] |= worth

    def _worths(self, cycle: list[int], plan: Plan, sides: list[Side]) -> dict[Side, Row]:
        """What the cycle's states are worth under a plan, as a game that ends at its exits."""
        self.bar.update(0)
        exits = self._exits(cycle)
        number = {j: k for k, j in enumerate(cycle)} | {j: k for k, j in enumerate(exits, ENDS)}
        rows = [{number[j]: w for j, w in self._row(here, plan).items()} for here in cycle]
        game = Graph(cycle, list(exits), rows, kind=self.graph.kind)
        solved = _exact.without_cycles(game)
        prizes = {side: {number[j]: self.worth[side][j] for j in exits} for side in sides}
        return {side: dict(zip(cycle, _exact.pull(game, solved, prizes[side]))) for side in sides}

    def _best(self, here: int, side: Side, goal: Any = max) -> list[int]:
        """The options, in order, that are worth the most to `side` (or the least, with `min`)."""
        worth, options = self.worth[side], self.graph.rows[here]
        best = goal(worth[j] for j in options)
        return [j for j in options if self._tied(worth[j], best)]

    def _tied(self, a: Weight, b: Weight) -> bool:
        return math.isclose(a, b, rel_tol=1e-12) if self.graph.kind == "float" else bool(a == b)

    def _own(self, plan: Plan, side: Side) -> list[int]:
        return [here for here in plan if self.side[here] == side]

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
