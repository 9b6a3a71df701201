"""The worlds that fit a record: all of them where that is quick, and otherwise a sample.

A sample is drawn by importance, in rounds of growing size. Each round steers the dealer towards
the deals that fit. The answer comes from the last round, and from those before it for as long as
they lessen the error, which is judged by the spread of the draws.
"""

from collections.abc import Iterable, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from lastalive._progress import watched
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import Night
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.deals import Dealer, effective_size
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.prior import Deals

QUICK = 5_000_000  # Deals times nights: a few seconds' work.
LAST_RESORT = 30_000_000  # Deals that we will list, rather than come back with nothing.
LEAST_DOUBT = 0.002  # A sample leaves this much to the worlds that it may have missed.
ROUNDS = [1_000 * size for size in (2, 2, 2, 4, 8, 16, 32, 64, 64, *[128] * 10)]
_FIRST = 5  # Rounds before we ask about the error. Smaller ones could not judge their own.
_HEEDING = 16_000  # Rounds up to this size also try out what the reports say.
_STEERING = 9  # The most rounds before a sample of a given size.
_ENOUGH_TO_LEARN = 10  # In equal draws.


class Search(NamedTuple):
    """`batches` of worlds, none of them empty, to loop over once. If exact, `draws` is 0."""

    record: Record
    model: Model
    dealer: Dealer
    batches: Iterable[Batch]
    draws: int = 0
    error: float = 0.0


def search(
    record: Record,
    model: Model,
    seed: int = 0,
    samples: int | None = None,
    goal: float = 0.03,
    quick: int = QUICK,
) -> Search:
    """Draw `samples` deals if told to. Else list them if `quick`, or draw to an error of `goal`."""
    dealer = Dealer(record, model)
    deals = dealer.count()
    if deals and (samples or deals * _nights_of_work(record) > quick):
        best = _draw(record, model, dealer, seed, samples, goal)
        if best.batches or samples or deals > LAST_RESORT:
            return best
    return Search(record, model, dealer, every_batch(record, model, dealer))


def _nights_of_work(record: Record) -> int:
    """A night with no death is more work, since any of the attacks may have failed."""
    nights = [event for event in record.events[1:] if isinstance(event, Night)]
    return 1 + sum(3 if night.victim is None else 1 for night in nights)


def every_batch(record: Record, model: Model, dealer: Dealer) -> Iterator[Batch]:
    """All the worlds that fit the record, a batch at a time."""
    for deals in watched(dealer.every(), unit=" batches"):
        if (batch := Batch.start(record, model, deals).catch_up(record)).weight.any():
            yield batch


def _draw(
    record: Record, model: Model, dealer: Dealer, seed: int, samples: int | None, goal: float
) -> Search:
    """A last round of `samples` deals, or else rounds until the goal is met."""
    rng = np.random.Generator(np.random.PCG64(seed))
    if not model.lies:  # Then few deals lie between one explanation and another, to lead us there.
        dealer.kept = 0.15

    def one_round(size: int) -> list[Batch]:
        if size <= _HEEDING:
            dealer.heed(record)
        return sample(record, model, dealer, size, rng)

    def judged(batches: list[Batch], draws: int) -> Search:
        return Search(record, model, dealer, batches, draws, _error(batches))

    if samples:
        steered = False
        for size in ROUNDS[:_STEERING]:
            if size <= samples or not steered:
                steered = worth(one_round(size)) > _ENOUGH_TO_LEARN
        return judged(one_round(samples), samples)
    for size in ROUNDS[:_FIRST]:
        batches = one_round(size)
    best = judged(batches, size)
    for size in watched(ROUNDS[_FIRST:], unit="round"):
        is_hopeless = not best.batches and size == ROUNDS[-1]
        if best.error <= goal or is_hopeless:
            break
        batches = one_round(size)
        pooled = judged([*best.batches, *batches], best.draws + size)
        best = min(pooled, judged(batches, size), key=lambda drawn: drawn.error)
    return best


def sample(
    record: Record, model: Model, dealer: Dealer, size: int, rng: np.random.Generator
) -> list[Batch]:
    """Draw deals and weigh them. The dealer learns from as much of the record as many survive."""
    if not (batches := [Batch.start(record, model, deals) for deals in dealer.draw(size, rng)]):
        return []
    lesson = _weights(batches)
    for event in record.events:
        for batch in batches:
            if batch.origin.size:
                batch.see(event)
        if effective_size(weights := _weights(batches)) > _ENOUGH_TO_LEARN:
            lesson = weights
    if lesson.any():
        dealer.learn(Deals.join([batch.deals for batch in batches]), lesson)
    return [batch for batch in batches if batch.catch_up(record).weight.any()]


def _weights(batches: list[Batch]) -> Array:
    return np.hstack([batch.by_deal() for batch in batches])


def worth(batches: list[Batch]) -> float:
    """How many equal draws a sample is worth."""
    return effective_size(_weights(batches)) if batches else 0


def _error(batches: list[Batch]) -> float:
    """A 95% bound on the largest error among a sample's Demon chances.

    The 5% is shared among the living seats. To the usual interval we add the share of the heaviest
    draw, in case another like it was missed.
    """
    if not batches:
        return 1
    total = sum(batch.weight.sum() for batch in batches)
    own = np.hstack([batch.weight.sum(axis=0) for batch in batches]) / total
    of_deal = np.hstack([batch.by_deal()[batch.origin] for batch in batches]) / total
    demon = np.hstack([batch.worlds.demon.argmax(axis=0) for batch in batches])
    chances, squares = np.bincount(demon, own), np.bincount(demon, own * of_deal)
    variances = squares * (1 - chances) ** 2 + (squares.sum() - squares) * chances**2
    z = NormalDist().inv_cdf(1 - 0.025 / len(batches[0].record.alive))
    return float(min(1, z * variances.max() ** 0.5 + of_deal.max() + LEAST_DOUBT))
