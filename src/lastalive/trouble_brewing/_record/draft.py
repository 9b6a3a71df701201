"""A record while it is being read: its statements by phase, and what the reader has to say.

A phase is 0 before any heading, and then 1 for Night 1, 2 for Day 1, 3 for Night 2 and so on.
"""

from collections import defaultdict

from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._rules.history import MAX_DAYS

MAX_ERRORS = 100


def heading(phase: int) -> str:
    return f"'{'Night' if phase % 2 else 'Day'} {(phase + 1) // 2}'"


class Draft:
    """The statements so far, the errors, and the notes on how doubtful lines were read.

    So that one fault is told once, it also keeps what the errors have left in doubt.
    """

    def __init__(self) -> None:
        self.phase = 0
        self.lines = defaultdict[int, list[Line]](list)
        self.claims: dict[int, list[Line]] = {}  # By seat. A claim's `number` is its phase.
        self.doubted: set[int | None] = set()  # The seats whose claims may have been lost.
        self.gaps: set[int] = set()  # The phases from which an event may have been lost.
        self.end = 2 * MAX_DAYS + 1  # The first phase whose lines cannot be judged.
        self._errors: list[tuple[int, str]] = []
        self._notes: list[tuple[int, str]] = []

    def file(self, line: Line) -> None:
        if self.phase < self.end:
            self.lines[self.phase].append(line)
        if line.form == "unread":
            self.gaps.add(self.phase)

    def cut(self, phase: int) -> None:
        """Judge no more events from this phase on, since their order is lost."""
        self.end = min(self.end, phase)

    def refuse(self, at: int, why: object) -> None:
        self._errors += [(at, message) for message in str(why).splitlines()]

    def note(self, at: int, sentence: str) -> None:
        self._notes.append((at, sentence))

    @property
    def refused(self) -> bool:
        return bool(self._errors)

    @property
    def full(self) -> bool:
        """Whether there are so many errors that the text is hardly a record."""
        return len(self._errors) >= MAX_ERRORS

    def error(self) -> ValueError:
        errors = _by_line(self._errors)[:MAX_ERRORS]
        return ValueError("\n".join(errors) + "\nand perhaps more after these" * self.full)

    def notes(self) -> tuple[str, ...]:
        """The notes, unless there are errors, which are raised together."""
        if self._errors:
            raise self.error()
        return _by_line(self._notes)


def _by_line(remarks: list[tuple[int, str]]) -> tuple[str, ...]:
    ordered = sorted(dict.fromkeys(remarks), key=lambda remark: remark[0])
    return tuple(f"line {at}: {words}" for at, words in ordered)
