"""Killer Queen's matches and Sleuth's tournaments. Each experiment writes its tables to data/.

Notebooks 7 and 8 read the tables, and replay some games to check that they are still current.
`among_guests` takes a file of NAME=COMMAND lines, as data/official/README.md describes. No agent
was tuned or fitted on these seeds.
"""

import hashlib
import os
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from files import save_table
from scipy import stats

from lastalive.werewolf import (
    ROLES,
    Guest,
    KillerQueen,
    Log,
    Policy,
    Results,
    Sleuth,
    Weights,
    arena,
    compare,
    score,
    tournament,
)

SEED = 3000
WORKERS = os.cpu_count() or 1
TUNED_ON = ["takeda", "basket", "toku", "wasabi", "camellia", "sample", "cndl"]
STRANGERS = ["ioh", "daisyo", "karma", "tomato", "ddhb"]
KINDS = ["claim", "result", "stated", "vote", "manner"]
RULES = ["forecast", "habit", "pose", "bluff", "accuse", "lead", "tact", "scapegoat"]
VARIANTS = {
    "sleuth": Sleuth,
    "killer-queen": "killer-queen",
    "no evidence": partial(Sleuth, ignore=KINDS),
    "no learning": partial(Sleuth, learn=False),
    **{f"no {rule}": partial(Sleuth, policy=partial(Policy, without=[rule])) for rule in RULES},
}


class Match(NamedTuple):
    """Sleuth plays `games` among a `pool`. Each of the `variants` replays up to `replays`."""

    table: str
    players: int
    pool: list[str]
    games: int
    variants: Sequence[str] = ()
    replays: int = 10_000


CONTROLS = ["killer-queen", "no evidence"]
AMONG_TALKERS = [f"no {rule}" for rule in RULES if rule not in ("bluff", "tact")]
OWN = [
    Match("talkers", 5, ["talker"], 6000, [*CONTROLS, "no learning", *AMONG_TALKERS]),
    Match("killer queens", 5, ["killer-queen"], 4000, ["killer-queen", "no tact", "no bluff"]),
    Match("random", 5, ["random"], 4000, ["killer-queen"]),
    Match("talkers", 15, ["talker"], 1000, CONTROLS),
    Match("killer queens", 15, ["killer-queen"], 1000, ["killer-queen"]),
    Match("random", 15, ["random"], 1000, ["killer-queen"]),
]
OUTSIDE = [
    Match("field", 5, TUNED_ON + STRANGERS, 4000, ["no evidence"], replays=1000),
    Match("baskets", 5, ["basket"], 1000, ["no habit"]),
    Match("field", 15, [*TUNED_ON, *STRANGERS, "killer-queen", "talker"], 1000),
]


