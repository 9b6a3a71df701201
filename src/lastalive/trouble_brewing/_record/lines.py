"""The record's grammar: one line of text, as people type it, becomes a form and its values."""

import re
import unicodedata
from typing import Any, NamedTuple

from lastalive._checks import show
from lastalive.trouble_brewing._rules.script import find, nearest

MAX_NAME = 40
MAX_LINE = 800

# Each form's pattern, for a line made `plain`. A group's name says what it holds.
_FORMS = {
    "night": r"night ?(?P<number>\d{1,3}):?",
    "day": r"day ?(?P<number>\d{1,3}):?",
    "nothing": r"no(?:body|[ -]one) (?:die[sd]|(?:is|was) executed)|no (?:execution|deaths?)",
    "claims": r"<who> claims (?:to be )?(?:the |an? )?(?P<character>.+)",
    "one of two": r"<who> learns (?:that )?<a> or <b> is (?:the |an? )?(?P<character>.+)",
    "one": r"<who> learns (?:that )?<a> is (?:the |an? )?(?P<character>.+)",
    "number": r"<who> learns:? (?:an? )?(?P<number>\d{1,3})",
    "checks": r"<who> checks <a>(?: and| &| ?,) <b>(?: ?[:,–—-] ?| )(?P<answer>yes|no)",
    "protects": r"<who> protects <a>",
    "shoots": r"<who> shoots <a>",
    "nominates": r"<who> nominates <a>",
    "executed at once": r"<who> (?:is|was) executed at once",
    "executed": r"<who> (?:is|was) executed(?: by vote)?",
    "dies": r"<who> die[sd]",
}
_EXPECTED = {
    "claims": "'A claims <character>'",
    "learns": "'A learns 1', 'A learns B is the <character>' or 'A learns B or C is the ...'",
    "checks": "'A checks B and C: yes' (or no)",
    "protects": "'A protects B'",
    "shoots": "'A shoots B'",
    "nominates": "'A nominates B'",
    "executed": "'A is executed' or 'A is executed at once'",
    "dies": "'A dies'",
    "night": "'Night 1'",
    "day": "'Day 1'",
    "me": "'Me: A'",
    "trust": "'Trust: A, B'",
    "play": "'Not in play: <character>, <character>'",
}


class Line(NamedTuple):
    """A line's form, the seats in it from left to right, and any character or number."""

    form: str
    seats: tuple[int, ...]
    character: str | None
    number: int | None


def bare(line: str) -> str:
    """A line without its comment, bullet, invisible marks and stray spaces."""
    text = line.partition("#")[0]
    if len(text := " ".join(text.split())) > MAX_LINE:
        raise ValueError(f"a line may have at most {MAX_LINE} characters before its comment")
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf").strip()
    if not text.isprintable() or "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError("this line is not plain text; save the file as UTF-8")
    return re.sub(r"^[-*•] ?", "", text)


def plain(text: str) -> str:
    """Text as it is compared: without letter case, full stops, or a choice of apostrophe."""
    text = re.sub("[\u2018\u2019\u02bc\u00b4`]", "'", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(text.replace(".", " ").split()).rstrip(" !,;")


def header(line: str) -> tuple[str, list[str]] | None:
    """The label and the list of a line such as "Seats: Ann, Bo"."""
    label, colon, listed = line.partition(":")
    if not colon or plain(label) not in ("seats", "me", "trust", "not in play"):
        return None
    names = [name.strip() for name in re.split("(?i)[,;]| and ", listed) if plain(name)]
    if names and "." not in names[-1].rstrip(". "):  # The line's full stop, not that of "J.R."
        names[-1] = names[-1].rstrip(". ")
    return plain(label), names


class Grammar:
    """The lines that can be written about these players."""

    def __init__(self, players: list[str]) -> None:
        self.players, self.seats = players, {plain(name): k for k, name in enumerate(players)}
        for seat, name in enumerate(players):
            if self.seats[plain(name)] != seat:
                raise ValueError(f"two players are called {name}; give one an initial")
            if len(name) > MAX_NAME or re.search(r"\b(and|or) |^no(body|[ -]one)$", plain(name)):
                raise ValueError(
                    f"expected names of up to {MAX_NAME} letters with commas between them, "
                    f"and no 'and', 'or' or 'nobody', not {show(name)}"
                )

    def seat(self, name: str) -> int:
        if plain(name) not in self.seats:
            known = {key: self.players[seat] for key, seat in self.seats.items()}
            hint = nearest(plain(name), known) or f"expected one of {', '.join(self.players)}"
            raise ValueError(f"{show(name)} has no seat; {hint}")
        return self.seats[plain(name)]

    def read(self, line: str) -> Line:
        """The first form that fits and whose names are known."""
        text, errors = plain(line), []
        for form, pattern in _PATTERNS.items():
            if match := pattern.fullmatch(text):
                try:
                    return self._values(form, match.groupdict())
                except ValueError as error:
                    errors.append(error)
        raise errors[0] if errors else ValueError(_expected(line))

    def _values(self, form: str, groups: dict[str, Any]) -> Line:
        seats = tuple(self.seat(groups[name]) for name in ("who", "a", "b") if name in groups)
        character = find(groups["character"]) if "character" in groups else None
        number = int(groups["number"]) if "number" in groups else None
        if "answer" in groups:
            number = int(groups["answer"] == "yes")
        return Line(form, seats, character, number)


def _expected(line: str) -> str:
    words = re.findall(r"\w+", plain(line))
    meant = [_EXPECTED[word] for word in words if word in _EXPECTED]
    hints = [f"expected {form}" for form in meant] + [nearest(word, _EXPECTED) for word in words]
    hint = next(filter(None, hints), f"expected {', '.join(_EXPECTED.values())}")
    return f"cannot read {line[:60]!r}; {hint}"


_PATTERNS = {
    form: re.compile(re.sub(r"(?<!P)<(\w+)>", rf"(?P<\1>.{{1,{2 * MAX_NAME}}}?)", pattern))
    for form, pattern in _FORMS.items()
}
