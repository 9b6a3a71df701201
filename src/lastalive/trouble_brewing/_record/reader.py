"""Read a record from text: the seats, then each statement filed where it belongs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lastalive._checks import show
from lastalive.trouble_brewing._record import hints
from lastalive.trouble_brewing._record.checks import check_in_play, check_supposed, claim_fields
from lastalive.trouble_brewing._record.draft import LAST_PHASE, MAX_ERRORS, Draft, by_line, heading
from lastalive.trouble_brewing._record.lines import BULLET, VERB, Grammar, Line
from lastalive.trouble_brewing._record.record import Record, Supposition, in_words
from lastalive.trouble_brewing._record.timeline import with_events
from lastalive.trouble_brewing._record.words import Names, bare, plain
from lastalive.trouble_brewing._rules.history import MAX_DAYS
from lastalive.trouble_brewing._rules.script import table_size

MAX_LETTERS = 100_000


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
        for statement in grammar.split(line):
            try:
                record = _file(record, draft, grammar.read(statement)._replace(at=at))
            except ValueError as error:
                draft.refuse(at, hints.outside(statement, names) or error)
                _doubt(draft, names, statement)
    latest = {seat: claims[-1].characters for seat, claims in draft.claims.items()}
    claims, vague = claim_fields(latest, len(record.players))
    record = with_events(replace(record, claims=claims, vague=vague), draft)
    if draft.errors:
        raise draft.error()
    return replace(record, notes=by_line(draft.notes))


def _bare_lines(text: str, draft: Draft) -> Iterator[tuple[int, str]]:
    for at, typed in enumerate(text.splitlines(), 1):
        if len(draft.errors) >= MAX_ERRORS:
            raise draft.error()
        try:
            if (line := bare(typed)).strip(". "):
                yield at, line
        except ValueError as error:
            draft.refuse(at, error)
            draft.lines[draft.phase].append(Line("unread"))


def _read_seats(lines: Iterator[tuple[int, str]], draft: Draft) -> Names:
    """The players, from the first line that gives them. Nothing can be read without them."""
    for at, line in lines:
        line = line[bullet.end() :] if (bullet := BULLET.match(line)) else line
        for label, _, listed in line.partition(":"), line.partition(" "):
            if plain(label) == "seats":
                try:
                    return Names(_listed_names(listed))
                except ValueError as error:
                    draft.refuse(at, error)
                    raise draft.error() from None
        if line and not draft.errors:
            draft.refuse(at, "expected the players first, as in 'Seats: Ann, Bo, Cy, ...'")
    if not draft.errors:
        draft.refuse(1, "the record is empty; expected 'Seats: Ann, Bo, Cy, ...'")
    raise draft.error()


def _listed_names(listed: str) -> list[str]:
    names = [name.strip() for name in re.split("(?i)[,;]| and ", listed) if plain(name)]
    if len(names) < 5 and not re.search("[,;]", listed):
        names = [word for name in names for word in name.split() if word.strip("-–—=&+/>→|.")]
    table_size(len(names))
    if "." not in names[-1].rstrip(". "):  # The line's full stop, not that of "J.R."
        names[-1] = names[-1].rstrip(". ")
    return names


def _file(record: Record, draft: Draft, line: Line) -> Record:
    """Put a header's item in the record, and any other statement in the draft."""
    match line.form:
        case "seats":
            raise ValueError("the seats are given twice; a record holds one game")
        case "me":
            if len(line.seats) > 1 or record.me not in (None, *line.seats):
                raise ValueError("expected one player as 'Me'; list others after 'Trust:'")
            record = replace(record, me=line.seats[0])
        case "trust":
            record = replace(record, trusted=tuple(sorted({*record.trusted, *line.seats})))
        case "suppose" | "suppose not":
            supposed = Supposition(line.seats[0], line.characters[0], line.form == "suppose")
            record = replace(record, supposed=tuple(dict.fromkeys([*record.supposed, supposed])))
            check_supposed(record.supposed, record.players)
        case "in play":
            record = replace(record, in_play=tuple(sorted({*record.in_play, *line.characters})))
        case "not in play":
            absent = {*record.not_in_play, *line.characters}
            record = replace(record, not_in_play=tuple(sorted(absent)))
        case "heading":
            _turn_to(draft, line.phase)
        case "claims":
            _claim(draft, line._replace(phase=draft.phase), record.players[line.seats[0]])
        case _:
            draft.lines[draft.phase].append(line)
    check_in_play(record.in_play, record.not_in_play)
    return record


def _turn_to(draft: Draft, phase: int) -> None:
    """Start on a heading. Those that it skips had nothing under them."""
    last, draft.phase = draft.phase, phase
    if last <= phase and 1 <= phase <= LAST_PHASE:
        return
    draft.judged = min(draft.judged, last - 1)
    if phase < 1:
        raise ValueError("a game starts with 'Night 1'")
    if phase > LAST_PHASE >= last:
        raise ValueError(f"a record may have at most {MAX_DAYS} days")
    if last <= LAST_PHASE:
        order = "headings run Night 1, Day 1, Night 2 and so on"
        raise ValueError(f"{heading(phase)} cannot follow {heading(last)}; {order}")


def _claim(draft: Draft, line: Line, name: str) -> None:
    """A claim replaces one under an earlier heading, or a vaguer one."""
    claims = draft.claims[line.seats[0]]
    for first in claims[-1:]:
        narrows = set(line.characters) <= set(first.characters or line.characters)
        if first.phase == line.phase and not narrows:
            raise ValueError(
                f"{name} already claims {in_words(first.characters)} on line {first.at}; "
                "keep one claim, or put the new one under a later heading"
            )
    claims.append(line)


def _doubt(draft: Draft, names: Names, statement: str) -> None:
    """Guess what a refused statement was, so that later lines are not blamed for it."""
    word = re.split(r"[ :\d]", statement)[0]
    meant = hints.closest(word, [*names.seats, "night", "day"], 0.5) or ""
    seat, _ = names.leading(statement) or (names.seats.get(meant), "")
    verb, number = VERB.search(statement), re.match(r"[a-z]+ ?(\d{1,2})\b", statement)
    if seat is not None and (not verb or "claim" in verb[0]):
        draft.doubted.add(seat)
    draft.lines[draft.phase].append(Line("unread"))
    if seat is None and number and meant:
        draft.phase = max(draft.phase, min(2 * int(number[1]) - (meant == "night"), LAST_PHASE))
