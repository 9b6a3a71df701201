"""Words as people type them: plain text, the players' names, and the characters' short names."""

import re
import unicodedata
from functools import lru_cache

from lastalive._checks import show
from lastalive.trouble_brewing._rules.script import CHARACTERS, find, nearest

MAX_NAME = 40
MAX_LINE = 800

# Patterns for `plain` text: what may be a character's name, and what joins two names.
CHARACTER = r"(?:the |an? )?(?:fortune |scarlet )?[a-z][a-z_-]*(?: (?:teller|woman|keeper|taker))?"
JOINER = r"(?:,? (?:or|and) | ?[,+/&] ?)"

_SPELT = {name.replace(" ", "").lower(): name for name in CHARACTERS}
_SHORT = {
    "ww": "Washerwoman",
    "ft": "Fortune Teller",
    "ut": "Undertaker",
    "rk": "Ravenkeeper",
    "sw": "Scarlet Woman",
    "demon": "Imp",
}


def bare(line: str) -> str:
    """A line without its comment, invisible marks, stray spaces and a simple bullet."""
    text = line.partition("#")[0]
    if len(text := " ".join(text.split())) > MAX_LINE:
        raise ValueError(f"a line may have at most {MAX_LINE} characters before its comment")
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf").strip()
    if not text.isprintable() or "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError("this line is not plain text; save the file as UTF-8")
    return re.sub(r"^[-*•] ?", "", text)


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Text as it is compared: without letter case, full stops, or a choice of apostrophe."""
    text = re.sub("[\u2018\u2019\u02bc\u00b4`]", "'", text)
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(text.replace(".", " ").split()).rstrip(" !,;")


def without_article(text: str) -> str:
    return re.sub("^(?:the|an?) ", "", text)


@lru_cache(maxsize=1024)
def could_be(text: str) -> tuple[str, ...]:
    """The characters that have these initials, or whose names start so."""
    key = re.sub(r"[\s_,-]", "", without_article(text))
    if key in _SHORT:
        return (_SHORT[key],)
    return tuple(name for spelt, name in _SPELT.items() if key and spelt.startswith(key))


def character(text: str) -> str:
    if len(names := could_be(text)) > 1:
        raise ValueError(f"{show(text)} could be {' or '.join(names)}; type more of it")
    return names[0] if names else find(without_article(text))


class Names:
    """The players, found by their names in `plain` text."""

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

    def seat(self, text: str) -> int:
        if plain(text) not in self.seats:
            known = {key: self.players[seat] for key, seat in self.seats.items()}
            hint = nearest(text, known) or f"expected one of {', '.join(self.players)}"
            raise ValueError(f"{show(text)} has no seat; {hint}")
        return self.seats[plain(text)]

    def several(self, text: str) -> tuple[int, ...]:
        """The seats of one name or more. A name may itself hold a space or a "+"."""
        if plain(text) in self.seats:
            return (self.seat(text),)
        if first := self.leading(text):
            return first[0], *self.several(re.sub(f"^[ !;]*?(?:{JOINER}| (?=\\w))", "", first[1]))
        return (self.seat(re.split(JOINER, text)[0]),)

    def leading(self, text: str) -> tuple[int, str] | None:
        """The seat whose name starts the text, and the rest of the text, if there is more."""
        for name in sorted(self.seats, key=len, reverse=True):
            if text.startswith(name) and re.match(r"\W", rest := text[len(name) :]):
                return self.seats[name], rest
        return None
