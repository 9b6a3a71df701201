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
from lastalive.werewolf._matches.sets import ENDS, Fate, Fixture, Outcome, split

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
    tally = Counter[tuple[str, bool, Fate | None]]()

    def take(outcome: Outcome) -> int:
        played = hero_games(outcome)
        if on_game:
            for game in played:
                on_game(game)
        tally.update(
            [(ours.role, ours.won, game.fate) for ours, game in zip(played, outcome.games)]
        )
        return len(played)

    def rates(_: object) -> pd.DataFrame:
        rows = []
        for row in *([role] if role else rules.cast), "all":
            own = [(key, n) for key, n in tally.items() if row in (key[0], "all")]
            fates = [(fate, n) for (_, _, fate), n in own if fate]
            rate = _rate(sum(n for (_, won, _), n in own if won), sum(n for _, n in own))
            rows.append({"role": row} | rate | (_reasons(fates) if why else {}))
        village = sum(n for (of, won, _), n in tally.items() if won == (team(of) == "VILLAGER"))
        rows.append({"role": "village"} | _rate(village, tally.total()))
        return pd.DataFrame(rows).astype({"votes": "Int64"} if why else {})

    return run_sets(fixtures, total, workers, executor, take, rates)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan


def _rate(wins: int, games: int) -> Row:
    low, high = wilson(wins, games)
    return {"games": games, "wins": wins, "win_rate": _share(wins, games), "low": low, "high": high}


def _reasons(fates: list[tuple[Fate, int]]) -> Row:
    """The columns that `why` adds, from each fate and its number of games."""
    games, votes = sum(n for _, n in fates), sum(n * fate.votes for fate, n in fates)
    hits = sum(n * fate.on_werewolf for fate, n in fates)
    ends = {end: _share(sum(n for fate, n in fates if fate.end == end), games) for end in ENDS}
    return {"votes": votes, "on_werewolf": _share(hits, votes), **ends}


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
