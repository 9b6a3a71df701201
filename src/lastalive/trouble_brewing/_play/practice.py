"""Records to practise on: a game still going on a given morning, or a puzzle with one solution."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lastalive._checks import whole
from lastalive._progress import progress
from lastalive.trouble_brewing._play.game import Game, play_one, setting
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.script import GOOD, MINIONS, minions_among, table_size
from lastalive.trouble_brewing._solver.solve import solve

MAX_TRIES = 10_000
_CANDIDATES = {1: 40, 2: 3, 3: 1}  # Puzzles compared, by the number of Minions.


def deal(players: int, day: int | None = None, *, puzzle: bool = False, seed: int = 0) -> Game:
    """A game of a random town, up to the morning of `day`, as one good player (Me) would note it.

    The default is day 2, or the last morning for a `puzzle`, which exactly one world fits.
    Where the claims alone leave more, its record also gives hints: `Trust` and `Not in play`.
    """
    players = table_size(players)
    if day is not None or not puzzle:
        latest = players // 2 + 1  # Few games last longer.
        day = whole("day", 2 if day is None else day, 1, latest)
    games = _games_that_last(players, day, seed)
    if puzzle:
        games = _fewest_hints(games, _CANDIDATES[minions_among(players)])
    for game in games:
        return game
    wanted = "had one solution" if puzzle else "was still going"
    raise ValueError(f"none of {MAX_TRIES:,} games {wanted} on that morning; try another day")


def _games_that_last(players: int, day: int | None, seed: int) -> Iterator[Game]:
    run = setting(players, "random", None, None, seed)
    rng = np.random.Generator(np.random.PCG64(run.seed))
    for number in progress(range(MAX_TRIES), unit="game"):
        game = play_one(run, number)
        if game.record.day >= (day or 1):
            game = game.morning(day or game.record.day)
            me = _good_seats(game)[rng.integers(players - minions_among(players) - 1)]
            yield replace(game, record=replace(game.record, me=me))


def _good_seats(game: Game) -> list[int]:
    return [seat for seat, name in enumerate(game.characters) if name in GOOD]


def _fewest_hints(games: Iterator[Game], candidates: int) -> Iterator[Game]:
    """The best of some puzzles, or the first that needs no hint."""
    puzzles = []
    for game in islice(filter(None, map(_as_puzzle, games)), candidates):
        puzzles.append(game)
        if not game.record.trusted and not game.record.not_in_play:
            break
    puzzles.sort(key=lambda game: len(game.record.trusted) + len(game.record.not_in_play))
    return iter(puzzles)


def _as_puzzle(game: Game) -> Game | None:
    """Give every hint, and then take away each one that the solution can do without."""
    trusted = tuple(seat for seat in _good_seats(game) if seat != game.record.me)
    absent = tuple(sorted(name for name in (*MINIONS, "Drunk") if name not in game.characters))
    record = replace(game.record, trusted=trusted, not_in_play=absent)
    if not _has_one_world(record):
        return None
    for seat in trusted:
        fewer = replace(record, trusted=tuple(s for s in record.trusted if s != seat))
        record = fewer if _has_one_world(fewer) else record
    for name in absent:
        fewer = replace(record, not_in_play=tuple(n for n in record.not_in_play if n != name))
        record = fewer if _has_one_world(fewer) else record
    return replace(game, record=record)


def _has_one_world(record: Record) -> bool:
    return solve(record).possible == 1
