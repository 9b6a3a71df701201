"""Trouble Brewing: the tables behind notebooks 9 and 10 and the cheat sheet.

Each function returns a table, and takes the number of games so that a notebook can run it small.
A row names its `Run`, and carries a fingerprint of that run's first games for a test to replay.
"""

import hashlib
import json
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
import pandas as pd
from files import ROOT, read_table, save_table

from lastalive import trouble_brewing as tb
from lastalive.saving import write_whole

WORKERS = int(os.environ.get("LASTALIVE_WORKERS", os.cpu_count() or 1))
SHEET = ROOT / "src" / "lastalive" / "plots" / "cheat_sheet.json"
REAL, PLAIN = tb.REAL_TABLE, tb.Model()
FINGERPRINTED = 8  # Games at each size.
SEEDS = {"first": 2001, "fresh": 2002}  # Rules of thumb are drawn from one and tested on the other.


def with_more_samples(square):
    square.samples = 10_000
    return tb.Town()(square)


PLANS = {"usual": {}, "never pass": {"pass_at": ()}, "skip day 1": {"skip_day_1": True}}
SKILLS = {"random": 0, "casual": 0.1, "reasoning": 1}
_TESTABLE = {name: REAL.bluffs[name] for name in ("Virgin", "Slayer")}
_QUIET = {name: weight for name, weight in REAL.bluffs.items() if name not in _TESTABLE}

# Each habit of a real table, and the model without it.
WITHOUT = {
    "evil shields the Imp": replace(REAL, blames_imp=1),
    "evil frames good players": replace(REAL, blames_good=1),
    "evil keeps to free bluffs": replace(REAL, shown=0, any_bluff=PLAIN.any_bluff),
    "evil shuns the Virgin and Slayer": replace(REAL, bluffs=_QUIET),
    "evil likes bluffs with no reports": replace(REAL, bluffs=_TESTABLE),
    "evil aims at those who learn": replace(REAL, kills={}, poisons={}),
    "the Spy uses its sight": replace(REAL, sight=0),
    "all of evil's habits": replace(PLAIN, lies=REAL.lies, quiet=REAL.quiet),
    "good players lie": replace(REAL, lies=0),
    "players keep quiet": replace(REAL, quiet=0),
}
MODELS = {"real": REAL, "puzzle": PLAIN, "one fibber": tb.Model(fibs=1)}
MODELS |= {f"without: {habit}": model for habit, model in WITHOUT.items()}


class Run(NamedTuple):
    """Games with random bags. `players` is a size, or several with spaces between."""

    players: str
    town: str
    seed: int
    model: str = "real"
    plan: str = "usual"

    def play(self, games: int, workers: int = WORKERS) -> pd.DataFrame:
        """This many games at each size."""
        if self.town in SKILLS:
            town = tb.Town(SKILLS[self.town], **PLANS[self.plan])
        else:
            town = {"reasoning from 10000": with_more_samples}[self.town]
        options = {"model": MODELS[self.model], "seed": self.seed, "workers": workers}
        sizes = map(int, str(self.players).split())
        parts = [tb.simulate(n, town, games, **options).assign(players=n) for n in sizes]
        return pd.concat(parts, ignore_index=True)

    def row(self, games: pd.DataFrame) -> dict:
        return {**self._asdict(), "fingerprint": fingerprint(games), **tb.win_rate(games)}


def fingerprint(games: pd.DataFrame) -> str:
    """A digest of the first games at each size: the bag, the winner, the ending and the length."""
    first = games[games.game < FINGERPRINTED]
    outcomes = list(zip(map(sorted, first.bag), first.winner, first.ending, first.days))
    return digest(outcomes)


def digest(values: list) -> str:
    return "#" + hashlib.sha256(json.dumps(values).encode()).hexdigest()[:10]


def mean_of(values: pd.Series) -> dict:
    mean, margin = values.mean(), 1.96 * values.sem()
    return {"change": mean, "change_low": mean - margin, "change_high": mean + margin}


def change(games: pd.DataFrame, baseline: pd.DataFrame) -> dict:
    """The change in good's chance on the same deals, with its paired 95% interval."""
    return mean_of(1 * (games.winner == "good") - (baseline.winner == "good"))


def wins(games: int = 640, sizes: range = range(5, 16), seed: int = 2000) -> pd.DataFrame:
    runs = [Run(str(players), town, seed) for players in sizes for town in SKILLS]
    return pd.DataFrame(run.row(run.play(games)) for run in runs)


