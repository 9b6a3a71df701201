"""Which night each report is about, and which reports stand once the claims have changed."""

from dataclasses import replace
from itertools import pairwise

from lastalive.trouble_brewing._record.draft import Draft, heading
from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import MAX_DAYS, History, Report
from lastalive.trouble_brewing._rules.legal import check_report
from lastalive.trouble_brewing._rules.script import CLAIMABLE


def file_lists(record: Record, draft: Draft) -> int:
    """File the reports listed after each claim under their nights. Return the last such phase."""
    last = 0
    for claim in (claim for claims in draft.claims.values() for claim in claims):
        for place, report in enumerate(claim.reports):
            if report is None:
                continue
            try:
                phase = _phase(record, draft, claim.characters[0], place, report)
            except ValueError as error:
                if not (draft.gaps or draft.end <= 2 * MAX_DAYS):
                    draft.refuse(claim.at, error)
                continue
            draft.lines[phase].append(Line("report", claim.seats, (), (report,), at=claim.at))
            last = max(last, phase)
            if phase > max(draft.phase, 1):
                runs_on = "these reports run past the last heading"
                draft.note(claim.at, f"{runs_on}, into a night when nobody is taken to have died.")
            elif claim.number % 2 and len(claim.reports) == 1 and phase < claim.number:
                night = f"{heading(phase)}, not {heading(claim.number)}"
                draft.note(claim.at, f"a report listed after a claim is read as that of {night}.")
    return last


def _phase(record: Record, draft: Draft, claim: str, place: int, report: Report) -> int:
    """The night of the report at this place in a list."""
    if claim == "Undertaker":
        for day in range(2, draft.phase + 1, 2):
            if _has(draft.lines[day], "executed", report.seats) and day < 2 * MAX_DAYS:
                return day + 1
        named = " or ".join(record.players[seat] for seat in report.seats)
        raise ValueError(f"the Undertaker sees only the executed, and no line executes {named}")
    if claim == "Ravenkeeper":
        for night in range(1, draft.phase + 1, 2):
            if _has(draft.lines[night], "dies", (report.speaker,)):
                return night
        name = record.players[report.speaker]
        raise ValueError(f"the Ravenkeeper learns only on dying; expected '{name} dies' in a night")
    if (night := place + 1 + (claim == "Monk")) > MAX_DAYS:
        raise ValueError(f"a record may have at most {MAX_DAYS} days")
    return 2 * night - 1


def _has(lines: list[Line], form: str, seats: tuple[int, ...]) -> bool:
    return any(line.form.startswith(form) and line.seats == seats for line in lines)


def night_reports(
    record: Record, history: History, draft: Draft, phase: int, victim: int | None
) -> tuple[Report, ...]:
    """The night's reports that stand, in seat order. `history` ends the day before."""
    kept: dict[int, tuple[Report, int]] = {}
    said = [(line.at, line.reports[0]) for line in draft.lines[phase] if line.form == "report"]
    for at, report in sorted(said, key=lambda pair: pair[0], reverse=True):
        assert report is not None
        seat, name = report.speaker, record.players[report.speaker]
        fault = _fault(history, report, victim)
        other, other_at = kept.get(seat, (report, at))
        former = _former_claim(history, draft, report, victim, None if fault else at)
        if former:
            fate = "is set aside" if fault or other != report else "still counts"
            change = f"{name} now claims {record.claim(seat)}, not {former}"
            draft.note(at, f"{change}, and what {name} reported of {heading(phase)} {fate}.")
        elif fault:
            _refuse(record, history, draft, report, victim, at, fault)
        elif other != report:
            draft.refuse(
                other_at, f"{name} already has a report for {heading(phase)}, on line {at}"
            )
        if not fault:
            kept.setdefault(seat, (report, at))
    return tuple(kept[seat][0] for seat in sorted(kept))


def _fault(history: History, report: Report, victim: int | None) -> str | None:
    try:
        check_report(history, report, victim)
    except ValueError as error:
        return str(error)
    return None


def _suits(history: History, report: Report, victim: int | None, claim: str) -> bool:
    return not _fault(replace(history, claims=(claim,) * len(history.claims)), report, victim)


def _former_claim(
    history: History, draft: Draft, report: Report, victim: int | None, at: int | None
) -> str | None:
    """A claim since given up that the report suits. Given `at`, it must have stood at that line."""
    claims = draft.claims.get(report.speaker, [])
    for claim, following in pairwise(claims):
        name, *others = claim.characters
        given_up = not others and claim.characters != claims[-1].characters
        if given_up and (at is None or at < following.at) and _suits(history, report, victim, name):
            return name
    return None


def _refuse(
    record: Record,
    history: History,
    draft: Draft,
    report: Report,
    victim: int | None,
    at: int,
    fault: str,
) -> None:
    """Refuse a report, unless an error that has been told already may be to blame."""
    seat, phase = report.speaker, 2 * history.day + 1
    name, claim = record.players[seat], record.claims[seat]
    if claim in ("Undertaker", "Ravenkeeper") and draft.gaps & {phase - 2, phase - 1, phase}:
        return
    if seat in draft.doubted and (
        claim is None or any(_suits(history, report, victim, other) for other in CLAIMABLE)
    ):
        return
    if claim is None:
        draft.doubted.add(seat)
        if record.claim(seat):
            fault = f"a report needs one claimed character, and {name} claims {record.claim(seat)}"
    listed = any(line.at == at for line in draft.claims.get(seat, []))
    draft.refuse(at, f"{fault} ({heading(phase)})" if listed else fault)
