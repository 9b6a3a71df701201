"""Time the Trouble Brewing solver and its games, and write data/brewing_benchmarks.csv.

    uv run python -m tests.benchmarks.brewing

Times are seconds of one core's processor time. It needs Linux or macOS.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import pandas as pd

from lastalive import trouble_brewing as tb
from tests.trouble_brewing.twin import Twin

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


def vague_record(players, days, silent=0, deaths=True):
    """The hardest kind: nothing but a Fortune Teller's checks, which split worlds and drop few."""
    lines = [f"Seats: {', '.join(NAMES[:players])}"]
    lines += [f"{name} claims {claim}" for name, claim in zip(NAMES[: players - silent], CLAIMS)]
    for day in range(1, days + 1):
        pair = f"{NAMES[2 * day - 1]} and {NAMES[2 * day]}"
        lines += [f"Night {day}", f"{NAMES[0]} checks {pair}: {'yes' if day == 1 else 'no'}"]
        lines += [f"{NAMES[players - day]} dies"] * (deaths and day > 1) + [f"Day {day}"]
    return "\n".join(lines)


def puzzles():
    texts = [str(tb.deal(7 + seed % 3, puzzle=True, seed=seed).record) for seed in range(10)]
    ours = median(seconds(tb.solve, text, repeats=5) for text in texts)
    twin = median(seconds(Twin(tb.read_record(text), tb.Model()).chances) for text in texts)
    return {"unit": "s", "ours": ours, "baseline": twin, "ratio": twin / ours}


def fifteen_players():
    records = [tb.play(15, "random", game=game).record for game in range(5)]
    mornings = [record.morning(day) for record in records for day in {1, record.day}]
    return {"unit": "s", "ours": max(seconds(tb.solve, morning) for morning in mornings)}


def one_record(text, fibs=0):
    return {"unit": "s", "ours": seconds(tb.solve, text, fibs=fibs)}


def games(players, count):
    return {"unit": "games/s", "ours": count / seconds(tb.simulate, players, "reasoning", count)}


def with_memory(work, *arguments):
    row = work(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return row | {"peak_mb": peak >> (20 if sys.platform == "darwin" else 10)}


WORK = {
    "Ten puzzles of 7 to 9 players, median": ("10x, aim 30x", puzzles),
    "15 players, slowest morning of five games": ("10 s, aim 2 s", fifteen_players),
    "15 players, vague, 7 days": ("10 s", one_record, vague_record(15, 7)),
    "15 players, vague, 7 days with no death": ("10 s", one_record, vague_record(15, 7, 0, False)),
    "9 players, vague, three silent": ("", one_record, vague_record(9, 3, 3)),
    "12 players, vague, one silent": ("", one_record, vague_record(12, 4, 1)),
    "12 players, vague, fibs": ("", one_record, vague_record(12, 3), 0.1),
    "Reasoning town, 8 players": ("32, aim 96", games, 8, 1_000),
    "Reasoning town, 15 players": ("under 1 GB", games, 15, 10),
}

if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        rows = [
            {"work": name, **fresh.submit(with_memory, *job).result(), "goal": goal}
            for name, (goal, *job) in WORK.items()
        ]
    table = pd.DataFrame(rows)[["work", "unit", "ours", "baseline", "ratio", "goal", "peak_mb"]]
    table.to_csv(DATA / "brewing_benchmarks.csv", index=False, float_format="%.4g")
    print(table.to_string(index=False, na_rep=""))
