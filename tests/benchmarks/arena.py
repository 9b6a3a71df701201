"""Time the arena against release 0.1.0 in one run, and time a table of five silent guests.

    uv run python tests/benchmarks/arena.py

It needs git, this repository's history and an otherwise idle machine.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import pandas as pd

from lastalive import werewolf

ROOT = Path(__file__).parents[2]
RELEASE = "58fdf4e"
ROUNDS = 21
TABLES = [
    ("random", 5, 2_000),
    ("random", 15, 300),
    ("killer-queen", 5, 200),
    ("killer-queen", 15, 15),
]
TIMER = """
import sys, time
from lastalive.werewolf import arena
for line in sys.stdin:
    name, players, games = line.split()
    began = time.process_time()
    arena(name, name, players=int(players), games=int(games))
    print(int(games) / (time.process_time() - began), flush=True)
"""


def timer(source):
    """A process that runs the package in `source`, and times each table that it is sent."""
    return subprocess.Popen(
        [sys.executable, "-c", TIMER],
        env=os.environ | {"PYTHONPATH": str(source), "TQDM_DISABLE": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def games_per_second(process, table):
    print(*table, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def in_process():
    """Medians, by CPU time. The versions take turns, so a change of pace falls on both."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        versions = [stack.enter_context(timer(root / "src")) for root in (ROOT, folder)]
        for table in TABLES:
            rounds = [[games_per_second(v, table) for v in versions] for _ in range(ROUNDS)]
            ratio = median(ours / released for ours, released in rounds)
            yield f"{table[1]} {table[0]} agents", *map(median, zip(*rounds)), ratio, "ratio 0.9"


def guests(games=500):
    """By the wall clock, with the five processes' start for each set."""
    puppet = ROOT / "tests" / "werewolf" / "puppet.py"
    guest = werewolf.Guest([sys.executable, puppet, "{host}", "{port}"])
    began = time.perf_counter()
    results = werewolf.tournament([guest], games=games)
    seconds = time.perf_counter() - began
    assert results.sets.games.sum() == 5 * games
    return "5 silent guests", games / seconds, None, None, "30 games/s"


if __name__ == "__main__":
    columns = ["table", "games_per_second", "released", "ratio", "goal"]
    table = pd.DataFrame([*in_process(), guests()], columns=columns)
    print(table.to_string(index=False, na_rep="", float_format="{:.2f}".format))
