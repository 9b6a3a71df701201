"""The record's grammar: a line of text, as people type it, becomes one statement or several."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lastalive._checks import show
from lastalive.trouble_brewing._record import hints
from lastalive.trouble_brewing._record.claims import (
    ANSWER,
    IS,
    NUMBER,
    PICKED,
    SHOWN,
    read_claim,
    read_report,
)
from lastalive.trouble_brewing._record.words import (
    Names,
    character,
    characters,
    each,
    first_word,
    known_character,
    plain,
    without_article,
)
from lastalive.trouble_brewing._rules.history import Report

# Other ways to say each verb. A word that is part of a player's name is left alone.
_VERBS = {
    "claims": "claim, claimed, is claiming, claiming",
    "learns": "learn, learned, learnt, got, gets, saw, sees",
    "checks": "check, checked",
    "protects": "protect, protected",
    "shoots": "shoot, shot, slays, slayed",
    "nominates": "nominate, nominated, nom, noms, nommed",
    "executed": "exec, execs, execed, exec'd, execute, got executed, gets executed",
    "dies": "dead, killed, got killed",
}
_VERB_OF = {other: verb for verb, others in _VERBS.items() for other in others.split(", ")}
_OTHER_VERB = re.compile(rf"\b(?:{'|'.join(sorted(_VERB_OF, key=len, reverse=True))})\b")
_VERB = re.compile(rf"\b(?:{'|'.join(_VERBS)}|died|execution|deaths?|kills?)\b")

# Each form: its name, a word that it always has, and its pattern. `a` and `b` are players.
_FORMS = [
    ("no death", "no", r"no(?:body|[ -]one) die[sd]|no (?:deaths?|kills?)"),
    ("no execution", "no", r"no(?:body|[ -]one) (?:is |was )?executed|no execut(?:ion|ed)"),
    ("claims", "claims", r"<a> claims:? (?:to be )?(?P<said>.+)"),
    ("learns", "learns", r"<a> learns:? (?P<said>.+)"),
    ("checks", "checks", r"<a> checks:? (?P<said>.+)"),
    ("protects", "protects", r"<a> protects (?P<said>.+)"),
    ("shoots", "shoots", r"<a> shoots <b>"),
    ("nominates", "nominates", r"<a> nominates <b>"),
    ("executed at once", "at once", r"<a> (?:is |was )?executed at once"),
    ("executed at once", "at once", r"executed:? <a> at once"),
    ("executed by vote", "by vote", r"<a> (?:is |was )?executed by vote"),
    ("executed by vote", "by vote", r"executed:? <a> by vote"),
    ("executed", "executed", r"<a> (?:is |was )?executed"),
    ("executed", "executed", r"execut(?:ed|ion):? <a>"),
    ("dies", "die", r"<a> die[sd]"),
    ("dies", "die", r"<a> (?:is|was) dies"),
]
_PATTERNS = [
    (form, word, re.compile(re.sub("<([ab])>", r"(?P<\1>.{1,80}?)", pattern)))
    for form, word, pattern in _FORMS
]
_SHAPES = {
    "learns": (NUMBER, IS, ANSWER, SHOWN),
    "checks": (ANSWER,),
    "protects": (PICKED,),
}
BULLET = re.compile(r"(?:[^\w\s]+ |\(?\d+[.)]|\[[ xX]?\]|[^\w\s]+$|[^\w\s]) ?")
_HEADING = re.compile(r"(n|night|d|day) ?(\d{1,3})(?:$|[ :,;–—-]+)")
_HEADER = re.compile(r"(seats|me|trust|in play|not in play|suppose)(?:([ !,;]*:) ?| [=–—-] | )")
_SUPPOSED = re.compile(r"(?:that )?(.+) is( not|n'?t)? (.+)")


class Line(NamedTuple):
    """A statement: its form, its seats from left to right, and whatever else the form has.

    `number` is a heading's number, or 0 for a supposition with "not". `at` is the line's number.
    """

    form: str
    seats: tuple[int, ...] = ()
    characters: tuple[str, ...] = ()
    reports: tuple[Report | None, ...] = ()
    number: int = 1
    at: int = 0


class Unread(NamedTuple):
    """A statement that cannot be read. It may hide a claim by the `claimant`, or an `event`."""

    why: str
    claimant: int | None = None
    event: bool = False


class Grammar:
    """The lines that can be written about these players."""

    def __init__(self, names: Names) -> None:
        self.names = names

    def read(self, line: str) -> Iterator[Line | Unread]:
        """The statements of a `bare` line: a heading, a header's items, or events."""
        text = plain(line)
        if (bullet := BULLET.match(line)) and not self.names.leading(text):
            text = plain(line := line[bullet.end() :])
        if (heading := _HEADING.match(text)) and not self._is_name(text, heading):
            yield _heading(heading[1], heading[2])
            line = text = text[heading.end() :]
        if (header := _HEADER.match(text)) and (header[2] or not self.names.leading(text)):
            for item in filter(plain, re.split("[,;]| and ", text[header.end() :])):
                yield self._item(header[1], plain(item))
        elif text:
            yield from self._statements(text, line)

    def _is_name(self, text: str, heading: re.Match[str]) -> bool:
        """Whether what looks like a heading is the start of a line about a player called "D2"."""
        lead = heading.end() < len(text) and self.names.leading(text)
        return len(text) - len(lead[1]) >= heading.end(2) if lead else False

    def _item(self, label: str, text: str) -> Line | Unread:
        try:
            if label == "suppose":
                return self._supposition(text)
            if label.endswith("in play"):
                return Line(label, characters=tuple(characters(text)))
            return Line(label, () if label == "seats" else self.names.several(text))
        except ValueError as error:
            return Unread(hints.outside(text, self.names) or str(error))

    def _supposition(self, text: str) -> Line:
        match = _SUPPOSED.fullmatch(text)
        what = without_article(match[3]) if match else None
        if not match or what in ("townsfolk", "outsider", "minion"):
            raise ValueError(
                f"cannot suppose {show(text)}; expected 'A is evil', 'A is good', "
                "'A is the <character>' or 'A is not the <character>'"
            )
        holds = (match[2] is None) != (what == "good")
        what = "evil" if what in ("good", "evil") else character(match[3])
        return Line("suppose", (self.names.seat(match[1]),), (what,), number=holds)

    def _statements(self, text: str, typed: str) -> Iterator[Line | Unread]:
        """The whole text if it is one statement, or else each of those between its commas."""
        try:
            yield self._statement(self._usual(text), typed)
        except ValueError as error:
            if len(pieces := self._pieces(text)) > 1:
                for piece in pieces:
                    yield from self.read(piece)
            else:
                yield from self._unread(self._usual(text), str(error))

    def _usual(self, text: str) -> str:
        def verb(word: re.Match[str]) -> str:
            return word[0] if word[0] in self.names.words else _VERB_OF[word[0]]

        return _OTHER_VERB.sub(verb, text)

    def _pieces(self, text: str) -> list[str]:
        """The text cut at its commas, but for those within a list of reports or a pair."""
        pieces, is_open = list[str](), False
        for piece in filter(None, re.split(" ?[,;] ?", text)):
            usual = self._usual(piece)
            starts = _VERB.search(usual) or _HEADING.match(usual) or self._is_short_claim(usual)
            if is_open and not starts:
                pieces[-1] += f", {piece}"
            else:
                pieces.append(piece)
                is_open = bool(re.search(r"\b(claims|checks)\b", usual)) or self._is_short_claim(
                    usual
                )
            is_open = is_open and not re.search(r"\bcheck.*\b(yes|no)$", pieces[-1])
        return pieces

    def _is_short_claim(self, text: str) -> bool:
        if re.match(r"[^:]+: ?(?!(?:yes|no)$)\w", text):
            return True
        lead = self.names.leading(text)
        return bool(lead and known_character(first_word(lead[1].lstrip(" =–—-"))[0]))

    def _statement(self, text: str, typed: str) -> Line:
        """The first form that fits and whose names are known."""
        errors = []
        for form, word, pattern in _PATTERNS:
            if word in text and (match := pattern.fullmatch(text)):
                try:
                    if line := self._values(form, match.groupdict()):
                        return line
                except ValueError as error:
                    errors.append(error)
        if errors:
            raise errors[0]
        if not _VERB.search(text) and (line := self._without_verb(text)):
            return line
        raise ValueError(f"cannot read {typed[:60]!r}; {hints.expected(text, self.names)}")

    def _values(self, form: str, found: dict[str, str]) -> Line | None:
        said = found.pop("said", "")
        seats = tuple(each(self.names.seat, found.values()))
        if form == "claims":
            return Line(form, seats, *read_claim(self.names, seats[0], said))
        if form in _SHAPES:
            report = read_report(self.names, seats[0], said, _SHAPES[form])
            return Line("report", seats, reports=(report,)) if report else None
        return Line(form, seats)

    def _without_verb(self, text: str) -> Line | None:
        """A name and then a claim or a report, as in "di: empath 1, 0" and "di: 1"."""
        name, colon, rest = text.partition(":")
        if lead := self.names.leading(text):
            seat, rest = lead
            marked = re.match(" ?[:=–—-]", rest)
        elif known_character(first_word(rest.strip() if colon else first_word(text)[1])[0]):
            name = name if colon else first_word(text)[0]
            if colon or hints.closest(name, self.names.seats, 0.66):
                self.names.seat(name)
            return None
        else:
            return None
        said = rest.lstrip(" :=–—-")
        with suppress(ValueError):
            if report := read_report(self.names, seat, said, (NUMBER, ANSWER)):
                return Line("report", (seat,), reports=(report,))
        word = first_word(said)[0]
        try:
            return Line("claims", (seat,), *read_claim(self.names, seat, said))
        except ValueError:
            if said and (marked or (known_character(word) and word not in ("was", "in", "may"))):
                raise
        return None

    def _unread(self, text: str, why: str) -> Iterator[Line | Unread]:
        """The fault, and a guess at what the line was, so that later lines are not blamed."""
        word = re.split(r"[ :\d]", text)[0]
        meant = hints.closest(word, [*self.names.seats, "night", "day"], 0.5)
        lead = self.names.leading(text)
        verb = _VERB.search(text)
        is_claim = verb[0] == "claims" if verb else self._is_short_claim(text)
        claimant = lead[0] if lead else self.names.seats.get(meant or "")
        why = hints.outside(text, self.names) or why
        yield Unread(why, claimant if is_claim or not verb else None, not is_claim)
        number = re.match(r"[^\W\d]+ ?(\d{1,2})\b", text)
        if number and not lead and meant in ("night", "day"):
            yield _heading(meant, number[1])


def _heading(word: str, number: str) -> Line:
    return Line("night" if word[0] == "n" else "day", number=int(number))
