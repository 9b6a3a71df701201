"""One game under the default rules of the official AIWolf server 0.6.3.

Each day from 1: talk, vote (one revote on a tie), execution, divination, whispers, guard, attack.
Day 0 has only whispers and a divination. The winner is decided at dawn.
"""

from collections.abc import Sequence
from numbers import Integral
from random import Random
from types import MappingProxyType
from typing import Any

from lastalive.werewolf._table import Table, top_scorers
from lastalive.werewolf._talk import SILENCE, parse
from lastalive.werewolf._view import NO_VOTES, Talk, species, without
from lastalive.werewolf.agents._base import Agent

MAX_TURNS = 20
MAX_UTTERANCES = 10
MAX_SKIPS = 2
OVER, SKIP = SILENCE["Over"], SILENCE["Skip"]


def as_seat(reply: Any) -> int | None:
    """A reply as a player number, or None if it is unreadable."""
    if type(reply) is int:
        return reply
    return int(reply) if isinstance(reply, Integral) and not isinstance(reply, bool) else None


class Game:
    """`dice` orders the speakers and breaks ties. Give `names` to have `log` filled with lines."""

    def __init__(
        self, agents: Sequence[Agent], table: Table, dice: Random, names: Sequence[str] = ()
    ) -> None:
        self.agents = dict(enumerate(agents, 1))
        self.table, self.public, self.views = table, table.public, table.views
        self.dice, self.names = dice, names
        self.log: list[str] = []
        self.asked = 0  # The seat whose agent was called last, to blame if it raises.

    def play(self) -> str:
        """Play to the end, and return the winning team."""
        table = self.table
        for seat, agent in self.agents.items():
            self.asked = seat
            agent.start(self.views[seat])
        self._status()
        self._whisper()
        table.dawn(self._divine(), None, None)
        while not (winner := table.winner()):
            self._status()
            self._converse("talk", list(self.public.alive), [self.public.events])
            self._execute()
            divined = self._divine()
            self._whisper()
            guarded = self._guard()
            table.dawn(divined, guarded, self._attack(guarded))
        self._status()
        if self.names:
            self.log.append(table.result_line())
        roles = MappingProxyType(table.roles)
        for seat, agent in self.agents.items():
            self.asked = seat
            agent.finish(self.views[seat], roles)
        return winner

    def _converse(self, kind: str, speakers: list[int], hearers: list[list[Any]]) -> None:
        day, agents, views, logging = self.public.day, self.agents, self.views, bool(self.names)
        said, skips, index = dict.fromkeys(speakers, 0), dict.fromkeys(speakers, 0), 0
        for turn in range(MAX_TURNS):
            self.dice.shuffle(speakers)
            all_over = True
            for seat in speakers:
                text = "Over"
                if said[seat] < MAX_UTTERANCES:
                    self.asked = seat
                    text = getattr(agents[seat], kind)(views[seat])
                if not isinstance(text, str):
                    text = "Skip"
                if text == "Over":
                    sentence = OVER
                elif text != "Skip" and (parsed := parse(text, seat)):
                    sentence, skips[seat], all_over = parsed, 0, False
                    said[seat] += 1
                elif skips[seat] < MAX_SKIPS:
                    text, sentence, all_over = "Skip", SKIP, False
                    skips[seat] += 1
                else:
                    text, sentence = "Over", OVER
                talk = tuple.__new__(Talk, (day, turn, seat, text, sentence))  # Talk(), but faster.
                for heard in hearers:
                    heard.append(talk)
                if logging:
                    self.log.append(f"{day},{kind},{index},{turn},{seat},{text}")
                    index += 1
            if all_over:
                return

    def _whisper(self) -> None:
        if len(self.table.pack) > 1 and len(wolves := self.table.wolves()) > 1:
            self._converse("whisper", wolves, [self.views[s].whispers for s in self.table.pack])

    def _execute(self) -> None:
        alive = self.public.alive
        victim, votes = self._elect("vote", alive, alive)
        self.table.execute(victim, votes)
        self._note("execute", victim, self.table.roles[victim])

    def _attack(self, guarded: int | None) -> int | None:
        if not (wolves := self.table.wolves()):
            return None
        humans = tuple([seat for seat in self.public.alive if seat not in wolves])
        victim, _ = self._elect("attack", wolves, humans)
        self._note("attack", victim, "false" if victim == guarded else "true")
        return victim

    def _elect(
        self, kind: str, voters: Sequence[int], targets: tuple[int, ...]
    ) -> tuple[int, dict[int, int]]:
        """Hold a vote and, after a tie, one more. A second tie is settled by lot."""
        votes = self._round(kind, voters, targets)
        if len(top := top_scorers(votes) or targets) > 1:
            for seat in voters:
                self.views[seat].tie = MappingProxyType(votes)
            votes = self._round(kind, voters, targets)
            for seat in voters:
                self.views[seat].tie = NO_VOTES
            top = top_scorers(votes) or targets
        return top[0] if len(top) == 1 else self.dice.choice(top), votes

    def _round(self, kind: str, voters: Sequence[int], targets: tuple[int, ...]) -> dict[int, int]:
        """An invalid vote is replaced at random by day, and dropped by night."""
        agents, views, votes = self.agents, self.views, {}
        for seat in voters:
            self.asked = seat
            target = as_seat(getattr(agents[seat], kind)(views[seat]))
            if target and target != seat and target in targets:
                votes[seat] = target
            elif kind == "vote":
                votes[seat] = self.dice.choice(without(targets, seat))
        if self.names:
            for seat, target in votes.items():
                self._note("vote" if kind == "vote" else "attackVote", seat, target)
        return votes

    def _divine(self) -> int | None:
        seer, target = self._ask("SEER", "divine")
        if target is None or target not in self.public.alive:
            return None
        self._note("divine", seer, target, species(self.table.roles[target]))
        return target

    def _guard(self) -> int | None:
        bodyguard, target = self._ask("BODYGUARD", "guard")
        if target is None or target == bodyguard or target not in self.table.roles:
            return None
        self._note("guard", bodyguard, target, self.table.roles[target])
        return target

    def _ask(self, role: str, kind: str) -> tuple[int, int | None]:
        """The player with this role and, if it lives, its target."""
        self.asked = seat = self.table.seat_of.get(role, 0)
        if seat not in self.public.alive:
            return seat, None
        return seat, as_seat(getattr(self.agents[seat], kind)(self.views[seat]))

    def _status(self) -> None:
        if self.names:
            self.log += self.table.status_lines(self.names)

    def _note(self, *fields: object) -> None:
        if self.names:
            self.log.append(",".join(map(str, (self.public.day, *fields))))
