"""Two agents in the same seat for the same deals, to measure what one gains over the other."""

import math
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor

import pandas as pd

from lastalive._checks import valid_seed
from lastalive._stats import Z95
from lastalive.werewolf._engine.rules import Rules, rules_for
from lastalive.werewolf._matches.arena import Played, dealt_role, hero_games, seat_among
from lastalive.werewolf._matches.entrants import check_sendable
from lastalive.werewolf._matches.loading import Entry
from lastalive.werewolf._matches.runs import run_sets
from lastalive.werewolf._matches.sets import Fixture, Outcome, split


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
    role: str | None = None,
) -> pd.DataFrame:
    """Put two agents in the same seat for the same deals. The options are those of `arena`.

    A row for each `role`, then "all": `games`, `wins`, `baseline_wins`, the `gain` in win rate
    (-1 to 1), and its 95% interval, `low` to `high` (Agresti and Min's, for paired outcomes).
    """
    rules, seed, (total, sets) = rules_for(players), valid_seed(seed), split(games)
    role = dealt_role(role, rules)
    tables = seat_among([agent, baseline], against, rules)
    check_sendable(tables[0] + tables[1], total, workers, executor)
    fixtures = (
        Fixture(table, rules, seed, numbers, role=role) for numbers in sets for table in tables
    )
    tallies = {
        row: Counter[tuple[bool, bool]]() for row in [*([role] if role else rules.cast), "all"]
    }
    unpaired: dict[int, list[Played]] = {}  # The agent's set comes in before the baseline's.

    def take(outcome: Outcome) -> int:
        if (start := outcome.games[0].number) not in unpaired:
            unpaired[start] = hero_games(outcome)
            return 0
        pairs = list(zip(unpaired.pop(start), hero_games(outcome)))
        for ours, theirs in pairs:
            for row in ours.role, "all":
                tallies[row][ours.won, theirs.won] += 1
        return len(pairs)

    def gains(_: object) -> pd.DataFrame:
        return pd.DataFrame([{"role": row} | _gain(tally) for row, tally in tallies.items()])

    return run_sets(fixtures, 2 * total, min(workers, total), executor, take, gains)


def _gain(tally: Counter[tuple[bool, bool]]) -> dict[str, float]:
    """From the games counted by whether the agent won, and whether the baseline did."""
    n, both = tally.total(), tally[True, True]
    better, worse = tally[True, False], tally[False, True]
    centre = (better - worse) / (n + 2)
    half = Z95 * math.sqrt(((better + worse + 1) / (n + 2) - centre**2) / (n + 2))
    return {
        "games": n,
        "wins": both + better,
        "baseline_wins": both + worse,
        "gain": (better - worse) / n if n else math.nan,
        "low": max(-1, centre - half),
        "high": min(1, centre + half),
    }
