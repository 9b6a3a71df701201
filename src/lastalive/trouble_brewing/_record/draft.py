"""A record while it is being read: its statements by phase, and what the reader has to say.

A phase is 0 before any heading, and then 1 for Night 1, 2 for Day 1, 3 for Night 2 and so on.
"""

from collections import defaultdict

from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._rules.history import MAX_DAYS

MAX_ERRORS = 100
LAST_PHASE = 2 * MAX_DAYS


def heading(phase: int) -> str:
    return f"'{'Night' if phase % 2 else 'Day'} {(phase + 1) // 2}'"


class Draft:
    """So that one fault is told once, this also keeps what the errors have left in doubt."""

    def __init__(self) -> None:
        self.phase = 0
        self.lines = defaultdict[int, list[Line]](list)
        self.claims = defaultdict[int, list[Line]](list)  # By seat.
        self.errors: list[tuple[int, str]] = []
        self.notes: list[tuple[int, str]] = []
        self.doubted: set[int] = set()  # The seats whose claims may have been lost.
        self.gaps: set[int] = set()  # The phases from which an event may have been lost.
        self.judged = LAST_PHASE  # After this phase the order of events is lost.

    def refuse(self, at: int, why: object) -> None:
        self.errors.append((at, str(why)))

    def note(self, at: int, sentence: str) -> None:
        self.notes.append((at, sentence))

    def error(self) -> ValueError:
        more = "\nand perhaps more after these" if len(self.errors) >= MAX_ERRORS else ""
        return ValueError("\n".join(by_line(self.errors)[:MAX_ERRORS]) + more)


def by_line(remarks: list[tuple[int, str]]) -> tuple[str, ...]:
    ordered = sorted(dict.fromkeys(remarks), key=lambda remark: remark[0])
    return tuple(f"line {at}: {words}" for at, words in ordered)
