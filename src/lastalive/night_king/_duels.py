"""Fight many wars at once, one random bit to a duel and 64 duels to a machine word.

A set bit is a win for the living. Counting a word's bits moves a war on by 64 duels. Only a word in
which an army could run out is looked at more closely, and each war's last word is replayed duel by
duel, so every war stops exactly where it would have one duel at a time.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import count

import numpy as np

from lastalive._progress import watched

Words = Callable[[int, int], np.ndarray]
"""Gives the next random words, as an array of (words for each war, wars)."""

BLOCK = 1 << 16  # Words in hand at once: enough to amortise NumPy's calls, and still in cache.


def random_words(seed: np.random.SeedSequence, duel: Fraction) -> Words:
    bits = np.random.SFC64(seed)  # NumPy's fastest, and its stream is as fixed as PCG64's.
    if duel == Fraction(1, 2):
        return lambda depth, wars: bits.random_raw((depth, wars))
    rng = np.random.Generator(bits)

    def biased(depth: int, wars: int) -> np.ndarray:
        won = rng.random((depth, wars * 64), dtype=np.float64) < float(duel)
        return np.packbits(won, axis=1, bitorder="little").view("<u8")

    return biased


def fight(living: int, dead: int, wars: int, words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The living and the dead left at the end of each of `wars` wars."""
    if not living or not dead:
        return np.full(wars, living), np.full(wars, dead)
    # Every duel lowers 2·living + dead by one. All wars go at one pace, so they share that `clock`,
    # and a war's whole state is its number of dead: the living are gone when it meets the clock.
    clock = 2 * living + dead
    kind = np.int32 if clock < 2**30 else np.int64
    who, horde = np.arange(wars), np.full(wars, dead, dtype=kind)
    last_word = np.empty(wars, np.uint64)
    last_dead, last_clock = np.empty(wars, np.int64), np.empty(wars, np.int64)
    for _ in watched(count(), "block"):  # With huge armies even one batch is long work.
        if not len(who):
            break
        depth = max(1, min(BLOCK // len(who), clock // 64 + 1))
        block = words(depth, len(who))
        wins = np.bitwise_count(block)
        path = _running_total(horde, 64 - 2 * wins.view(np.int8))
        ends = _dead_run_out(path[:-1], block, wins)
        if path[-1].max() >= clock - 64 * depth:  # In some war the living run out.
            clock_after_word = clock - 64 * np.arange(1, depth + 1, dtype=kind)
            ends |= path[1:] >= clock_after_word[:, None]
        over = ends.any(axis=0)
        done = np.flatnonzero(over)
        word, ended = ends[:, done].argmax(axis=0), who[done]
        last_word[ended], last_dead[ended] = block[word, done], path[word, done]
        last_clock[ended] = clock - 64 * word
        who, horde, clock = who[~over], path[-1][~over], clock - 64 * depth
    return _replay(last_word, (last_clock - last_dead) // 2, last_dead)


def _dead_run_out(dead: np.ndarray, words: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """For each word, whether the `dead` who are there at its start are all gone during it."""
    run_out: np.ndarray = dead <= wins  # They can be only if the living win that many duels.
    near = np.flatnonzero(run_out)
    run_out.put(near, dead.take(near) <= _deepest_dip(words.take(near)))
    return run_out


def _running_total(first: np.ndarray, steps: np.ndarray) -> np.ndarray:
    path = np.empty((len(steps) + 1, len(first)), first.dtype)
    path[0], path[1:] = first, steps
    if len(first) < 200:
        return path.cumsum(axis=0, out=path)
    for row in range(len(steps)):  # Several times faster than cumsum on wide arrays.
        path[row + 1] += path[row]
    return path


def _deepest_dip(words: np.ndarray) -> np.ndarray:
    """How far below its starting size the army of the dead falls during each word."""
    fall, dip = _tables()
    deepest = np.zeros(len(words), np.int8)
    for quarter in words.astype("<u8", copy=False).view("<u2").reshape(-1, 4).T[::-1]:
        index = quarter.astype(np.intp)
        deepest = np.maximum(dip.take(index), fall.take(index) + deepest)
    return deepest


@cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    """For every run of 16 duels, the net fall in the dead and the deepest fall on the way."""
    bits = np.unpackbits(np.arange(1 << 16, dtype="<u2").view(np.uint8), bitorder="little")
    falls = (2 * bits.view(np.int8).reshape(-1, 16) - 1).cumsum(axis=1, dtype=np.int8)
    return falls[:, -1].copy(), falls.max(axis=1)


def _replay(
    words: np.ndarray, living: np.ndarray, dead: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fight one word's duels in turn, until an army is empty."""
    # No more than 64 soldiers can fall, so the sums fit in bytes, which is several times faster.
    few_living, few_dead = (np.minimum(army, 65).astype(np.uint8) for army in (living, dead))
    living, dead = living - few_living, dead - few_dead
    for byte in words.astype("<u8").view(np.uint8).reshape(-1, 8).T.copy():
        for bit in range(8):
            fighting = np.logical_and(few_living, few_dead).view(np.uint8)
            won = fighting & (byte & 1 << bit != 0).view(np.uint8)
            lost = fighting - won
            few_living -= lost
            few_dead += lost - won
    return living + few_living, dead + few_dead
