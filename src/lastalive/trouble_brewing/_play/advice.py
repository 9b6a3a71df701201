"""Whom do we execute? Each move that is open today, played to the end on the same worlds."""

from collections.abc import Iterator
from concurrent.futures import Executor
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import permutations
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd

from lastalive._checks import valid_seed, whole
from lastalive._parallel import run_jobs
from lastalive._stats import Z95, wilson
from lastalive.trouble_brewing._play.game import MAX_GAMES, play_out
from lastalive.trouble_brewing._play.storyteller import Storyteller, draw
from lastalive.trouble_brewing._play.towns import Square, Strategy, check_can_be_sent, valid_town
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import Execution, Move, Nomination, Shot
from lastalive.trouble_brewing._rules.model import Model, valid_model
from lastalive.trouble_brewing._solver.belief import Belief, chances_in
from lastalive.trouble_brewing._solver.deals import Dealer
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.search import Search, search, worth
from lastalive.trouble_brewing._solver.solve import nothing_found, solve, valid_record

MARGIN = 0.03  # On the difference between the best move and any other.
_FIRST_GAMES, _GAMES_IN_A_JOB = 200, 50
_MOST_GAMES = ceil((Z95 / MARGIN) ** 2)  # Enough even if two moves never end alike.
_TOWN_WORLDS, _MOST_LISTED = 400, 500_000


class _Job(NamedTuple):
    """Some games: their `true` worlds, the worlds that the town `weighs`, and a seed."""

    true: Batch
    weighs: Batch
    dealer: Dealer | None
    seed: tuple[int, int]


