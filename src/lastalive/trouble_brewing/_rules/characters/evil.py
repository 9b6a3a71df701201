"""The Minions and the Imp."""

from collections.abc import Mapping

import numpy as np

from lastalive.trouble_brewing._rules.characters.townsfolk import Mayor, soldier_is_safe
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import CODE, GOOD, NAMES
from lastalive.trouble_brewing._rules.worlds import Array, Worlds, shares


def acquainted(model: Model, players: int) -> bool:
    """Whether evil know one another, and the Imp is shown bluffs."""
    return players >= 7 or not model.abilities


def baron_outsiders(in_play: bool) -> int:
    """How many Townsfolk the Baron replaces with Outsiders."""
    return 2 * in_play


def poisoner_aims(worlds: Worlds) -> Array:
    """The chance that the Poisoner picks each seat tonight. With no Poisoner the pick is idle."""
    return shares(_aims(worlds, "Poisoner", worlds.model.poisons))


class Spy:
    """Sees every character, and may register as good."""

    @staticmethod
    def passes_for(claim: str | None) -> tuple[tuple[str, ...], ...]:
        """Registering falsely, it shows half the time as its claim, and else as anything good."""
        return (claim,) if claim else GOOD, GOOD

    @staticmethod
    def guides(worlds: Worlds) -> Array:
        """How far its team aims by what it sees."""
        return worlds.model.sight * worlds.lives("Spy")


def scarlet_woman_inherits(worlds: Worlds) -> Array:
    """Whether she takes over if the Imp dies now."""
    return worlds.works("Scarlet Woman") & (worlds.alive.sum() >= 5)


class Imp:
    """One night's attack, against the Monk's `guard`, the Soldier and the Mayor."""

    def __init__(self, worlds: Worlds, guard: Array) -> None:
        self.worlds, self.guard, self.is_mayor = worlds, guard, worlds.holds("Mayor")
        self.works, self.monk = worlds.works("Imp"), worlds.works("Monk")
        self.aim, self.escape = self._aims(), Mayor.escapes(worlds)
        self.mayor_guarded = (guard * self.is_mayor).sum(axis=0)
        self.moved_to = (self.aim * self.is_mayor).sum(axis=0) * Mayor.stand_ins(worlds)

    def _aims(self) -> Array:
        worlds, model = self.worlds, self.worlds.model
        expects_heir = worlds.minions.any(axis=0)
        if not acquainted(model, len(worlds.alive)):  # Only an heir knows that no Minion is left.
            expects_heir = worlds.holds("Imp").sum(axis=0) == 1
        at_itself = np.where(expects_heir, model.star_pass, model.blunder)
        return shares(np.where(worlds.demon, at_itself, _aims(worlds, "Imp", model.kills)))

    def kills(self, seat: Array) -> Array:
        """The chance that this living player dies."""
        aim, guarded = self.aim[seat], self.guard[seat]
        direct = aim * (1 - self.monk * guarded) * (1 - self.escape * self.is_mayor[seat])
        moved = self.moved_to[seat] * self.escape * (1 - self.monk * (guarded + self.mayor_guarded))
        return (self.works & ~soldier_is_safe(self.worlds, seat)) * (direct + moved)

    def kills_nobody(self) -> Array:
        left = 1 - sum(self.kills(seat) for seat in np.flatnonzero(self.worlds.alive))
        return np.where(left > 1e-13, left, 0)  # Rounding must not make the impossible possible.

    @staticmethod
    def passes_to(worlds: Worlds, heir: Array, at_night: bool) -> Array:
        """The chance that a living Minion, given by its code, takes over as the Imp dies."""
        star_pass = at_night / np.maximum(worlds.minions.sum(axis=0), 1)
        return np.where(scarlet_woman_inherits(worlds), heir == CODE["Scarlet Woman"], star_pass)


def _aims(worlds: Worlds, actor: str, liking: Mapping[str, float]) -> Array:
    """The weight of each seat as the target of an evil character."""
    model = worlds.model
    weights = worlds.by_seat(np.array([liking.get(claim or "", 1.0) for claim in worlds.claims]))
    own_side = worlds.holds(actor)
    if acquainted(model, len(worlds.alive)):
        own_side = worlds.evil
        if model.sight:
            truly = np.array([liking.get(name, 1.0) for name in NAMES]).take(worlds.characters)
            weights = weights + Spy.guides(worlds) * (truly - weights)
    return np.where(own_side | ~worlds.by_seat(worlds.alive), model.stray, weights)
