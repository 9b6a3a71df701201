"""Seeded sets of games, to measure one seat's win rate."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import cycle, islice
from typing import NamedTuple

import pandas as pd

from lastalive._checks import show, valid_seed
from lastalive._parallel import run_jobs
from lastalive._stats import Z95, wilson
from lastalive.werewolf._engine.rules import Rules, rules_for, team
from lastalive.werewolf._matches.conduct import Conduct, warn
from lastalive.werewolf._matches.entrants import Entrant, check_sendable, enter
from lastalive.werewolf._matches.loading import Entry
from lastalive.werewolf._matches.sets import Fixture, Outcome, play_set, split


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
) -> pd.DataFrame:
    """Seat one `agent` among `against` for up to 10**9 games of 3 to 18 players, or by `Rules`.

    Agents are given as for `make_agent`, or as a `Guest`; a list of opponents is repeated to fill
    the seats. They keep their seats and memory for a set of 100 games. The result is the same for
    any number of `workers` (processes) and on any `executor`. `on_game` is called with each
    `Played` in order. Illegal moves, bad talk and slow replies are logged as warnings at the end.

    The table has a row for each `role`, then "all" for the seat and "village" for the village team:
    `games`, `wins`, `win_rate` (0 to 1) and its 95% Wilson interval, `low` to `high`.
    """
    if not (on_game is None or callable(on_game)):
        raise ValueError(f"on_game must be a function, not {show(on_game)}")
    rules, seed, (total, sets) = rules_for(players), valid_seed(seed), split(games)
    entrants = enter([agent, *_opponents(against, rules)])
    check_sendable(entrants, total, workers, executor)
    table = _table(entrants[0], entrants[1:], rules)
    fixtures = (Fixture(table, rules, seed, numbers, logs=on_game is not None) for numbers in sets)
    records = defaultdict[str, Conduct](Conduct)
    tally: Counter[tuple[str, bool]] = Counter()
    with run_jobs(play_set, fixtures, total, "set", workers, executor) as outcomes:
        for outcome in outcomes:
            played = _played(outcome, records)
            tally.update([(game.role, game.won) for game in played])
            if on_game:
                for game in played:
                    on_game(game)
    warn(records)
    counts = {role: (tally[role, True], tally[role, False]) for role in rules.cast}
    wins = sum(won for won, _ in counts.values())
    village = sum(pair[team(role) == "WEREWOLF"] for role, pair in counts.items())
    counts |= {"all": (wins, tally.total() - wins), "village": (village, tally.total() - village)}
    rows = [
        (
            role,
            won + lost,
            won,
            won / (won + lost) if won + lost else math.nan,
            *wilson(won, won + lost),
        )
        for role, (won, lost) in counts.items()
    ]
    return pd.DataFrame(rows, columns=["role", "games", "wins", "win_rate", "low", "high"])


def compare(
    agent: Entry,
    baseline: Entry,
    against: Entry | Sequence[Entry] = "talker",
    *,
    players: int | Rules = 5,
    games: int = 1_000,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Put two agents in the same seat for the same deals. The options are those of `arena`.

    A row for each `role`, then "all": `games`, `wins`, `baseline_wins`, the `gain` in win rate
    (-1 to 1), and its 95% interval, `low` to `high` (Agresti and Min's, for paired outcomes).
    """
    rules, seed, (total, sets) = rules_for(players), valid_seed(seed), split(games)
    entrants = enter([agent, baseline, *_opponents(against, rules)])
    check_sendable(entrants, total, workers, executor)
    tables = [_table(hero, entrants[2:], rules) for hero in entrants[:2]]
    pairs = ([Fixture(table, rules, seed, numbers) for table in tables] for numbers in sets)
    records = defaultdict[str, Conduct](Conduct)
    tallies = {role: Counter[tuple[bool, bool]]() for role in [*rules.cast, "all"]}
    with run_jobs(_play_pair, pairs, total, "set", workers, executor) as outcomes:
        for first, second in outcomes:
            for ours, theirs in zip(_played(first, records), _played(second, records)):
                for role in ours.role, "all":
                    tallies[role][ours.won, theirs.won] += 1
    warn(records)
    rows = []
    for role, tally in tallies.items():
        n, both, better, worse = (
            tally.total(),
            tally[True, True],
            tally[True, False],
            tally[False, True],
        )
        centre = (better - worse) / (n + 2)
        half = Z95 * math.sqrt(((better + worse + 1) / (n + 2) - centre**2) / (n + 2))
        gain = (better - worse) / n if n else math.nan
        rows.append(
            (
                role,
                n,
                both + better,
                both + worse,
                gain,
                max(-1, centre - half),
                min(1, centre + half),
            )
        )
    return pd.DataFrame(
        rows, columns=["role", "games", "wins", "baseline_wins", "gain", "low", "high"]
    )


def _opponents(against: Entry | Sequence[Entry], rules: Rules) -> Sequence[Entry]:
    mix = [against] if isinstance(against, str) or not isinstance(against, Sequence) else against
    if not 1 <= len(mix) < rules.players:
        raise ValueError(f"against must name from 1 to {rules.players - 1} agents, not {len(mix)}")
    return mix


def _table(hero: Entrant, others: list[Entrant], rules: Rules) -> tuple[Entrant, ...]:
    return hero, *islice(cycle(others), rules.players - 1)


def _played(outcome: Outcome, records: dict[str, Conduct]) -> list[Played]:
    """The first entrant's games. Everyone's conduct is added to `records`."""
    for showing in outcome.showings:
        records[showing.name].add(showing.conduct)
    hero = outcome.showings[0]
    games = zip(outcome.games, hero.roles, outcome.winners, outcome.logs)
    return [
        Played(number, hero.seat, role, team(role) == winner, log)
        for number, role, winner, log in games
    ]


def _play_pair(fixtures: list[Fixture]) -> list[Outcome]:
    return [play_set(fixture) for fixture in fixtures]