def advise(
    record: str | Record,
    model: Model | None = None,
    *,
    town: str | Strategy = "reasoning",
    games: int | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A row for each move open today, best first, if `town` then plays the rest of the game.

    The columns are the `move`, `good_wins` with its 95% interval from `low` to `high`, whether it
    is `tied` (the games cannot tell it from the best), the chance that it executes a `saint` and so
    loses at once, and the number of `games`. By default there are enough games to give each
    difference from the best to about 3 points. With three alive, executions need none.
    """
    record, model, strategy = valid_record(record), valid_model(model), valid_town(town)
    games, seed = None if games is None else whole("games", games, 1, MAX_GAMES), valid_seed(seed)
    if workers != 1 and executor is None:
        check_can_be_sent(strategy)
    moves = _open_moves(record)
    goal = max(0.015, 0.5 / (games or MAX_GAMES) ** 0.5)  # Well within the games' own error.
    found = search(record, model, seed, goal=goal, quick=_MOST_LISTED)
    if not (batches := list(found.batches)):
        raise nothing_found(found)
    pool = Batch.join(batches)
    work = partial(_play, record, strategy, options := list(moves.values()))

    def play_games(numbers: range) -> np.ndarray:
        jobs, total = _jobs(pool, found, seed, numbers), ceil(len(numbers) / _GAMES_IN_A_JOB)
        with run_jobs(work, jobs, total, "batch", workers, executor) as results:
            return np.vstack(list(results))

    won = play_games(range(games or _FIRST_GAMES))
    while not games and len(won) < (needed := _games_needed(won)):
        won = np.vstack([won, play_games(range(len(won), needed))])
    table = _table(won, worth(batches) if found.draws else np.inf)
    table["move"], table["games"] = list(moves), len(won)

    chances = chances_in(batches)
    table["saint"] = [chances.saint[m.victim] if isinstance(m, Execution) else 0.0 for m in options]
    if len(record.alive) == 3:
        _compute_executions(table, record, model, seed)
    # Of moves that win as often, the one most likely to win at once comes first.
    table["now"] = [chances.demon[m.victim] if isinstance(m, Execution) else 0.0 for m in options]
    table = table.sort_values(["good_wins", "now"], ascending=False, ignore_index=True)
    return table[["move", "good_wins", "low", "high", "tied", "saint", "games"]]


def _open_moves(record: Record) -> dict[str, Move | None]:
    """The moves by their names, with the executions first."""
    names, alive = record.players, record.alive
    if record.day == 0:
        raise ValueError("the game has not reached day 1; add 'Night 1' to the record")
    if record.executed is not None:
        raise ValueError(
            f"day {record.day} already has its execution, of {names[record.executed]}; "
            "add the next night to the record, or remove that line"
        )
    moves: dict[str, Move | None] = {f"execute {names[seat]}": Execution(seat) for seat in alive}
    moves["pass"] = None
    for seat, other in permutations(alive, 2):
        if record.claims[seat] == "Slayer" and not record.has_shot(seat):
            moves[f"{names[seat]} shoots {names[other]}"] = Shot(seat, other)
        untested = record.claims[seat] == "Virgin" and not record.was_nominated(seat)
        if untested and not record.has_nominated(other):
            moves[f"{names[other]} nominates {names[seat]}"] = Nomination(other, seat)
    return moves


def _jobs(pool: Batch, found: Search, seed: int, numbers: range) -> Iterator[_Job]:
    """The town's worlds are drawn apart from the true ones, so that they give nothing away."""
    is_small = not found.draws and len(pool.origin) <= _TOWN_WORLDS
    for first in numbers[::_GAMES_IN_A_JOB]:
        rng = np.random.Generator(np.random.PCG64([seed, first]))
        true = pool.resampled(min(_GAMES_IN_A_JOB, numbers.stop - first), rng)
        if is_small:
            yield _Job(true, pool, None, (seed, first))
        else:
            yield _Job(true, pool.resampled(_TOWN_WORLDS, rng), found.dealer, (seed, first))


def _play(record: Record, town: Strategy, moves: list[Move | None], job: _Job) -> np.ndarray:
    """Whether good wins, by world and by move. A world's moves all get the same random numbers."""
    model, won = job.true.worlds.model, []
    # The Imp of today may not be tomorrow's.
    record = replace(record, supposed=tuple(s for s in record.supposed if s.what != "Imp"))
    for k, picks in enumerate(job.true.weight.T):
        for move in moves:
            rng, town_rng = (
                np.random.Generator(np.random.PCG64([*job.seed, k, n])) for n in (1, 2)
            )
            world = job.true.worlds.columns(k).but(poisoned=draw(picks, rng))
            square = Square(record, model, town_rng)
            square.samples = _TOWN_WORLDS
            square._belief = Belief(model, job.weighs.copy(), copy(job.dealer))
            won.append(play_out(Storyteller(world, rng, record), town, square, move)[0] == "good")
    return np.reshape(won, (-1, len(moves))).astype(np.int8)


def _behind(won: np.ndarray) -> np.ndarray:
    """By game and move, the best move's result less that move's."""
    return won[:, [won.sum(axis=0).argmax()]] - won  # type: ignore[no-any-return]


def _games_needed(won: np.ndarray) -> int:
    return ceil(_MOST_GAMES * float(_behind(won).var(axis=0).max()))


def _table(won: np.ndarray, sample: float) -> pd.DataFrame:
    """The intervals also allow for the worlds having come from a `sample` of that size."""
    size, behind, rates = 1 / (1 / len(won) + 1 / sample), _behind(won), won.mean(axis=0)
    table = pd.DataFrame([wilson(rate * size, size) for rate in rates], columns=["low", "high"])
    margins = Z95 * np.sqrt((behind.var(axis=0) + 1 / size) / size)
    return table.assign(good_wins=rates, tied=behind.mean(axis=0) <= margins)


def _compute_executions(table: pd.DataFrame, record: Record, model: Model, seed: int) -> None:
    """With three alive, an execution wins if and only if it is the Demon's."""
    solution = solve(record, model, seed=seed)
    demon = solution.seats.demon[list(record.alive)].to_numpy()
    ends = np.clip([demon, demon - solution.error, demon + solution.error], 0, 1)
    table.loc[:2, ["good_wins", "low", "high"]], table.loc[:2, "games"] = ends.T, 0
    table["tied"] = table.high >= table.low[table.good_wins.idxmax()] - 1e-9
