"""Many games, on any number of processes, and good's share of them."""

from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import pandas as pd

from lastalive._checks import valid_seed, whole
from lastalive._parallel import run_jobs
from lastalive._stats import wilson
from lastalive.trouble_brewing._play.game import MAX_GAMES, Setting, play_one, setting
from lastalive.trouble_brewing._play.towns import TOWNS, Strategy, check_can_be_sent
from lastalive.trouble_brewing._rules.bags import legal_bag
from lastalive.trouble_brewing._rules.model import REAL_TABLE, Model
from lastalive.trouble_brewing._rules.script import minions_among

_GAMES_IN_A_JOB = 20
_USUAL_GAMES = {1: 2_000, 2: 500, 3: 100}  # By the number of Minions.


def simulate(
    table: int | Iterable[str],
    town: str | Strategy = "reasoning",
    games: int = 1_000,
    *,
    model: Model | None = None,
    expects: Model | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Play games as `play` does. A row for each: `game`, `winner`, `ending`, `days` and `bag`.

    One seed deals the same tables to every town. The result does not depend on `workers` or on the
    `executor`, as long as the town remembers nothing from one game to the next.
    """
    run, games = setting(table, town, model, expects, seed), whole("games", games, 1, MAX_GAMES)
    if workers != 1 and executor is None:
        check_can_be_sent(run.town)
    jobs = [range(games)[first:][:_GAMES_IN_A_JOB] for first in range(0, games, _GAMES_IN_A_JOB)]
    with run_jobs(partial(_rows, run), jobs, len(jobs), "batch", workers, executor) as results:
        rows = [row for result in results for row in result]
    return pd.DataFrame(rows, columns=["game", "winner", "ending", "days", "bag"])


def _rows(run: Setting, numbers: range) -> list[tuple[object, ...]]:
    games = [play_one(run, number) for number in numbers]
    return [
        (number, game.winner, game.ending, game.record.day, frozenset(game.characters))
        for number, game in zip(numbers, games)
    ]


def win_rate(games: pd.DataFrame) -> dict[str, float]:
    """For rows from `simulate`: the number of `games`, `good_wins`, and its 95% interval."""
    wins = int((games.winner == "good").sum())
    low, high = wilson(wins, len(games))
    return {"games": len(games), "good_wins": wins / max(len(games), 1), "low": low, "high": high}


def bag_odds(
    bag: Iterable[str],
    games: int | None = None,
    *,
    model: Model | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Good's chance with this bag and with the average bag of its size.

    The towns are the random and the reasoning one, and under `REAL_TABLE` the casual one too. Each
    row plays `games` games: by default 2,000 (1,000 under `REAL_TABLE`), but 500 from 10
    players and 100 from 13.
    """
    bag, seed = legal_bag(bag), valid_seed(seed)
    towns = [town for town in TOWNS if town != "casual" or model == REAL_TABLE]
    if games is None:
        games = min(_USUAL_GAMES[minions_among(len(bag))], 1_000 if model == REAL_TABLE else 2_000)
    run = partial(simulate, games=games, model=model, seed=seed, workers=workers, executor=executor)
    tables: dict[str, int | tuple[str, ...]] = {"this": bag, "average": len(bag)}
    return pd.DataFrame(
        {"bag": name, "town": town, **win_rate(run(table, town)), "seed": seed}
        for name, table in tables.items()
        for town in towns
    )
