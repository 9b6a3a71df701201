"""Three plans for passing against the best one, for every set of characters at 5 to 15 players.

It takes about five minutes. Notebook 3 reads the table, and recomputes some rows.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

import pandas as pd
from files import save_table
from tqdm import tqdm

from lastalive.clocktower import CHARACTERS, Setup, best_plan, odds

PLANS = {"parity": range(4, 16, 2), "at_four": [4], "never": []}


def every_setup() -> list[Setup]:
    casts = [cast for size in range(len(CHARACTERS) + 1) for cast in combinations(CHARACTERS, size)]
    setups = []
    for suspicion, players, cast in product([1, 2], range(5, 16), casts):
        with suppress(ValueError):  # More characters than seats.
            setups.append(Setup(players, characters=cast, suspicion=suspicion, exact=False))
    return setups


def compare_plans(setup: Setup) -> dict:
    best = best_plan(setup)
    row = {
        "suspicion": int(setup.suspicion),
        "players": setup.players,
        "characters": " ".join(character.name for character in setup.characters) or "none",
        "best_pass_at": " ".join(map(str, best.pass_at)) or "never",
    }
    for name, plan in {"best": best.pass_at, **PLANS}.items():
        row[name] = round(odds(replace(setup, pass_at=plan)).good, 8)
    return row


def plans() -> None:
    rows = [compare_plans(setup) for setup in tqdm(every_setup(), unit="setup", disable=None)]
    save_table(pd.DataFrame(rows), "clocktower_passing.csv")


EXPERIMENTS = {"clocktower-passing": plans}
