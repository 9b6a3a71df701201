"""Read a record from text: the seats, then each statement filed where it belongs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lastalive._checks import show
from lastalive.trouble_brewing._record.checks import check_in_play, check_supposed, claim_fields
from lastalive.trouble_brewing._record.draft import Draft, heading
from lastalive.trouble_brewing._record.lines import BULLET, Grammar, Line, Unread
from lastalive.trouble_brewing._record.record import Record, Supposition, in_words
from lastalive.trouble_brewing._record.timeline import with_events
from lastalive.trouble_brewing._record.words import Names, bare, plain
from lastalive.trouble_brewing._rules.history import MAX_DAYS
from lastalive.trouble_brewing._rules.script import table_size

MAX_LETTERS = 100_000
_HEADERS = "seats", "me", "trust", "in play", "not in play", "suppose"


def read_record(text: str) -> Record:
    """The record of a game in progress, of at most 20 days and 100,000 characters.

    One ValueError lists all the lines that cannot be read or cannot have happened, one to a line.
    """
    if not isinstance(text, str):
        raise ValueError(f"expected the text of a record, not {show(text)}")
    if len(text) > MAX_LETTERS:
        raise ValueError(f"a record may have at most {MAX_LETTERS:,} characters")
    draft = Draft()
    lines = _bare_lines(text, draft)
    names = _read_seats(lines, draft)
    grammar, record = Grammar(names), Record(tuple(names.players), ())
    for at, line in lines:
        for said in grammar.read(line):
            try:
                record = _file(record, draft, said, at)
            except ValueError as error:
                draft.refuse(at, error)
    latest = {seat: claims[-1].characters for seat, claims in draft.claims.items()}
    claims, vague = claim_fields(latest, len(record.players))
    record = with_events(replace(record, claims=claims, vague=vague), draft)
    return replace(record, notes=notes) if (notes := draft.notes()) else record


def _bare_lines(text: str, draft: Draft) -> Iterator[tuple[int, str]]:
    for at, typed in enumerate(text.splitlines(), 1):
        if draft.full:
            raise draft.error()
        try:
            if typed and (line := bare(typed)).strip(". "):
                yield at, line
        except ValueError as error:
            draft.refuse(at, error)
            draft.file(Line("unread", at=at))


def _read_seats(lines: Iterator[tuple[int, str]], draft: Draft) -> Names:
    """The players, from the first line that gives them. Nothing can be read without them."""
    for at, line in lines:
        unmarked = line[bullet.end() :] if (bullet := BULLET.match(line)) else line
        label, colon, listed = unmarked.partition(":")
        if not colon or plain(label) != "seats":
            label, _, listed = unmarked.partition(" ")
        if plain(label) == "seats":
            try:
                names = Names(_listed_names(listed))
                table_size(len(names.players))
            except ValueError as error:
                draft.refuse(at, error)
                raise draft.error() from None
            return names
        if unmarked and not draft.refused:
            draft.refuse(at, "expected the players first, as in 'Seats: Ann, Bo, Cy, ...'")
    if not draft.refused:
        draft.refuse(1, "the record is empty; expected 'Seats: Ann, Bo, Cy, ...'")
    raise draft.error()


def _listed_names(listed: str) -> list[str]:
    names = [name.strip() for name in re.split("(?i)[,;]| and ", listed) if plain(name)]
    if len(names) < 5 and not re.search("[,;]", listed):
        names = [word for name in names for word in name.split() if any(map(str.isalnum, word))]
    if names and "." not in names[-1].rstrip(". "):  # The line's full stop, not that of "J.R."
        names[-1] = names[-1].rstrip(". ")
    return names


def _file(record: Record, draft: Draft, said: Line | Unread, at: int) -> Record:
    """Put a header's item in the record, and any other statement in the draft."""
    if isinstance(said, Unread):
        draft.doubted.add(said.claimant)
        if said.event:
            draft.file(Line("unread", at=at))
        raise ValueError(said.why)
    line = Line(*said[:-1], at)
    if line.form in _HEADERS:
        return _with_header(record, line)
    if line.form in ("night", "day"):
        _turn_to(draft, line)
    elif line.form == "claims":
        _claim(draft, line, record.players[line.seats[0]])
    else:
        draft.file(line)
    return record


def _with_header(record: Record, line: Line) -> Record:
    match line.form:
        case "seats":
            raise ValueError("the seats are given twice; a record holds one game")
        case "me":
            if len(line.seats) > 1 or record.me not in (None, *line.seats):
                raise ValueError("expected one player as 'Me'; list others after 'Trust:'")
            return replace(record, me=line.seats[0])
        case "trust":
            return replace(record, trusted=tuple(sorted({*record.trusted, *line.seats})))
        case "suppose":
            supposed = Supposition(line.seats[0], line.characters[0], bool(line.number))
            record = replace(record, supposed=tuple(dict.fromkeys([*record.supposed, supposed])))
            check_supposed(record.supposed, record.players)
        case "in play":
            record = replace(record, in_play=tuple(sorted({*record.in_play, *line.characters})))
        case "not in play":
            absent = {*record.not_in_play, *line.characters}
            record = replace(record, not_in_play=tuple(sorted(absent)))
    check_in_play(record.in_play, record.not_in_play)
    return record


def _turn_to(draft: Draft, line: Line) -> None:
    """Start on a heading. Those that it skips had nothing under them."""
    phase, last = 2 * line.number - (line.form == "night"), draft.phase
    if not 1 <= line.number <= MAX_DAYS:
        draft.cut(last + 1)
        limit = f"a record may have at most {MAX_DAYS} days"
        raise ValueError(limit if line.number else "a game starts with 'Night 1'")
    draft.phase = phase
    if phase < last:
        draft.cut(last)
        order = "headings run Night 1, Day 1, Night 2 and so on"
        raise ValueError(f"{heading(phase)} cannot follow {heading(last)}; {order}")


def _claim(draft: Draft, line: Line, name: str) -> None:
    """A claim replaces one under an earlier heading, or a vaguer one."""
    seat = line.seats[0]
    claims = draft.claims.setdefault(seat, [])
    if claims and claims[-1].number == draft.phase:
        first = claims[-1]
        if not set(line.characters) <= set(first.characters):
            draft.doubted.add(seat)
            raise ValueError(
                f"{name} already claims {in_words(first.characters)} on line {first.at}; "
                "keep one claim, or put the new one under a later heading"
            )
    claims.append(line._replace(number=draft.phase))
