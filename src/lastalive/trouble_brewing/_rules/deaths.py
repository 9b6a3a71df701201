"""The abilities that poison, kill, save or end the game, as chances in a world."""

from collections.abc import Mapping

import numpy as np

from lastalive.trouble_brewing._rules.history import History, Nomination, Shot
from lastalive.trouble_brewing._rules.script import CODE
from lastalive.trouble_brewing._rules.worlds import IMP, LOOK, Array, Worlds


def poison_chances(worlds: Worlds) -> Array:
    """The chance that the Poisoner picks each seat tonight. With no Poisoner the pick is idle."""
    return _shares(_evil_aims(worlds, worlds.model.poisons))


def pick_weights(worlds: Worlds) -> Array:
    """The weight of each seat for someone who picks a player without knowing who is evil."""
    return np.where(worlds.alive, 1.0, worlds.model.stray)


def _evil_aims(worlds: Worlds, liking: Mapping[str, float]) -> Array:
    stray = worlds.model.stray
    if_good = np.where(worlds.alive, [liking.get(claim or "", 1) for claim in worlds.claims], stray)
    return np.where(worlds.evil, stray, worlds.by_seat(if_good))


def _shares(weights: Array) -> Array:
    return weights / weights.sum(axis=0)


class Attack:
    """One night of the Imp against the Monk, the Soldier and the Mayor.

    `protects` maps each honest player who claims Monk to the seat that they say they protected.
    """

    def __init__(self, worlds: Worlds, protects: Mapping[int, int]) -> None:
        model, picks = worlds.model, worlds.by_seat(pick_weights(worlds))
        self.worlds, self.is_mayor = worlds, worlds.holds("Mayor")
        self.imp, self.monk = worlds.works("Imp"), worlds.works("Monk")
        self.soldier = worlds.works("Soldier")
        self.escape = worlds.works("Mayor") * model.mayor_escapes

        at_itself = np.where(worlds.minions.any(axis=0), model.star_pass, model.blunder)
        aims = np.where(worlds.demon, at_itself, _evil_aims(worlds, model.kills))
        self.aim = _shares(aims)

        self.guard = _shares(picks * ~worlds.holds("Monk"))
        seats = worlds.by_seat(np.arange(len(worlds.alive)))
        for monk, target in protects.items():
            is_monk = worlds.characters[monk] == CODE["Monk"]
            self.guard = np.where(is_monk, seats == target, self.guard)

        self.mayor_guarded = (self.guard * self.is_mayor).sum(axis=0)
        aim_at_mayor = (self.aim * self.is_mayor).sum(axis=0)
        self.moved_to = aim_at_mayor * _shares(picks * ~(self.is_mayor | worlds.demon))

    def kills(self, seat: Array) -> Array:
        """The chance that this living player dies."""
        guarded = self.guard[seat]
        direct = (
            self.aim[seat] * (1 - self.monk * guarded) * (1 - self.escape * self.is_mayor[seat])
        )
        moved = self.moved_to[seat] * self.escape * (1 - self.monk * (guarded + self.mayor_guarded))
        is_safe = self.soldier & (self.worlds.characters[seat] == CODE["Soldier"])
        return (self.imp & ~is_safe) * (direct + moved)

    def kills_nobody(self) -> Array:
        left = 1 - sum(self.kills(seat) for seat in np.flatnonzero(self.worlds.alive))
        return np.where(left > 1e-13, left, 0)  # Rounding must not make the impossible possible.


def heir_chance(worlds: Worlds, heir: Array, at_night: bool) -> Array:
    """The chance that a living Minion, given by its code, takes over as the Imp dies."""
    scarlet_woman = worlds.works("Scarlet Woman") & (worlds.alive.sum() >= 5)
    star_pass = at_night / np.maximum(worlds.minions.sum(axis=0), 1)
    return np.where(scarlet_woman, heir == CODE["Scarlet Woman"], star_pass)


def fatal_chance(worlds: Worlds, record: History, move: Shot | Nomination) -> Array:
    """The chance that a shot kills its target, or that a nomination executes its nominator."""
    if isinstance(move, Shot):
        name, owner, victim, look = "Slayer", move.shooter, move.target, IMP
        spent = record.has_shot(owner)
    else:
        name, owner, victim, look = "Virgin", move.nominee, move.nominator, LOOK["Townsfolk"]
        spent = record.was_nominated(owner)
    able = worlds.works(name) & (worlds.characters[owner] == CODE[name])
    return able * worlds.registers_by_day(victim, look) * (victim in record.alive and not spent)


def saint_loses(worlds: Worlds, seat: int) -> Array:
    """Whether executing this player loses the game for good."""
    return worlds.works("Saint") & (worlds.characters[seat] == CODE["Saint"])


def mayor_wins(worlds: Worlds, record: History) -> Array:
    """Whether good wins if the day ends now."""
    return worlds.works("Mayor") & (len(record.alive) == 3 and record.executed is None)


def called_chance(worlds: Worlds) -> Array:
    """After a death: the chance that the game is called for evil, as no good player lives."""
    return worlds.evil[worlds.alive].all(axis=0) * worlds.model.calls_game
