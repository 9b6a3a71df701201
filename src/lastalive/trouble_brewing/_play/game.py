"""One whole game: a Storyteller and a town take turns until a side wins."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lastalive._checks import show, valid_seed, whole
from lastalive.trouble_brewing._play.storyteller import GameOver, Storyteller, deal_out, random_bag
from lastalive.trouble_brewing._play.towns import Square, Strategy, valid_town
from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.bags import legal_bag
from lastalive.trouble_brewing._rules.history import MAX_DAYS, Execution, Move, Nomination
from lastalive.trouble_brewing._rules.legal import check_move
from lastalive.trouble_brewing._rules.model import Model, valid_model
from lastalive.trouble_brewing._rules.script import NAMES, table_size
from lastalive.trouble_brewing._solver.story import herring_clause, poison_clause, sentence

MAX_MOVES = 40  # In one day: more than a shot and a nomination by everyone.
MAX_GAMES = 10**7


@dataclass(frozen=True)
class Game:
    """A game and its truth. `record` stops just before the deciding event, so it can be solved.

    `characters` are as dealt, by seat, and `demons` holds the living Imp after each event.
    `poisonings` are pairs of night and seat. `fibbers` are the good players who lied, and `fibber`
    is the first of them. The `winner` is good or evil, and the `ending` is
    demon_died, mayor, saint_executed, two_alive or all_evil_alive. After 20 days they are nobody
    and stalemate. `str` gives the record, with the truth as a comment.
    """

    record: Record
    characters: tuple[str, ...]
    demons: tuple[int, ...]
    poisonings: tuple[tuple[int, int], ...]
    herring: int
    fibber: int | None
    winner: str
    ending: str
    fibbers: tuple[int, ...] = ()

    @property
    def demon(self) -> int:
        """The living Imp's seat at the end of the record."""
        return self.demons[-1]

    def morning(self, day: int) -> "Game":
        """The same game, with its record and its truth only up to the morning of `day`."""
        record = self.record.morning(day)
        return replace(self, record=record, demons=self.demons[: len(record.events)])

    @property
    def truth(self) -> str:
        """The true world at the end of the record, told in a line."""
        record = self.record
        clauses = poison_clause(record, [(n, [s]) for n, s in self.poisonings if n <= record.day])
        if "Fortune Teller" in self.characters:
            clauses += herring_clause(record, [self.herring])
        return sentence(record, self.characters, self.demons, self.fibbers, clauses)

    def __str__(self) -> str:
        return f"{self.record}\n# {self.truth}\n# The Demon is {self.record.players[self.demon]}.\n"


class Setting(NamedTuple):
    """All that the games of a run share, once checked."""

    table: int | tuple[str, ...]
    town: Strategy
    model: Model
    expects: Model
    seed: int

    @property
    def players(self) -> int:
        return self.table if isinstance(self.table, int) else len(self.table)


def setting(
    table: int | Iterable[str], town: object, model: object, expects: object, seed: object
) -> Setting:
    dealt = legal_bag(table) if isinstance(table, Iterable) else table_size(table)
    expected = valid_model(model if expects is None else expects)
    return Setting(dealt, valid_town(town), valid_model(model), expected, valid_seed(seed))


def play(
    table: int | Iterable[str],
    town: str | Strategy = "reasoning",
    *,
    model: Model | None = None,
    expects: Model | None = None,
    seed: int = 0,
    game: int = 0,
) -> Game:
    """Play one game. `table` is a number of players, for a random bag, or the bag's characters.

    Evil and the Storyteller follow `model`. The town's chances assume the same one, unless it
    `expects` another. `seed` and `game` together pick any game of a `simulate` run.
    """
    return play_one(setting(table, town, model, expects, seed), whole("game", game, 0, MAX_GAMES))


def play_one(setting: Setting, number: int) -> Game:
    rng = np.random.Generator(np.random.PCG64([setting.seed, setting.players, number]))
    town_rng = np.random.Generator(np.random.PCG64(rng.integers(2**63)))
    bag = random_bag(setting.table, rng) if isinstance(setting.table, int) else setting.table
    world = deal_out(bag, setting.model, rng)
    teller = Storyteller(world, rng)
    winner, ending = play_out(
        teller, setting.town, Square(teller.record, setting.expects, town_rng)
    )
    characters = tuple(NAMES[code] for code in world.characters)
    fibbers = tuple(np.flatnonzero(world.fibbing).tolist())
    truth = characters, tuple(teller.demons), tuple(teller.poisonings), teller.herring
    return Game(teller.record, *truth, min(fibbers, default=None), winner, ending, fibbers)


def play_out(
    teller: Storyteller, town: Strategy, square: Square, first: Move | None = None
) -> tuple[str, str]:
    """Play to the end, from dusk or else from a `first` move today. Gives the winner and ending."""
    try:
        if first:
            teller.move(first)
            _day(teller, town, square)
        while teller.record.day < MAX_DAYS:
            teller.night()
            _day(teller, town, square)
    except GameOver as over:
        return over.winner, over.ending
    return "nobody", "stalemate"


def _day(teller: Storyteller, town: Strategy, square: Square) -> None:
    for _ in range(MAX_MOVES):
        square.record = teller.record
        if teller.record.executed is not None or (move := town(square)) is None:
            return
        teller.move(_valid_move(teller.record, move))
    raise ValueError(f"the town made {MAX_MOVES} moves in a day; it must execute or return None")


def _valid_move(record: Record, move: object) -> Move:
    """The move with plain seat numbers, and with no say in whether it is fatal."""
    if not isinstance(move, Move):
        raise ValueError(f"a town returns a Shot, Nomination, Execution or None, not {show(move)}")
    names = ["victim"] if isinstance(move, Execution) else type(move).__match_args__[:2]
    last = len(record.players) - 1
    seats = [whole(f"the town's {name}", getattr(move, name), 0, last) for name in names]
    check_move(record, checked := type(move)(*seats))  # type: ignore[arg-type]
    if isinstance(checked, Nomination) and record.has_nominated(checked.nominator):
        raise ValueError(f"{record.players[checked.nominator]} has already nominated today")
    return checked
