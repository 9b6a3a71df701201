"""The record's grammar. A line splits into statements, and most of those are a name and a verb."""

import re
from typing import NamedTuple

from lastalive._checks import show
from lastalive.trouble_brewing._record import hints
from lastalive.trouble_brewing._record.claims import ANSWER, read_claim, read_report
from lastalive.trouble_brewing._record.words import (
    CHARACTER,
    Names,
    character,
    could_be,
    plain,
    without_article,
)
from lastalive.trouble_brewing._rules.history import Report

_EXECUTED = r"exec(?:uted?|ution|s|'?e?d)?"
_HOW = r"(?: \(?(at once|by vote)\)?)?"

# What may follow a player's name: each form's verbs, and what comes after them.
_FORMS = {
    "executed": (rf"(?:is |was |got |gets )?{_EXECUTED}", _HOW),
    "dies": (r"(?:is |was |got )?(?:die[sd]|dead|killed)", "()"),
    "claims": (r"(?:is )?claim(?:s|ed|ing)?", r":? (?:to be )?(.+)"),
    "learns": (r"learn(?:s|ed|t)?|got|gets|saw|sees", r":? (.+)"),
    "checks": (r"check(?:s|ed)?", r":? (.+)"),
    "protects": (r"protect(?:s|ed)?", r" (.+)"),
    "shoots": (r"shoots?|shot|slay(?:s|ed)", r" (.+)"),
    "nominates": (r"nominate[sd]?|nom(?:s|med)?", r" (.+)"),
}
_DENIALS = {
    "no death": re.compile(r"no(?:body|[ -]one) (?:die[sd]|dead)|no (?:deaths?|kills?)"),
    "no execution": re.compile(rf"no(?:body|[ -]one)? (?:is |was )?{_EXECUTED}"),
    "no effect": re.compile(r"nothing(?: happen(?:s|ed))?|miss(?:ed)?"),
}
_PATTERNS = {form: re.compile(f"(?:{verbs}){then}") for form, (verbs, then) in _FORMS.items()}
_NOT_CHARACTERS = "good", "evil", "townsfolk", "outsider", "minion"
VERB = re.compile(rf"\b(?:{'|'.join(verbs for verbs, _ in _FORMS.values())}|deaths?|kills?)\b")
BULLET = re.compile(r"(?:[^\w\s]+(?: |$)|\(?\d+[.)]|\[[ xX]?\]|[^\w\s]+) ?")
_HEADING = re.compile(r"(n|night|d|day) ?(\d{1,3})(?:$|[ :,;–—-]+)")
_HEADER = re.compile(r"(seats|me|trust|in play|not in play|suppose)(?:([ !,;]*:) ?| [=–—-] | )")


class Line(NamedTuple):
    """A statement: its form, its seats from left to right, and whatever else the form has.

    `phase` is a heading's, or that under which a claim stands. `at` is the line's number.
    """

    form: str
    seats: tuple[int, ...] = ()
    characters: tuple[str, ...] = ()
    reports: tuple[Report | None, ...] = ()
    phase: int = 0
    at: int = 0


