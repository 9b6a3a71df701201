"""A run of sets, for the arena and the tournament alike. However it ends, its games are kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from typing import TypeVar

from lastalive._parallel import run_jobs, uninterrupted
from lastalive.werewolf._engine.blame import AgentError
from lastalive.werewolf._matches.conduct import Conduct, warn
from lastalive.werewolf._matches.sets import Fixture, Outcome, play_set

Tables = TypeVar("Tables")
STOPS = (AgentError, BrokenExecutor, KeyboardInterrupt)  # They leave `take` fit to be called again.


def run_sets(
    fixtures: Iterable[Fixture],
    total: int,
    workers: int,
    executor: Executor | None,
    take: Callable[[Outcome], int],
    tables: Callable[[dict[str, Conduct]], Tables],
) -> Tables:
    """Give each set to `take`, which says how many games it counted. Return the `tables`,
    which may draw on the agents' conduct.

    Whatever stops the run is raised with the tables so far as its `partial`, and with the number
    of games in them as its `games`, unless there are none.
    """
    records, games = defaultdict[str, Conduct](Conduct), 0
    have_played: set[str] = set()

    def record(outcome: Outcome) -> None:
        nonlocal games
        with uninterrupted():
            have_played.update(showing.name for showing in outcome.showings if showing.games)
            if any(showing.name not in have_played for showing in outcome.showings):
                return  # Another worker may have given a stand-in to a guest that never played.
            for showing in outcome.showings:
                records[showing.name].add(showing.conduct)
            games += take(outcome) if outcome.games else 0

    jobs = _with_newcomers(fixtures)
    try:
        with run_jobs(
            play_set, jobs, total, "set", workers, executor, salvage=record, after=STOPS
        ) as outcomes:
            for outcome in outcomes:
                record(outcome)
                if outcome.error:
                    raise outcome.error
    except BaseException as error:
        if games:
            vars(error).update(partial=tables(records), games=games)
        raise
    finally:
        warn(records)
    return tables(records)


def _with_newcomers(fixtures: Iterable[Fixture]) -> Iterator[Fixture]:
    seen: set[str] = set()
    for fixture in fixtures:
        names = frozenset(name for name, _ in fixture.entrants)
        yield fixture._replace(newcomers=names - seen)
        seen |= names
