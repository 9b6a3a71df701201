"""What a player says: a report, a claim, or a claim with a list of reports."""

import re

from lastalive._checks import show
from lastalive.trouble_brewing._record.checks import claimable
from lastalive.trouble_brewing._record.record import GROUPS
from lastalive.trouble_brewing._record.words import (
    CHARACTER,
    JOINER,
    Names,
    character,
    could_be,
    without_article,
)
from lastalive.trouble_brewing._rules.history import Report

_NUMBER = re.compile(r"(?:an? )?(\d{1,3})(?: evils?| pairs?)?")
ANSWER = re.compile(r"(.+?)(?: ?[:,=–—-] ?| )(yes|no|y|n)")
_IS = re.compile(r"(.+) is (.+)")
_SHOWN = re.compile(rf"(.+?)(?: was | as | ?[:=] ?| [–—-] | )({CHARACTER})")
_CLAIM = re.compile(rf"(?:either )?({CHARACTER}(?:{JOINER}{CHARACTER})*)\b[ :,=–—-]*(.*)")
_EXAMPLES = {
    "Washerwoman": "ww A/B chef",
    "Librarian": "lib A/B saint' or 'lib 0",
    "Investigator": "invest A/B spy",
    "Chef": "chef 1",
    "Empath": "empath 1, ?, 0",
    "Fortune Teller": "ft A+B no, C+D yes",
    "Undertaker": "ut A chef, B spy",
    "Monk": "monk A, B",
    "Ravenkeeper": "rk A spy",
}


def read_report(names: Names, speaker: int, text: str) -> Report | None:
    """A number, a pair with yes or no, or names with a character. None if it is none of these."""
    if names.leading(rest := text.removeprefix("that ")):
        text = rest
    if match := _NUMBER.fullmatch("0" if text in ("zero", "no outsiders") else text):
        return Report(speaker, number=int(match[1]))
    if match := ANSWER.fullmatch(text):
        return Report(speaker, tuple(sorted(names.several(match[1]))), number=int("y" in match[2]))
    match = _IS.fullmatch(text) or _SHOWN.fullmatch(text)
    if match and not could_be(text) and (could_be(match[2]) or match[2] not in names.seats):
        return Report(speaker, tuple(sorted(names.several(match[1]))), character(match[2]))
    return None


def read_claim(
    names: Names, speaker: int, text: str
) -> tuple[tuple[str, ...], tuple[Report | None, ...]]:
    """The characters claimed, and any reports listed after them, with None for "?"."""
    if could_be(text) or not (match := _CLAIM.fullmatch(text)):
        return _meant(text), ()
    among = claimable([name for word in re.split(JOINER, match[1]) for name in _meant(word)])
    if not (listed := match[2]):
        return among, ()
    if len(among) != 1:
        raise ValueError("a report needs one claimed character, not a choice of several")
    items = re.split("[,; ]+" if re.fullmatch(r"[\d?,; ]+", listed) else " ?[,;] ?", listed)
    return among, tuple(_listed(names, speaker, among[0], item) for item in items)


def _meant(word: str) -> tuple[str, ...]:
    if word == "nothing":
        return ()
    if word in ("good", "evil", "minion"):
        raise ValueError(f"a claim is a character, 'Townsfolk' or 'Outsider', not {show(word)}")
    kind = "Townsfolk" if word == "town" else without_article(word).title()
    return GROUPS.get(kind) or claimable([character(word)])


def _listed(names: Names, speaker: int, claim: str, item: str) -> Report | None:
    if item == "?":
        return None
    if could_be(item) and item not in names.seats and claim not in ("Undertaker", "Ravenkeeper"):
        shown = f", or names as in '{_EXAMPLES[claim]}'" if "/" in _EXAMPLES.get(claim, "") else ""
        raise ValueError(f"expected 'or' between the {claim} and the {character(item)}{shown}")
    if claim not in _EXAMPLES:
        raise ValueError(f"the {claim} learns nothing at night, so cannot report {show(item)}")
    if claim == "Monk":
        return Report(speaker, (names.seat(item),))
    lacks_answer = claim == "Fortune Teller" and not ANSWER.fullmatch(item)
    if not lacks_answer and (report := read_report(names, speaker, item)):
        return report
    raise ValueError(f"cannot read the report {show(item)}; expected one like '{_EXAMPLES[claim]}'")
