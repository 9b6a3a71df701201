"""A set: up to 100 games in which the agents keep their seats and their memory."""

from collections.abc import Iterator
from contextlib import ExitStack
from random import Random
from typing import NamedTuple

from lastalive._checks import whole
from lastalive.werewolf._engine.agent import Agent
from lastalive.werewolf._engine.blame import AgentError, describe
from lastalive.werewolf._engine.game import Game
from lastalive.werewolf._engine.rules import Rules
from lastalive.werewolf._engine.table import Table
from lastalive.werewolf._matches.conduct import Conduct, stopwatch, timed
from lastalive.werewolf._matches.entrants import Entrant
from lastalive.werewolf._matches.loading import make_agent
from lastalive.werewolf._wire.guest import Guest, Link
from lastalive.werewolf._wire.host import Host

SET = 100
MAX_GAMES = 10**9


class Fixture(NamedTuple):
    """A set to play. The package's own agents are timed only with `time_all`."""

    entrants: tuple[Entrant, ...]
    rules: Rules
    seed: int
    games: range
    logs: bool = False
    time_all: bool = False


class Showing(NamedTuple):
    """One entrant's set. A guest that failed has `roles` only for the games that it saw through."""

    name: str
    seat: int
    roles: list[str]
    conduct: Conduct


class Outcome(NamedTuple):
    """A set as played, with its `showings` in the order of the entrants."""

    games: range
    winners: list[str]
    logs: list[str]
    showings: list[Showing]


def split(games: int) -> tuple[int, Iterator[range]]:
    """The number of sets, and the numbers of each one's games."""
    firsts = range(0, whole("games", games, 1, MAX_GAMES), SET)
    return len(firsts), (range(first, min(first + SET, firsts.stop)) for first in firsts)


def play_set(fixture: Fixture) -> Outcome:
    # Deals have a stream of their own, so they do not depend on who plays or how.
    rules, players = fixture.rules, fixture.rules.players
    dealer, dice, *rngs = [
        Random(f"{fixture.seed} {fixture.games.start} {stream}") for stream in range(players + 2)
    ]
    order = dealer.sample(range(1, players), players - 1)
    order.insert(dealer.randrange(players), 0)
    roles = [role for role, count in rules.cast.items() for _ in range(count)]
    deals, winners, logs = [], [], []
    with ExitStack() as stack:
        seats = _Seats(fixture, [fixture.entrants[k] for k in order], stack)
        for number in fixture.games:
            dealer.shuffle(roles)
            deals.append(roles.copy())
            winner, log = seats.play(number, Table(roles, rngs, rules), dice)
            winners.append(winner)
            logs.append(log)
        showings = seats.leave(deals)
    return Outcome(fixture.games, winners, logs, [showings[order.index(k)] for k in range(players)])


class _Seats:
    """The agents at one table, in the order of their seats. Guests run until `stack` closes."""

    def __init__(self, fixture: Fixture, seated: list[Entrant], stack: ExitStack) -> None:
        self.fixture, self.names = fixture, [name for name, _ in seated]
        self.records = [Conduct() for _ in seated]
        self.agents: list[Agent] = []
        self.hosts: dict[int, Host] = {}
        clock = stack.enter_context(stopwatch())
        for at, (name, spec) in enumerate(seated):
            agent: Agent
            if isinstance(spec, Guest):
                agent = self.hosts[at] = Host(Link(spec, name, stack))
            else:
                agent = make_agent(spec)
            ours = type(agent).__module__.startswith("lastalive.") and at not in self.hosts
            watched = fixture.time_all or not ours
            self.agents.append(timed(agent, self.records[at], clock) if watched else agent)

    def play(self, number: int, table: Table, dice: Random) -> tuple[str, str]:
        """The winning team of one game, and its log if that is wanted."""
        self.number = number
        game = Game(self.agents, table, dice, self.names if self.fixture.logs else (), self._fault)
        try:
            winner = game.play(self._announce if self.hosts else None)
        except (Exception, SystemExit) as error:
            raise AgentError(
                f"agent {self.names[game.asked - 1]} in seat {game.asked} raised "
                f"{describe(error)} in game {number} with seed {self.fixture.seed}"
            ) from error
        return winner, "\n".join(game.log) + "\n" if game.log else ""

    def _fault(self, seat: int, method: str, reply: object) -> None:
        self.records[seat - 1].note_reply(method, reply, self.number)

    def _announce(self, moment: str) -> None:
        for host in self.hosts.values():
            host.announce(moment)

    def leave(self, deals: list[list[str]]) -> list[Showing]:
        showings = [
            Showing(name, at + 1, [deal[at] for deal in deals], self.records[at])
            for at, name in enumerate(self.names)
        ]
        for at, host in self.hosts.items():
            host.link.part()
            if host.games < len(deals):
                number = self.fixture.games[host.games]
                self.records[at].note("failures", f"in game {number} it {host.link.failure}")
                del showings[at].roles[host.games :]
        return showings
