"""The statements under each heading become the record's events, a night and a day at a time."""

from dataclasses import replace

from lastalive.trouble_brewing._record.checks import check_goes_on, check_victim
from lastalive.trouble_brewing._record.draft import Draft, heading
from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._record.record import Record, looks_like_the_virgin
from lastalive.trouble_brewing._record.reports import file_lists, night_reports
from lastalive.trouble_brewing._rules.history import (
    Event,
    Execution,
    History,
    Move,
    Night,
    Nomination,
    Shot,
)
from lastalive.trouble_brewing._rules.legal import check_move

_BY_NIGHT = "dies", "report", "no death", "no execution", "unread"


def with_events(record: Record, draft: Draft) -> Record:
    """The record with the draft's events. The errors and notes go to the draft."""
    last = max(draft.phase, file_lists(record, draft))
    history = History(record.players, record.claims)
    _refuse_misplaced(draft, 0)
    for phase in range(1, min(last + 1, draft.end)):
        history = (_night if phase % 2 else _day)(record, history, draft, phase)
        _note_contradictions(draft, phase)
    return replace(record, events=history.events)


def _then(history: History, event: Event) -> History:
    return History(history.players, history.claims, (*history.events, event))


def _refuse_misplaced(draft: Draft, phase: int) -> None:
    """Refuse what is before any heading, or is a day's move in a night: the first of each run."""
    stumbled = False
    for line in draft.lines[phase]:
        misplaced = line.form not in (_BY_NIGHT if phase else _BY_NIGHT[2:])
        if misplaced:
            draft.gaps.add(phase)
        if misplaced and not stumbled:
            if line.form in ("report", "dies"):
                night = heading(1 if line.form == "report" else 3)
                draft.refuse(line.at, f"expected {night} or another heading first")
            else:
                day = heading(max(phase + 1, 2))
                draft.refuse(line.at, f"this happens by day; expected {day} first")
        stumbled = misplaced or line.form == "unread" or (stumbled and line.form == "dies")


def _night(record: Record, history: History, draft: Draft, phase: int) -> History:
    _refuse_misplaced(draft, phase)
    victim, lines = None, draft.lines[phase]
    for before, line in zip([Line(""), *lines], lines):
        if line.form == "dies" and (before.form, before.seats[1:]) != ("shoots", line.seats):
            try:
                if victim not in (None, *line.seats):
                    raise ValueError("the Imp kills at most one player a night")
                check_victim(history, line.seats[0])
                victim = line.seats[0]
            except ValueError as error:
                draft.refuse(line.at, error)
                draft.gaps.add(phase)
            else:
                _check_goes_on(_then(history, Night(victim)), draft, line)
    return _then(history, Night(victim, night_reports(record, history, draft, phase, victim)))


def _day(record: Record, history: History, draft: Draft, phase: int) -> History:
    stumbled = False
    for line in draft.lines[phase]:
        if line.form.startswith("no ") or _says_it_again(history, line):
            continue
        if found := _next_move(history, line):
            before, move = found
            try:
                check_move(before, move)
            except ValueError as error:
                draft.refuse(line.at, error)
            else:
                _check_goes_on(history := _then(before, move), draft, line)
                _note_the_virgin(record, history, draft, line)
                stumbled = False
                continue
        elif not stumbled and line.form != "unread":
            draft.refuse(line.at, _why_misplaced(history, line))
        stumbled = True
        draft.gaps.add(phase)
    return history


def _says_it_again(history: History, line: Line) -> bool:
    """Whether this is "Cy dies" right after Cy's execution."""
    last = history.events[-1]
    executed = isinstance(last, Execution | Nomination) and (last.victim,) == line.seats
    return line.form == "dies" and executed


def _next_move(history: History, line: Line) -> tuple[History, Move] | None:
    """The line's move, and the history before it. A death makes the last move fatal."""
    match line.form, line.seats, history.events[-1]:
        case "shoots", (shooter, target), _:
            return history, Shot(shooter, target)
        case "nominates", (nominator, nominee), _:
            return history, Nomination(nominator, nominee)
        case "executed" | "executed by vote", (victim,), _:
            return history, Execution(victim)
        case "dies", (victim,), Shot(shooter, target, False) if target == victim:
            return replace(history, events=history.events[:-1]), Shot(shooter, victim, True)
        case "executed at once", (victim,), Nomination(who, nominee, False) if who == victim:
            return replace(history, events=history.events[:-1]), Nomination(who, nominee, True)
    return None


def _why_misplaced(history: History, line: Line) -> str:
    name, last = history.players[line.seats[0]], history.events[-1]
    tonight = f"'Night {history.day + 1}'"
    if line.form == "report":
        nights = f"'Night {history.day}' or {tonight}"
        return f"a report belongs under the night that it is about, such as {nights}"
    if line.form == "executed at once":
        return f"expected '{name} nominates <the Virgin>' first"
    if isinstance(last, Nomination) and last.nominator == line.seats[0]:
        return f"expected '{name} is executed at once' if it was the Virgin's doing, or 'by vote'"
    at_dawn = isinstance(last, Night) and last.victim is None and history.day > 1
    night = f"'Night {history.day}'" if at_dawn else tonight
    return f"by day, 'dies' comes only right after a shot; a night's death goes under {night}"


def _check_goes_on(history: History, draft: Draft, line: Line) -> None:
    """Stop at the end of the game, after which every line would be wrong."""
    try:
        check_goes_on(history)
    except ValueError as error:
        draft.refuse(line.at, error)
        raise draft.error() from None


def _note_the_virgin(record: Record, history: History, draft: Draft, line: Line) -> None:
    if line.form != "executed":
        return
    if isinstance(last := history.events[-2], Nomination):
        record = replace(record, events=history.events)
        if looks_like_the_virgin(record, len(history.events) - 1):
            name, virgin = record.players[last.nominator], record.players[last.nominee]
            draft.note(
                line.at,
                f"{name} is taken to be executed by vote, and not by nominating {virgin}; "
                "add 'at once' if it was the Virgin's doing, or 'by vote' if it was not.",
            )


def _note_contradictions(draft: Draft, phase: int) -> None:
    for denial in draft.lines[phase]:
        if denial.form.startswith("no "):
            what = denial.form.removeprefix("no ")
            for line in draft.lines[phase]:
                if line.form.startswith("dies" if what == "death" else "executed"):
                    believed = f"the {what} on line {line.at} is believed"
                    draft.note(denial.at, f"this says that there was no {what}, but {believed}.")
                    break
