"""Every deal that the claims allow, and its chance before the first night.

Deals are columns of an array with a row for each seat. They start from the evil team's seats. Good
seats then get their claims, open seats get each character that is left, and last comes the Drunk.
A seat is open if it has no claim, or if its claim is the fib.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import (
    CLAIMABLE,
    CODE,
    GOOD,
    MINIONS,
    OUTSIDERS,
    TOWNSFOLK,
    counts,
    minions_among,
    outsiders_among,
)
from lastalive.trouble_brewing._rules.worlds import FIRST_EVIL, IMP, NOBODY, Array

DRUNK = CODE["Drunk"]
TEAMS_AT_ONCE = 3_000  # With no seat open. Small arrays stay in the processor's cache.


def evil_teams(record: Record, fibber: int | None) -> Iterator[Array]:
    """The ways to seat the evil team, a few at a time, with NOBODY in the good seats."""
    teams = _all_teams(len(record.players))
    good = [seat for seat in (record.me, fibber, *record.trusted) if seat is not None]
    if good:
        teams = teams.compress((teams[good] == NOBODY).all(axis=0), axis=1)
    step = max(1, TEAMS_AT_ONCE // 5 ** len(_open_seats(record, fibber)))
    for first in range(0, teams.shape[1], step):
        yield teams[:, first : first + step]


@cache
def _all_teams(players: int) -> Array:
    minions = minions_among(players)
    casts = [(IMP, *codes) for codes in combinations([CODE[name] for name in MINIONS], minions)]
    seats = np.array(list(permutations(range(players), minions + 1)))
    teams = np.full((len(seats), len(casts), players), NOBODY, np.int8)
    for k, cast in enumerate(casts):
        np.put_along_axis(teams[:, k], seats, cast, axis=1)
    return np.ascontiguousarray(teams.reshape(-1, players).T)


def _open_seats(record: Record, fibber: int | None) -> list[int]:
    return [seat for seat, claim in enumerate(record.claims) if not claim or seat == fibber]


def deals(record: Record, fibber: int | None, teams: Array) -> Array:
    """All the deals with these evil teams."""
    open_seats = _open_seats(record, fibber)
    believed = np.array([CODE[claim] if claim else NOBODY for claim in record.claims], np.int8)
    believed[open_seats] = NOBODY
    dealt = np.where(teams == NOBODY, believed[:, None], teams)
    for claim in {code for code in believed.tolist() if code != NOBODY}:
        if (rivals := believed == claim).sum() > 1:  # At most one of them is good.
            dealt = dealt.compress((dealt[rivals] == claim).sum(axis=0) <= 1, axis=1)
    for seat in open_seats:
        dealt = _fill(dealt, seat)
    dealt = _with_drunk(dealt, believed)
    for name in record.not_in_play:
        dealt = dealt.compress(~_in_play(dealt, CODE[name]), axis=1)
    return dealt


def _in_play(dealt: Array, code: int) -> Array:
    return (dealt == code).any(axis=0)


def _fill(dealt: Array, seat: int) -> Array:
    """Where this seat is still empty, one deal for each good character that is left."""
    empty = dealt[seat] == NOBODY
    code, deal = np.nonzero([empty & ~_in_play(dealt, CODE[name]) for name in GOOD])
    filled = dealt.take(deal, axis=1)
    filled[seat] = code
    return np.hstack([dealt.compress(~empty, axis=1), filled])


def _with_drunk(dealt: Array, believed: Array) -> Array:
    """The deals with the right number of Outsiders, where need be by making a Townsfolk drunk."""
    outsiders = ((dealt >= len(TOWNSFOLK)) & (dealt < FIRST_EVIL)).sum(axis=0)
    missing = outsiders_among(len(dealt)) + 2 * _in_play(dealt, CODE["Baron"]) - outsiders
    needs_drunk = (missing == 1) & ~_in_play(dealt, DRUNK)
    may_be_drunk = (dealt < len(TOWNSFOLK)) & (believed != NOBODY)[:, None]
    deal, seat = np.nonzero((may_be_drunk & needs_drunk).T)
    drunk = dealt.take(deal, axis=1)
    drunk[seat, np.arange(len(seat))] = DRUNK
    return np.hstack([dealt.compress(missing == 0, axis=1), drunk])


def prior(record: Record, model: Model, fibber: int | None, dealt: Array) -> Array:
    """The chance of each deal and of the claims made in it, up to one constant factor."""
    players = len(record.players)
    baron = _in_play(dealt, CODE["Baron"])
    plain, with_baron = counts(players, False), counts(players, True)
    bags = np.where(baron, _good_bags(with_baron), _good_bags(plain))
    believers = [seat for seat in range(players) if seat not in _open_seats(record, fibber)]
    beliefs = len(TOWNSFOLK) - np.where(baron, with_baron["Townsfolk"], plain["Townsfolk"])
    drunk_beliefs = np.where(_in_play(dealt[believers], DRUNK), beliefs, 1)
    claims = _bluffs_chance(record, model, dealt) * _fib_chance(record, model, fibber, dealt)
    return claims / bags / drunk_beliefs


def _good_bags(dealt: dict[str, int]) -> int:
    return comb(len(TOWNSFOLK), dealt["Townsfolk"]) * comb(len(OUTSIDERS), dealt["Outsider"])


def bluff_chance(model: Model, bluff: Array, is_free: Array) -> Array:
    """The chance of a bluff. `is_free` marks the good characters out of play and unclaimed."""
    liking = np.array([model.bluffs.get(name, 1.0) for name in GOOD])
    share = liking[bluff] * is_free[bluff] / np.maximum(liking @ is_free, 1e-300)
    return model.any_bluff * (bluff != DRUNK) / len(CLAIMABLE) + (1 - model.any_bluff) * share


def _bluffs_chance(record: Record, model: Model, dealt: Array) -> Array:
    """The evil players bluff in seat order, after the good ones have claimed."""
    good = dealt < FIRST_EVIL
    is_free = np.array([~_in_play(dealt, CODE[name]) for name in GOOD])
    is_free[DRUNK] = False
    claimed = [(seat, CODE[claim]) for seat, claim in enumerate(record.claims) if claim]
    for seat, code in claimed:
        is_free[code] &= ~good[seat]
    chance = np.ones(dealt.shape[1])
    for seat, code in claimed:
        bluffing = np.flatnonzero(~good[seat])
        chance[bluffing] *= bluff_chance(model, code, is_free.take(bluffing, axis=1))
        is_free[code] = False
    return chance


def _fib_chance(record: Record, model: Model, fibber: int | None, dealt: Array) -> Array:
    """The fibber is any good player but Me. If that player has not claimed, no fib is heard."""
    if not model.fibs:
        return 1
    players = len(record.players)
    each = model.fibs / (players - minions_among(players) - 1 - (record.me is not None))
    if fibber is not None:
        return each / len(CLAIMABLE)
    silent = [seat for seat in _open_seats(record, None) if seat != record.me]
    return 1 - model.fibs + each * (dealt[silent] < FIRST_EVIL).sum(axis=0)
