"""A town's worlds, carried from move to move: all of them if they are few, else a small sample."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.model import REAL_TABLE, Model
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.chances import as_chances, guess, seat_weights
from lastalive.trouble_brewing._solver.deals import Dealer
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.search import every_batch, sample, worth

FEW = 60_000  # Deals: those of up to 12 players who all claim, and never lie.
_WORN_OUT = 0.05  # A sample is drawn again once it is worth less than this share of its size.
_TRIES = 3


class Chances(NamedTuple):
    """Arrays by seat: the living Imp, evil, the Drunk, and a Saint or Mayor whose ability works."""

    demon: Array
    evil: Array
    drunk: Array
    saint: Array
    mayor: Array


class Belief:
    """It may be given a `batch` to start from, and the `dealer` to renew it if it is a sample."""

    def __init__(
        self, model: Model, batch: Batch | None = None, dealer: Dealer | None = None
    ) -> None:
        self.model, self.batches, self._dealer = model, [batch] if batch else [], dealer
        self._is_started = batch is not None

    def chances(self, record: Record, samples: int, rng: np.random.Generator) -> Chances:
        """The chances after a record that extends the last one."""
        if not self._is_started:
            self._start(record)
        self.batches = [batch for batch in self.batches if batch.catch_up(record).weight.any()]
        for _ in range(_TRIES):
            if not self._dealer or worth(self.batches) >= _WORN_OUT * samples:
                break
            fresh = sample(record, self.model, self._dealer, samples, rng.spawn(1)[0])
            self.batches = max(self.batches, fresh, key=worth)
        if self.batches:
            return chances_in(self.batches)
        if not self.model.lies:  # Someone has lied after all.
            self.model, self._is_started = replace(self.model, lies=REAL_TABLE.lies), False
            return self.chances(record, samples, rng)
        return Chances(*guess(record, self.model), *np.zeros((2, len(record.players))))

    def _start(self, record: Record) -> None:
        dealer, self._is_started = Dealer(record, self.model), True
        if dealer.count() <= FEW:
            self.batches = list(every_batch(record, self.model, dealer))
        else:
            self._dealer = dealer


def chances_in(batches: list[Batch]) -> Chances:
    total = sum(batch.weight.sum() for batch in batches)
    return Chances(*as_chances(sum(map(_weights, batches)), total))


def _weights(batch: Batch) -> Array:
    worlds = batch.worlds
    healthy = batch.weight.sum(axis=0) - batch.weight * worlds.poison_holds
    able = [worlds.holds(name) & worlds.lives(name) for name in ("Saint", "Mayor")]
    return np.vstack([seat_weights(batch), *(np.einsum("sw,sw->s", a, healthy) for a in able)])
