"""A run of sets, for the arena and the tournament alike. However it ends, its games are kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

from lastalive._parallel import run_jobs, uninterrupted
from lastalive.werewolf._matches.conduct import Conduct, warn
from lastalive.werewolf._matches.sets import Fixture, Outcome, play_set

Tables = TypeVar("Tables")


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

    def record(outcome: Outcome) -> None:
        nonlocal games
        with uninterrupted():
            for showing in outcome.showings:
                records[showing.name].add(showing.conduct)
            games += take(outcome) if outcome.games else 0

    jobs = _with_newcomers(fixtures)
    try:
        with run_jobs(play_set, jobs, total, "set", workers, executor, record) as outcomes:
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
