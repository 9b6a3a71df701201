"""The statements under each heading become the record's events, a night and a day at a time."""

from dataclasses import replace

from lastalive.trouble_brewing._record.checks import check_goes_on, check_victim
from lastalive.trouble_brewing._record.draft import LAST_PHASE, Draft, heading
from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._record.record import Record, doubtful_virgin
from lastalive.trouble_brewing._record.reports import file_list, with_reports
from lastalive.trouble_brewing._rules.history import Execution, Night, Nomination, Shot
from lastalive.trouble_brewing._rules.legal import check_move


def with_events(record: Record, draft: Draft) -> Record:
    """The record with the draft's events. The errors and notes go to the draft."""
    draft.gaps = {phase for phase in draft.lines if Line("unread") in draft.lines[phase]}
    for claim in [claim for claims in draft.claims.values() for claim in claims]:
        try:
            file_list(record, draft, claim)
        except ValueError as error:
            if not draft.gaps - {0} and draft.judged == LAST_PHASE:
                draft.refuse(claim.at, error)
    for phase in range(min(max([draft.phase, *draft.lines]), draft.judged) + 1):
        before = record
        record = _read_phase(record.then(Night()) if phase % 2 else record, draft, phase)
        if phase % 2:
            record = with_reports(record, draft, phase)
        _note_denials(before, record, draft, phase)
    return record


def _read_phase(record: Record, draft: Draft, phase: int) -> Record:
    """Of a run of lines that are out of place, only the first is refused."""
    stumbled, lines = False, draft.lines[phase]
    for previous, line in zip([Line(""), *lines], lines):
        if line.form.startswith("no ") or (line.form == "report" and phase % 2):
            continue
        shot_in_vain = stumbled and previous.form == "shoots" and line.form == "dies"
        try:
            after = None if shot_in_vain else _after(record, line, phase)
        except ValueError as error:
            draft.refuse(line.at, error)
            after, stumbled = None, True
        if after is None:
            if not stumbled and line.form != "unread":
                draft.refuse(line.at, _why_misplaced(record, line, phase))
            draft.gaps.add(phase)
        else:
            _check_outcome(record := after, draft, line)
        stumbled = after is None
    return record


def _after(record: Record, line: Line, phase: int) -> Record | None:
    """The record after this line, or None if it is out of place. A death amends the last event."""
    if phase == 0:
        return None
    last, earlier = record.events[-1], replace(record, events=record.events[:-1])
    move: Shot | Nomination | Execution
    match line.form, line.seats, last:
        case "dies", (victim,), Night(other) if phase % 2:
            if other not in (None, victim):
                raise ValueError("the Imp kills at most one player a night")
            check_victim(earlier, victim)
            return earlier.then(Night(victim))
        case _ if phase % 2:
            return None
        case "shoots", (shooter, target), _:
            move = Shot(shooter, target)
        case "nominates", (nominator, nominee), _:
            move = Nomination(nominator, nominee)
        case "executed" | "executed by vote", (victim,), _:
            move = Execution(victim)
        case "dies", (victim,), Shot(shooter, target, False) if target == victim:
            record, move = earlier, Shot(shooter, target, fatal=True)
        case "executed at once", (victim,), Nomination(who, nominee, False) if who == victim:
            record, move = earlier, Nomination(who, nominee, fatal=True)
        case "dies", (victim,), Execution() | Nomination() if last.victim == victim:
            return record
        case _:
            return None
    check_move(record, move)
    return record.then(move)


def _why_misplaced(record: Record, line: Line, phase: int) -> str:
    name, tonight = record.players[line.seats[0]], heading(phase + 1)
    if phase == 0 and line.form in ("report", "dies"):
        return f"expected {heading(1 if line.form == 'report' else 3)} or another heading first"
    if phase == 0 or phase % 2:
        return f"this happens by day; expected {heading(max(phase + 1, 2))} first"
    last, last_night = record.events[-1], heading(phase - 1)
    if line.form == "report":
        return f"a report belongs under the night that it is about: {last_night} or {tonight}"
    if line.form == "executed at once":
        return f"expected '{name} nominates <the Virgin>' first"
    if isinstance(last, Nomination) and last.nominator == line.seats[0]:
        return f"expected '{name} is executed at once' if it was the Virgin's doing, or 'by vote'"
    at_dawn = isinstance(last, Night) and last.victim is None and record.day > 1
    night = last_night if at_dawn else tonight
    return f"by day, 'dies' comes only right after a shot; a night's death goes under {night}"


def _check_outcome(record: Record, draft: Draft, line: Line) -> None:
    """Stop at the end of the game, after which every line would be wrong, and note a doubt."""
    try:
        check_goes_on(record)
    except ValueError as error:
        draft.refuse(line.at, error)
        raise draft.error() from None
    if line.form == "executed" and (virgin := doubtful_virgin(record, len(record.events) - 1)):
        name = record.players[line.seats[0]]
        draft.note(
            line.at,
            f"{name} is taken to be executed by vote, and not by nominating {virgin}; "
            "add 'at once' if it was the Virgin's doing, or 'by vote' if it was not.",
        )


def _note_denials(before: Record, after: Record, draft: Draft, phase: int) -> None:
    """Say that a death or an execution is believed over a line that denies it."""
    day = before if phase % 2 else after  # Under a night, "No execution" is about yesterday.
    executed = [] if day.executed is None else [day.executed]
    died = [seat for seat in before.alive if seat not in after.alive]
    for line in draft.lines[phase]:
        for seat in {"no death": died, "no execution": executed}.get(line.form, []):
            believed = f"{after.players[seat]}'s {line.form.removeprefix('no ')} is believed"
            draft.note(line.at, f"this says that there was {line.form}, but {believed}.")
        is_last = phase == draft.phase and not phase % 2
        if line.form == "no execution" and not executed and is_last:
            draft.note(line.at, "the day counts as still open until the next night's heading.")