def fit_worth(games: pd.DataFrame) -> pd.DataFrame:
    """The change in good's chance when a character replaces an average one of its kind.

    This is a least-squares fit of the win on the bag, within each table size. Each kind's worths
    sum to zero, and the intervals are White's, since a win's variance depends on the bag.
    """
    kinds = pd.Series(tb.CHARACTERS)
    bags = pd.DataFrame({name: [name in bag for bag in games.bag] for name in kinds.index}) * 1.0
    bags -= bags.T.groupby(kinds).transform("mean").T
    bags["won"] = 1.0 * (games.winner == "good")
    bags -= bags.groupby(games.players).transform("mean")
    won, x = bags.pop("won").to_numpy(), bags.to_numpy()
    weights = np.linalg.pinv(x, rcond=1e-9)
    worths = weights @ won
    margins = 1.96 * np.sqrt(weights**2 @ (won - x @ worths) ** 2)
    table = pd.DataFrame({"character": kinds.index, "kind": kinds.to_numpy(), "change": worths})
    table = table.assign(change_low=worths - margins, change_high=worths + margins)
    return table[table.character != "Imp"]


def worth(games: int = 3_000) -> pd.DataFrame:
    """The casual town's games are quick and its results noisy, so it plays twice as many."""
    tables = []
    for (town, times), seed in product({"casual": 2, "reasoning": 1}.items(), SEEDS.values()):
        run = Run("7 8 9 10", town, seed)
        played = run.play(times * games)
        tables.append(pd.DataFrame([run.row(played)]).merge(fit_worth(played), how="cross"))
    return pd.concat(tables, ignore_index=True)


