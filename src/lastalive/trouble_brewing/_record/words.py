"""Words as people type them: plain text, the players' names, and the characters' short names."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

from lastalive._checks import show
from lastalive.trouble_brewing._rules.script import CHARACTERS, find, nearest

MAX_NAME = 40
MAX_LINE = 800
T = TypeVar("T")

_FULL = {name.replace(" ", "").lower(): name for name in CHARACTERS}
_STARTS = {
    key[:end]: [name for other, name in _FULL.items() if other.startswith(key[:end])]
    for key in _FULL
    for end in range(1, len(key) + 1)
}
_SHORT = {start: names[0] for start, names in _STARTS.items() if len(names) == 1} | {
    "ww": "Washerwoman",
    "ft": "Fortune Teller",
    "ut": "Undertaker",
    "rk": "Ravenkeeper",
    "sw": "Scarlet Woman",
    "demon": "Imp",
}
_ARTICLE = re.compile(r"^(?:the|an?) ")
_GAPS = re.compile(r"[\s_.,-]")
_JOINERS = re.compile(r"[,+/&]|\b(?:or|and)\b")


def bare(line: str) -> str:
    """A line without its comment, invisible marks, stray spaces and a simple bullet."""
    text = line.partition("#")[0]
    if len(text := " ".join(text.split())) > MAX_LINE:
        raise ValueError(f"a line may have at most {MAX_LINE} characters before its comment")
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf").strip()
    if not text.isprintable() or "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError("this line is not plain text; save the file as UTF-8")
    return text[1:].lstrip() if text.startswith(("-", "*", "•")) else text


def plain(text: str) -> str:
    """Text as it is compared: without letter case, full stops, or a choice of apostrophe."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub("[\u2018\u2019\u02bc\u00b4`]", "'", text))
    return " ".join(text.casefold().replace("`", "'").replace(".", " ").split()).rstrip(" !,;")


def joined(text: str) -> list[str]:
    """The parts between commas, "+", "/", "&", "and" and "or"."""
    return [part.strip() for part in _JOINERS.split(text) if part.strip()]


def each(read: Callable[[str], T], parts: Iterable[str]) -> list[T]:
    """Every part read, or one ValueError that has a line for each bad part."""
    values, faults = [], []
    for part in parts:
        try:
            values.append(read(part))
        except ValueError as error:
            faults.append(str(error))
    if faults:
        raise ValueError("\n".join(faults))
    return values


def without_article(text: str) -> str:
    return _ARTICLE.sub("", text)


def known_character(text: str) -> str | None:
    """The character with this name or these initials, or the only one that starts so."""
    return _SHORT.get(text) or _SHORT.get(_GAPS.sub("", without_article(text)))


def character(text: str) -> str:
    if name := known_character(text):
        return name
    if (text := without_article(text)) in _STARTS:
        raise ValueError(f"{show(text)} could be {' or '.join(_STARTS[text])}; type more of it")
    return find(text)


def first_word(text: str) -> tuple[str, str]:
    """The first word, or the two that spell a character, and the rest."""
    words = without_article(text).split(" ")
    size = 2 if "".join(words[:2]).rstrip(":,") in _FULL else 1
    return " ".join(words[:size]), " ".join(words[size:])


def characters(text: str) -> list[str]:
    """The characters of a list, which spaces alone may separate."""
    if name := known_character(text):
        return [name]
    words = []
    for rest in joined(text):
        while rest:
            word, rest = first_word(rest)
            words.append(word)
    return each(character, words)


class Names:
    """The players, found by their names in `plain` text."""

    def __init__(self, players: list[str]) -> None:
        keys = [plain(name) for name in players]
        self.players, self.seats = players, {key: seat for seat, key in enumerate(keys)}
        self.words = set(re.findall(r"\w+", " ".join(keys)))
        for seat, (name, key) in enumerate(zip(players, keys)):
            if self.seats[key] != seat:
                raise ValueError(f"two players are called {name}; give one an initial")
            if len(name) > MAX_NAME or re.search(r"\b(and|or) |^no(body|[ -]one)$", key):
                raise ValueError(
                    f"expected names of up to {MAX_NAME} letters with commas between them, "
                    f"and no 'and', 'or' or 'nobody', not {show(name)}"
                )

    def get(self, text: str) -> int | None:
        if text in self.seats:
            return self.seats[text]
        return self.seats.get(text := plain(text), self.seats.get(text.rstrip(": ")))

    def seat(self, text: str) -> int:
        if (seat := self.get(text)) is None:
            known = {key: self.players[seat] for key, seat in self.seats.items()}
            hint = nearest(text, known) or f"expected one of {', '.join(self.players)}"
            raise ValueError(f"{show(text)} has no seat; {hint}")
        return seat

    def several(self, text: str) -> tuple[int, ...]:
        """The seats of one name or more. A name may itself hold a space or a "+"."""
        if text in self.seats:
            return (self.seats[text],)
        for joiner in " or ", " and ", ",", "+", "/", "&", " ":
            for cut in re.finditer(re.escape(joiner), text) if joiner in text else ():
                first, second = self.get(text[: cut.start()]), self.get(text[cut.end() :])
                if first is not None and second is not None:
                    return first, second
        if (seat := self.get(text)) is not None:
            return (seat,)
        parts = joined(text) or [text]
        if len(parts) == 1 and any(word in self.seats for word in text.split()):
            parts = text.split()
        return tuple(each(self.seat, parts))

    def leading(self, text: str) -> tuple[int, str] | None:
        """The seat whose name starts the text, and the rest of the text."""
        for name in sorted(self.seats, key=len, reverse=True):
            if text.startswith(name) and not text[len(name) :][:1].isalnum():
                return self.seats[name], text[len(name) :]
        return None
