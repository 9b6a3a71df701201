"""The Werewolf experiments that are too long for a notebook. Each writes its tables to data/.

    uv run python notebooks/experiments.py [killer-queen] [ablation] [sleuth] [beliefs]

The notebooks read the tables, and replay a set of games to check that they are still current.
No agent was tuned or fitted on these seeds.
"""

import os
import sys
from functools import partial

import numpy as np
import pandas as pd
from files import save_table

from lastalive._parallel import run_jobs
from lastalive.werewolf import ROLES, Agent, KillerQueen, Sleuth, Weights, arena, compare

SEED = 1000
WORKERS = os.cpu_count() or 1
OPPONENTS = ["random", "talker", "killer-queen"]
KINDS = ["claim", "result", "stated", "vote", "attack", "manner"]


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


class Watcher(Sleuth):
    """Plays as Sleuth, and notes what other believers in its seat would think at each vote."""

    def __init__(self, rows: list):
        super().__init__()
        self.rows, self.game = rows, -1
        self.believers = {
            "killer-queen": Agent(),
            "sleuth": Sleuth(),
            "no learning": Sleuth(learn=False),
        }
        self.believers |= {f"no {kind}": Sleuth(ignore=[kind]) for kind in KINDS}

    def start(self, view):
        super().start(view)
        self.game, self.noted = self.game + 1, []
        for believer in self.believers.values():
            believer.start(view)

    def vote(self, view):
        if not view.tie and view.role != "WEREWOLF":
            for name, believer in self.believers.items():
                chances = believer.belief(view).WEREWOLF.to_dict()
                self.noted += [(name, seat, chances[seat]) for seat in view.others]
        return super().vote(view)

    def finish(self, view, roles):
        super().finish(view, roles)
        for believer in self.believers.values():
            believer.finish(view, roles)
        self.rows += [
            (self.game, name, p, roles[seat] == "WEREWOLF") for name, seat, p in self.noted
        ]


def forecasts(players: int, seed: int, games: int = 100) -> pd.DataFrame:
    """Each believer's chance that each other living player is a werewolf, in one set."""
    rows = []
    arena(partial(Watcher, rows), "talker", players=players, games=games, seed=seed)
    table = pd.DataFrame(rows, columns=["game", "believer", "chance", "is_wolf"])
    truth = np.where(table.is_wolf, table.chance, 1 - table.chance)
    return table.assign(players=players, seed=seed, loss=-np.log2(truth.clip(1e-12)))


def means(table: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """Means with 95% intervals that treat each game, not each forecast, as one observation."""
    rows = []
    for key, group in table.groupby(by, sort=False):
        mean = group[value].mean()
        per_game = (group[value] - mean).groupby([group.seed, group.game]).sum()
        half = 1.96 * np.sqrt((per_game**2).sum()) / len(group)
        rows.append((*key, len(per_game), len(group), mean, mean - half, mean + half))
    return pd.DataFrame(rows, columns=[*by, "games", "forecasts", value, "low", "high"])


def _one_set(job: tuple[int, int]) -> pd.DataFrame:
    return forecasts(*job)


def beliefs() -> None:
    sets = [(players, SEED + k) for players, count in {15: 6, 5: 30}.items() for k in range(count)]
    with run_jobs(_one_set, sets, len(sets), "set", WORKERS) as tables:
        table = pd.concat(tables, ignore_index=True)
    table = table.sort_values("players", kind="stable")
    loss = means(table, ["players", "believer"], "loss")
    first = table.query("seed == @SEED and game < 20").groupby(["players", "believer"]).loss.mean()
    save_table(
        loss.join(first.rename("first_20_games"), on=["players", "believer"]).round(5),
        "sleuth_log_loss.csv",
    )

    full = table.query("believer == 'sleuth'").loss.to_numpy()
    changes = [
        table.query("believer == @name").assign(extra_loss=lambda t: t.loss - full)
        for name in table.believer.unique()[2:]
    ]
    save_table(
        means(pd.concat(changes), ["players", "believer"], "extra_loss").round(5),
        "sleuth_evidence.csv",
    )

    learners = table.query("believer in ['sleuth', 'no learning']").assign(
        first_game=table.game // 20 * 20 + 1
    )
    save_table(
        means(learners, ["players", "believer", "first_game"], "loss").round(5),
        "sleuth_learning.csv",
    )

    rivals = table.query("believer in ['sleuth', 'killer-queen']").assign(
        bin=(table.chance * 10).clip(0, 9).astype(int)
    )
    keys = ["players", "believer", "bin"]
    bins = means(rivals, keys, "is_wolf").join(rivals.groupby(keys).chance.mean(), on=keys)
    save_table(bins.sort_values(keys).round(5), "sleuth_calibration.csv")


EXPERIMENTS = {
    "killer-queen": lambda: save_table(
        paired(["killer-queen"], "random", OPPONENTS, {5: 10_000, 15: 3_000}),
        "killer_queen_win_rates.csv",
    ),
    "ablation": lambda: save_table(
        paired(list(VARIANTS), "killer-queen", ["talker"], {5: 20_000, 15: 5_000}),
        "killer_queen_ablation.csv",
    ),
    "sleuth": lambda: save_table(
        paired(["sleuth"], "killer-queen", OPPONENTS, {5: 5_000, 15: 3_000}), "sleuth_win_rates.csv"
    ),
    "beliefs": beliefs,
}

if __name__ == "__main__":
    if set(names := sys.argv[1:] or list(EXPERIMENTS)) - set(EXPERIMENTS):
        sys.exit(__doc__)
    try:
        for name in names:
            print(name, flush=True)
            EXPERIMENTS[name]()
    except KeyboardInterrupt:
        sys.exit(130)
