"""Tournaments: each set's table is drawn from a pool of agents, as in the contest."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from random import Random
from typing import NamedTuple

import pandas as pd

from lastalive._checks import show, valid_seed
from lastalive._stats import Z95, wilson
from lastalive.werewolf._engine.rules import Rules, rules_for, team
from lastalive.werewolf._matches.conduct import FAULTS, Conduct
from lastalive.werewolf._matches.entrants import Entrant, Pool, check_sendable, enter
from lastalive.werewolf._matches.runs import run_sets
from lastalive.werewolf._matches.sets import SET, Fixture, Outcome, split


class Results(NamedTuple):
    """A tournament's tables.

    `standings`: for each `agent`, best first, a row for each `role` and for "all": the `sets` and
    `games` that it played, `wins`, `win_rate` and its 95% interval by set, `low` to `high`.
    `conduct`: each `agent`'s `replies`, `illegal_moves`, `bad_talk`, `slow_replies` (over 100 ms)
    and `slowest_ms`, and a guest's `failures` (sets that it did not finish).
    `sets`: the `games` and `wins` behind the standings, by `set` (from 0), `agent` and `role`.
    """

    standings: pd.DataFrame
    conduct: pd.DataFrame
    sets: pd.DataFrame


def tournament(
    agents: Pool,
    *,
    players: int | Rules = 5,
    games: int = 1_000,
    always: str | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    on_log: Callable[[int, str], object] | None = None,
) -> Results:
    """Play `games` in sets of 100, and draw each set's table from `agents`.

    Each agent is given as for `make_agent`, or as a `Guest`; a mapping or (name, agent) pairs
    name them. One that is listed twice has two tickets under one name. A pool smaller than the
    table is repeated. `always` names an agent that has exactly one seat at every table. `on_log` is
    called with each game's number and log, in order. The other options, and the
    `partial` results of a run that is cut short, are as for `arena`.

    If a guest fails after its first game, random moves finish its set. Those games count for
    everyone but the guest.
    """
    rules, seed, (total, sets) = rules_for(players), valid_seed(seed), split(games)
    if not (on_log is None or callable(on_log)):
        raise ValueError(f"on_log must be a function, not {show(on_log)}")
    pool = enter(agents)
    names = list(dict(pool))
    if always is not None and (always not in names or len(names) < 2):
        raise ValueError(
            f"always must name one of two or more agents ({', '.join(names)}), not {show(always)}"
        )
    check_sendable(pool, total, workers, executor)

    def fixture(numbers: range) -> Fixture:
        table = _draw(pool, always, rules.players, Random(f"{seed} {numbers.start} draw"))
        return Fixture(table, rules, seed, numbers, logs=on_log is not None, time_all=True)

    rows = []

    def take(outcome: Outcome) -> int:
        if on_log:
            for game in outcome.games:
                on_log(game.number, game.log)
        rows.extend(_tally(outcome))
        return len(outcome.games)

    def tables(records: dict[str, Conduct]) -> Results:
        by_set = pd.DataFrame(rows, columns=["set", "agent", "role", "games", "wins"])
        conduct = _conduct({name: records.get(name, Conduct()) for name in names})
        return Results(_standings(by_set, names, rules), conduct, by_set)

    return run_sets(map(fixture, sets), total, workers, executor, take, tables)


def _draw(pool: list[Entrant], always: str | None, seats: int, rng: Random) -> tuple[Entrant, ...]:
    table = [entrant for entrant in pool if entrant.name == always][:1]
    others = [entrant for entrant in pool if entrant.name != always]
    rounds, rest = divmod(seats - len(table), len(others))
    return (*table, *others * rounds, *rng.sample(others, rest))


def _tally(outcome: Outcome) -> list[tuple[int, str, str, int, int]]:
    games, wins = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for showing in outcome.showings:
        for game in showing.games:
            role = game.roles[showing.seat - 1]
            games[showing.name, role] += 1
            wins[showing.name, role] += team(role) == game.winner
    return [(outcome.games[0].number // SET, *key, games[key], wins[key]) for key in sorted(games)]


def _standings(by_set: pd.DataFrame, names: Iterable[str], rules: Rules) -> pd.DataFrame:
    rows = []
    for name in names:
        own = by_set[by_set.agent == name]
        for role in *rules.cast, "all":
            played = own if role == "all" else own[own.role == role]
            rows.append((name, role, *_rate(played.groupby("set")[["games", "wins"]].sum())))
    columns = ["agent", "role", "sets", "games", "wins", "win_rate", "low", "high"]
    table = pd.DataFrame(rows, columns=columns)
    overall = table[table.role == "all"].set_index("agent").win_rate
    return table.sort_values(
        "agent", key=lambda agent: -agent.map(overall), kind="stable", ignore_index=True
    )


def _rate(sets: pd.DataFrame) -> tuple[int, int, int, float, float, float]:
    """Sets, games, wins, the win rate and its interval, from the `games` and `wins` of each set.

    The games of a set are not independent, so Wilson's interval is given only as many games as the
    scatter between sets is worth, and fewer still when the sets are few (Korn and Graubard's rule).
    """
    from scipy.special import stdtrit  # Slow to import, and the client has no use for it.

    count, games, wins = len(sets), int(sets.games.sum()), int(sets.wins.sum())
    rate = wins / games if games else math.nan
    if count < 2:
        return count, games, wins, rate, 0.0, 1.0
    variance = count / (count - 1) * ((sets.wins - rate * sets.games) ** 2).sum() / games**2
    worth = min(games, rate * (1 - rate) / variance) if variance else games
    worth *= (Z95 / stdtrit(count - 1, 0.975)) ** 2
    return count, games, wins, rate, *wilson(rate * worth, worth)


def _conduct(records: Mapping[str, Conduct]) -> pd.DataFrame:
    rows = [
        {"agent": name}
        | {column: record.counts[column] for column in ("replies", *FAULTS)}
        | {"slowest_ms": math.ceil(1000 * record.slowest)}
        for name, record in records.items()
    ]
    return pd.DataFrame(rows)
