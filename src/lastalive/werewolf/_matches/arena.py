"""Seeded sets of games, to measure one seat's win rate."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import cycle, islice
from typing import NamedTuple

import pandas as pd

from lastalive._checks import flag, show, valid_seed
from lastalive._stats import wilson
from lastalive.werewolf._engine.rules import Rules, rules_for, team
from lastalive.werewolf._matches.entrants import Entrant, check_sendable, enter
from lastalive.werewolf._matches.loading import Entry
from lastalive.werewolf._matches.runs import run_sets
from lastalive.werewolf._matches.sets import Fate, Fixture, Outcome, split

Row = dict[str, object]


class Played(NamedTuple):
    """One arena game: its `number` from 0, and the measured agent's `seat`, `role` and result.

    Games 0 to 99 are the first set. `log` is the text of the game in the official format.
    """

    number: int
    seat: int
    role: str
    won: bool
    log: str


def arena(
    agent: Entry = "killer-queen",
    against: Entry | Sequence[Entry] = "talker",
    *,
    players: int | Rules = 5,
    games: int = 1_000,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    on_game: Callable[[Played], object] | None = None,
    role: str | None = None,
    why: bool = False,
) -> pd.DataFrame:
    """Seat one `agent` among `against` for up to 10**9 games of 3 to 18 players, or by `Rules`.

    Agents are given as for `make_agent`, or as a `Guest`; a list of opponents is repeated to fill
    the seats. They keep their seats and memory for a set of 100 games. The result is the same for
    any number of `workers` (processes) and on any `executor`. `on_game` is called with each
    `Played` in order. Illegal moves, bad talk and slow replies are logged as warnings at the end.
    With `role`, the agent is dealt that role in every game.

    The table has a row for each `role`, then "all" for the seat and "village" for the village team:
    `games`, `wins`, `win_rate` (0 to 1) and its 95% Wilson interval, `low` to `high`. `why` adds
    the seat's `votes` in deciding rounds, the share of them `on_werewolf`, and the shares of its
    games in which it was `executed`, was `eaten` or `survived`.

    If an error or Ctrl-C cuts the run short, `on_game` still hears of the finished games, and the
    exception has their table as `partial` and their number as `games`, unless there are none.
    """
    if not (on_game is None or callable(on_game)):
        raise ValueError(f"on_game must be a function, not {show(on_game)}")
    rules, seed, (total, sets) = rules_for(players), valid_seed(seed), split(games)
    role, why = dealt_role(role, rules), flag("why", why)
    [table], logs = seat_among([agent], against, rules), on_game is not None
    check_sendable(table, total, workers, executor)
    fixtures = (Fixture(table, rules, seed, numbers, logs, role=role, why=why) for numbers in sets)
    rows = [*([role] if role else rules.cast), "all", "village"]
    results, fates = {row: Counter[bool]() for row in rows}, {row: Counter[Fate]() for row in rows}

    def take(outcome: Outcome) -> int:
        played = hero_games(outcome)
        if on_game:
            for ours in played:
                on_game(ours)
        for ours, game in zip(played, outcome.games):
            results["village"][game.winner == "VILLAGER"] += 1
            for row in ours.role, "all":
                results[row][ours.won] += 1
                if game.fate:
                    fates[row][game.fate] += 1
        return len(played)

    def rates(_: object) -> pd.DataFrame:
        return pd.DataFrame(
            {"role": row} | _rate(results[row]) | (_reasons(fates[row]) if why else {})
            for row in rows
        )

    return run_sets(fixtures, total, workers, executor, take, rates)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan


def _rate(results: Counter[bool]) -> Row:
    wins, games = results[True], results.total()
    low, high = wilson(wins, games)
    return {"games": games, "wins": wins, "win_rate": _share(wins, games), "low": low, "high": high}


def _reasons(fates: Counter[Fate]) -> Row:
    """The columns that `why` adds."""
    votes, hits, ends = 0, 0, Counter[str]()
    for fate, games in fates.items():
        votes += games * fate.votes
        hits += games * fate.on_werewolf
        ends[fate.end] += games
    shares = {end: _share(ends[end], ends.total()) for end in ("executed", "eaten", "survived")}
    return {"votes": votes, "on_werewolf": _share(hits, votes), **shares}


def dealt_role(role: str | None, rules: Rules) -> str | None:
    if role is not None and (role := str(role).strip().upper()) not in rules.cast:
        raise ValueError(f"role must be one of {', '.join(rules.cast)} here, not {show(role)}")
    return role


def seat_among(
    heroes: list[Entry], against: Entry | Sequence[Entry], rules: Rules
) -> list[tuple[Entrant, ...]]:
    """A table for each hero, with the same opponents."""
    mix = [against] if isinstance(against, str) or not isinstance(against, Sequence) else against
    if not 1 <= len(mix) < rules.players:
        raise ValueError(f"against must name from 1 to {rules.players - 1} agents, not {len(mix)}")
    entrants = enter([*heroes, *mix])
    others = list(islice(cycle(entrants[len(heroes) :]), rules.players - 1))
    return [(hero, *others) for hero in entrants[: len(heroes)]]


def hero_games(outcome: Outcome) -> list[Played]:
    """The first entrant's games."""
    _, seat, games, _ = outcome.showings[0]
    return [
        Played(number, seat, roles[seat - 1], team(roles[seat - 1]) == winner, log)
        for number, roles, winner, log, _ in games
    ]
