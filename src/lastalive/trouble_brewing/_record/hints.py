"""Why a line cannot be read, and what it may have meant."""

import difflib
import re
from collections.abc import Iterable

from lastalive.trouble_brewing._record.words import Names, could_be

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
    "learns learned got": "'A learns 1', 'A learns B is the ...' or 'A learns B or C is the ...'",
    "checks": "'A checks B and C: yes' (or no)",
    "protects": "'A protects B'",
    "shoots shot": "'A shoots B'",
    "nominates": "'A nominates B'",
    "executed exec": "'A is executed', 'A is executed by vote' or 'A is executed at once'",
    "dies died": "'A dies'",
    "night": "'Night 1'",
    "day": "'Day 1'",
    "me": "'Me: A'",
    "trust": "'Trust: A, B'",
    "suppose": "'Suppose: A is evil'",
    "play": "'In play: <character>' or 'Not in play: <character>'",
}
_ANYTHING = (
    "expected a heading ('Night 2'), a claim ('A claims Chef'), a report ('A learns 1') "
    "or an event ('A dies', 'A is executed'); put '#' before a remark"
)


def outside(text: str, names: Names) -> str | None:
    """What to say of a statement about something that the model leaves out."""
    rest = " ".join(_words(text.replace("by vote", ""), names))
    return next(
        (why for words, why in _OUTSIDE.items() if re.search(rf"\b({words})\b", rest)), None
    )


def check_subject(text: str, verb: re.Match[str] | None, names: Names) -> None:
    """Refuse an unknown name before a verb, or before a claim that has no verb."""
    if names.leading(text) or text.startswith("no "):
        return
    name, rest = re.split(": ?" if ":" in text else " |$", text, maxsplit=1)
    if verb and verb.start():
        names.seat(text[: verb.start()].rstrip(": "))
    is_claim = could_be(rest.partition(" ")[0]) and not closest(name, ["in play", "not in play"])
    if is_claim and (":" in text or closest(name, names.seats)):
        names.seat(name)


def expected(text: str, names: Names) -> str:
    """The form that a statement which has none seems to be aiming at."""
    _, rest = names.leading(text) or (None, "")
    said = re.fullmatch(r"(?: is| was|'s) (?:not )?(.+)", rest)
    if said and (said[1] in ("good", "evil") or could_be(said[1])):
        return "expected 'A claims ...' for a claim, or 'Suppose: A is ...' for a guess"
    words = [word for word in _words(text, names) if word not in ("is", "the", "not")][:8]
    forms = {word: form for spellings, form in _EXPECTED.items() for word in spellings.split()}
    for word in words:
        if word in forms:
            return f"expected {forms[word]}"
    for word in words:
        if not could_be(word) and (meant := closest(word, forms)):
            return f"did you mean {forms[meant]}?"
    return _ANYTHING


def closest(word: str, options: Iterable[str], cutoff: float = 0.66) -> str | None:
    return next(iter(difflib.get_close_matches(word[:60], options, 1, cutoff)), None)


def _words(text: str, names: Names) -> list[str]:
    """The words that are no part of a player's name."""
    named = " ".join(names.seats).split()
    return [word for word in re.findall(r"[^\W\d]+", text) if word not in named]
