"""Who is the Demon? The worlds that fit, summed into each seat's chances and the likeliest ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from lastalive._checks import Ratio, valid_seed, whole
from lastalive._progress import progress, watched
from lastalive.trouble_brewing._record.checks import check_record
from lastalive.trouble_brewing._record.reader import read_record
from lastalive.trouble_brewing._record.record import Record, without_reports
from lastalive.trouble_brewing._rules.history import Night
from lastalive.trouble_brewing._rules.model import Model, valid_model
from lastalive.trouble_brewing._rules.script import IMP
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.chances import as_chances, guess, seat_weights
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.search import LEAST_DOUBT, Search, search
from lastalive.trouble_brewing._solver.story import tell

MAX_TOLD, MAX_SAMPLES = 1_000, 1_000_000


class NoWorld(ValueError):
    """No world fits the record. A false claim by any one of the `suspects` would explain it."""

    def __init__(self, message: str, suspects: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suspects = suspects


class _Found(NamedTuple):
    """Distinct worlds of a batch, a column each. `now` holds the characters as they are now."""

    fibbing: Array
    dealt: Array
    now: Array
    weight: Array
    stands_for: Array


class Solution:
    """What `solve` found in `record` under `model`.

    `seats` has a row for each seat: `player`, `claim`, `alive`, and the chances that the player is
    the living Imp (`demon`), `evil` and the Drunk (`drunk`). `possible` counts the worlds that fit.
    A world is a deal, with who has caught the Imp since and who is fibbing.

    Unless it is `exact`, all of these are estimates from `samples` deals. Then `error` is a 95%
    bound on the largest error among the Demon chances, and a chance is 0 or 1 only if the record
    says so outright.
    """

    def __init__(
        self,
        record: Record,
        model: Model,
        found: list[_Found],
        chances: Array,
        samples: int = 0,
        error: float = 0.0,
        again: Callable[[Record], "Solution"] | None = None,
    ) -> None:
        self.record, self.model, self._found = record, model, found
        self.samples, self.exact, self.error = samples, not samples, error
        self._again = again or partial(solve, model=model)
        self._counted = sum(part.stands_for.sum() for part in found)
        self.possible = max(1, round(self._counted / (samples or 1)))
        seats = range(len(record.players))
        columns = {
            "player": record.players,
            "claim": [record.claim(seat) for seat in seats],
            "alive": [seat in record.alive for seat in seats],
            **dict(zip(["demon", "evil", "drunk"], chances)),
        }
        self.seats = pd.DataFrame(columns, copy=False)

    @cached_property
    def counted(self) -> pd.Series:
        """Each player's share of the possible worlds as the Demon, were all equally likely."""
        imps = sum(((part.now == IMP) * part.stands_for).sum(axis=1) for part in self._found)
        return pd.Series(imps * self.seats.alive.to_numpy() / self._counted, self.record.players)

    def likeliest(self, worlds: int = 5) -> pd.DataFrame:
        """The likeliest worlds found (at most 1,000): each one's `chance`, and its `story`."""
        wanted, told = whole("worlds", worlds, 0, MAX_TOLD), dict[bytes, tuple[float, str]]()
        fibbing, dealt, now, weight, stands_for = map(np.hstack, zip(*self._found))
        chances = weight / stands_for * (self.samples or 1) / weight.sum()
        for k in watched(np.argsort(-chances.round(12), kind="stable"), unit="world"):
            if len(told) == wanted:
                break
            world = fibbing[:, k], dealt[:, k], now[:, k]
            if (key := np.hstack(world).tobytes()) not in told:  # A sample has repeats.
                told[key] = min(chances[k], 1 - self.error), tell(self.record, self.model, *world)
        return pd.DataFrame(told.values(), columns=["chance", "story"])

    def why(self) -> pd.DataFrame:
        """What the case rests on: the chief suspect's chance (`demon`) with a report `left_out`.

        The lowest comes first. A player with several reports also has a row for all of them.
        """
        suspect, rows = self.seats.demon.idxmax(), []
        for words, record in progress(list(without_reports(self.record)), unit="report"):
            solution = self._again(record)
            rows.append((words, solution.seats.demon[suspect], solution.error))
        table = pd.DataFrame(rows, columns=["left_out", "demon", "error"])
        return table.sort_values("demon", kind="stable", ignore_index=True)

    def __repr__(self) -> str:
        table = str(self.seats.round(4).to_string(index=False))
        return table if self.exact else f"{table}\nSampled, with an error of {self.error:.3f}"


