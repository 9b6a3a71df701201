"""One live game: ask the agents for their moves, as the official AIWolf server 0.6.3 does."""

from collections.abc import Callable, Sequence
from numbers import Integral
from random import Random
from types import MappingProxyType
from typing import Any

from lastalive.werewolf._engine.agent import Agent
from lastalive.werewolf._engine.rules import species
from lastalive.werewolf._engine.table import Election, Table, top_scorers
from lastalive.werewolf._engine.talk import SILENCE, parse
from lastalive.werewolf._engine.view import NO_VOTES, Talk, View, record, without

OVER, SKIP = SILENCE["Over"], SILENCE["Skip"]


def as_seat(reply: Any) -> int | None:
    """A reply as a player number, or None if it is unreadable."""
    if type(reply) is int:
        return reply
    return int(reply) if isinstance(reply, Integral) and not isinstance(reply, bool) else None


def why_refused(method: str, reply: object, view: View) -> str:
    """What is wrong with a reply that the game did not accept."""
    if method in ("talk", "whisper"):
        return "not in the protocol" if isinstance(reply, str) else "not text"
    if (seat := as_seat(reply)) is None or not 1 <= seat <= view.players:
        return "not a player's number"
    if seat == view.seat:
        return "its own seat"
    return "a fellow werewolf" if seat in view.alive else "a dead player"


class Game:
    """`dice` orders the speakers and breaks ties. Give `names` to have `log` filled with lines.

    `on_fault(seat, method, reply)` is called for each illegal move and each ungrammatical talk.
    """

    def __init__(
        self,
        agents: Sequence[Agent],
        table: Table,
        dice: Random,
        names: Sequence[str] = (),
        on_fault: Callable[[int, str, object], object] = lambda seat, method, reply: None,
    ) -> None:
        self.agents = dict(enumerate(agents, 1))
        self.table, self.public, self.views = table, table.public, table.views
        self.dice, self.names, self.on_fault = dice, names, on_fault
        self.log: list[str] = []
        self.asked = 0  # The seat whose agent was called last, to blame if it raises.

    def play(self, on_moment: Callable[[str], object] | None = None) -> str:
        """Play to the end, and return the winning team. `on_moment` hears `Table.moments`."""
        table = self.table
        for seat, agent in self.agents.items():
            self.asked = seat
            agent.start(self.views[seat])
        for moment in table.moments(self):
            if self.names and moment != "dusk":
                self.log += table.status_lines(self.names)
            if on_moment:
                on_moment(moment)
        if self.names:
            self.log.append(table.result_line())
        roles = MappingProxyType(table.roles)
        for seat, agent in self.agents.items():
            self.asked = seat
            agent.finish(self.views[seat], roles)
        return str(table.winner())

    def talk(self) -> None:
        rules, speakers = self.public.rules, list(self.public.alive)
        self._converse("talk", speakers, self.public.events, rules.max_talks, rules.max_talk_turns)

    def whisper(self) -> None:
        if len(self.table.pack) > 1 and len(wolves := self.table.wolves()) > 1:
            rules, heard = self.public.rules, self.table.whispers
            self._converse("whisper", wolves, heard, rules.max_whispers, rules.max_whisper_turns)

    def vote(self) -> Election:
        alive = self.public.alive
        victim, votes = self._elect("vote", alive, alive)
        self._note("execute", victim, self.table.roles[victim])
        return victim, votes

    def divine(self) -> int | None:
        if (seer := self.table.seat_of.get("SEER", 0)) not in self.public.alive:
            return None
        self.asked = seer
        target = as_seat(reply := self.agents[seer].divine(self.views[seer]))
        if target is None or target not in self.public.alive:
            self.on_fault(seer, "divine", reply)
            return None
        self._note("divine", seer, target, species(self.table.roles[target]))
        return target

    def guard(self) -> int | None:
        if (bodyguard := self.table.seat_of.get("BODYGUARD", 0)) not in self.public.alive:
            return None
        self.asked = bodyguard
        target = as_seat(reply := self.agents[bodyguard].guard(self.views[bodyguard]))
        if target == bodyguard or target not in self.public.alive:
            self.on_fault(bodyguard, "guard", reply)
        if target is None or target == bodyguard or target not in self.table.roles:
            return None
        self._note("guard", bodyguard, target, self.table.roles[target])  # Even if it is dead.
        return target

    def attack(self, guarded: int | None) -> Election:
        if not (wolves := self.table.wolves()):
            return None, NO_VOTES
        humans = tuple([seat for seat in self.public.alive if seat not in wolves])
        victim, votes = self._elect("attack", wolves, humans)
        self._note("attack", victim, "false" if victim == guarded else "true")
        return victim, votes

    def _converse(
        self, kind: str, speakers: list[int], heard: list[Any], utterances: int, turns: int
    ) -> None:
        day, agents, views, logging = self.public.day, self.agents, self.views, bool(self.names)
        said, skips, index = dict.fromkeys(speakers, 0), dict.fromkeys(speakers, 0), 0
        for turn in range(turns):
            self.dice.shuffle(speakers)
            all_over = True
            for seat in speakers:
                text = "Over"
                if said[seat] < utterances:
                    self.asked = seat
                    text = getattr(agents[seat], kind)(views[seat])
                if not isinstance(text, str):
                    self.on_fault(seat, kind, text)
                    text = "Skip"
                if text == "Over":
                    sentence = OVER
                elif text != "Skip" and (parsed := parse(text, seat)):
                    sentence, skips[seat], all_over = parsed, 0, False
                    said[seat] += 1
                else:
                    if text != "Skip":
                        self.on_fault(seat, kind, text)
                    skips[seat] += 1
                    if skips[seat] <= self.public.rules.max_skips:
                        text, sentence, all_over = "Skip", SKIP, False
                    else:
                        text, sentence = "Over", OVER
                # The same as Talk(...), but faster.
                record(heard, tuple.__new__(Talk, (day, turn, seat, text, sentence)))
                if logging:
                    self.log.append(f"{day},{kind},{index},{turn},{seat},{text}")
                    index += 1
            if all_over:
                return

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
            target = as_seat(reply := getattr(agents[seat], kind)(views[seat]))
            if target and target != seat and target in targets:
                votes[seat] = target
                continue
            self.on_fault(seat, kind, reply)
            if kind == "vote":
                votes[seat] = self.dice.choice(without(targets, seat))
        if self.names:
            for seat, target in votes.items():
                self._note("vote" if kind == "vote" else "attackVote", seat, target)
        return votes

    def _note(self, *fields: object) -> None:
        if self.names:
            self.log.append(",".join(map(str, (self.public.day, *fields))))
