"""What a player says: a report, a claim, or a claim with a list of reports."""

import re

from lastalive._checks import show
from lastalive.trouble_brewing._record.checks import claimable
from lastalive.trouble_brewing._record.record import GROUPS
from lastalive.trouble_brewing._record.words import (
    Names,
    character,
    each,
    first_word,
    joined,
    known_character,
    without_article,
)
from lastalive.trouble_brewing._rules.history import Report

# The shapes of a report, once the speaker and the verb are gone.
NUMBER = re.compile(r"(?:an? )?(?P<number>\d{1,3})(?: evils?| pairs?)?")
ANSWER = re.compile(r"(?P<named>.+?)(?: ?[:,=–—-] ?| )(?P<answer>yes|no|y|n)")
IS = re.compile(r"(?:that )?(?P<named>.+) is (?P<character>.+)")
SHOWN = re.compile(
    r"(?P<named>.+?)(?: was | as | ?[:=] ?| [–—-] | )"
    r"(?P<character>(?:the |an? )?(?:fortune |scarlet )?[a-z][a-z_-]*)"
)
PICKED = re.compile(r"(?P<named>.+)")
Shapes = tuple[re.Pattern[str], ...]

# Who may list reports: the shapes that they take, and an example.
_LISTS: dict[str, tuple[Shapes, str]] = {
    "Washerwoman": ((IS, SHOWN), "ww A/B chef"),
    "Librarian": ((NUMBER, IS, SHOWN), "lib A/B saint' or 'lib 0"),
    "Investigator": ((IS, SHOWN), "invest A/B spy"),
    "Chef": ((NUMBER,), "chef 1"),
    "Empath": ((NUMBER,), "empath 1, ?, 0"),
    "Fortune Teller": ((ANSWER,), "ft A+B no, C+D yes"),
    "Undertaker": ((IS, SHOWN), "ut A chef, B spy"),
    "Monk": ((PICKED,), "monk A, B"),
    "Ravenkeeper": ((IS, SHOWN), "rk A spy"),
}
_GROUPS = {
    "townsfolk": GROUPS["Townsfolk"],
    "town": GROUPS["Townsfolk"],
    "outsider": GROUPS["Outsider"],
}
_NEEDS_ONE = "a report needs one claimed character, not a choice of several"


def read_report(names: Names, speaker: int, text: str, shapes: Shapes) -> Report | None:
    """The report in the first of these shapes that the text has, if it has any."""
    for shape in shapes:
        if match := shape.fullmatch(text):
            found = match.groupdict()
            if shape is NUMBER:
                return Report(speaker, number=int(found["number"]))
            if shape is SHOWN and _half_said(names, text, found["character"]):
                return None
            seats = tuple(sorted(names.several(found["named"])))
            if shape is ANSWER:
                return Report(speaker, seats, number=int(found["answer"][0] == "y"))
            return Report(
                speaker, seats, None if shape is PICKED else character(found["character"])
            )
    return None


def _half_said(names: Names, text: str, last: str) -> bool:
    """Whether the text is only a character, or only names, where both are needed."""
    ends_in_name = last in names.seats and len(joined(text)) > 1 and joined(text)[-1] == last
    return ends_in_name or known_character(text) is not None


def read_claim(
    names: Names, speaker: int, text: str
) -> tuple[tuple[str, ...], tuple[Report | None, ...]]:
    """The characters claimed, and any reports listed after them, with None for "?"."""
    if name := known_character(text):
        return claimable([name]), ()
    parts = joined(text.removeprefix("either ")) or [text]
    if not first_word(parts[0])[1]:
        return _among(parts), ()
    word, rest = first_word(text)
    among = _among([word.rstrip(":")])
    if len(among) > 1:
        raise ValueError(_NEEDS_ONE)
    return among, _listed(names, speaker, among[0], rest.lstrip(":=–—- "))


def _among(parts: list[str]) -> tuple[str, ...]:
    return claimable([name for named in each(_claimed, parts) for name in named])


def _claimed(text: str) -> tuple[str, ...]:
    word, rest = first_word(text)
    if rest and known_character(word):
        raise ValueError(_NEEDS_ONE)
    if word in ("good", "evil", "minion", "nothing"):
        raise ValueError(f"a claim is a character, 'Townsfolk' or 'Outsider', not {show(word)}")
    return _GROUPS.get(without_article(text)) or claimable([character(text)])


def _listed(names: Names, speaker: int, claim: str, text: str) -> tuple[Report | None, ...]:
    if known_character(text) and claim not in ("Monk", "Undertaker", "Ravenkeeper"):
        raise ValueError(f"expected 'or' between the {claim} and the {character(text)}")
    if claim not in _LISTS:
        raise ValueError(f"the {claim} learns nothing at night, so cannot report {show(text)}")
    shapes, example = _LISTS[claim]

    def read(item: str) -> Report | None:
        report = None if item == "?" else read_report(names, speaker, item, shapes)
        if report is None and item != "?":
            raise ValueError(
                f"cannot read the report {show(item)}; expected a form like '{example}'"
            )
        return report

    items = re.split("[,; ]+" if re.fullmatch(r"[\d?,; ]+", text) else " ?[,;] ?", text)
    return tuple(each(read, items))
