"""A town's worlds, carried from move to move: all of them if they are few, else a small sample."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.model import REAL_TABLE, Model
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.chances import as_chances, guess, seat_weights
from lastalive.trouble_brewing._solver.deals import Dealer, effective_size
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.search import every_batch, trial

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
        self.model, self.batch, self._dealer = model, batch, dealer
        self._is_started = batch is not None

    def chances(self, record: Record, samples: int, rng: np.random.Generator) -> Chances:
        """The chances after a record that extends the last one."""
        if not self._is_started:
            self._start(record)
        if self.batch and not self.batch.catch_up(record).weight.any():
            self.batch = None
        for _ in range(_TRIES):
            if not self._dealer or self._worth(self.batch) >= _WORN_OUT * samples:
                break
            fresh = trial(record, self.model, self._dealer, samples, rng.spawn(1)[0])
            self.batch = max(self.batch, fresh, key=self._worth)
        if self.batch:
            return chances_in(self.batch)
        if not self.model.lies:  # Someone has lied after all.
            self.model, self._is_started = replace(self.model, lies=REAL_TABLE.lies), False
            return self.chances(record, samples, rng)
        return Chances(*guess(record, self.model), *np.zeros((2, len(record.players))))

    def _start(self, record: Record) -> None:
        self._dealer, self._is_started = Dealer(record, self.model), True
        if self._dealer.count() <= FEW:
            batches = list(every_batch(record, self.model, self._dealer))
            self._dealer, self.batch = None, Batch.join(batches) if batches else None

    @staticmethod
    def _worth(batch: Batch | None) -> float:
        return effective_size(batch.by_deal()) if batch else 0


def chances_in(batch: Batch) -> Chances:
    worlds = batch.worlds
    working = [
        (worlds.holds(name) * (batch.weight * worlds.works(name)).sum(axis=0)).sum(axis=1)
        for name in ("Saint", "Mayor")
    ]
    return Chances(*as_chances(np.vstack([seat_weights(batch), *working]), batch.weight.sum()))
