"""Check a record that was built in Python, and spell it as the reader would."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from lastalive._checks import flag, show, whole
from lastalive.trouble_brewing._record.record import Record, Supposition
from lastalive.trouble_brewing._rules.history import (
    MAX_DAYS,
    Event,
    Execution,
    History,
    Night,
    Nomination,
    Report,
    Shot,
)
from lastalive.trouble_brewing._rules.legal import check_alive, check_move, check_report
from lastalive.trouble_brewing._rules.script import CHARACTERS, CLAIMABLE, find, table_size


def check_record(record: Record) -> Record:
    """The same record in tuples, ints and proper names, or a ValueError that names a bad value."""
    if not isinstance(record, Record):
        raise ValueError(f"expected a Record, not {show(record)}")
    players = _players(record.players)
    size = len(players)
    claims, vague = _claims(record, size)
    in_play = _characters("in_play", record.in_play)
    not_in_play = _characters("not_in_play", record.not_in_play)
    check_in_play(in_play, not_in_play)
    supposed = [_supposition(value, size) for value in _items("supposed", record.supposed)]
    check_supposed(supposed, players)
    trusted = {_seat("a trusted seat", seat, size) for seat in _items("trusted", record.trusted)}
    return Record(
        players,
        claims,
        _events(History(players, claims), record.events),
        me=None if record.me is None else _seat("me", record.me, size),
        trusted=tuple(sorted(trusted)),
        not_in_play=not_in_play,
        in_play=in_play,
        vague=vague,
        supposed=tuple(dict.fromkeys(supposed)),
        notes=tuple(map(str, _items("notes", record.notes))),
    )


def claimable(names: Collection[str]) -> tuple[str, ...]:
    """The characters of one claim in the script's order, if each may be claimed."""
    for name in names:
        if name not in CLAIMABLE:
            raise ValueError(f"a claim must be a good character other than the Drunk, not {name}")
    return tuple(sorted(set(names), key=CLAIMABLE.index))


def check_in_play(in_play: Collection[str], not_in_play: Collection[str]) -> None:
    for name in not_in_play:
        if name == "Imp":
            raise ValueError("the Imp is always in play")
        if name in in_play:
            raise ValueError(f"the {name} cannot be both in play and not in play")


def check_supposed(supposed: Collection[Supposition], players: tuple[str, ...]) -> None:
    for seat, what, holds in supposed:
        if (seat, what, not holds) in supposed:
            both = "good and evil" if what == "evil" else f"the {what} and not the {what}"
            raise ValueError(f"{players[seat]} cannot be supposed both {both}")
        rivals = [s.seat for s in supposed if s.seat != seat and s[1:] == (what, True)]
        if holds and rivals and what != "evil":
            raise ValueError(f"{players[seat]} and {players[rivals[0]]} cannot both be the {what}")


def check_victim(history: History, victim: int) -> None:
    """Refuse a death in the coming night that cannot happen."""
    if history.day == 0:
        raise ValueError("nobody dies on night 1; the Imp kills from night 2")
    check_alive(history, victim, "die")


def check_goes_on(history: History) -> None:
    if len(history.alive) < 3:
        raise ValueError("this leaves two alive, so the game is over; end the record before it")


def _items(name: str, values: Any, length: int | None = None) -> tuple[Any, ...]:
    if type(values) is tuple and length is None:
        return values
    listed = isinstance(values, Iterable) and getattr(values, "ndim", 1) > 0
    if not listed or isinstance(values, str | bytes | Mapping):
        raise ValueError(f"{name} must be a tuple or a list, not {show(values)}")
    items = tuple(values)
    if length not in (None, len(items)):
        raise ValueError(f"{name} must have {length} items, not {len(items)}: {show(items)}")
    return items


def _seat(name: str, value: object, size: int) -> int:
    return value if type(value) is int and 0 <= value < size else whole(name, value, 0, size - 1)


def _character(name: str, value: object) -> str:
    if type(value) is str and value in CHARACTERS:
        return value
    try:
        return find(value if isinstance(value, str) else show(value))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _characters(name: str, values: object) -> tuple[str, ...]:
    return tuple(sorted({_character(name, value) for value in _items(name, values)}))


