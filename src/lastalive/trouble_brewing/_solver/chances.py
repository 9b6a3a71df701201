"""Worlds summed into chances by seat."""

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import DRUNK, FIRST_EVIL, NAMES, minions_among
from lastalive.trouble_brewing._rules.worlds import Array, shares
from lastalive.trouble_brewing._solver.deals import first_odds
from lastalive.trouble_brewing._solver.forward import Batch


def seat_weights(batch: Batch) -> Array:
    """For each seat, the weight of the worlds in which it is the Demon, evil and the Drunk."""
    worlds, weight = batch.worlds, batch.weight.sum(axis=0)
    facts = worlds.demon, worlds.evil, worlds.holds("Drunk")
    return np.array([(fact * weight).sum(axis=1) for fact in facts])


def as_chances(weights: Array, total: float) -> Array:
    """Shares of the total, in which a certainty is exactly 1 despite rounding."""
    return np.where(weights > total * (1 - 1e-14), 1, weights / total)


def guess(record: Record, model: Model) -> Array:
    """The same three rows as chances, from nothing but what the record says outright."""
    honest, fibbing = np.hsplit(first_odds(record, model), 2)
    may_be, seats = (honest + fibbing)[:, : len(NAMES)] > 0, np.arange(len(record.players))
    may_be_good, may_be_evil = (
        may_be[:, :FIRST_EVIL].any(axis=1),
        may_be[:, FIRST_EVIL:].any(axis=1),
    )
    demon = may_be_evil & np.isin(seats, record.alive)
    for seat, what, holds in record.supposed:
        if what == "Imp":
            demon &= (seats == seat) == holds
    either, unplaced = may_be_good & may_be_evil, minions_among(len(seats)) + 1 - sum(~may_be_good)
    evil = ~may_be_good + either * unplaced / max(1, either.sum())
    drunk = np.where(may_be.sum(axis=1) == 1, may_be[:, DRUNK], may_be[:, DRUNK] / len(seats))
    return np.array([shares(demon), evil, drunk])
