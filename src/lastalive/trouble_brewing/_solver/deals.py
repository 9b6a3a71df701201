"""The deals that a record allows: every one of them, or a sample.

Seats are dealt in turn. At first a seat that may be one of several Townsfolk gets just SOME
Townsfolk, and these are named at the end. So all that an unfinished deal must remember is which of
the nine other characters it has used. A table over those sets gives the weight of the ways to
finish, so no listing reaches a dead end, and a sample can look ahead.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.bags import counts
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import (
    CHARACTERS,
    CLAIMABLE,
    CODE,
    DRUNK,
    FIRST_EVIL,
    IMP,
    NAMES,
    TOWNSFOLK,
)
from lastalive.trouble_brewing._rules.worlds import Array, bits, cells, shares
from lastalive.trouble_brewing._solver.prior import Deals, bag_chance, said

_DRAWN_AT_ONCE, _LISTED_AT_ONCE = 4_000, 12_000  # Small arrays stay in the processor's cache.
FOLK = len(TOWNSFOLK)

# A role is a character's code or SOME, plus FIBBING if the player is.
SOME, FIBBING = len(NAMES), 32
_CHARACTER, _FIBS = np.arange(2 * FIBBING) % FIBBING, np.arange(2 * FIBBING) >= FIBBING

# A set has a bit for each character after the Townsfolk, and one for the only fibber.
_OTHERS = NAMES[FOLK:]
_FIBBER_BIT, _SETS = 1 << len(_OTHERS), np.arange(2 << len(_OTHERS))

# Given weights with a row for each option and a column for each deal, the options chosen, the
# deals that they go to, and the chances of those choices.
Chooser = Callable[[Array], tuple[Array, Array, Array]]


class _Unfinished(NamedTuple):
    roles: Array
    used: Array
    chance: Array

    def take(self, columns: Array) -> "_Unfinished":
        return _Unfinished(
            self.roles.take(columns, axis=1), self.used[columns], self.chance[columns]
        )


class Dealer:
    """`odds`, by seat and role, are zero for what the record rules out. They steer a sample."""

    def __init__(self, record: Record, model: Model) -> None:
        one_fibber = bool(model.fibs and not model.lies)
        self._after, self._ends = _tables(len(record.players), record.in_play, one_fibber)
        # A Townsfolk that somebody claims is seldom left for another seat.
        self._is_left = np.array([0.2 if name in record.claims else 1 for name in TOWNSFOLK])
        self._unsteered: Array = None
        self.kept = 0.0  # The share of each seat's draws that `learn` leaves as at first.
        self._steer(first_odds(record, model))

    def _steer(self, odds: Array) -> None:
        self.odds, self._first = odds, odds.copy()
        self._first[:, FIBBING + SOME] = odds[:, FIBBING : FIBBING + FOLK] @ self._is_left
        self._first[:, FIBBING : FIBBING + FOLK] = 0
        unnamed = np.count_nonzero(odds[:, :FOLK], axis=1) > 1
        self._first[unnamed, SOME] = odds[unnamed, :FOLK] @ self._is_left
        self._first[unnamed, :FOLK] = 0
        self._roles = [row.nonzero()[0] for row in self._first]

    def _look_ahead(self, odds: Array, finishes: Array) -> list[Array]:
        """For each seat, by role and by the set used, the weight of the ways to finish."""
        weights = []
        for row, roles in zip(odds[::-1], self._roles[::-1]):
            weights.append(row[roles, None] * np.append(finishes, 0).take(self._after[roles]))
            finishes = weights[-1].sum(axis=0)
        return weights[::-1]

    @cached_property
    def _ways(self) -> list[Array]:
        ways = 1.0 * (self._first > 0)
        for fib in 0, FIBBING:
            ways[:, fib + SOME] *= (self.odds[:, fib : fib + FOLK] > 0) @ self._is_left
        return self._look_ahead(ways, self._ends > 0)

    def count(self) -> float:
        """Roughly how many deals there are. It is zero only if there are none."""
        return float(self._ways[0][:, 0].sum())

    def every(self) -> Iterator[Deals]:
        """All the deals, some at a time."""
        return self._deal(1, self._ways, _each)

    def draw(self, size: int, rng: np.random.Generator) -> Iterator[Deals]:
        """Independent draws, some at a time. A few may fail, and leave no deal."""
        ahead = self._look_ahead(self._first, self._ends)
        return self._deal(size, ahead, lambda weights: _one(weights, rng))

    def heed(self, record: Record) -> None:
        """Favour the characters that reports name against a claim, which blind draws might miss."""
        odds = self.odds.copy()
        for _, report in record._reports:
            for seat in report.seats:
                if report.character and report.character != record.claims[seat]:
                    odds[seat, CODE[report.character] == _CHARACTER] *= 8 / len(report.seats) ** 2
        self._steer(odds)

    def learn(self, deals: Deals, weights: Array) -> None:
        """Steer later draws towards the roles that had more than their share of these weights.

        A rare explanation needs several rare roles at once, so the aim is flatter than the weights,
        and leans towards the first draws. Each seat allows for how the earlier ones were steered.
        """
        roles, odds = deals.characters + np.int8(FIBBING) * deals.fibbing, self.odds.copy()
        likelier = np.ones(len(weights))  # How much, under the new odds, each deal has become.
        if self._unsteered is None:
            self._unsteered = [_role_shares(row, likelier) for row in roles]
        doubt = max(0.5 / effective_size(weights), 0.001)  # So that no role is starved of draws.
        for seat, row in enumerate(roles):
            at_first = self._unsteered[seat]
            wanted = shares(_role_shares(row, weights) ** 0.7 * (at_first + 0.001) ** 0.2)
            wanted += self.kept * (at_first - wanted)
            push = (wanted + doubt) / (_role_shares(row, likelier) + doubt)
            odds[seat] *= push
            likelier *= push[row]
        self._steer(odds)

    def _deal(self, size: int, ahead: list[Array], choose: Chooser) -> Iterator[Deals]:
        players, most = len(self.odds), _LISTED_AT_ONCE if choose is _each else _DRAWN_AT_ONCE
        steps: list[Callable[..., _Unfinished]]
        steps = [partial(self._seat, seat, ahead[seat]) for seat in range(players)]
        may_be_some = self._first[:, [SOME, FIBBING + SOME]].any(axis=1)
        steps += [partial(self._name, seat) for seat in np.flatnonzero(may_be_some).tolist()]
        empty = _Unfinished(np.zeros((players, size), np.int8), np.zeros(size, int), np.ones(size))
        waiting = [(0, empty)]
        while waiting:
            done, part = waiting.pop()
            if (width := len(part.used)) > most:
                pieces = np.array_split(np.arange(width), -(-width // most))
                waiting += [(done, part.take(piece)) for piece in pieces[::-1]]
            elif width and done < len(steps):
                waiting.append((done + 1, steps[done](part, choose)))
            elif width:
                yield Deals(part.roles & FIBBING - 1, part.roles >= FIBBING, 1 / part.chance)

    def _seat(self, seat: int, ahead: Array, part: _Unfinished, choose: Chooser) -> _Unfinished:
        option, columns, chance = choose(ahead.take(part.used, axis=1))
        roles, used, earlier = part.take(columns)
        roles[seat] = self._roles[seat][option]
        return _Unfinished(roles, self._after[roles[seat], used], earlier * chance)

    def _name(self, seat: int, part: _Unfinished, choose: Chooser) -> _Unfinished:
        """Where this seat is SOME Townsfolk, make it one that is left."""
        is_some = part.roles[seat] & FIBBING - 1 == SOME
        some = np.flatnonzero(is_some)
        roles = part.roles.take(some, axis=1)
        codes, fibbing = np.arange(FOLK)[:, None], roles[seat] & FIBBING
        is_left = ~bits(roles & FIBBING - 1) >> codes & 1
        name, columns, chance = choose(self.odds[seat][codes + fibbing] * is_left)
        named = part.take(np.concatenate([some[columns], np.flatnonzero(~is_some)]))
        named.roles[seat, : len(name)] = name + fibbing[columns]
        named.chance[: len(name)] *= chance
        return named


def _role_shares(roles: Array, weights: Array) -> Array:
    return shares(np.bincount(roles, weights, 2 * FIBBING))


def effective_size(weights: Array) -> float:
    """How many equal draws these weighted ones are worth."""
    total = weights.sum()
    return float(1 / np.square(weights / total).sum()) if total else 0


def _each(weights: Array) -> tuple[Array, Array, Array]:
    return *cells(weights > 0), 1


def _one(weights: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    totals = weights.copy()
    for k in range(1, len(totals)):  # Far quicker than cumsum down the columns.
        totals[k] += totals[k - 1]
    options = (totals <= rng.random(totals.shape[1]) * totals[-1]).sum(axis=0, dtype=np.int8)
    columns = np.flatnonzero(totals[-1])
    options = options[columns]
    return options, columns, weights[options, columns] / totals[-1, columns]


def first_odds(record: Record, model: Model) -> Array:
    """Roughly the chance of each seat's claim, given its role."""
    odds = np.zeros((len(record.players), 2 * FIBBING))
    for seat, among in enumerate(said(record)):
        if not among:
            odds[seat, :SOME] = 1
            continue
        odds[seat, list(among)] = 1
        odds[seat, DRUNK] = sum(code < FOLK for code in among) / 6
        odds[seat, FIRST_EVIL:SOME] = sum(model.bluffs.get(NAMES[c], 1) ** 0.5 for c in among) / 6
        if seat != record.me:
            fib = model.lies + model.fibs / (1.1 - model.fibs) / len(odds)
            odds[seat, FIBBING : FIBBING + FIRST_EVIL] = fib * len(among) / len(CLAIMABLE)
    is_evil = _CHARACTER >= FIRST_EVIL
    for good in {record.me, *record.trusted} - {None}:
        odds[good, is_evil] = 0
    for name in record.not_in_play:
        odds[:, CODE[name] == _CHARACTER] = 0
    for seat, what, holds in record.supposed:
        if holds or what != "Imp":  # Who is the Imp now is known only after the last event.
            fits = is_evil if CODE.get(what, IMP) == IMP else CODE[what] == _CHARACTER
            odds[seat, fits != holds] = 0
    return odds


