"""Read the official log format, and replay a log into the views that its players had."""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from lastalive._checks import show, whole
from lastalive._files import MAX_BYTES, as_path, decode
from lastalive.werewolf._rules import ROLES, species
from lastalive.werewolf._table import Election, Table, top_scorers
from lastalive.werewolf._talk import parse
from lastalive.werewolf._view import CASTS, Talk, View, record

Line = tuple[int, str]  # Its number in the file, and its text.


class Log:
    """A whole 5- or 15-player game in the official log format, checked line by line.

    `roles` and `names` are keyed by seat, `winner` is "VILLAGER" or "WEREWOLF", and `days` is the
    morning on which the game ended. A damaged or cut-off log raises a ValueError with the line.
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise ValueError(f"a log is made from text, not {show(text)}")
        self.text = text
        replay = self._replay()
        for _ in replay.mornings():
            pass
        self.roles = replay.table.roles
        self.names = dict(enumerate(replay.names, 1))
        self.winner = str(replay.table.winner())
        self.days = replay.table.public.day

    def view(self, seat: int, day: int) -> View:
        """What `seat` knew on the morning of `day` (0 to `days`), before anyone spoke."""
        seat, day = whole("seat", seat, 1, len(self.roles)), whole("day", day, 0, self.days)
        return next(islice(self._replay().mornings(), day, None)).views[seat]

    def _replay(self) -> "_Replay":
        lines = self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        lines = [line.lstrip("\ufeff").strip() for line in lines]
        return _Replay([(number, line) for number, line in enumerate(lines, 1) if line])


def read_log(path: str | os.PathLike[str]) -> Log:
    """Read a log file of up to 32 MB: plain or gzipped, with any line ends or byte-order mark."""
    path = as_path(path)
    try:
        return Log(decode(_contents(path)))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        if file.peek(2)[:2] != b"\x1f\x8b":
            return file.read(MAX_BYTES + 1)
        data = bytearray()
        try:
            with gzip.open(file) as unzipped:
                while len(data) <= MAX_BYTES and (chunk := unzipped.read1()):
                    data += chunk
        except (EOFError, zlib.error, gzip.BadGzipFile):
            line = data.count(b"\n") + 1
            raise ValueError(f"line {line}: the gzip data is cut off or damaged") from None
        return bytes(data)


class _Replay:
    """Reads lines in the order in which a game writes them, and checks each against the table."""

    def __init__(self, lines: list[Line]) -> None:
        if not lines:
            raise ValueError("line 1: the log is empty")
        self.lines, self.at = lines, 0
        rows: list[list[str]] = []
        while self._next_is("status", day=0):
            rows.append(self._take(4))
            self._same(rows[-1][0], str(len(rows)))
            if rows[-1][1] not in ROLES:
                raise self._error("unknown role")
        roles, self.names = [row[1] for row in rows], [row[3] for row in rows]
        if {role: roles.count(role) for role in roles} != CASTS.get(len(roles)):
            self.at += 1
            raise self._error("expected the day 0 status lines of a 5- or 15-player game")
        self.table = Table(roles, [Random(seat) for seat in range(len(roles))])
        self.at = 0

    def mornings(self) -> Iterator[Table]:
        table = self.table
        for moment in table.moments(self):
            if moment != "dusk":
                self._expect(table.status_lines(self.names))
                yield table
        self._expect([table.result_line()])
        if self.at < len(self.lines):
            self.at += 1
            raise self._error("the log goes on after its result; give one game to a file")

    def talk(self) -> None:
        for talk in self._talks("talk", self.table.public.alive):
            record(self.table.public.events, talk)

    def vote(self) -> Election:
        votes = self._votes()
        seat, role = self._need("execute", 2)
        victim = self._seat(seat, top_scorers(votes), "a player with the most votes")
        self._same(role, self.table.roles[victim])
        return victim, votes

    def divine(self) -> int | None:
        return self._night_move("divine", "SEER", self.table.public.alive)

    def guard(self) -> int | None:
        return self._night_move("guard", "BODYGUARD", self.table.roles)

    def _talks(self, kind: str, speakers: Iterable[int]) -> list[Talk]:
        talks: list[Talk] = []
        while self._next_is(kind):
            index, turn, seat, text = self._take(4)
            self._same(index, str(len(talks)))
            speaker = self._seat(seat, speakers, f"a player who may {kind}")
            if not (turn.isascii() and turn.isdigit() and len(turn) < 10):
                raise self._error("the turn is not a number")
            talks.append(
                Talk(self.table.public.day, int(turn), speaker, text, parse(text, speaker))
            )
        return talks

    def whisper(self) -> None:
        for whisper in self._talks("whisper", self.table.wolves()):
            record(self.table.whispers, whisper)

    def _votes(self) -> dict[int, int]:
        """The last round of the day's votes."""
        alive, votes = self.table.public.alive, dict[int, int]()
        while True:
            for _ in alive:
                seat, target = self._need("vote", 2)
                voter = self._seat(seat, set(alive) - set(votes), "a living player yet to vote")
                votes[voter] = self._seat(target, set(alive) - {voter}, "another living player")
            if len(top_scorers(votes)) == 1 or not self._next_is("vote"):
                return votes
            votes.clear()

    def _night_move(self, kind: str, role: str, targets: Iterable[int]) -> int | None:
        if not self._next_is(kind):
            return None
        table, (actor, seat, finding) = self.table, self._take(3)
        self._seat(
            actor, {table.seat_of.get(role, 0)} & set(table.public.alive), f"a living {role}"
        )
        target = self._seat(seat, targets, f"a player to {kind}")
        self._same(finding, species(table.roles[target]) if role == "SEER" else table.roles[target])
        return target

    def attack(self, guarded: int | None) -> Election:
        wolves = self.table.wolves()
        humans = set(self.table.public.alive) - set(wolves)
        votes: dict[int, int] = {}
        while self._next_is("attackVote"):
            seat, target = self._take(2)
            if (wolf := self._seat(seat, wolves, "a living werewolf")) in votes:
                votes = {}
            votes[wolf] = self._seat(target, humans, "a living human")
        seat, killed = self._need("attack", 2)
        victim = self._seat(seat, humans, "a living human")
        self._same(killed, "false" if victim == guarded else "true")
        return victim, votes

    def _next_is(self, kind: str, day: int | None = None) -> bool:
        day = self.table.public.day if day is None else day
        return self.at < len(self.lines) and self.lines[self.at][1].startswith(f"{day},{kind},")

    def _line(self) -> str:
        self.at += 1
        if self.at > len(self.lines):
            raise self._error("")
        return self.lines[self.at - 1][1]

    def _take(self, count: int) -> list[str]:
        """The next line's fields after the day and the kind. The last may hold commas."""
        fields = self._line().split(",", count + 1)[2:]
        if len(fields) < count:
            raise self._error(f"expected {count + 2} fields")
        return fields

    def _need(self, kind: str, count: int) -> list[str]:
        if not self._next_is(kind):
            self._line()
            raise self._error(f"expected a day {self.table.public.day} {kind} line")
        return self._take(count)

    def _expect(self, lines: list[str]) -> None:
        for line in lines:
            if self._line() != line.strip():
                raise self._error(f"expected {line!r}")

    def _seat(self, field: str, allowed: Iterable[int], what: str) -> int:
        if field not in map(str, allowed):
            raise self._error(f"{show(field)} is not {what}")
        return int(field)

    def _same(self, field: str, expected: str) -> None:
        if field != expected:
            raise self._error(f"expected {expected} in place of {show(field)}")

    def _error(self, problem: str) -> ValueError:
        """An error about the line that was read last."""
        if self.at > len(self.lines):
            return ValueError(f"line {self.lines[-1][0]}: the log is cut off before its result")
        number, line = self.lines[self.at - 1]
        return ValueError(f"line {number}: {problem}: {line[:80]!r}")
