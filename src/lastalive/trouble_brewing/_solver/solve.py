"""Who is the Demon? The forward pass, summed into each seat's chances and the likeliest worlds."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lastalive._checks import whole
from lastalive._progress import progress
from lastalive.trouble_brewing._record.reader import read_record
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.model import Model, valid_model
from lastalive.trouble_brewing._rules.script import IMP
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.forward import Batch, every_batch
from lastalive.trouble_brewing._solver.story import tell

MAX_TOLD = 1_000


class NoWorld(ValueError):
    """No world fits the record. A false claim by any one of the `suspects` would explain it."""

    def __init__(self, message: str, suspects: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suspects = suspects


class _Found(NamedTuple):
    """A batch's distinct worlds: the deals, the characters now, and the weights."""

    fibbing: Array
    dealt: Array
    now: Array
    weight: Array


class Solution:
    """What `solve` found in `record` under `model`.

    `seats` has a row for each seat: `player`, `claim`, `alive`, and the chances that the player is
    the living Imp (`demon`), `evil` and the Drunk (`drunk`). `possible` counts the worlds that fit.
    A world is a deal, with who has caught the Imp since and who is fibbing.
    """

    def __init__(self, record: Record, model: Model, found: list[_Found], chances: Array) -> None:
        self.record, self.model, self._found = record, model, found
        self.possible = sum(len(part.weight) for part in found)
        alive = [seat in record.alive for seat in range(len(record.players))]
        facts = {"player": record.players, "claim": [claim or "" for claim in record.claims]}
        demon, evil, drunk = chances
        self.seats = pd.DataFrame(
            facts | {"alive": alive, "demon": demon, "evil": evil, "drunk": drunk}
        )

    @cached_property
    def counted(self) -> pd.Series:
        """Each player's share of the possible worlds as the Demon, were all equally likely."""
        imps = sum((part.now == IMP).sum(axis=1) for part in self._found)
        return pd.Series(imps * self.seats.alive.to_numpy() / self.possible, self.record.players)

    def likeliest(self, worlds: int = 5) -> pd.DataFrame:
        """The likeliest worlds (at most 1,000): each one's `chance`, and its `story` in a line."""
        weights = np.concatenate([part.weight for part in self._found])
        chances = weights / weights.sum()
        best = np.argsort(-chances.round(12), kind="stable")[: whole("worlds", worlds, 0, MAX_TOLD)]
        starts = np.cumsum([0] + [len(part.weight) for part in self._found])
        stories = []
        for index in progress(best, unit="world"):
            number = int(np.searchsorted(starts, index, side="right")) - 1
            (fibbing, dealt, now, _), k = self._found[number], index - starts[number]
            stories.append(tell(self.record, self.model, fibbing[:, k], dealt[:, k], now[:, k]))
        return pd.DataFrame({"chance": chances[best], "story": stories})

    def __repr__(self) -> str:
        return self.seats.round(4).to_string(index=False)  # type: ignore[no-any-return]


def solve(
    record: str | Record, model: Model | None = None, *, fibs: float | None = None
) -> Solution:
    """Each seat's exact chances under a model of play, from a record or its text.

    `fibs` replaces the model's chance that one good player's claim and reports are false. If no
    world fits, this raises `NoWorld`. Seats with no claim are summed over: up to five of 5 players,
    three of up to 9, and one of more. Allowing a fib takes the place of one such seat.
    """
    record = record if isinstance(record, Record) else read_record(record)
    model = valid_model(model) if fibs is None else replace(valid_model(model), fibs=fibs)
    _check_size(record, model)
    found, sums = [], []
    for batch in progress(every_batch(record, model), unit=" batches"):
        if batch.weight.any():
            found.append(_distinct(batch))
            sums.append(seat_weights(batch))
    if not found:
        raise _no_world(record, model)
    total = sum(part.weight.sum() for part in found)
    return Solution(record, model, found, as_chances(sum(sums), total))


def seat_weights(batch: Batch) -> Array:
    """For each seat, the weight of the worlds in which it is the Demon, evil and the Drunk."""
    worlds, weight = batch.worlds, batch.weight.sum(axis=0)
    facts = worlds.demon, worlds.evil, worlds.holds("Drunk")
    return np.array([(fact * weight).sum(axis=1) for fact in facts])


def as_chances(weights: Array, total: float) -> Array:
    """Shares of the total, in which a certainty is exactly 1 despite rounding."""
    return np.where(weights > total * (1 - 1e-14), 1, weights / total)


def _distinct(batch: Batch) -> _Found:
    """Sum over the poison and the red herring."""
    players, now = len(batch.deals.characters), batch.worlds.characters
    imps_as_number = 2 ** np.arange(players) @ (now == IMP)
    keys = batch.origin * 2**players + imps_as_number
    _, first, world = np.unique(keys, return_index=True, return_inverse=True)
    weight = np.bincount(world, batch.weight.sum(axis=0))
    first, weight = first[weight > 0], weight[weight > 0]
    dealt, fibbing, _ = batch.deals
    origin = batch.origin[first]
    return _Found(fibbing[:, origin], dealt[:, origin], now[:, first], weight)


def _check_size(record: Record, model: Model) -> None:
    players, silent = len(record.players), record.claims.count(None)
    most = (5 if players == 5 else 3 if players <= 9 else 1) - (model.fibs > 0)
    if silent > most:
        raise ValueError(
            f"too many worlds: {silent} of the {players} players have not claimed, "
            f"and the limit is {most}{' when fibs are allowed' if model.fibs else ''}"
        )


def _no_world(record: Record, model: Model) -> NoWorld:
    fibs = [] if model.fibs else every_batch(record, replace(model, fibs=1))
    seats = {s for b in fibs for s in np.nonzero(b.worlds.fibbing & b.weight.any(axis=0))[0]}
    suspects = tuple(record.players[seat] for seat in sorted(seats))
    if suspects:
        advice = f"One false claim would explain it, by {' or '.join(suspects)}. Allow fibs to see"
        return NoWorld(f"no world fits this record. {advice} the chances", suspects)
    advice = "Check the seating order, the deaths, and the lines 'Me', 'Trust' and 'Not in play'"
    return NoWorld(f"no world fits this record, even if one good player's claim is false. {advice}")