@cache
def fingerprint(players: int) -> str:
    """A digest of everything Sleuth says and does in some fixed games. Other play gives another."""
    games = []
    for against in "talker", "killer-queen":
        arena("sleuth", against, players=players, games=200 // players, on_game=games.append)
    return hashlib.sha256("".join(game.log for game in games).encode()).hexdigest()[:12]


def play(match: Match, guests: dict[str, Guest], variant: str = "sleuth") -> Results:
    games = match.games if variant == "sleuth" else min(match.games, match.replays)
    name = "stand-in" if variant in match.pool else variant
    pool = {name: VARIANTS[variant]} | {other: guests.get(other, other) for other in match.pool}
    return tournament(
        pool, players=match.players, games=games, always=name, seed=SEED, workers=WORKERS
    )


def gains(sleuth: pd.DataFrame, variant: pd.DataFrame) -> pd.DataFrame:
    """What Sleuth gains on a variant in each role, with an interval from the sets they share."""
    both = sleuth.merge(variant, on=["set", "role", "games"], suffixes=("", "_variant"))
    rows = []
    for role, sets in [*both.groupby("role"), ("all", both)]:
        sets = sets.groupby("set")[["games", "wins", "wins_variant"]].sum()
        games, wins, variant_wins = sets.sum()
        gain = (wins - variant_wins) / games
        excess = sets.wins - sets.wins_variant - gain * sets.games
        half = stats.t.ppf(0.975, len(sets) - 1) * excess.sem() / sets.games.mean()
        rows.append((role, games, wins, variant_wins, gain, gain - half, gain + half))
    columns = ["role", "games", "wins", "variant_wins", "gain", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def results(matches: list[Match], guests: dict[str, Guest]) -> dict[str, pd.DataFrame]:
    """The standings, the ablation and the conduct of some matches."""
    tables = {"standings": [], "ablation": [], "conduct": []}
    for match in matches:
        setting = {"table": match.table, "players": match.players, "seed": SEED}
        setting["fingerprint"] = fingerprint(match.players)
        full = play(match, guests)
        tables["standings"].append(labelled(full.standings, setting))
        tables["conduct"].append(labelled(full.conduct, setting))
        for variant in match.variants:
            sets = play(match, guests, variant).sets
            seat = sets[~sets.agent.isin(match.pool)]
            table = gains(full.sets[full.sets.agent == "sleuth"], seat)
            tables["ablation"].append(labelled(table, setting | {"variant": variant}))
    return {name: pd.concat(parts).round(4) for name, parts in tables.items()}


def log_loss(guests: dict[str, Guest], players: int, games: int) -> pd.DataFrame:
    """Sleuth's beliefs, from every seat, in games that strangers play among themselves."""
    logs = []
    tournament(
        {name: guests[name] for name in STRANGERS},
        players=players,
        games=games,
        seed=SEED,
        workers=WORKERS,
        on_log=lambda _, text: logs.append(Log(text)),
    )
    setting = {"seed": SEED, "fingerprint": fingerprint(players)}
    return labelled(score(logs, "sleuth"), setting).round(4)


def labelled(table: pd.DataFrame, setting: dict) -> pd.DataFrame:
    return pd.DataFrame(setting, table.index).join(table)


def among_our_own() -> None:
    tables = results(OWN, {})
    save_table(tables["standings"], "sleuth_win_rates.csv")
    save_table(tables["ablation"], "sleuth_ablation.csv")


def among_guests(commands: Path) -> None:
    lines = [line.partition("=") for line in commands.read_text("utf-8").splitlines() if line]
    guests = {name: Guest(command, name, timeout=120) for name, _, command in lines}
    tables = results(OUTSIDE, guests)
    tables["log_loss"] = log_loss(guests, players=5, games=1000)
    for name, table in tables.items():
        file = f"official/{name}.csv"
        save_table(table, file)


QUEEN_SEED = 1000
OPPONENTS = ["random", "talker", "killer-queen"]


class Unflipped(KillerQueen):
    """More hostile or more complex always means hotter, whatever the sign of the priority."""

    def heat(self, priority: float, hostility: float, complexity: float) -> float:
        provocation = hostility * complexity
        return priority * provocation if priority >= 0 else priority / provocation


FLAT = dict.fromkeys(ROLES, 1)
QUEEN_VARIANTS = {
    "no probabilities": partial(KillerQueen, Weights(hunt=FLAT, prey=FLAT)),
    "no hostility": partial(KillerQueen, Weights(hostility=dict.fromkeys(Weights().hostility, 0))),
    "no complexity": partial(KillerQueen, Weights(nesting=0)),
    "no sign flip": Unflipped,
}


def first_set_wins(agent, against: str, players: int, seed: int = QUEEN_SEED) -> int:
    """The wins in an experiment's first 100 games: a fingerprint that is quick to check."""
    table = arena(QUEEN_VARIANTS.get(agent, agent), against, players=players, games=100, seed=seed)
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
                    "seed": QUEEN_SEED,
                    "workers": WORKERS,
                }
                table = compare(QUEEN_VARIANTS.get(agent, agent), baseline, against, **options)
                setting = {
                    "players": players,
                    "agent": agent,
                    "baseline": baseline,
                    "against": against,
                    "seed": QUEEN_SEED,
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
    "killer-queen-ablation": lambda: save_table(
        paired(list(QUEEN_VARIANTS), "killer-queen", ["talker"], {5: 20_000, 15: 5_000}),
        "killer_queen_ablation.csv",
    ),
    "sleuth": among_our_own,
}
