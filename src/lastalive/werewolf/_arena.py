"""Seeded sets of games, to measure one seat's win rate."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import pandas as pd

from lastalive._checks import show, valid_seed, whole
from lastalive._parallel import run_jobs
from lastalive._stats import Z95, wilson
from lastalive.werewolf._game import Game
from lastalive.werewolf._roster import AgentError, Spec, label, make_agent
from lastalive.werewolf._rules import rules_for, team
from lastalive.werewolf._table import Table

SET = 100
MAX_GAMES = 10**9


class Played(NamedTuple):
    """One arena game: its `number` from 0, and the measured agent's `seat`, `role` and result.

    Games 0 to 99 are the first set. `log` is the text of the game in the official format.
    """

    number: int
    seat: int
    role: str
    won: bool
    log: str


class _Set(NamedTuple):
    agent: Spec
    against: tuple[Spec, ...]
    seed: int
    games: range
    logs: bool


def arena(
    agent: Spec = "killer-queen",
    against: Spec | Sequence[Spec] = "talker",
    *,
    players: int = 5,
    games: int = 1_000,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    on_game: Callable[[Played], object] | None = None,
) -> pd.DataFrame:
    """Seat one `agent` among `against` for up to 10**9 games of 5 or 15 players.

    Agents are given as for `make_agent`; a list of opponents is repeated to fill the seats. They
    keep their seats and memory for a set of 100 games. The result is the same for any number of
    `workers` (processes) and on any `executor`. `on_game` is called with each `Played` in order.

    The table has a row for each `role`, then "all" for the seat and "village" for the village team:
    `games`, `wins`, `win_rate` (0 to 1) and its 95% Wilson interval, `low` to `high`.
    """
    if not (on_game is None or callable(on_game)):
        raise ValueError(f"on_game must be a function, not {show(on_game)}")
    total, sets = _sets(agent, against, players, games, seed, logs=on_game is not None)
    tally: Counter[tuple[str, bool]] = Counter()
    with run_jobs(_play_set, sets, total, "set", workers, executor) as results:
        for played in results:
            tally.update([(game.role, game.won) for game in played])
            if on_game:
                for game in played:
                    on_game(game)
    counts = {role: (tally[role, True], tally[role, False]) for role in rules_for(players).cast}
    wins = sum(won for won, _ in counts.values())
    village = sum(pair[team(role) == "WEREWOLF"] for role, pair in counts.items())
    counts |= {"all": (wins, int(games) - wins), "village": (village, int(games) - village)}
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
    agent: Spec,
    baseline: Spec,
    against: Spec | Sequence[Spec] = "talker",
    *,
    players: int = 5,
    games: int = 1_000,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Put two agents in the same seat for the same deals. The options are those of `arena`.

    A row for each `role`, then "all": `games`, `wins`, `baseline_wins`, the `gain` in win rate
    (-1 to 1), and its 95% interval, `low` to `high` (Agresti and Min's, for paired outcomes).
    """
    total, first = _sets(agent, against, players, games, seed)
    _, second = _sets(baseline, against, players, games, seed)
    tallies = {role: Counter[tuple[bool, bool]]() for role in [*rules_for(players).cast, "all"]}
    with run_jobs(_play_pair, zip(first, second), total, "set", workers, executor) as results:
        for pairs in results:
            for ours, theirs in pairs:
                for role in ours.role, "all":
                    tallies[role][ours.won, theirs.won] += 1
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


def _sets(
    agent: Spec,
    against: Spec | Sequence[Spec],
    players: int,
    games: int,
    seed: int,
    logs: bool = False,
) -> tuple[int, Iterator[_Set]]:
    """Check the arguments; then give the number of sets, and the sets."""
    players, games, seed = (
        rules_for(players).players,
        whole("games", games, 1, MAX_GAMES),
        valid_seed(seed),
    )
    mix = [against] if isinstance(against, str) or not isinstance(against, Sequence) else against
    if not 1 <= len(mix) < players:
        raise ValueError(f"against must name from 1 to {players - 1} agents, not {len(mix)}")
    for spec in agent, *mix:
        make_agent(spec)
    others, firsts = tuple(islice(cycle(mix), players - 1)), range(0, games, SET)
    sets = (_Set(agent, others, seed, range(k, min(k + SET, games)), logs) for k in firsts)
    return len(firsts), sets


def _play_set(job: _Set) -> list[Played]:
    # Deals have a stream of their own, so they do not depend on who plays or how.
    dealer, dice, *rngs = [
        Random(f"{job.seed} {job.games.start} {stream}") for stream in range(len(job.against) + 3)
    ]
    specs = dealer.sample(job.against, len(job.against))
    specs.insert(hero := dealer.randrange(len(specs) + 1), job.agent)
    agents = [make_agent(spec) for spec in specs]
    names = [label(spec) for spec in specs] if job.logs else []
    rules = rules_for(len(specs))
    roles = [role for role, count in rules.cast.items() for _ in range(count)]
    played = []
    for number in job.games:
        dealer.shuffle(roles)
        game = Game(agents, Table(roles, rngs, rules), dice, names)
        try:
            winner = game.play()
        except (Exception, SystemExit) as error:
            raise AgentError(
                f"agent {label(specs[game.asked - 1])} in seat {game.asked} raised {error!r} "
                f"in game {number} with seed {job.seed}"
            ) from error
        log = "\n".join(game.log) + "\n" if job.logs else ""
        played.append(Played(number, hero + 1, roles[hero], team(roles[hero]) == winner, log))
    return played


def _play_pair(jobs: tuple[_Set, _Set]) -> list[tuple[Played, Played]]:
    return list(zip(_play_set(jobs[0]), _play_set(jobs[1])))
