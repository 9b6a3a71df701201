"""What one seat may know. The arena, the TCP client and a log replay all build this same view."""

from collections.abc import Mapping
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from lastalive._checks import whole
from lastalive.werewolf._talk import Sentence

ROLES = ("VILLAGER", "SEER", "MEDIUM", "BODYGUARD", "POSSESSED", "WEREWOLF")
"""The six roles. Only a WEREWOLF is not HUMAN, but the POSSESSED wins with the werewolves."""

EVIL = ("POSSESSED", "WEREWOLF")
CASTS: dict[int, Mapping[str, int]] = {
    5: MappingProxyType({"VILLAGER": 2, "SEER": 1, "POSSESSED": 1, "WEREWOLF": 1}),
    15: MappingProxyType(dict(zip(ROLES, (8, 1, 1, 1, 1, 3)))),
}
MAX_PLAYERS = 18  # The largest table that the official server deals.
NO_VOTES: Mapping[int, int] = MappingProxyType({})


def table_size(players: int) -> int:
    if (players := whole("players", players, 0, 10**9)) not in CASTS:
        raise ValueError(f"players must be 5 or 15, not {players}")
    return players


def team(role: str) -> str:
    return "WEREWOLF" if role in EVIL else "VILLAGER"


def species(role: str) -> str:
    return "WEREWOLF" if role == "WEREWOLF" else "HUMAN"


class Talk(NamedTuple):
    """A talk or a whisper, Skip and Over included. `sentence` is None if it cannot be read."""

    day: int
    turn: int
    speaker: int
    text: str
    sentence: Sentence | None


class Execution(NamedTuple):
    """The day's `victim`, and the `votes` (voter to target) of the deciding round."""

    day: int
    victim: int
    votes: Mapping[int, int]


class Dawn(NamedTuple):
    """The start of a `day` from 1 on. `victim` died in the night, or is None."""

    day: int
    victim: int | None


class Public:
    """What everyone at a table knows. Its views share it."""

    __slots__ = ("alive", "cast", "day", "events")

    def __init__(self, cast: Mapping[str, int]) -> None:
        self.cast = cast
        self.day = 0
        self.alive = tuple(range(1, sum(cast.values()) + 1))
        self.events: list[Talk | Execution | Dawn] = []

    def execute(self, victim: int, votes: Mapping[int, int]) -> None:
        self.alive = without(self.alive, victim)
        self.events.append(Execution(self.day, victim, MappingProxyType(votes)))

    def dawn(self, victim: int | None) -> None:
        self.alive = without(self.alive, victim)
        self.day += 1
        self.events.append(Dawn(self.day, victim))


def without(seats: tuple[int, ...], seat: int | None) -> tuple[int, ...]:
    if seat not in seats:
        return seats
    at = seats.index(seat)
    return seats[:at] + seats[at + 1 :]


class View:
    """One seat's knowledge of one game, kept up to date. Read it; do not change it.

    Players are numbered from 1 and days from 0.

    `seat`, `role`: your own.
    `werewolves`: all of them if you are one, and otherwise empty.
    `results`: a seer's or medium's findings, as {morning received: (player, species)}.
    `night_targets`: whom you guarded or your pack attacked, as {morning after: player}.
    `whispers`: the werewolves' `Talk`, if you are one.
    `tie`: during a revote, the votes of the round that tied, and otherwise empty.
    `rng`: your own seeded `random.Random`. Use it for all luck, and games can be repeated.
    """

    __slots__ = (
        "_public", "night_targets", "results", "rng", "role", "seat", "tie", "werewolves",
        "whispers",
    )  # fmt: skip

    def __init__(
        self, public: Public, seat: int, role: str, werewolves: tuple[int, ...], rng: Random
    ) -> None:
        self._public = public
        self.seat, self.role, self.werewolves, self.rng = seat, role, werewolves, rng
        self.results: dict[int, tuple[int, str]] = {}
        self.night_targets: dict[int, int] = {}
        self.whispers: list[Talk] = []
        self.tie = NO_VOTES

    @property
    def cast(self) -> Mapping[str, int]:
        """How many players have each role that was dealt."""
        return self._public.cast

    @property
    def players(self) -> int:
        """The size of the table, the dead included."""
        return sum(self._public.cast.values())

    @property
    def day(self) -> int:
        """Today's number. A night belongs to the day before it."""
        return self._public.day

    @property
    def alive(self) -> tuple[int, ...]:
        """The living players, in order."""
        return self._public.alive

    @property
    def others(self) -> tuple[int, ...]:
        """The living players but you."""
        return without(self._public.alive, self.seat)

    @property
    def events(self) -> list[Talk | Execution | Dawn]:
        """All public events so far. The list only grows, so remember how far you have read."""
        return self._public.events