@cache
def _tables(players: int, in_play: tuple[str, ...], one_fibber: bool) -> tuple[Array, Array]:
    """`_sets_after` and `_finished`, numbered afresh for just the sets that lead to a legal bag."""
    after = _sets_after(one_fibber)
    ends = _finished(players, in_play)[: after.shape[1]]
    sets = np.arange(len(ends))
    useful = np.flatnonzero((sets[:, None] & ~sets[ends > 0] == 0).any(axis=1) | (sets == 0))
    numbers = np.full(len(sets) + 1, -1)
    numbers[useful] = np.arange(len(useful))
    return numbers[after[:, useful]], ends[useful]


def _sets_after(one_fibber: bool) -> Array:
    """By role and by the set used, the set with that role too, or -1 if it is there already."""
    is_other = (_CHARACTER >= FOLK) & (_CHARACTER < SOME)
    added = is_other << np.maximum(_CHARACTER - FOLK, 0) | _FIBBER_BIT * (_FIBS & one_fibber)
    sets = _SETS if one_fibber else _SETS[:_FIBBER_BIT]
    return np.where(added[:, None] & sets, -1, added[:, None] | sets)


def _finished(players: int, in_play: tuple[str, ...]) -> Array:
    """For each set, the chance of a bag that has just those characters besides its Townsfolk."""
    has = {name: _SETS >> k & 1 for k, name in enumerate(_OTHERS)}
    chance = np.zeros(len(_SETS))
    for baron in False, True:
        fits = has["Baron"] == baron
        for kind in "Outsider", "Minion", "Demon":
            dealt = sum(has[name] for name in _OTHERS if CHARACTERS[name] == kind)
            fits &= dealt == counts(players, baron)[kind]
        chance[fits] = bag_chance(players, baron)
    for name in set(in_play) & set(_OTHERS):
        chance *= has[name]
    return chance
