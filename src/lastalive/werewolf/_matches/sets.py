"""A set: up to 100 games in which the agents keep their seats and their memory."""

import multiprocessing
import traceback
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
from lastalive.werewolf._engine.view import Execution
from lastalive.werewolf._logs.lines import mark_stand_in
from lastalive.werewolf._matches.conduct import Conduct, stopwatch, timed
from lastalive.werewolf._matches.entrants import Entrant
from lastalive.werewolf._matches.loading import make_agent
from lastalive.werewolf._wire.guest import Guest, Link
from lastalive.werewolf._wire.host import Host, NoShow

SET = 100
MAX_GAMES = 10**9


class Fixture(NamedTuple):
    """A set to play. The package's own agents are timed only with `time_all`.

    The first entrant is always dealt `role`, if there is one, and with `why` its fate is noted.
    `newcomers` are the entrants that have been in no earlier set.
    """

    entrants: tuple[Entrant, ...]
    rules: Rules
    seed: int
    games: range
    logs: bool = False
    time_all: bool = False
    role: str | None = None
    why: bool = False
    newcomers: frozenset[str] = frozenset()


class Fate(NamedTuple):
    """How a seat's game went: its votes in deciding rounds, those on a werewolf, and its end."""

    votes: int
    on_werewolf: int
    end: str


class Finished(NamedTuple):
    """A game that was played to its end. `roles` are in the order of the seats."""

    number: int
    roles: list[str]
    winner: str
    log: str
    fate: Fate | None


class Showing(NamedTuple):
    """One entrant's set. A guest that failed saw only the first few `games` through."""

    name: str
    seat: int
    games: list[Finished]
    conduct: Conduct


class Outcome(NamedTuple):
    """A set as played, with its `showings` in the order of the entrants, and what cut it short."""

    games: list[Finished]
    showings: list[Showing]
    error: BaseException | None


def split(games: int) -> tuple[int, Iterator[range]]:
    """The number of sets, and the numbers of each one's games."""
    firsts = range(0, whole("games", games, 1, MAX_GAMES), SET)
    return len(firsts), (range(first, min(first + SET, firsts.stop)) for first in firsts)


def play_set(fixture: Fixture) -> Outcome:
    """An agent's error and Ctrl-C are returned, not raised, so that no finished game is lost."""
    # Deals have a stream of their own, so they do not depend on who plays or how.
    rules, players = fixture.rules, fixture.rules.players
    dealer, dice, *rngs = [
        Random(f"{fixture.seed} {fixture.games.start} {stream}") for stream in range(players + 2)
    ]
    order = dealer.sample(range(1, players), players - 1)
    order.insert(first := dealer.randrange(players), 0)
    roles = [role for role, count in rules.cast.items() for _ in range(count)]
    seats, games, error = _Seats(fixture, [fixture.entrants[k] for k in order]), [], None
    try:
        with ExitStack() as stack:
            seats.fill(stack)
            for number in fixture.games:
                dealer.shuffle(roles)
                if fixture.role:
                    holder = dealer.choice([k for k in range(players) if roles[k] == fixture.role])
                    roles[first], roles[holder] = roles[holder], roles[first]
                winner, log = seats.play(number, table := Table(roles, rngs, rules), dice)
                fate = _fate(table, first + 1) if fixture.why else None
                games.append(Finished(number, roles.copy(), winner, log, fate))
            for host in seats.hosts.values():
                host.link.part()
    except (AgentError, KeyboardInterrupt) as caught:
        error = caught
        if error.__cause__ and multiprocessing.parent_process():  # Pickling drops the cause.
            error.add_note("".join(traceback.format_exception(error.__cause__)))
    showings = [seats.showing(order.index(k), games) for k in range(players)]
    return Outcome(games, showings, error)


def _fate(table: Table, seat: int) -> Fate:
    executions = [event for event in table.public.events if isinstance(event, Execution)]
    targets = [execution.votes[seat] for execution in executions if seat in execution.votes]
    executed = any(execution.victim == seat for execution in executions)
    end = "survived" if seat in table.public.alive else "executed" if executed else "eaten"
    return Fate(len(targets), sum(target in table.pack for target in targets), end)


class _Seats:
    """The agents at one table, in the order of their seats."""

    def __init__(self, fixture: Fixture, seated: list[Entrant]) -> None:
        self.fixture, self.seated, self.names = fixture, seated, [name for name, _ in seated]
        self.records = [Conduct() for _ in seated]
        self.agents: list[Agent] = []
        self.hosts: dict[int, Host] = {}

    def fill(self, stack: ExitStack) -> None:
        """Make the agents, and start the guests, which run until `stack` closes."""
        clock = stack.enter_context(stopwatch())
        for at, (name, spec) in enumerate(self.seated):
            agent: Agent
            if isinstance(spec, Guest):
                agent = self.hosts[at] = Host(
                    Link(spec, name, stack), name in self.fixture.newcomers
                )
            else:
                agent = make_agent(spec)
            ours = type(agent).__module__.startswith("lastalive.") and at not in self.hosts
            watched = self.fixture.time_all or not ours
            self.agents.append(timed(agent, self.records[at], clock) if watched else agent)

    def play(self, number: int, table: Table, dice: Random) -> tuple[str, str]:
        """The winning team of one game, and its log if that is wanted."""
        self.number, self.table = number, table
        game = Game(self.agents, table, dice, self.names if self.fixture.logs else (), self._fault)
        try:
            winner = game.play(self._announce if self.hosts else None)
        except NoShow as error:
            raise AgentError(str(error)) from None
        except (Exception, SystemExit) as error:
            raise AgentError(
                f"agent {self.names[game.asked - 1]} in seat {game.asked} raised "
                f"{describe(error)} in game {number} with seed {self.fixture.seed}"
            ) from error
        log = "\n".join(game.log) + "\n" if game.log else ""
        for at, host in self.hosts.items():
            if host.games <= number - self.fixture.games.start:
                log = mark_stand_in(log, at + 1)
        return winner, log

    def _fault(self, seat: int, method: str, reply: object) -> None:
        view, guest = self.table.views[seat], seat - 1 in self.hosts
        self.records[seat - 1].note_reply(method, reply, view, self.number, guest)

    def _announce(self, moment: str) -> None:
        for host in self.hosts.values():
            host.announce(moment)

    def showing(self, at: int, games: list[Finished]) -> Showing:
        if (host := self.hosts.get(at)) and host.games < len(games):
            number = games[host.games].number
            self.records[at].note("failures", f"in game {number} it {host.link.failure}", number)
            games = games[: host.games]
        return Showing(self.names[at], at + 1, games, self.records[at])
