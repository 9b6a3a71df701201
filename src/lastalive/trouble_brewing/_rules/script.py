"""The names of the 22 characters, as the script lists them and as people type them."""

import difflib
import re
from collections.abc import Mapping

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
DRUNK, IMP, FIRST_EVIL = CODE["Drunk"], CODE["Imp"], len(GOOD)
_TYPED = {name.replace(" ", "").lower(): name for name in NAMES}


def table_size(players: object) -> int:
    return whole("the number of players", players, 5, 15)


def minions_among(players: int) -> int:
    return max(1, (players - 4) // 3)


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
