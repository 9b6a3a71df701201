"""The Killer Queen experiments that are too long for a notebook. Each writes its tables to data/.

    uv run python notebooks/experiments.py [killer-queen] [ablation]

Notebook 7 reads the tables, and replays a set of games to check that they are still current.
No agent was tuned or fitted on these seeds.
"""

import os
from functools import partial

import by_name
import pandas as pd
from files import save_table

from lastalive.werewolf import ROLES, KillerQueen, Weights, arena, compare

SEED = 1000
WORKERS = os.cpu_count() or 1
OPPONENTS = ["random", "talker", "killer-queen"]


class Unflipped(KillerQueen):
    """More hostile or more complex always means hotter, whatever the sign of the priority."""

    def heat(self, priority: float, hostility: float, complexity: float) -> float:
        provocation = hostility * complexity
        return priority * provocation if priority >= 0 else priority / provocation


FLAT = dict.fromkeys(ROLES, 1)
VARIANTS = {
    "no probabilities": partial(KillerQueen, Weights(hunt=FLAT, prey=FLAT)),
    "no hostility": partial(KillerQueen, Weights(hostility=dict.fromkeys(Weights().hostility, 0))),
    "no complexity": partial(KillerQueen, Weights(nesting=0)),
    "no sign flip": Unflipped,
}


def first_set_wins(agent, against: str, players: int, seed: int = SEED) -> int:
    """The wins in an experiment's first 100 games: a fingerprint that is quick to check."""
    table = arena(VARIANTS.get(agent, agent), against, players=players, games=100, seed=seed)
    return table.set_index("role").wins["all"]


def paired(
    agents: list[str], baseline: str, opponents: list[str], games: dict[int, int]
) -> pd.DataFrame:
    tables = []
    for players in games:
        for agent in agents:
            for against in opponents:
                options = {
                    "players": players,
                    "games": games[players],
                    "seed": SEED,
                    "workers": WORKERS,
                }
                table = compare(VARIANTS.get(agent, agent), baseline, against, **options)
                setting = {
                    "players": players,
                    "agent": agent,
                    "baseline": baseline,
                    "against": against,
                    "seed": SEED,
                }
                check = first_set_wins(agent, against, players)
                tables.append(
                    pd.DataFrame(setting, table.index).join(table).assign(first_set_wins=check)
                )
    return pd.concat(tables)


EXPERIMENTS = {
    "killer-queen": lambda: save_table(
        paired(["killer-queen"], "random", OPPONENTS, {5: 10_000, 15: 3_000}),
        "killer_queen_win_rates.csv",
    ),
    "ablation": lambda: save_table(
        paired(list(VARIANTS), "killer-queen", ["talker"], {5: 20_000, 15: 5_000}),
        "killer_queen_ablation.csv",
    ),
}

if __name__ == "__main__":
    by_name.run(EXPERIMENTS, __doc__)
