"""The chance of a deal and of the claims made in it, before the first night."""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.bags import counts
from lastalive.trouble_brewing._rules.lies import bluff_chance
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import (
    CLAIMABLE,
    CODE,
    DRUNK,
    FIRST_EVIL,
    OUTSIDERS,
    TOWNSFOLK,
    minions_among,
)
from lastalive.trouble_brewing._rules.worlds import Array, bits, cells

Claims = list[tuple[int, ...]]
TOWNSFOLK_BITS = (1 << len(TOWNSFOLK)) - 1


class Deals(NamedTuple):
    """A row for each seat and a column for each deal: the characters, and who is fibbing.

    A deal that was drawn `stands_for` one over the chance of drawing it. A listed one stands for 1.
    """

    characters: Array
    fibbing: Array
    stands_for: Array

    @classmethod
    def join(cls, parts: list["Deals"]) -> "Deals":
        return cls(*map(np.hstack, zip(*parts)))


def said(record: Record) -> Claims:
    """For each seat, the codes of the characters that it claims to be among. Silence has none."""
    seats = range(len(record.players))
    return [tuple(CODE[name] for name in record._among(seat)) for seat in seats]


def prior(record: Record, model: Model, deals: Deals) -> Array:
    """The chance of each deal and its claims, up to one constant factor."""
    players, in_play, claims = len(record.players), bits(deals.characters), said(record)
    is_legal = np.bitwise_count(in_play) == players  # No character is dealt twice.
    for name in record.in_play:
        is_legal &= in_play >> CODE[name] & 1 == 1
    bag = np.where(
        in_play >> CODE["Baron"] & 1, bag_chance(players, True), bag_chance(players, False)
    )
    chance = is_legal * bag * _beliefs_chance(deals, claims, in_play)
    chance *= _bluffs_chance(record, model, deals, claims, in_play)
    return (
        chance * _fibs_chance(record, model, deals, claims) if model.fibs or model.lies else chance
    )


@cache
def bag_chance(players: int, baron: bool) -> float:
    """The Minions are drawn evenly, and then the good characters."""
    dealt = counts(players, baron)
    return 1 / comb(len(TOWNSFOLK), dealt["Townsfolk"]) / comb(len(OUTSIDERS), dealt["Outsider"])


def _beliefs_chance(deals: Deals, claims: Claims, in_play: Array) -> Array:
    """An honest Drunk claims what it believes: any of the Townsfolk that are not in play."""
    named = np.array([sum(1 << code for code in among) for among in claims], np.int32)
    is_honest_drunk = (deals.characters == DRUNK) & ~deals.fibbing
    claim, beliefs = (is_honest_drunk * named[:, None]).max(axis=0), ~in_play & TOWNSFOLK_BITS
    return np.where(claim, np.bitwise_count(claim & beliefs) / np.bitwise_count(beliefs), 1)


def _bluffs_chance(
    record: Record, model: Model, deals: Deals, claims: Claims, in_play: Array
) -> Array:
    """The evil players bluff in seat order, after the good ones have claimed."""
    evil = deals.characters >= FIRST_EVIL
    named = np.array([1 << CODE[claim] if claim else 0 for claim in record.claims], np.int32)
    taken = in_play | np.bitwise_or.reduce(~evil * named[:, None], axis=0)
    taken_earlier = np.append(0, np.bitwise_or.accumulate(named))
    chance = np.ones(len(taken))
    # Each column of `seats` is one deal's evil team.
    seats = cells(evil.T)[1].reshape(len(taken), minions_among(len(evil)) + 1).T
    bluffers = np.take_along_axis(deals.characters, seats, axis=0)
    width = max(map(len, claims))
    listed = np.array([[*among, *[DRUNK] * (width - len(among))] for among in claims], int)
    for seat, bluffer in zip(seats, bluffers):
        bluffs = listed.T[:, seat]  # Padded with the Drunk, which nobody claims.
        each = bluff_chance(model, len(evil), bluffer, bluffs, taken | taken_earlier[seat])
        chance *= np.where((bluffs == DRUNK).all(axis=0), 1, each.sum(axis=0))
    return chance


def _fibs_chance(record: Record, model: Model, deals: Deals, claims: Claims) -> Array:
    """Each good player but Me fibs with chance `lies`, and with chance `fibs` one of them must.

    A fibber claims any character. If that player is silent, no fib is heard.
    """
    players, lies = len(claims), model.lies
    able = players - minions_among(players) - 1 - (record.me is not None)
    speakers = [seat for seat in range(players) if claims[seat] and seat != record.me]
    heard = (deals.characters[speakers] < FIRST_EVIL).sum(axis=0)
    fibbers = deals.fibbing.sum(axis=0)
    honest = (1 - lies) ** (heard - fibbers)
    unforced = (1 - model.fibs * heard / able) * lies**fibbers
    forced = model.fibs * fibbers / able * lies ** np.maximum(fibbers - 1, 0)
    fits = np.array([len(among) / len(CLAIMABLE) for among in claims])
    return honest * (unforced + forced) * np.where(deals.fibbing, fits[:, None], 1).prod(axis=0)
