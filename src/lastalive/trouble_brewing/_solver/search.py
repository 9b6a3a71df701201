"""The worlds that fit a record: all of them where that is quick, and otherwise a sample.

A sample is drawn by importance. A few trial rounds steer the dealer towards the deals that fit.
Those are thrown away, so the draws that count are independent, and their spread gives the error.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import Night
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._solver.deals import AT_ONCE, Dealer, effective_size
from lastalive.trouble_brewing._solver.forward import Batch

QUICK = 5_000_000  # Deals times nights: a few seconds' work.
LAST_RESORT = 100_000_000  # Deals that we will list, rather than come back with nothing.
MOST_DRAWS = 2_000_000
LEAST_DOUBT = 0.002  # A sample leaves this much to the worlds that it may have missed.
_TRIALS = 2_000, 2_000, 2_000, 4_000, 4_000, 8_000, 16_000, 32_000, 32_000  # Their sizes.
_WELL_STEERED = 0.3  # What a draw is worth, against a perfect one.
_ENOUGH_TO_LEARN = 10


@dataclass
class Search:
    """Loop over it once for batches of worlds, none of them empty. Then read `draws` and `error`.

    It draws `samples` deals if told to. Otherwise it lists them all if the work is within `quick`,
    or else draws until the error is within `goal`, but no more than `most`.
    """

    record: Record
    model: Model
    seed: int = 0
    samples: int | None = None
    goal: float = 0.025
    quick: int = QUICK
    most: int = MOST_DRAWS

    def __post_init__(self) -> None:
        self.dealer = Dealer(self.record, self.model)
        self.draws = 0  # None are drawn for an exact answer.
        # By the seat of the Demon, the sums of the weights and of their squares.
        self._sums, self._heaviest = np.zeros((2, len(self.record.players))), 0.0

    def __iter__(self) -> Iterator[Batch]:
        deals = self.dealer.count()
        if deals and (self.samples or deals * _nights_of_work(self.record) > self.quick):
            yield from self._sample()
            if self._heaviest or self.samples or deals > LAST_RESORT:
                return
            self.draws = 0
        yield from every_batch(self.record, self.model, self.dealer)

    def _sample(self) -> Iterator[Batch]:
        rng = np.random.Generator(np.random.PCG64(self.seed))
        for size in _TRIALS:
            batch = trial(self.record, self.model, self.dealer, size, rng)
            if batch and effective_size(batch.by_deal()) > _WELL_STEERED * size:
                break
        wanted = self.samples or self.most
        while self.draws < wanted and (self.samples or self.error > self.goal):
            self.draws += (size := min(AT_ONCE, wanted - self.draws))
            if deals := self.dealer.draw(size, rng):
                batch = Batch.start(self.record, self.model, deals).catch_up(self.record)
                if batch.weight.any():
                    self._tally(batch)
                    yield batch

    def _tally(self, batch: Batch) -> None:
        by_deal, weight = batch.by_deal(), batch.weight.sum(axis=0)
        demon, seats = batch.worlds.demon.argmax(axis=0), len(self.record.players)
        self._sums += [
            np.bincount(demon, w, seats) for w in (weight, weight * by_deal[batch.origin])
        ]
        self._heaviest = max(self._heaviest, by_deal.max())

    @property
    def effective_size(self) -> float:
        """How many equal draws the sample is worth."""
        total, squares = self._sums.sum(axis=1)
        return float(total**2 / squares) if self.draws else np.inf

    @property
    def error(self) -> float:
        """A 95% bound on the largest error among the Demon chances, once a sample is drawn.

        The 5% is shared among the living seats. To the usual interval we add the share of the
        heaviest draw, in case another like it was missed.
        """
        if not self._heaviest:
            return 1  # Nothing has been found yet.
        total = self._sums[0].sum()
        chances, squares = self._sums[0] / total, self._sums[1] / total**2
        variances = squares * (1 - chances) ** 2 + (squares.sum() - squares) * chances**2
        z = NormalDist().inv_cdf(1 - 0.025 / len(self.record.alive))
        return float(min(1, z * variances.max() ** 0.5 + self._heaviest / total + LEAST_DOUBT))


def every_batch(record: Record, model: Model, dealer: Dealer) -> Iterator[Batch]:
    """All the worlds that fit the record, a batch at a time."""
    batches = (Batch.start(record, model, deals).catch_up(record) for deals in dealer.every())
    return (batch for batch in batches if batch.weight.any())


def trial(
    record: Record, model: Model, dealer: Dealer, size: int, rng: np.random.Generator
) -> Batch | None:
    """Draw deals and weigh them. The dealer learns from as much of the record as many survive."""
    if not (deals := dealer.draw(size, rng)):
        return None
    batch = Batch.start(record, model, deals)
    lesson = batch.by_deal()
    for event in record.events:
        if batch.origin.size:
            batch.see(event)
            if effective_size(weights := batch.by_deal()) > _ENOUGH_TO_LEARN:
                lesson = weights
    if lesson.any():
        dealer.learn(batch.deals, lesson)
    return batch if batch.catch_up(record).weight.any() else None


def _nights_of_work(record: Record) -> int:
    """A night with no death is more work, since any of the attacks may have failed."""
    nights = [event for event in record.events[1:] if isinstance(event, Night)]
    return 1 + sum(3 if night.victim is None else 1 for night in nights)
