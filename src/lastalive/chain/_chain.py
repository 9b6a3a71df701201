"""The questions that can be asked of a game."""

import math
import warnings
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lastalive._checks import flag, valid_seed, whole
from lastalive._rows import MAX_GAMES, MAX_ROWS, one_row_per_game
from lastalive.chain import _exact, _walk
from lastalive.chain._choices import BestPlay
from lastalive.chain._explore import explore
from lastalive.chain._graph import ENDS, NEVER, Rules, Weight

MAX_MOVES = 10**6
MAX_LENGTH = 5_000
USUAL_LENGTH = 100


class Chain:
    """Every state that `rules` can reach from `start`, and the answers that follow.

    Answers are Fractions if all weights are ints, Fractions or Decimals, sympy expressions if any
    weight is one, and floats otherwise. `exact=False` asks for floats, which are far faster in a
    long game. Where the rules give a `Choice`, every answer assumes best play.

    Cycles are solved exactly, at a cost that is at worst cubic in the number of states on a cycle.
    Long work shows progress. Bad rules, or more than `max_states` states, raise a ValueError that
    shows the state.
    """

    def __init__(
        self, rules: Rules, start: Hashable, *, max_states: int = 1_000_000, exact: bool = True
    ) -> None:
        if not callable(rules):
            raise ValueError(f"rules must be a function of a state, not {rules!r}")
        max_states = whole("max_states", max_states, 1, ENDS - 1)
        self._graph = explore(rules, start, max_states, flag("exact", exact))
        self._play = BestPlay(self._graph) if self._graph.choices else None

    @property
    def states(self) -> list[Any]:
        """The states in which play goes on, nearest to the start first, whatever is chosen."""
        return list(self._graph.states)

    def odds(self) -> dict[Any, Weight]:
        """The chance, from 0 to 1, of each outcome that can happen, `NEVER` among them."""
        graph = self._graph
        if graph.start >= ENDS:
            return {graph.outcomes[0]: graph.answer(1)}
        chances = _exact.push(graph, self._solved)
        return {graph.outcomes[j - ENDS]: graph.answer(chances[j]) for j in sorted(chances)}

    def chances(self, outcome: Hashable | Callable[[Any], bool]) -> dict[Any, Weight]:
        """For every state, the chance of ending in `outcome`, or in any that passes that test."""
        graph, solved = self._graph, self._solved
        prize = dict.fromkeys(graph.matching(outcome), 1)
        if not prize and not callable(outcome):
            raise ValueError(f"{outcome!r} is not an outcome; they are {graph.outcomes}")
        return dict(zip(graph.states, map(graph.answer, _exact.pull(graph, solved, prize))))

    def mean_length(self) -> Weight:
        """The expected number of moves; infinity if the game may never end."""
        graph, solved = self._graph, self._solved
        if NEVER in graph.outcomes and NEVER in self.odds():
            return math.inf
        lengths = _exact.pull(graph, solved, {}, per_move=1)
        return graph.answer(lengths[0] if lengths else 0)

    def lengths(self, up_to: int = USUAL_LENGTH) -> pd.DataFrame:
        """The exact `chance` of each `outcome` after each number of `moves` up to `up_to`.

        That may be 5,000 at most. The chances add up to less than one if a game can last longer;
        at the default limit, a warning tells of more than 0.1% left out. `NEVER` is counted at the
        move after which no end can be reached.
        """
        graph = self._graph
        steps = _walk.walk(graph, graph.divide(1, 1), _walk.by_weight(graph))
        table = self._table(list(islice(steps, whole("up_to", up_to, 0, MAX_LENGTH) + 1)), "chance")
        if up_to == USUAL_LENGTH and graph.kind != "symbolic":
            left_out = 1 - sum(map(float, table.chance))
            if left_out > 0.001:
                problem = f"{left_out:.1%} of games last longer than up_to={up_to} and are left out"
                warnings.warn(problem, stacklevel=2)
        return table.assign(chance=table.chance.map(graph.answer))

    def simulate(self, games: int, *, seed: int = 0, rows: bool = False) -> pd.DataFrame:
        """Play up to 10**15 games: the number of `games` for each `outcome` and number of `moves`.

        All the games that are in one state move together, in one draw. With `rows`, give the same
        games one to a row in random order, up to 10**8. A game may last up to 10**6 moves.
        """
        games = whole("games", games, 1, MAX_ROWS if flag("rows", rows) else MAX_GAMES)
        rng = np.random.Generator(np.random.PCG64(valid_seed(seed)))
        steps = _walk.walk(self._graph, games, _walk.by_lot(self._graph, rng))
        counts = self._table(list(islice(steps, MAX_MOVES + 1)), "games")
        if counts.games.sum() < games:
            raise ValueError(f"a game lasted more than {MAX_MOVES:,} moves; use exact odds")
        return one_row_per_game(counts, ["moves"], seed) if rows else counts

    def transitions(self) -> pd.DataFrame:
        """Every move: its `state`, its `successor` (a state or an `End`) and its `chance`."""
        graph = self._graph
        split = _walk.by_weight(graph)
        moves = [
            (state, graph.successor(j), chance)
            for i, state in enumerate(graph.states)
            for j, chance in zip(graph.rows[i], map(graph.answer, split(i, 1)))
        ]
        return pd.DataFrame(moves, columns=["state", "successor", "chance"], dtype=object)

    def decisions(self) -> pd.DataFrame:
        """Every `option` of every `Choice`: its `state`, what the chooser `wants`, and `chosen`.

        `chance` is that of what the chooser wants, after this option and best play from there on.
        """
        graph, rows = self._graph, []
        for here, choice in graph.choices.items():
            assert self._play
            worth = self._play.worth[self._play.side[here]]
            chosen = next(name for name, j in choice.options.items() if j in graph.rows[here])
            rows += [
                (graph.states[here], choice.wants, name, graph.answer(worth[j]), name is chosen)
                for name, j in choice.options.items()
            ]
        columns = ["state", "wants", "option", "chance", "chosen"]
        return pd.DataFrame(rows, columns=columns, dtype=object).astype({"chosen": bool})

    @cached_property
    def _solved(self) -> _exact.Acyclic:
        return _exact.without_cycles(self._graph)

    def _table(self, steps: list[dict[int, Weight]], column: str) -> pd.DataFrame:
        rows = [
            (self._graph.outcomes[j - ENDS], moves, ended[j])
            for moves, ended in enumerate(steps)
            for j in sorted(ended)
        ]
        return pd.DataFrame(rows, columns=["outcome", "moves", column])
