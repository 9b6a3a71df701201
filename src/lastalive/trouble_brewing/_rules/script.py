"""The 22 characters, their names as people type them, and the bags that may be dealt."""

import difflib
import re
from collections.abc import Iterable, Mapping

from lastalive._checks import show, whole

TOWNSFOLK = (
    "Washerwoman",
    "Librarian",
    "Investigator",
    "Chef",
    "Empath",
    "Fortune Teller",
    "Undertaker",
    "Monk",
    "Ravenkeeper",
    "Virgin",
    "Slayer",
    "Soldier",
    "Mayor",
)
OUTSIDERS = "Butler", "Drunk", "Recluse", "Saint"
MINIONS = "Poisoner", "Spy", "Scarlet Woman", "Baron"
KINDS = {"Townsfolk": TOWNSFOLK, "Outsider": OUTSIDERS, "Minion": MINIONS, "Demon": ("Imp",)}
CHARACTERS = {name: kind for kind, names in KINDS.items() for name in names}
GOOD = TOWNSFOLK + OUTSIDERS
CLAIMABLE = tuple(name for name in GOOD if name != "Drunk")

# In arrays a character is its place in NAMES: Townsfolk, then Outsiders, Minions and the Imp.
NAMES = tuple(CHARACTERS)
CODE = {name: code for code, name in enumerate(NAMES)}
_TYPED = {name.replace(" ", "").lower(): name for name in NAMES}


def table_size(players: object) -> int:
    return whole("the number of players", players, 5, 15)


def minions_among(players: int) -> int:
    return max(1, (players - 4) // 3)


def outsiders_among(players: int, baron: bool = False) -> int:
    usual = players - 5 if players < 7 else (players - 7) % 3
    return usual + 2 * baron


def counts(players: int, baron: bool) -> dict[str, int]:
    """How many characters of each kind are dealt."""
    minions, outsiders = minions_among(players), outsiders_among(players, baron)
    townsfolk = players - outsiders - minions - 1
    return {"Townsfolk": townsfolk, "Outsider": outsiders, "Minion": minions, "Demon": 1}


def find(typed: object) -> str:
    """A character's proper name, whatever the letter case, spaces, hyphens or underscores."""
    key = re.sub(r"[\s_.,-]", "", str(typed)).casefold()
    if key not in _TYPED:
        hint = nearest(key, _TYPED) or f"expected one of {', '.join(NAMES)}"
        raise ValueError(f"{show(typed)} is not a character of Trouble Brewing; {hint}")
    return _TYPED[key]


def nearest(typo: str, names: Mapping[str, str]) -> str:
    """A question that offers the name whose key is most like the typo, if any is close."""
    close = difflib.get_close_matches(typo[:60], names, n=1, cutoff=0.5)
    return f"did you mean {names[close[0]]}?" if close else ""


def legal_bag(typed: Iterable[str]) -> tuple[str, ...]:
    """The bag's characters in the script's order, if the rules allow it."""
    text = typed if isinstance(typed, str) else ",".join(map(str, typed))
    joined = re.sub(r"(?i)(fortune|scarlet)[\s,]+(teller|woman)", r"\1_\2", text)
    bag = sorted(map(find, re.findall(r"[^\s,;]+", joined)), key=NAMES.index)
    for name in bag:
        if bag.count(name) > 1:
            raise ValueError(f"the {name} is in the bag more than once")
    if not 5 <= len(bag) <= 15:
        raise ValueError(f"a bag has one character for each of 5 to 15 players, not {len(bag)}")
    if "Imp" not in bag:
        raise ValueError("the bag needs the Imp")
    needed = counts(len(bag), "Baron" in bag)
    for kind in "Minion", "Outsider":
        found = [name for name in bag if CHARACTERS[name] == kind]
        if len(found) != needed[kind]:
            subject = "a Baron" if kind == "Outsider" and "Baron" in bag else "a bag"
            amount = f"{needed[kind]} {kind}{'' if needed[kind] == 1 else 's'}"
            raise ValueError(
                f"{subject} needs {amount} at {len(bag)} players, "
                f"and this bag has {len(found)} ({', '.join(found) or 'none'})"
            )
    return tuple(bag)
