"""The rules, once. One move is a day and the night after it.

A state is (good, minions, cast) at dawn: how many good players and Minions live, and which of them
are characters with an ability. The Demon lives in every state.
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from lastalive.chain import End
from lastalive.clocktower._characters import Character
from lastalive.clocktower._setup import Setup

Cast = tuple[Character, ...]
State = tuple[int, int, Cast]
Moves = list[tuple[State | End, Any]]
DUSK = "dusk"  # The start of a game that begins with a night.


class Ending(NamedTuple):
    """How a game ended, and how many evil players lived after the last death."""

    winner: str
    cause: str
    evil_alive: int


def start(setup: Setup) -> State | str:
    return DUSK if setup.night_first else (setup.good, setup.minions, setup.characters)


def rules(
    setup: Setup, suspicion: Any = None, pass_at: Collection[int] | None = None
) -> Callable[[Any], Moves]:
    """The rules function of a setup, if need be with another plan or a symbol for suspicion."""
    passes = frozenset(setup.pass_at if pass_at is None else pass_at)
    per_evil, per_good = setup.suspicion.as_integer_ratio() if suspicion is None else (suspicion, 1)

    def day(state: Any) -> Moves:
        if state is DUSK:
            return _night(setup.good, setup.minions, setup.characters, 1)
        good, minions, cast = state
        if cast:
            return dawn(good, minions, cast)
        return execution(good, minions, cast)

    def dawn(good: int, minions: int, cast: Cast) -> Moves:
        wins: Moves = []
        goes_on = Fraction(1)
        for character in cast:
            if attempt := character.wins_at_dawn(good + minions + 1):
                cause, chance = attempt
                evil_alive = minions if cause == "demon_slain" else minions + 1
                wins.append((_end("good", cause, evil_alive), goes_on * chance))
                goes_on *= 1 - chance
                cast = _without(cast, character) if character.once else cast
        moves = execution(good, minions, cast)
        if not wins:
            return moves
        total = sum(weight for _, weight in moves)
        return [(to, w * total) for to, w in wins] + [(to, w * goes_on) for to, w in moves]

    def execution(good: int, minions: int, cast: Cast) -> Moves:
        alive = good + minions + 1
        if alive in passes:
            moves = _night(good, minions, cast, 1)
            stuck = all(to == (good, minions, cast) for to, _ in moves)
            if stuck and not any(character.wins_at_dawn(alive) for character in cast):
                return [(_end("nobody", "stalemate", minions + 1), 1)]
            return moves
        moves = [(_end("good", "demon_executed", minions), per_evil)]
        plain_good, plain_minions = good, minions
        for character in cast:
            if character.inherits(alive):
                moves[:1] = _dusk(good, minions - 1, _without(cast, character), per_evil)
                break
        for character in cast:
            if character.evil:
                plain_minions -= 1
                left, weight = (good, minions - 1), per_evil
            else:
                plain_good -= 1
                left, weight = (good - 1, minions), per_good
            if character.evil_wins_if_executed:
                cause = f"{character.name}_executed".replace("-", "_")
                moves.append((_end("evil", cause, left[1] + 1), weight))
            else:
                moves += _dusk(*left, _without(cast, character), weight)
        if plain_minions:
            moves += _dusk(good, minions - 1, cast, plain_minions * per_evil)
        if plain_good:
            moves += _dusk(good - 1, minions, cast, plain_good * per_good)
        return moves

    return day


def _dusk(good: int, minions: int, cast: Cast, weight: Any) -> Moves:
    """What follows an execution that left these players and a Demon."""
    if good + minions == 1:
        return [(_end("evil", "final_survive", minions + 1), weight)]
    if not good:
        return [(_end("evil", "all_evil_alive", minions + 1), weight)]
    return _night(good, minions, cast, weight)


def _night(good: int, minions: int, cast: Cast, weight: Any) -> Moves:
    """Share `weight` among the mornings that the Demon's attack can lead to."""
    if not cast:
        return [(_morning(good - 1, minions, cast), weight)]
    named = [character for character in cast if not character.evil]
    moves: Moves = []
    for victim, seats in [*((character, 1) for character in named), (None, good - len(named))]:
        dies: Fraction | int = 1
        for character in cast:
            dies *= 1 - character.saves(good + minions + 1, character is victim)
        if seats and dies:
            after = _morning(good - 1, minions, _without(cast, victim))
            moves.append((after, weight * Fraction(seats * dies, good)))
        if seats and dies != 1:
            moves.append(((good, minions, cast), weight * Fraction(seats * (1 - dies), good)))
    return moves


def _morning(good: int, minions: int, cast: Cast) -> State | End:
    """What follows a night death that left these players and the Demon."""
    if not good:
        return _end("evil", "all_evil_alive", minions + 1)
    if good + minions == 1:
        return _end("evil", "two_alive", minions + 1)
    return good, minions, cast


def _without(cast: Cast, gone: Character | None) -> Cast:
    return tuple(character for character in cast if character is not gone)


@cache
def _end(winner: str, cause: str, evil_alive: int) -> End:
    return End(Ending(winner, cause, evil_alive))
