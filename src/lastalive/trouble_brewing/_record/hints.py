"""Why a line cannot be read, and what it may have meant."""

import difflib
import re
from collections.abc import Iterable

from lastalive.trouble_brewing._record.words import Names, first_word, known_character

_OUTSIDE = {
    r"vot(?:e[sd]?|ing)|hands|on the block": (
        "votes are outside the model; note only the result, as in 'A is executed'"
    ),
    r"whisper\w*|(?:talk|chat|sp[eo][ak])\w* (?:to|with)|private\w*": (
        "whispers are outside the model; note only what was claimed, as in 'A claims Chef'"
    ),
    r"travell?ers?|exile[sd]?|scapegoat|gunslinger|beggar|bureaucrat|thief": (
        "Travellers are outside the model; leave them out, of the seats too"
    ),
    r"wins?|won|game over": "the game must still be going; end the record before its last event",
    r"poisoned": "poison is for the solver to work out; note only what the town saw",
}
_EXPECTED = {
    "claims": "'A claims <character>'",
    "learns": "'A learns 1', 'A learns B is the <character>' or 'A learns B or C is the ...'",
    "checks": "'A checks B and C: yes' (or no)",
    "protects": "'A protects B'",
    "shoots": "'A shoots B'",
    "nominates": "'A nominates B'",
    "executed": "'A is executed', 'A is executed by vote' or 'A is executed at once'",
    "dies": "'A dies'",
    "night": "'Night 1'",
    "day": "'Day 1'",
    "trust": "'Trust: A, B'",
    "suppose": "'Suppose: A is evil'",
    "play": "'In play: <character>' or 'Not in play: <character>'",
}
_ANYTHING = (
    "expected a heading ('Night 2'), a claim ('A claims Chef'), a report ('A learns 1') "
    "or an event ('A dies', 'A is executed'); put '#' before a remark"
)


def outside(text: str, names: Names) -> str | None:
    """What to say of a line about something that the model leaves out."""
    for pattern, message in _OUTSIDE.items():
        found = re.findall(rf"\b(?:{pattern})\b", text.removesuffix(" by vote"))
        if set(found) - names.words:
            return message
    return None


def expected(text: str, names: Names) -> str:
    """The form that a line which has none seems to be aiming at."""
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in names.words][:8]
    for word in words:
        if word in _EXPECTED:
            return f"expected {_EXPECTED[word]}"
    for word in words:
        if not known_character(word) and (meant := closest(word, _EXPECTED, 0.66)):
            return f"did you mean {_EXPECTED[meant]}?"
    seat, rest = names.leading(text) or (None, "")
    if seat is not None and (said := re.fullmatch(r"(?: is| was|'s) (?:not )?(.+)", rest)):
        name, what = names.players[seat], said[1]
        if what in ("good", "evil") or known_character(first_word(what)[0]):
            return (
                f"expected '{name} claims ...' for a claim, or 'Suppose: {name} is ...' for a guess"
            )
    return _ANYTHING


def closest(word: str, options: Iterable[str], cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(word[:60], options, 1, cutoff)), None)
