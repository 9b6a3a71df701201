"""How likely each role is to do each thing: counted from logs, then refined through a set.

A likelihood is acts / chances: how often a role did a thing, over how often it was in a position
to. Both are split by whether the act's target was human or a werewolf. Each occasion adds one
chance, shared out as the species were among the possible targets, so that an act that is aimed
blindly has the same likelihood for both. An act without a target is filed under human.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from lastalive._checks import show, whole
from lastalive._files import MAX_BYTES, as_path, decode
from lastalive.werewolf._logs import Log
from lastalive.werewolf._view import CASTS, ROLES
from lastalive.werewolf.sleuth._clues import Clue, Clues

FORMAT = 1
CHANCES = "chances"
Key = tuple[str, str]  # A situation, and an act or CHANCES.
_SIDES = {"unaimed": 0, "at human": 0, "at werewolf": 1}
_NONE = np.zeros((len(ROLES), 2))
_ROW = {role: row for row, role in enumerate(ROLES)}


class Counts:
    """Acts and chances, each as an array of (ROLES, target's species)."""

    def __init__(self) -> None:
        self.cells: defaultdict[Key, np.ndarray] = defaultdict(_NONE.copy)

    def refine(self, prior: np.ndarray, key: Key, patience: float) -> np.ndarray:
        """A likelihood from these counts and a `prior` that is worth `patience` chances.

        The prior is first scaled to how common the act is here in all roles together, so that a
        habit which a player has in every role is not taken for a sign of its commonest one.
        """
        if (chances := self.cells.get((key[0], CHANCES))) is None:
            return prior
        acts = self.cells.get(key, _NONE)
        scale = (acts.sum() + 1) / ((chances * prior).sum() + 1)
        refined: np.ndarray = (acts + patience * scale * prior) / (chances + patience)
        return refined


def count(clue: Clue, roles: Mapping[int, str], *tallies: Counts) -> None:
    """Add a clue to some counts, now that the roles are known."""
    row, side, share = _ROW[roles[clue.seat]], 0, 0.0
    if clue.target:
        wolves = [roles[seat] == "WEREWOLF" for seat in clue.among if seat != clue.seat]
        side, share = int(roles[clue.target] == "WEREWOLF"), sum(wolves) / len(wolves)
    for tally in tallies:
        tally.cells[clue.situation, clue.act][row, side] += 1
        chances = tally.cells[clue.situation, CHANCES]
        chances[row, 0] += 1 - share
        if share:
            chances[row, 1] += share


class Likelihoods:
    """The counts that a `Sleuth` starts a set with. Get one from `fit` or `read_likelihoods`.

    `games` is the number of games counted at each table size.
    """

    def __init__(self) -> None:
        self.games = dict.fromkeys(CASTS, 0)
        self._counts = {players: Counts() for players in CASTS}

    def to_json(self) -> str:
        """The file format: by table size, situation, target's species and act, a count per role."""
        tables: dict[str, Any] = {}
        for players, counts in self._counts.items():
            table: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
            for situation, act in sorted(counts.cells, key=lambda k: (k[0], k[1] != CHANCES, k[1])):
                aimed = situation.startswith(("result", "stated", "vote"))
                for side, label in enumerate(["at human", "at werewolf"] if aimed else ["unaimed"]):
                    table[situation][label][act] = [
                        round(n) for n in counts.cells[situation, act][:, side]
                    ]
            tables[str(players)] = {"games": self.games[players], "situations": table}
        text = json.dumps({"format": FORMAT, "roles": ROLES, "players": tables}, indent=1)
        return re.sub(r"\[[^]]*\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


def starting_counts(likelihoods: Likelihoods | None, size: int) -> Counts:
    """The counts for a table size: the caller's if they cover it, else the package's."""
    return (likelihoods if likelihoods and likelihoods.games[size] else _shipped())._counts[size]


def fit(logs: Iterable[Log]) -> Likelihoods:
    """Count what each role did in these games. Memory does not grow with their number.

    Manner of speech is left out: it belongs to one opponent, and is learnt only within a set.
    """
    fitted = Likelihoods()
    for log in logs if isinstance(logs, Iterable) else [logs]:
        if not isinstance(log, Log):
            raise ValueError(f"fit takes Log objects, as from read_log, not {show(log)}")
        clues = Clues(players := len(log.roles))
        for event in log.view(1, log.days).events:
            clues.hear(event)
        fitted.games[players] += 1
        for clue in clues.found:
            if not clue.situation.startswith("manner"):
                count(clue, log.roles, fitted._counts[players])
    if not any(fitted.games.values()):
        raise ValueError("there are no logs to fit")
    return fitted


def read_likelihoods(path: str | os.PathLike[str]) -> Likelihoods:
    """Read a file of up to 32 MB written by `lastalive werewolf fit` or `Likelihoods.to_json`."""
    with as_path(path).open("rb") as file:
        try:
            return _from_json(decode(file.read(MAX_BYTES + 1)))
        except (AttributeError, LookupError, TypeError, RecursionError, OverflowError):
            raise ValueError(f"{path}: this is not a table of likelihoods") from None
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}: this is not valid JSON: {error}") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def _from_json(text: str) -> Likelihoods:
    data, read = json.loads(text), Likelihoods()
    if data["format"] != FORMAT or data["roles"] != list(ROLES):
        raise ValueError(f"expected format {FORMAT}, with the roles {', '.join(ROLES)}")
    for size, table in data["players"].items():
        cells = read._counts[int(size)].cells
        read.games[int(size)] = whole("games", table["games"], 0, 10**15)
        for situation, sides in table["situations"].items():
            for label, acts in sides.items():
                for act, row in acts.items():
                    if len(row) != len(ROLES) or not all(0 <= n < 1e15 for n in row):
                        raise ValueError(f"{situation}: {act} needs six counts, none negative")
                    cells[situation, act][:, _SIDES[label]] = row
    return read


@cache
def _shipped() -> Likelihoods:
    return _from_json(resources.files(__package__).joinpath("likelihoods.json").read_text("utf-8"))
