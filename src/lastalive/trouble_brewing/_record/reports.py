"""Which night each report is about, and which reports stand once the claims have changed."""

from dataclasses import replace

from lastalive.trouble_brewing._record.draft import LAST_PHASE, Draft, heading
from lastalive.trouble_brewing._record.lines import Line
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import MAX_DAYS, Night, Report
from lastalive.trouble_brewing._rules.legal import check_report
from lastalive.trouble_brewing._rules.script import CLAIMABLE


def file_list(record: Record, draft: Draft, claim: Line) -> None:
    """File the reports that are listed after a claim under their nights."""
    for place, report in enumerate(claim.reports):
        if report is None:
            continue
        phase = _phase(record, draft, claim.characters[0], place, report)
        if phase > LAST_PHASE:
            raise ValueError(f"a record may have at most {MAX_DAYS} days")
        draft.lines[phase].append(Line("report", claim.seats, (), (report,), at=claim.at))
        if phase > max(draft.phase, 1):
            past = "these reports run past the last heading"
            draft.note(claim.at, f"{past}, into a night when nobody is taken to have died.")
        elif claim.phase % 2 and len(claim.reports) == 1 and phase < claim.phase:
            night = f"{heading(phase)}, not {heading(claim.phase)}"
            draft.note(claim.at, f"a report listed after a claim is read as that of {night}.")


def _phase(record: Record, draft: Draft, claim: str, place: int, report: Report) -> int:
    """The night of the report at this place in a list."""

    def phases(form: str, seats: tuple[int, ...]) -> list[int]:
        lines = [(phase, line) for phase in draft.lines for line in draft.lines[phase]]
        return [phase for phase, line in lines if form in line.form and line.seats == seats]

    if claim == "Undertaker":
        if days := phases("executed", report.seats):
            return min(days) + 1
        named = " or ".join(record.players[seat] for seat in report.seats) or "that player"
        raise ValueError(f"the Undertaker sees only the executed, and no line executes {named}")
    if claim == "Ravenkeeper":
        if nights := [phase for phase in phases("dies", (report.speaker,)) if phase % 2]:
            return min(nights)
        name = record.players[report.speaker]
        raise ValueError(f"the Ravenkeeper learns only on dying; expected '{name} dies' in a night")
    return 2 * place + (3 if claim == "Monk" else 1)


def with_reports(record: Record, draft: Draft, phase: int) -> Record:
    """The record with the reports that stand in its last event, which is a night."""
    before, victim = replace(record, events=record.events[:-1]), record.events[-1].victim
    kept: dict[int, tuple[Report, int]] = {}
    said = [(line.at, report) for line in draft.lines[phase] for report in line.reports if report]
    for at, report in sorted(said, key=lambda pair: pair[0], reverse=True):
        seat, name = report.speaker, record.players[report.speaker]
        fault = _fault(before, report, victim)
        if not fault and kept.setdefault(seat, (report, at))[0] == report:
            continue
        claims, claim = draft.claims[seat], record.claims[seat]
        suits = [other for other in CLAIMABLE if not _fault(before, report, victim, other)]
        former = [c for c in suits if c != claim and any(x.characters == (c,) for x in claims)]
        if former and (fault or at < claims[-1].at):
            change = f"{name} now claims {record.claim(seat) or 'nothing'}, not {former[0]}"
            draft.note(at, f"{change}, so what {name} reported of {heading(phase)} is set aside.")
        elif not fault:
            twice = f"{name} already has a report for {heading(phase)}, on line {at}"
            draft.refuse(kept[seat][1], twice)
        elif not _excused(draft, phase, seat, claim, suits):
            if claim is None:
                draft.doubted.add(seat)
            if claim is None and (vague := record.claim(seat)):
                fault = f"a report needs one claimed character, and {name} claims {vague}"
            listed = any(line.at == at for line in claims)
            draft.refuse(at, f"{fault} ({heading(phase)})" if listed else fault)
    reports = tuple(kept[seat][0] for seat in sorted(kept))
    return before.then(Night(victim, reports))


def _fault(before: Record, report: Report, victim: int | None, claim: str = "") -> str | None:
    """Why the report does not suit its speaker's claim, or the `claim` given instead."""
    try:
        claims = (claim,) * len(before.claims)
        check_report(replace(before, claims=claims) if claim else before, report, victim)
    except ValueError as error:
        return str(error)
    return None


def _excused(draft: Draft, phase: int, seat: int, claim: str | None, suits: list[str]) -> bool:
    """Whether an error that has been told already may be to blame for a report's fault."""
    if claim in ("Undertaker", "Ravenkeeper") and draft.gaps & {phase - 2, phase - 1, phase}:
        return True
    return seat in draft.doubted and (claim is None or bool(suits))
