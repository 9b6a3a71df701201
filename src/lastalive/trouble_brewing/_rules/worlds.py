"""Worlds: who is what, who is poisoned, and how each player registers.

One class holds either the solver's many worlds or the simulator's true one. With many, an array
over the seats has a column for each world, and whatever depends on the poison has a row for each
seat that the Poisoner may have picked. With one, those axes are absent. NumPy's broadcasting lets
the same lines serve both, so each ability is written once.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import (
    CODE,
    GOOD,
    KINDS,
    MINIONS,
    NAMES,
    TOWNSFOLK,
    minions_among,
)

Array = Any  # A NumPy array or a single number.
NOBODY = -1
IMP, FIRST_EVIL = CODE["Imp"], len(GOOD)

# Two more "characters", for a liar's picture of another player: as claimed, but perhaps not.
IMAGINED_ALIVE, IMAGINED_DEAD = len(NAMES), len(NAMES) + 1
# And two for a Spy and a Recluse who are poisoned, and so register truly.
POISONED_SPY, POISONED_RECLUSE = len(NAMES) + 2, len(NAMES) + 3

# A player can register as a character, or as one of these groups.
_GROUPS = {**KINDS, "evil": (*MINIONS, "Imp")}
LOOK = {name: code for code, name in enumerate((*NAMES, *_GROUPS))}
_COUNTS_AS = np.array([[name in _GROUPS.get(look, [look]) for look in LOOK] for name in NAMES])


@dataclass(frozen=True)
class Worlds:
    """`characters` holds codes, as they are now: a Minion who has become the Imp is an Imp.

    `herring` marks the seats that may be the red herring, all equally likely. `poisoned` is the
    Poisoner's latest pick: one seat, or a slice of all of them. `looks` comes from `look_table`.
    """

    model: Model
    claims: tuple[str | None, ...]
    looks: Array
    alive: Array
    characters: Array
    herring: Array
    poisoned: Any = 0

    def by_seat(self, values: Array) -> Array:
        """One value for each seat, shaped to combine with `characters`."""
        return values[:, None] if self.characters.ndim == 2 else values

    def holds(self, name: str) -> Array:
        """Which seats have this character, alive or dead."""
        return self.characters == CODE[name]

    @cached_property
    def evil(self) -> Array:
        return self.characters >= FIRST_EVIL

    @cached_property
    def demon(self) -> Array:
        """Which seat is the living Imp."""
        return self.holds("Imp") & self.by_seat(self.alive)

    @cached_property
    def minions(self) -> Array:
        """Which seats are living Minions."""
        return self.evil & self.by_seat(self.alive) & ~self.demon

    def lives(self, name: str) -> Array:
        """Whether this character is alive, in a game where it has its ability."""
        if not self.model.abilities and name != "Imp":
            return np.zeros(self.characters.shape[1:], bool)
        return (self._living == CODE[name]).any(axis=0)

    def works(self, name: str) -> Array:
        """Whether this character is alive and healthy. The Drunk holds no other character."""
        return self.lives(name) & (self._poisoned_character != CODE[name])

    @cached_property
    def poison_holds(self) -> Array:
        """Whether the pick is still poisoned: not once the Poisoner dies or becomes the Imp."""
        return self.lives("Poisoner")

    @cached_property
    def _poisoned_character(self) -> Array:
        return np.where(self.poison_holds, self._living[self.poisoned], NOBODY)

    @cached_property
    def _living(self) -> Array:
        return np.where(self.by_seat(self.alive), self.characters, NOBODY)

    def registers(self, seat: Array, look: Array) -> Array:
        """The chance that a healthy seat registers as a code from LOOK."""
        return self.looks[seat, look, self.characters[seat]]

    def registers_by_day(self, seat: int, look: int) -> Array:
        """The same for a living seat, who registers truly if poisoned."""
        picks = self.by_seat(np.arange(len(self.alive)))[self.poisoned]
        truly = _COUNTS_AS[self.characters[seat], look]
        return np.where((picks == seat) & self.poison_holds, truly, self.registers(seat, look))

    def disguises(self, victim: int | None) -> Array:
        """The seats of a Spy or Recluse whom poison would expose, on the night of `victim`."""
        alive_at_dusk = self.alive | (np.arange(len(self.alive)) == victim)
        disguised = self.holds("Spy") | self.holds("Recluse")
        return disguised & self.by_seat(alive_at_dusk) & self.poison_holds

    def exposed(self, picks: Array) -> "Worlds":
        """How these worlds register if each one's pick, a Spy or a Recluse, is poisoned."""
        is_picked = self.by_seat(np.arange(len(self.alive))) == picks
        poisoned = np.where(self.holds("Spy"), np.int8(POISONED_SPY), np.int8(POISONED_RECLUSE))
        return replace(self, characters=np.where(is_picked, poisoned, self.characters))

    def all_register(self, group: str) -> Array:
        """For each seat, the chance that it registers as one of a group."""
        table = self.looks[:, LOOK[group]]
        row_starts = self.by_seat(np.arange(0, table.size, table.shape[1]))
        return table.take(row_starts + self.characters)

    def without(self, seat: int) -> "Worlds":
        """The same worlds once this player is dead."""
        alive = self.alive.copy()
        alive[seat] = False
        return replace(self, alive=alive)


def first_worlds(
    model: Model, claims: tuple[str | None, ...], looks: Array, characters: Array
) -> Worlds:
    """Worlds before the first night, where any good player may be the red herring."""
    alive = np.ones(len(claims), bool)
    return Worlds(model, claims, looks, alive, characters, herring=characters < FIRST_EVIL)


def look_table(model: Model, claims: tuple[str | None, ...]) -> Array:
    """The chance of each look, indexed by seat, look and the seat's character."""
    players = len(claims)
    itself = np.eye(len(NAMES))
    any_good, any_minion = itself[:FIRST_EVIL].mean(axis=0), itself[FIRST_EVIL:IMP].mean(axis=0)
    claimed = np.array([itself[CODE[claim]] if claim else any_good for claim in claims])

    seen = np.tile(itself, (players, 1, 1))  # By seat, character, and character seen.
    false = model.misregisters if model.abilities else 0
    for name, disguise in ("Spy", claimed + any_good), ("Recluse", itself[IMP] + any_minion):
        seen[:, CODE[name]] = (1 - false) * itself[CODE[name]] + false * disguise / 2

    drunk = model.imagined_drunk * np.array([[claim in TOWNSFOLK] for claim in claims])
    good = (1 - drunk) * claimed + drunk * itself[CODE["Drunk"]]
    per_evil = model.framing / (players - 1)
    minion, imp = per_evil * minions_among(players) * any_minion, per_evil * itself[IMP]
    imagined = [good * (1 - evil.sum()) + evil for evil in (minion + imp, minion)]
    exposed = np.tile(itself[[CODE["Spy"], CODE["Recluse"]]], (players, 1, 1))
    seen = np.concatenate([seen, np.stack(imagined, axis=1) @ seen, exposed], axis=1)
    return np.ascontiguousarray((seen @ _COUNTS_AS).transpose(0, 2, 1))
