"""The questions that can be asked of a game."""

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lastalive._checks import valid_seed, whole
from lastalive.chain import _exact, _walk
from lastalive.chain._graph import ENDS, NEVER, End, Rules, Weight, explore

MAX_GAMES = 10**15
MAX_ROWS = 10**8
MAX_MOVES = 10**6
MAX_LENGTH = 5_000


class Chain:
    """Every state that `rules` can reach from `start`, and the answers that follow.

    Answers are Fractions if all weights are ints or Fractions, sympy expressions if any weight is
    one, and floats otherwise. Cycles are solved exactly, at a cost that is at worst cubic in the
    number of states on a cycle. Bad rules, or more than `max_states` states, raise a ValueError
    that shows the state.
    """

    def __init__(self, rules: Rules, start: Hashable, *, max_states: int = 1_000_000) -> None:
        if not callable(rules):
            raise ValueError(f"rules must be a function of a state, not {rules!r}")
        self._graph = explore(rules, start, whole("max_states", max_states, 1, ENDS - 1))

    @property
    def states(self) -> list[Any]:
        """The states in which play goes on, nearest to the start first."""
        return list(self._graph.states)

    def odds(self) -> dict[Any, Weight]:
        """The chance, from 0 to 1, of each outcome that can happen, `NEVER` among them."""
        graph = self._graph
        if graph.start >= ENDS:
            return {graph.outcomes[0]: graph.answer(1)}
        chances = _exact.push(graph, self._solved.rows)
        return {graph.outcomes[j - ENDS]: graph.answer(chances[j]) for j in sorted(chances)}

    def chances(self, outcome: Hashable | Callable[[Any], bool]) -> dict[Any, Weight]:
        """For every state, the chance of ending in `outcome`, or in any that passes that test."""
        graph, solved = self._graph, self._solved
        wanted = outcome if callable(outcome) else lambda other: other == outcome
        prize = {ENDS + k: 1 for k, other in enumerate(graph.outcomes) if wanted(other)}
        if not prize and not callable(outcome):
            raise ValueError(f"{outcome!r} is not an outcome; they are {graph.outcomes}")
        return dict(zip(graph.states, map(graph.answer, _exact.pull(graph, solved, prize))))

    def mean_length(self) -> Weight:
        """The expected number of moves; infinity if the game may never end."""
        graph, solved = self._graph, self._solved
        if NEVER in graph.outcomes:
            return math.inf
        lengths = _exact.pull(graph, solved, {}, per_move=1)
        return graph.answer(lengths[0] if lengths else 0)

    def lengths(self, up_to: int = 100) -> pd.DataFrame:
        """The exact `chance` of each `outcome` after each number of `moves` up to `up_to`.

        That may be 5,000 at most. The chances add up to less than one if a game can last longer.
        `NEVER` is counted at the move after which no end can be reached.
        """
        graph = self._graph
        steps = _walk.walk(graph, graph.divide(1, 1), _walk.by_weight(graph))
        table = self._table(list(islice(steps, whole("up_to", up_to, 0, MAX_LENGTH) + 1)), "chance")
        return table.assign(chance=table.chance.map(graph.answer))

    def simulate(self, games: int, *, seed: int = 0, rows: bool = False) -> pd.DataFrame:
        """Play up to 10**15 games: the number of `games` for each `outcome` and number of `moves`.

        All the games that are in one state move together, in one draw. With `rows`, give the same
        games one to a row in random order, up to 10**8. A game may last up to 10**6 moves.
        """
        games = whole("games", games, 1, MAX_ROWS if rows else MAX_GAMES)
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
            (state, graph.states[j] if j < ENDS else End(graph.outcomes[j - ENDS]), chance)
            for i, state in enumerate(graph.states)
            for j, chance in zip(graph.rows[i], map(graph.answer, split(i, 1)))
        ]
        return pd.DataFrame(moves, columns=["state", "successor", "chance"], dtype=object)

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


def one_row_per_game(counts: pd.DataFrame, numeric: list[str], seed: int) -> pd.DataFrame:
    """Repeat each row `games` times, and shuffle. All but the `numeric` become categorical."""
    kinds = np.arange(len(counts), dtype=np.min_scalar_type(len(counts)))
    order = np.repeat(kinds, counts.games)  # As narrow as can be, so the shuffle stays in cache.
    np.random.Generator(np.random.PCG64(seed).jumped()).shuffle(order)
    order = order.astype(np.intp)
    columns = {}
    for name, column in counts.drop(columns="games").items():
        if name in numeric:
            columns[name] = column.to_numpy(np.int32).take(order)
        else:
            kind = pd.Categorical(column)
            columns[name] = pd.Categorical.from_codes(kind.codes.take(order), dtype=kind.dtype)
    return pd.DataFrame(columns, copy=False)
