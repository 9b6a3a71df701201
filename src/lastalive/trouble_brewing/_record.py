"""The record: what the town saw, as immutable values that print as text.

A player is a seat: a place in `Record.players`, counted from 0. A character is its name.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from lastalive._checks import whole

MAX_DAYS = 20


@dataclass(frozen=True)
class Report:
    """What a player says of one night: the `seats` named, and a `character` or a `number`.

    A Fortune Teller's number is 1 for yes and 0 for no. A Monk names only a seat.
    """

    speaker: int
    seats: tuple[int, ...] = ()
    character: str | None = None
    number: int | None = None


@dataclass(frozen=True)
class Night:
    """A whole night: who died, if anyone, and the reports in seat order. The next day follows."""

    victim: int | None = None
    reports: tuple[Report, ...] = ()


@dataclass(frozen=True)
class Shot:
    """`shooter` acts as the Slayer. The shot is `fatal` if `target` dies."""

    shooter: int
    target: int
    fatal: bool = False

    @property
    def victim(self) -> int | None:
        return self.target if self.fatal else None


@dataclass(frozen=True)
class Nomination:
    """A nomination of a claimed Virgin. It is `fatal` if `nominator` is executed at once."""

    nominator: int
    nominee: int
    fatal: bool = False

    @property
    def victim(self) -> int | None:
        return self.nominator if self.fatal else None


@dataclass(frozen=True)
class Execution:
    """The town votes to execute `victim`."""

    victim: int


Move = Shot | Nomination | Execution
Event = Night | Move


@dataclass(frozen=True)
class Record:
    """A game in progress. `read_record` makes one from text, and `str` gives the text back.

    `players` and `claims` are in seat order, with None for no claim. `events` are in the order
    that they happened. `me` and the `trusted` are taken to be good.
    """

    players: tuple[str, ...]
    claims: tuple[str | None, ...]
    events: tuple[Event, ...] = ()
    me: int | None = None
    trusted: tuple[int, ...] = ()
    not_in_play: tuple[str, ...] = ()

    @cached_property
    def alive(self) -> tuple[int, ...]:
        """The living seats."""
        dead = {event.victim for event in self.events}
        return tuple(seat for seat in range(len(self.players)) if seat not in dead)

    @property
    def day(self) -> int:
        """Today's number, or 0 before the first night."""
        return len(self._nights)

    @property
    def executed(self) -> int | None:
        """Who has been executed today, by vote or by the Virgin."""
        for event in reversed(self.events):
            if isinstance(event, Night):
                break
            if not isinstance(event, Shot) and event.victim is not None:
                return event.victim
        return None

    def has_shot(self, seat: int) -> bool:
        """Whether this player has shot, which spends a Slayer's ability."""
        return any(isinstance(e, Shot) and e.shooter == seat for e in self.events)

    def was_nominated(self, seat: int) -> bool:
        """Whether this player has been nominated, which spends a Virgin's ability."""
        return any(isinstance(e, Nomination) and e.nominee == seat for e in self.events)

    def neighbours(self, seat: int) -> tuple[int, int]:
        """The nearest living player on each side of a living one."""
        place = self.alive.index(seat)
        return self.alive[place - 1], self.alive[(place + 1) % len(self.alive)]

    def then(self, event: Event) -> "Record":
        """The record with one more event."""
        return replace(self, events=(*self.events, event))

    def morning(self, day: int) -> "Record":
        """The record as it stood on the morning of `day`, after the night's reports."""
        night = self._nights[whole("day", day, 1, self.day) - 1]
        return replace(self, events=self.events[: night + 1])

    @cached_property
    def _nights(self) -> list[int]:
        return [k for k, event in enumerate(self.events) if isinstance(event, Night)]

    def __str__(self) -> str:
        headers = {
            "Seats": self.players,
            "Me": [] if self.me is None else [self.players[self.me]],
            "Trust": [self.players[seat] for seat in self.trusted],
            "Not in play": self.not_in_play,
        }
        lines = [f"{header}: {', '.join(names)}" for header, names in headers.items() if names]
        lines.append("")
        lines += [
            f"{name} claims {claim}" for name, claim in zip(self.players, self.claims) if claim
        ]
        for k, event in enumerate(self.events):
            told = _event_lines(event, self.players)
            if isinstance(event, Night):
                day = self._nights.index(k) + 1
                told = ["", f"Night {day}", *told, "", f"Day {day}"]
            lines += told
        return "\n".join(lines) + "\n"


def _event_lines(event: Event, names: tuple[str, ...]) -> list[str]:
    def fate(words: str) -> list[str]:
        return [] if event.victim is None else [f"{names[event.victim]} {words}"]

    match event:
        case Night():
            return fate("dies") + [_report_line(report, names) for report in event.reports]
        case Shot():
            return [f"{names[event.shooter]} shoots {names[event.target]}", *fate("dies")]
        case Nomination():
            nomination = f"{names[event.nominator]} nominates {names[event.nominee]}"
            return [nomination, *fate("is executed at once")]
        case Execution():
            return fate("is executed")


def _report_line(report: Report, names: tuple[str, ...]) -> str:
    speaker, named = names[report.speaker], [names[seat] for seat in report.seats]
    if report.character:
        return f"{speaker} learns {' or '.join(named)} is the {report.character}"
    if len(named) == 2:
        return f"{speaker} checks {' and '.join(named)}: {'yes' if report.number else 'no'}"
    if named:
        return f"{speaker} protects {named[0]}"
    return f"{speaker} learns {report.number}"
