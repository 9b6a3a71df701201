"""Time the Trouble Brewing solver and its games, and write data/brewing_benchmarks.csv.

    uv run python -m tests.benchmarks.brewing

Times are seconds of one core's processor time. It needs Linux or macOS. With --against FOLDER, the
baselines are timed on the package in that folder, such as the src/ of an earlier release.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from unittest.mock import patch

import pandas as pd

from lastalive import trouble_brewing as tb

DATA = Path(__file__).parents[2] / "data"
NAMES = [f"Player {seat}" for seat in range(15)]
CLAIMS = ["Fortune Teller", "Monk", "Soldier", "Mayor", "Saint", "Virgin", "Slayer", "Empath"]
CLAIMS += ["Chef", "Washerwoman", "Librarian", "Investigator", "Undertaker", "Ravenkeeper"]
CLAIMS += ["Butler"]


def seconds(work, *arguments, repeats=1, **options):
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work(*arguments, **options)
        times.append(time.process_time() - began)
    return min(times)


def vague_record(players, days):
    """The hardest kind: no deaths, and only a Fortune Teller's checks, which drop few worlds."""
    lines = [f"Seats: {', '.join(NAMES[:players])}"]
    lines += [f"{name} claims {claim}" for name, claim in zip(NAMES[:players], CLAIMS)]
    for day in range(1, days + 1):
        pair = f"{NAMES[(2 * day - 1) % players]} and {NAMES[2 * day % players]}"
        lines += [f"Night {day}", f"{NAMES[0]} checks {pair}: {'yes' if day == 1 else 'no'}"]
    return "\n".join(lines)


def puzzles(texts):
    return median(seconds(tb.solve, text, repeats=15) for text in texts)


def slowest(texts):
    return max(seconds(tb.solve, text) for text in texts)


def slowest_real(texts):
    def solve(text):
        assert tb.solve(text, tb.REAL_TABLE).error <= 0.03

    return max(seconds(solve, text) for text in texts)


def games(players, count, model="Model"):
    model = tb.REAL_TABLE if model == "real" else tb.Model()
    return seconds(tb.simulate, players, "reasoning", count, model=model) / count


def advice(texts, model):
    return median(seconds(tb.advise, text, model) for text in texts)


def bag():
    nine = "Washerwoman Empath FortuneTeller Monk Virgin Drunk Recluse Poisoner Imp"
    return seconds(tb.bag_odds, nine)


def early_puzzle():
    return seconds(tb.deal, 15, 1, puzzle=True)


def text_of(record):
    """In words that every release reads."""
    return str(record).replace(" by vote", "")


def mornings(sizes, games, model=None, day=None):
    """Of a random town's games, the given morning or else the last."""
    records = [
        tb.play(n, "random", model=model, game=k).record for n in sizes for k in range(games)
    ]
    return [text_of(record.morning(day or record.day)) for record in records]


def work():
    """Each row's goal for the ratio, its job, and the baseline's job if that is another."""
    real = tb.REAL_TABLE
    small = [text_of(tb.deal(7 + seed % 3, puzzle=True, seed=seed).record) for seed in range(10)]
    fifteen = slowest, mornings([15], 5)
    return {
        "Ten puzzles of 7 to 9 players, median": ("1", (puzzles, small), (puzzles, small)),
        "15 players, slowest last morning of five": ("", fifteen, fifteen),
        "Real tables of 7 to 15, slowest last morning of 36": (
            "0.33, aim 1",
            (slowest_real, mornings(range(7, 16), 4, real)),
            fifteen,
        ),
        "15 players, vague, 20 days with no death": ("", (slowest, [vague_record(15, 20)]), None),
        "A day-1 puzzle for 15 players": ("", (early_puzzle,), None),
        "A reasoning game of 8": ("1", (games, 8, 2_000), (games, 8, 2_000)),
        "A reasoning game of 8, real table": (
            "0.125, aim 0.5",
            (games, 8, 500, "real"),
            (games, 8, 2_000),
        ),
        "A reasoning game of 15": ("10, aim 30", (games, 15, 20), (games, 15, 20)),
        "Advice with 9 alive, median of three": (
            "1",
            (advice, mornings([9], 3, None, 1), None),
            (bag,),
        ),
        "Advice with 9 alive, real table, median of three": (
            "1",
            (advice, mornings([9], 3, real, 1), real),
            (bag,),
        ),
    }


def with_memory(job, *arguments):
    result, peak = job(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return result, peak >> (20 if sys.platform == "darwin" else 10)


def in_new_process(job, folder=None):
    path = [folder, *sys.path] if folder else sys.path
    with patch.object(sys, "path", path), ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(with_memory, *job).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="FOLDER")
    against, rows, baselines = parser.parse_args().against, [], {"None": None}
    for name, (goal, job, baseline) in work().items():
        ours, peak = in_new_process(job)
        if repr(baseline) not in baselines:
            baselines[repr(baseline)] = in_new_process(baseline, against)[0]
        rows.append((name, "s", ours, baselines[repr(baseline)], goal, peak))
    table = pd.DataFrame(rows, columns=["work", "unit", "ours", "baseline", "goal", "peak_mb"])
    table.insert(4, "ratio", table.baseline / table.ours)
    table.to_csv(DATA / "brewing_benchmarks.csv", index=False, float_format="%.4g")
    print(table.to_string(index=False, na_rep=""))
