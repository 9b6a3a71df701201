"""Read a record from text. Every refusal names its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lastalive._checks import show
from lastalive.trouble_brewing._record.lines import Grammar, Line, bare, header
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import (
    MAX_DAYS,
    Execution,
    Move,
    Night,
    Nomination,
    Report,
    Shot,
)
from lastalive.trouble_brewing._rules.legal import check_alive, check_move, check_report
from lastalive.trouble_brewing._rules.script import CLAIMABLE, find, table_size

MAX_LETTERS = 100_000
Numbered = list[tuple[int, Line]]


def read_record(text: str) -> Record:
    """The record of a game in progress, of at most 20 days and 100,000 characters.

    A line that cannot be read, or cannot have happened, raises a ValueError with its number.
    """
    if not isinstance(text, str):
        raise ValueError(f"expected the text of a record, not {show(text)}")
    if len(text) > MAX_LETTERS:
        raise ValueError(f"a record may have at most {MAX_LETTERS:,} characters")
    record, play = _read_table(text)
    for phase, lines in _phases(play):
        record = _read_night(record, lines) if phase == "night" else _read_day(record, lines)
    return record


@contextmanager
def _line(number: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"line {number}: {error}") from None


def _read_table(text: str) -> tuple[Record, Numbered]:
    """The seats, headers and claims, wherever they stand, and the lines that are left."""
    record, play = None, []
    for number, typed in enumerate(text.splitlines(), 1):
        with _line(number):
            if not (line := bare(typed)).strip(". "):
                continue
            label, names = header(line) or (None, [])
            if record is None:
                if label != "seats":
                    raise ValueError("expected the players first, as in 'Seats: Ann, Bo, Cy, ...'")
                grammar = Grammar(names)
                record = Record(tuple(names), (None,) * table_size(len(names)))
            elif label:
                record = _with_header(record, label, names, grammar)
            elif (said := grammar.read(line)).form == "claims":
                record = _with_claim(record, said)
            elif said.form != "nothing":
                play.append((number, said))
    if record is None:
        raise ValueError("line 1: the record is empty; expected 'Seats: Ann, Bo, Cy, ...'")
    return record, play


def _with_header(record: Record, label: str, names: list[str], grammar: Grammar) -> Record:
    if label == "seats":
        raise ValueError("the seats are given twice; a record holds one game")
    if label == "not in play":
        absent = {*record.not_in_play, *map(find, names)}
        if "Imp" in absent:
            raise ValueError("the Imp is always in play")
        return replace(record, not_in_play=tuple(sorted(absent)))
    seats = {grammar.seat(name) for name in names}
    if label == "trust":
        return replace(record, trusted=tuple(sorted({*record.trusted, *seats})))
    if len(seats) != 1 or record.me not in (None, *seats):
        raise ValueError("expected one player as 'Me'; list others after 'Trust:'")
    return replace(record, me=seats.pop())


def _with_claim(record: Record, line: Line) -> Record:
    seat, claims = line.seats[0], list(record.claims)
    if line.character not in CLAIMABLE:
        raise ValueError(f"expected a good character other than the Drunk, not {line.character}")
    if claims[seat] not in (None, line.character):
        raise ValueError(f"{record.players[seat]} already claims {claims[seat]}; keep one claim")
    claims[seat] = line.character
    return replace(record, claims=tuple(claims))


def _phases(play: Numbered) -> list[tuple[str, Numbered]]:
    """The lines under each heading, which must run Night 1, Day 1, Night 2 and so on."""
    phases: list[tuple[str, Numbered]] = []
    for number, line in play:
        phase, day = ("night", "day")[len(phases) % 2], len(phases) // 2 + 1
        with _line(number):
            if (line.form, line.number) == (phase, day):
                if day > MAX_DAYS:
                    raise ValueError(f"a record may have at most {MAX_DAYS} days")
                phases.append((phase, []))
            elif line.form in ("night", "day") or not phases:
                raise ValueError(f"expected '{phase.title()} {day}' first, even if it was empty")
            else:
                phases[-1][1].append((number, line))
    return phases


def _read_night(record: Record, lines: Numbered) -> Record:
    victim, reports = None, dict[int, Report]()
    for number, line in sorted(lines, key=lambda numbered: numbered[1].form != "dies"):
        who, *named = line.seats
        with _line(number):
            if line.form == "dies":
                if record.day == 0 or victim is not None:
                    raise ValueError("the Imp kills at most one player a night, from night 2")
                check_alive(record, victim := who, "die")
                _check_goes_on(record.then(Night(victim)))
            elif line.form in ("shoots", "nominates", "executed", "executed at once"):
                raise ValueError(f"this happens by day; expected 'Day {record.day + 1}' first")
            else:
                report = Report(who, tuple(sorted(named)), line.character, line.number)
                check_report(record, report, victim)
                if reports.setdefault(who, report) != report:
                    raise ValueError(f"{record.players[who]} already has a report for this night")
    return record.then(Night(victim, tuple(reports[seat] for seat in sorted(reports))))


def _read_day(record: Record, lines: Numbered) -> Record:
    for number, line in lines:
        with _line(number):
            record, move = _next_move(record, line)
            check_move(record, move)
            _check_goes_on(record := record.then(move))
    return record


def _next_move(record: Record, line: Line) -> tuple[Record, Move]:
    """The line's move, and the record before it. A death makes the last move fatal."""
    last, earlier = record.events[-1], replace(record, events=record.events[:-1])
    match line.form, line.seats:
        case "shoots", (shooter, target):
            return record, Shot(shooter, target)
        case "nominates", (nominator, nominee):
            return record, Nomination(nominator, nominee)
        case "executed", (victim,):
            return record, Execution(victim)
        case "dies", (victim,):
            if isinstance(last, Shot) and not last.fatal and last.target == victim:
                return earlier, replace(last, fatal=True)
            raise ValueError(
                "by day, 'dies' comes only right after a shot; an execution needs none"
            )
        case "executed at once", (victim,):
            if isinstance(last, Nomination) and not last.fatal and last.nominator == victim:
                return earlier, replace(last, fatal=True)
            raise ValueError(f"expected '{record.players[victim]} nominates <the Virgin>' first")
    raise ValueError("a report belongs under the night that it is about, not under a day")


def _check_goes_on(record: Record) -> None:
    if len(record.alive) < 3:
        raise ValueError("this leaves two alive, so the game is over; end the record before it")