def _players(values: object) -> tuple[str, ...]:
    players = _items("players", values)
    table_size(len(players))
    for seat, name in enumerate(players):
        if not isinstance(name, str) or not name.strip():
            raise ValueError(f"players must be names, not {show(name)}")
        if name in players[:seat]:
            raise ValueError(f"two players are called {show(name)}")
    return tuple(map(str, players))


def _claims(
    record: Record, size: int
) -> tuple[tuple[str | None, ...], tuple[tuple[int, tuple[str, ...]], ...]]:
    """The fields `claims` and `vague`. A vague claim of one character is a plain claim."""
    among = {
        seat: claimable([_character("claims", claim)])
        for seat, claim in enumerate(_items("claims", record.claims, size))
        if claim is not None
    }
    for pair in _items("vague", record.vague):
        seat, names = _items("a vague claim", pair, 2)
        seat = _seat("a vague claim's seat", seat, size)
        if seat in among:
            raise ValueError(f"seat {seat} has a vague claim and another; keep one")
        among[seat] = claimable(_characters("a vague claim's characters", names))
        if not among[seat]:
            raise ValueError(f"the vague claim of seat {seat} names no character")
    return claim_fields(among, size)


def claim_fields(
    among: Mapping[int, tuple[str, ...]], size: int
) -> tuple[tuple[str | None, ...], tuple[tuple[int, tuple[str, ...]], ...]]:
    """A Record's `claims` and `vague`, from the characters that each seat says it is among."""
    one = {seat: names[0] for seat, names in among.items() if len(names) == 1}
    vague = sorted((seat, names) for seat, names in among.items() if len(names) > 1)
    return tuple(map(one.get, range(size))), tuple(vague)


def _supposition(value: object, size: int) -> Supposition:
    seat, what, holds = _items("a supposition (seat, what, holds)", value, 3)
    seat, holds = _seat("a supposition's seat", seat, size), flag("holds", holds)
    if isinstance(what, str) and (side := what.lower()) in ("evil", "good"):
        return Supposition(seat, "evil", holds == (side == "evil"))
    return Supposition(seat, _character("supposed", what), holds)


def _events(history: History, values: object) -> tuple[Event, ...]:
    for k, value in enumerate(_items("events", values)):
        try:
            event = _night(history, value) if isinstance(value, Night) else _move(history, value)
            history = History(history.players, history.claims, (*history.events, event))
            check_goes_on(history)
        except ValueError as error:
            raise ValueError(f"events[{k}] ({type(value).__name__}): {error}") from None
    return history.events


def _night(history: History, night: Night) -> Night:
    if history.day == MAX_DAYS:
        raise ValueError(f"a record may have at most {MAX_DAYS} days")
    size, victim, reports = len(history.players), night.victim, dict[int, Report]()
    if victim is not None:
        check_victim(history, victim := _seat("victim", victim, size))
    for value in _items("reports", night.reports):
        check_report(history, report := _report(value, size), victim)
        if reports.setdefault(report.speaker, report) != report:
            raise ValueError(f"{history.players[report.speaker]} has two reports for this night")
    return Night(victim, tuple(reports[seat] for seat in sorted(reports)))


def _report(report: object, size: int) -> Report:
    if not isinstance(report, Report):
        raise ValueError(f"expected a Report, not {show(report)}")
    seats = [_seat("a report's seat", seat, size) for seat in _items("seats", report.seats)]
    character, number = report.character, report.number
    if seats and type(number).__name__ == "bool":  # A Fortune Teller's yes or no.
        number = 1 if number else 0
    return Report(
        _seat("speaker", report.speaker, size),
        tuple(sorted(seats)),
        None if character is None else _character("a report's character", character),
        None if number is None else whole("a report's number", number, 0, size),
    )


def _move(history: History, move: object) -> Event:
    size = len(history.players)
    match move:
        case Execution(victim):
            move = Execution(_seat("victim", victim, size))
        case Shot(shooter, target, fatal):
            seats = _seat("shooter", shooter, size), _seat("target", target, size)
            move = Shot(*seats, flag("fatal", fatal))
        case Nomination(nominator, nominee, fatal):
            seats = _seat("nominator", nominator, size), _seat("nominee", nominee, size)
            move = Nomination(*seats, flag("fatal", fatal))
        case _:
            raise ValueError(f"expected a Night, Shot, Nomination or Execution, not {show(move)}")
    if not history.events:
        raise ValueError("this happens by day, and a game starts with a Night")
    check_move(history, move)
    return move