def solve(
    record: str | Record,
    model: Model | None = None,
    *,
    fibs: Ratio | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Solution:
    """Each seat's chances under a model of play, from a record or its text.

    They are exact where that is quick, and otherwise sampled from `seed` to an error of 0.03, or
    as near as 1.5 million deals come. Giving `samples` uses that many, whatever the record.
    `fibs` replaces the model's chance that one good player's claim and reports are false.
    If no world fits, this raises `NoWorld`.
    """
    model = valid_model(model) if fibs is None else replace(valid_model(model), fibs=fibs)  # type: ignore[arg-type]
    samples = None if samples is None else whole("samples", samples, 1, MAX_SAMPLES)
    again = partial(solve, model=model, samples=samples, seed=seed)
    record = valid_record(record)
    worlds = search(record, model, valid_seed(seed), samples)
    found, weights = [], 0
    for batch in worlds.batches:
        found.append(distinct(batch))
        weights += seat_weights(batch)
    if not found:
        raise nothing_found(worlds)
    chances = as_chances(weights, sum(part.weight.sum() for part in found))
    if worlds.draws:
        chances += LEAST_DOUBT * (guess(record, model) - chances)
    return Solution(record, model, found, chances, worlds.draws, worlds.error, again)


def valid_record(record: str | Record) -> Record:
    return check_record(record) if isinstance(record, Record) else read_record(record)


def distinct(batch: Batch) -> _Found:
    """Sum over the poison and the red herring."""
    players, now = len(batch.deals.characters), batch.worlds.characters
    imps_as_number = 2 ** np.arange(players) @ (now == IMP)
    keys = batch.origin * 2**players + imps_as_number
    _, first, world = np.unique(keys, return_index=True, return_inverse=True)
    weight = np.bincount(world, batch.weight.sum(axis=0))
    first, weight = first[weight > 0], weight[weight > 0]
    dealt, fibbing, stands_for = (field[..., batch.origin[first]] for field in batch.deals)
    return _Found(fibbing, dealt, now[:, first], weight, stands_for)


def nothing_found(worlds: Search) -> ValueError:
    """The error for a search that found no world."""
    record, model = worlds.record, worlds.model
    check = "Check the seating order, the deaths, and the lines that say what to suppose"
    if worlds.draws:
        return ValueError(
            f"none of {worlds.draws:,} sampled deals fits this record, though some other may. "
            f"They run out {_last_stand(worlds)}. {check}"
        )
    fibs = worlds if model.fibs or model.lies else search(record, replace(model, fibs=1))
    if suspects := _fibbers(fibs):
        advice = f"One false claim would explain it, by {' or '.join(suspects)}. Allow fibs, or a"
        return NoWorld(f"no world fits this record. {advice} real table", suspects)
    lie = "good players lie" if model.lies else "one good player's claim is false"
    even = "" if fibs.draws else f", even if {lie}"
    return NoWorld(f"no world fits this record{even}. {check}")


def _last_stand(worlds: Search) -> str:
    """When the last of a sample's worlds is ruled out."""
    drawn = worlds.dealer.draw(10_000, np.random.Generator(np.random.PCG64(0)))
    ends = [
        Batch.start(worlds.record, worlds.model, d).catch_up(worlds.record).record for d in drawn
    ]
    last = max(ends, key=lambda history: len(history.events), default=None)
    if not last or not last.events:
        return "with the claims"
    return f"on {'night' if isinstance(last.events[-1], Night) else 'day'} {last.day}"


def _fibbers(worlds: Search) -> tuple[str, ...]:
    fibbing = (batch.worlds.fibbing & batch.weight.any(axis=0) for batch in worlds.batches)
    seats = {seat for marked in fibbing for seat in np.flatnonzero(marked.any(axis=1))}
    return tuple(worlds.record.players[seat] for seat in sorted(seats))