def passing(games: int = 1_800) -> pd.DataFrame:
    """Each plan against the usual one, which passes only at four. The casual town plays more."""
    rows, towns = [], {"casual": 3, "reasoning": 1}
    for town, players, seed in product(towns, ["7 9", "8", "10"], SEEDS.values()):
        each = max(2, towns[town] * games // len(players.split()))
        runs = [Run(players, town, seed, plan=plan) for plan in PLANS]
        played = [run.play(each) for run in runs]
        rows += [run.row(these) | change(these, played[0]) for run, these in zip(runs, played)]
    return pd.DataFrame(rows)


def habits(games: int = 3_000, seed: int = 2003) -> pd.DataFrame:
    """Each model against the real table, for a town that knows which one it faces."""
    runs = [Run("8", "reasoning", seed, model) for model in MODELS]
    runs += [Run("8", "random", seed, model) for model in ("real", "puzzle", "one fibber")]
    played = {run: run.play(games) for run in runs}
    return pd.DataFrame(
        run.row(these) | change(these, played[run._replace(model="real")])
        for run, these in played.items()
    )


def small_samples(games: int = 1_600, seed: int = 2004) -> pd.DataFrame:
    """What a town gains by reasoning from ten times as many deals."""
    rows = []
    for players, model, count in ("8", "real", games), ("15", "puzzle", games // 5):
        runs = [Run(players, town, seed, model) for town in ("reasoning", "reasoning from 10000")]
        played = [run.play(count) for run in runs]
        rows += [run.row(these) | change(these, played[0]) for run, these in zip(runs, played)]
    return pd.DataFrame(rows)


def by_name(record: tb.Record) -> dict:
    """Every move, by the name that `advise` gives it."""
    names, moves = record.players, {"pass": None}
    for a, b in permutations(record.alive, 2):
        moves[f"execute {names[a]}"] = tb.Execution(a)
        moves[f"{names[a]} shoots {names[b]}"] = tb.Shot(a, b)
        moves[f"{names[a]} nominates {names[b]}"] = tb.Nomination(a, b)
    return moves


def advised_game(players: int, seed: int, number: int) -> dict:
    """One game for a town that takes the advice from five alive, and for the reasoning town.

    Wherever the two would move differently, new games from there measure the `expected` gain.
    Its sum estimates the same thing as the difference in wins, with far less noise.
    """
    gains = []

    def advised(square):
        own, record = tb.Town()(square), square.record
        if len(record.alive) > 5:
            return own
        moves, draws = by_name(record), 2 * (100 * number + len(record.events))
        best = tb.advise(record, REAL, games=300, seed=draws).move[0]
        if moves[best] != own:
            again = tb.advise(record, REAL, games=100, seed=draws + 1).set_index("move").good_wins
            gains.append(again[best] - next(again[name] for name in moves if moves[name] == own))
        return moves[best]

    facts = {"players": players, "seed": seed, "game": number}
    towns = {"advised": advised, "reasoning": "reasoning"}
    games = {key: tb.play(players, towns[key], model=REAL, seed=seed, game=number) for key in towns}
    winners = {key: game.winner for key, game in games.items()}
    outcomes = [[str(game), game.winner, game.ending] for game in games.values()]
    changes = {"changes": len(gains), "expected": sum(gains)}
    return facts | {"fingerprint": digest(outcomes)} | winners | changes


def advice(games: int = 130, seed: int = 2005) -> pd.DataFrame:
    with ProcessPoolExecutor(WORKERS) as pool:
        return pd.DataFrame(pool.map(advised_game, *zip(*product([7, 8], [seed], range(games)))))


def sampling_errors(players: int, model: str, seed: int, number: int) -> list[dict]:
    """Sampled answers on a game's last morning, against the exact one or else a long run."""
    record = tb.play(players, "random", model=MODELS[model], seed=seed, game=number).record
    record, is_large = record.morning(record.day), players > 6 and model == "real"
    truth = tb.solve(record, MODELS[model], samples=600_000 if is_large else None, seed=99)
    against = {"against": "exact" if truth.exact else "long run", "its_error": truth.error}
    facts = {"players": players, "model": model, "seed": seed, "game": number, "day": record.day}
    rows = []
    for draw in range(3):
        found = tb.solve(record, MODELS[model], samples=None if is_large else 8_000, seed=draw)
        actual = (found.seats.demon - truth.seats.demon).abs().max()
        answer = {"draw": draw, "samples": found.samples, "error": found.error, "actual": actual}
        rows.append(facts | {"fingerprint": digest([str(record)])} | against | answer)
    return rows


def errors(seed: int = 2006) -> pd.DataFrame:
    games = {(5, "real"): 20, (10, "one fibber"): 10, (14, "puzzle"): 10}
    games |= {(players, "real"): 4 for players in (11, 12, 13, 14, 15)}
    cases = [(*table, seed, number) for table, count in games.items() for number in range(count)]
    with ProcessPoolExecutor(WORKERS) as pool:
        return pd.DataFrame(row for rows in pool.map(sampling_errors, *zip(*cases)) for row in rows)


def tested(table: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """The fresh games' rows. One `holds` if both sets of games put it on the same side of zero."""
    table = table.assign(side=1 * (table.change_low > 0) - (table.change_high < 0))
    first, fresh = (table[table.seed == seed].set_index(list(keys)) for seed in SEEDS.values())
    return fresh.assign(holds=(first.side * fresh.side == 1), first=first.change).reset_index()


def sheet_figures() -> dict:
    """An installed package has no data/, so it carries the figures that its cheat sheet prints."""
    changes = ["change", "change_low", "change_high", "holds", "games"]
    worths = tested(read_table("brewing_worth.csv"), "town", "character")
    plans = tested(read_table("brewing_passing.csv"), "town", "players", "plan")
    tables = {
        "wins": read_table("brewing_wins.csv")[
            ["players", "town", "games", "good_wins", "low", "high"]
        ],
        "worth": worths[["town", "character", *changes]],
        "passing": plans[plans.plan != "usual"][["town", "players", "plan", *changes]],
    }
    return {name: table.to_dict("list") for name, table in tables.items()}


def sheet() -> None:
    lines = [f'"{name}": {json.dumps(table)}' for name, table in sheet_figures().items()]
    write_whole(SHEET, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


EXPERIMENTS = {
    "brewing-errors": lambda: save_table(errors().round(5), "brewing_errors.csv"),
    "brewing-wins": lambda: save_table(wins().round(5), "brewing_wins.csv"),
    "brewing-worth": lambda: save_table(worth().round(5), "brewing_worth.csv"),
    "brewing-passing": lambda: save_table(passing().round(5), "brewing_passing.csv"),
    "brewing-habits": lambda: save_table(habits().round(5), "brewing_habits.csv"),
    "brewing-samples": lambda: save_table(small_samples().round(5), "brewing_samples.csv"),
    "brewing-advice": lambda: save_table(advice().round(5), "brewing_advice.csv"),
    "brewing-sheet": sheet,
}
