"""What cannot happen in any world: the checks that need only the record so far."""

from lastalive.trouble_brewing._rules.history import (
    Execution,
    History,
    Move,
    Nomination,
    Report,
    Shot,
)
from lastalive.trouble_brewing._rules.script import KINDS

ONE_OF_TWO = {"Washerwoman": "Townsfolk", "Librarian": "Outsider", "Investigator": "Minion"}
FORMS = {
    "Washerwoman": "learns A or B is the <Townsfolk>",
    "Librarian": "learns A or B is the <Outsider>', or 'learns 0",
    "Investigator": "learns A or B is the <Minion>",
    "Chef": "learns <a number of pairs>",
    "Empath": "learns <0, 1 or 2>",
    "Fortune Teller": "checks A and B: <yes or no>",
    "Undertaker": "learns <yesterday's executed player> is the <character>",
    "Monk": "protects <another player>",
    "Ravenkeeper": "learns A is the <character>",
}


def why_silent(record: History, speaker: int, victim: int | None) -> str | None:
    """Why a player has nothing to report of the coming night, in which `victim` dies."""
    claim, first_night = record.claims[speaker], record.day == 0
    if claim not in FORMS:
        return f"the {claim} learns nothing at night" if claim else "a report needs a claim"
    if speaker not in record.alive:
        return "the dead learn nothing"
    if claim == "Monk":
        return "the Monk starts on night 2" if first_night else None
    if claim == "Ravenkeeper":
        return None if speaker == victim else "the Ravenkeeper learns only on dying at night"
    if speaker == victim:
        return "the night's victim dies before learning anything"
    if claim == "Undertaker" and record.executed is None:
        return "the Undertaker learns only on the night after an execution"
    if (claim in ONE_OF_TWO or claim == "Chef") and not first_night:
        return f"the {claim} learns only on night 1"
    return None


def check_report(record: History, report: Report, victim: int | None) -> None:
    """Refuse a report of the coming night that the claimed character cannot make."""
    name, claim = record.players[report.speaker], record.claims[report.speaker] or ""
    if reason := why_silent(record, report.speaker, victim):
        raise ValueError(f"{name} cannot report this: {reason}")
    if len(set(report.seats)) < len(report.seats):
        raise ValueError("expected two different players")
    if not _has_form(record, report, claim):
        raise ValueError(f"{name} claims {claim}, so expected '{FORMS[claim]}'")


def _has_form(record: History, report: Report, claim: str) -> bool:
    match claim, report.seats, report.character, report.number:
        case "Chef", (), None, int(pairs):
            return pairs <= len(record.players)
        case ("Empath", (), None, 0 | 1 | 2) | ("Librarian", (), None, 0):
            return True
        case ("Fortune Teller", (_, _), None, 0 | 1) | ("Ravenkeeper", (_,), str(), None):
            return True
        case "Undertaker", (seat,), str(), None:
            return seat == record.executed
        case "Monk", (seat,), None, None:
            return seat != report.speaker
        case _, (_, _), str(character), None:
            return claim in ONE_OF_TWO and character in KINDS[ONE_OF_TWO[claim]]
    return False


def check_move(record: History, move: Move) -> None:
    """Refuse a move that cannot be the next thing to happen today."""
    if not isinstance(move, Shot) and record.executed is not None:
        raise ValueError(f"today's one execution is over: {record.players[record.executed]} died")
    match move:
        case Execution():
            check_alive(record, move.victim, "be executed")
        case Nomination():
            check_alive(record, move.nominator, "nominate")
            if move.fatal:
                check_alive(record, move.nominee, "act as the Virgin")
                if record.was_nominated(move.nominee):
                    raise ValueError("only a Virgin's first nomination can execute at once")
        case Shot(fatal=True):
            check_alive(record, move.shooter, "kill")
            check_alive(record, move.target, "die")
            if record.has_shot(move.shooter):
                raise ValueError("only a Slayer's first shot can kill")


def check_alive(record: History, seat: int, to: str) -> None:
    if seat not in record.alive:
        raise ValueError(f"{record.players[seat]} is already dead, and cannot {to}")