class Grammar:
    """The lines that can be written about these players."""

    def __init__(self, names: Names) -> None:
        self.names = names

    def split(self, line: str) -> list[str]:
        """The statements of a `bare` line, each made `plain`."""
        text = plain(line)
        if (bullet := BULLET.match(line)) and not self.names.leading(text):
            return self.split(line[bullet.end() :])
        heading = _HEADING.match(text)
        if heading and not (self.names.leading(text) and self._reads(text)):
            return [heading[1] + heading[2], *self.split(text[heading.end() :])]
        if header := self._header(text):
            items = filter(plain, re.split("[,;]| and ", " " + text[header.end() :]))
            return [f"{header[1]}: {plain(item)}" for item in items]
        if not re.search("[,;]", text) or self._reads(text):
            return [text] if text else []
        pieces: list[str] = []
        for piece in filter(None, re.split(" ?[,;] ?", text)):
            if pieces and self._runs_on(pieces[-1], piece):
                pieces[-1] += f", {piece}"
            else:
                pieces.append(piece)
        return pieces if len(pieces) == 1 else [s for piece in pieces for s in self.split(piece)]

    def read(self, text: str) -> Line:
        """A statement's values, or a ValueError with a hint."""
        if (heading := _HEADING.fullmatch(text)) and text[-1].isdigit():
            return Line("heading", phase=2 * int(heading[2]) - text.startswith("n"))
        if header := self._header(text):
            return self._item(header[1], text[header.end() :])
        for form, pattern in _DENIALS.items():
            if pattern.fullmatch(text):
                return Line(form)
        if subject := self.names.leading(text):
            if line := self._about(*subject):
                return line
        elif match := re.fullmatch(rf"{_EXECUTED}:? (.+?){_HOW}", text):
            return Line(f"executed {match[2] or ''}".strip(), (self.names.seat(match[1]),))
        hints.check_subject(text, VERB.search(text), self.names)
        raise ValueError(f"cannot read {text[:60]!r}; {hints.expected(text, self.names)}")

    def _header(self, text: str) -> re.Match[str] | None:
        header = _HEADER.match(text)
        return header if header and (header[2] or not self.names.leading(text)) else None

    def _reads(self, text: str) -> bool:
        try:
            return bool(self.read(text))
        except ValueError:
            return False

    def _runs_on(self, before: str, piece: str) -> bool:
        """Whether the comma between these lies within a pair, or within a list of reports."""
        if VERB.search(piece) or _HEADING.match(piece):
            return False
        if verb := VERB.search(before):
            if "claim" not in verb[0]:
                return "check" in verb[0] and not ANSWER.fullmatch(before)
        elif not re.search(rf"\w:? {CHARACTER}", before):
            return False
        return not ((":" in piece) == (":" in before or bool(verb)) and self._is_claim(piece))

    def _is_claim(self, text: str) -> bool:
        return bool(re.search(": ?(?!yes$|no$)[a-z]", text)) or self._reads(text)

    def _item(self, label: str, text: str) -> Line:
        if label.endswith("in play"):
            words = re.findall(rf"{CHARACTER}\w*|\w+", text.replace(" or ", " "))
            words = [text] if could_be(text) or not words else words
            return Line(label, characters=tuple(map(character, words)))
        if label != "suppose":
            return Line(label, () if label == "seats" else self.names.several(text))
        match = re.fullmatch(rf"(?:that )?(.+) is( not|n'?t)? ({CHARACTER})", text)
        what = without_article(match[3]) if match else ""
        is_side = what in ("good", "evil")
        if not match or (not is_side and hints.closest(what, _NOT_CHARACTERS, 0.75)):
            raise ValueError(
                f"cannot suppose {show(text)}; expected 'A is evil', 'A is good', "
                "'A is the <character>' or 'A is not the <character>'"
            )
        form = "suppose" if bool(match[2]) == (what == "good") else "suppose not"
        what = "evil" if is_side else character(what)
        return Line(form, (self.names.seat(match[1]),), (what,))

    def _about(self, seat: int, rest: str) -> Line | None:
        """The statement whose subject is this seat, if the rest of it has a known form."""
        said = rest.lstrip(" !,;:=–—-")
        for form, pattern in _PATTERNS.items():
            if match := pattern.fullmatch(said):
                return self._line(form, seat, match[1] or "")
        if said in ("", "?", "no claim"):
            return Line("claims", (seat,))
        if VERB.search(said):
            return None
        if said[0].isdigit() or self.names.leading(said):  # "di: 1" or "cy: ann+bo no"
            return self._line("learns", seat, said)
        word = re.split(r"\W", without_article(said))[0]
        is_character = could_be(word) and word not in ("was", "in", "may", "so")
        if is_character or word in ("townsfolk", "outsider") or re.match(" ?[:=–—]| - ", rest):
            return self._line("claims", seat, said)
        return None

    def _line(self, form: str, seat: int, said: str) -> Line | None:
        match form:
            case "claims":
                return Line(form, (seat,), *read_claim(self.names, seat, said))
            case "shoots" | "nominates":
                return Line(form, (seat, self.names.seat(said)))
            case "executed" | "dies":
                return Line(f"{form} {said}".strip(), (seat,))
            case "protects":
                return Line("report", (seat,), reports=(Report(seat, (self.names.seat(said),)),))
        if form == "checks" and not ANSWER.fullmatch(said):
            return None
        report = read_report(self.names, seat, said)
        return Line("report", (seat,), reports=(report,)) if report else None
