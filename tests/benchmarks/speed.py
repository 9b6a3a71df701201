"""Time the package against plain baselines, in one run, and write data/benchmarks.csv.

    uv run python tests/benchmarks/speed.py

It needs Linux or macOS, a C compiler (`cc`) and an otherwise idle machine, for a minute or two.
"""

import gc
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
from scaling import DATA, measure

from lastalive import clocktower, night_king, werewolf
from lastalive.clocktower import Setup

SETUPS = [Setup(players) for players in range(7, 16)]


class Row(NamedTuple):
    work: str
    unit: str
    ours: float
    baseline: float | None = None
    ratio: float | None = None
    goal: str | None = None
    peak_mb: int | None = None


def race(work, ours, baseline, goal=None, peak_mb=None):
    return Row(work, "s", ours, baseline, baseline / ours, goal, peak_mb)


def cpu_time():
    """Of this process and the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work, repeats=3, clock=cpu_time):
    """The best of a few runs."""
    return min(timeit.repeat(work, "gc.enable()", clock, repeats, number=1, globals=globals()))


def draw_and_count(words, block=1 << 15):
    """The sweep's floor: NumPy only draws the random words and counts their bits, in cache."""
    bits = np.random.SFC64(0)
    for _ in range(words // block):
        np.bitwise_count(bits.random_raw(block))


def c_sweep():
    """The C loop on a twentieth of the wars, scaled up."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "duels"
        subprocess.run(
            ["cc", "-O3", Path(__file__).with_name("duels.c"), "-o", program], check=True
        )
        return 20 * seconds(
            lambda: subprocess.run([program, "500"], check=True, capture_output=True)
        )


def python_games(games):
    """A plain loop over Clocktower games. Returns good's wins at each table size."""
    random, wins = Random(0).random, []
    for setup in SETUPS:
        wins.append(0)
        for _ in range(games):
            good, minions = setup.good, setup.minions
            while good > 0:
                alive = good + minions + 1
                if alive != 4:
                    seat = random() * alive
                    if seat < 1:
                        wins[-1] += 1
                        break
                    if alive == 3:
                        break
                    if seat < 1 + minions:
                        minions -= 1
                    else:
                        good -= 1
                good -= 1
    return wins


def recursion(good, minions):
    @cache
    def f(g, m):
        alive = g + m + 1
        if g <= 0:
            return Fraction(1)
        if alive in (3, 4):
            return Fraction(2, 3) if alive == 3 else f(g - 1, m)
        return Fraction(g, alive) * f(g - 2, m) + (Fraction(m, alive) * f(g - 1, m - 1) if m else 0)

    return f(good, minions)


def slowest_reply(name, players, games):
    """The longest call to one seat among talkers, with any start or finish just before it."""
    gc.freeze()  # As `lastalive werewolf connect` does.
    slowest, waiting = [0.0], [0.0]

    def timed(method):
        def call(self, *arguments):
            began = time.perf_counter()
            reply = method(self, *arguments)
            waiting[0] += time.perf_counter() - began
            if reply is not None:
                slowest[0], waiting[0] = max(slowest[0], waiting[0]), 0.0
            return reply

        return call

    kind = type(werewolf.make_agent(name))
    calls = "start", "talk", "whisper", "vote", "divine", "guard", "attack", "finish"
    werewolf.arena(
        type("Timed", (kind,), {c: timed(getattr(kind, c)) for c in calls}),
        players=players,
        games=games,
    )
    return slowest[0]


def night_king_rows():
    duels = sum(night_king.war_table(size, 100).duels.sum() for size in range(100, 15_001, 100))
    both = night_king.sweep, lambda: draw_and_count(duels // 64)
    ours, floor = np.min([[seconds(work, 1) for work in both] for _ in range(7)], axis=0)
    yield race("Night King sweep, one core, against its floor", ours, floor, "0.5x, aim 0.67x")
    loop = c_sweep()
    yield race("Night King sweep, one core", ours, loop)
    shared = seconds(lambda: night_king.sweep(workers=2), clock=time.perf_counter)
    memory = 3 * measure("night-king sweep --workers 2")[1]  # The parent and its two workers.
    yield race("Night King sweep, two cores", shared, loop, "8x, aim 20x", memory)
    yield Row("Army for 10^9 dead", "s", seconds(lambda: night_king.army_needed(10**9)))


def clocktower_rows():
    assert abs(python_games(50_000)[3] / 50_000 - clocktower.odds(SETUPS[3]).good) < 0.01
    loop = seconds(lambda: python_games(10**6), repeats=1)
    ours = seconds(lambda: [clocktower.simulate(setup, 10**6) for setup in SETUPS])
    memory = measure("clocktower simulate")[1]
    yield race("9 million Clocktower games, counts", ours, loop, "100x", memory)
    ours = seconds(lambda: [len(clocktower.simulate(setup, 10**6, rows=True)) for setup in SETUPS])
    yield race("9 million Clocktower games, rows", ours, loop, "15x")

    sys.setrecursionlimit(10_000)
    large = Setup(1_000, 250)
    assert clocktower.odds(large).evil == recursion(749, 250)
    ours, plain = seconds(lambda: clocktower.odds(large)), seconds(lambda: recursion(749, 250))
    yield race("Exact odds, 1,000 players, 250 Minions", ours, plain, "2x")

    full = Setup(15, characters=clocktower.CHARACTERS, suspicion=1.5)
    ours = seconds(lambda: clocktower.odds(full))
    yield Row("15 players, six characters, odds", "s", ours, goal="about 1 s")
    ours = seconds(lambda: clocktower.best_plan(full))
    yield Row("15 players, six characters, best plan", "s", ours, goal="under 60 s")


def werewolf_rows():
    for name, players, games in (
        ("random", 5, 20_000),
        ("random", 15, 2_000),
        ("killer-queen", 5, 2_000),
        ("killer-queen", 15, 200),
    ):
        taken = seconds(partial(werewolf.arena, name, name, players=players, games=games))
        yield Row(f"Arena, {players} {name} agents", "games/s", games / taken)
    for name in "killer-queen", "sleuth":
        slowest = 1000 * slowest_reply(name, 15, 200)
        yield Row(f"Slowest reply, {name}, 15 players", "ms", slowest, goal="under 100 ms")


if __name__ == "__main__":
    start_up = min(measure("--help")[0] for _ in range(5))
    rows = [*night_king_rows(), *clocktower_rows(), *werewolf_rows()]
    table = pd.DataFrame([*rows, Row("lastalive --help", "s", start_up, goal="about 0.33 s")])
    table.to_csv(DATA / "benchmarks.csv", index=False, float_format="%.5g")
    print(table.to_string(index=False, na_rep="").replace("None", "    "))
