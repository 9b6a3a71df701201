"""The inverse of the client: write the official server's packets from a view, for a guest.

The packets are made from the seat's view alone, so they cannot leak a role.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lastalive.werewolf._guest import Link
from lastalive.werewolf._packets import CHOICES, SPEECH
from lastalive.werewolf._rules import LIMITS, ROLES
from lastalive.werewolf._talk import SILENCE
from lastalive.werewolf._view import Dawn, Execution, Talk, View
from lastalive.werewolf.agents._base import Agent

Json = dict[str, Any]
NOBODY = -1
TARGET = re.compile(r'\{"agentIdx":(\d{1,9})\}', re.ASCII)  # As strict as the official server.
EMPTY = dict.fromkeys(["gameInfo", "gameSetting", "request", "talkHistory", "whisperHistory"])
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Host(Agent):
    """A guest's seat. If the guest fails, the `random` agent plays on in its place."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.games = 0  # Those that the guest saw through.

    def start(self, view: View) -> None:
        if not (self.games or self.link.failure):
            self.link.accept()
            self._send("NAME")
        self._send("ROLE")  # Never granted. Its reply shows that the last game has been digested.
        self._view = view
        self._begin_day()
        self._send("INITIALIZE", gameInfo=game_info(view), gameSetting=game_setting(view))

    def announce(self, moment: str) -> None:
        """Pass on one of the game's moments, whether the guest is alive or dead."""
        if moment == "morning":
            self._begin_day()
            self._send("DAILY_INITIALIZE", gameInfo=game_info(self._view))
        elif moment == "dusk":
            self._send("DAILY_FINISH", **self._history(self._view))

    def talk(self, view: View) -> Any:
        return self._ask("TALK", view)

    def whisper(self, view: View) -> Any:
        return self._ask("WHISPER", view)

    def vote(self, view: View) -> Any:
        return self._ask("VOTE", view)

    def divine(self, view: View) -> Any:
        return self._ask("DIVINE", view)

    def guard(self, view: View) -> Any:
        return self._ask("GUARD", view)

    def attack(self, view: View) -> Any:
        return self._ask("ATTACK", view)

    def finish(self, view: View, roles: Mapping[int, str]) -> None:
        self.games += not self.link.failure
        self._send("FINISH", gameInfo=game_info(view) | {"roleMap": dict(roles)})

    def _ask(self, request: str, view: View) -> object:
        """A target is given as a number. A reply that cannot be read is passed on as it came."""
        if view.tie or (view.events and isinstance(view.events[-1], Execution)):
            reply = self._send(request, gameInfo=game_info(view))
        else:
            reply = self._send(request, **self._history(view))
        if reply is None:
            return getattr(super(), request.lower())(view)
        if request in CHOICES and (target := TARGET.search(reply)):
            return int(target[1])
        return reply

    def _send(self, request: str, **parts: object) -> str | None:
        answered = request in ("NAME", "ROLE", *SPEECH, *CHOICES)
        return self.link.send(encode(EMPTY | parts | {"request": request}), request, answered)

    def _begin_day(self) -> None:
        self._talks_sent = self._whispers_sent = 0
        self._first_talk, self._first_whisper = len(self._view.events), len(self._view.whispers)

    def _history(self, view: View) -> Json:
        """Today's talk and whispers that no history has yet carried."""
        talks = _entries(view.events[self._first_talk :], self._talks_sent)
        whispers = _entries(view.whispers[self._first_whisper :], self._whispers_sent)
        self._talks_sent += len(talks)
        self._whispers_sent += len(whispers)
        return {"talkHistory": talks, "whisperHistory": whispers}


def game_setting(view: View) -> Json:
    rules = view.rules
    return {theirs: getattr(rules, ours) for ours, theirs in LIMITS.items()} | {
        "enableNoAttack": False,
        "enableNoExecution": False,
        "enableRoleRequest": True,
        "maxAttackRevote": 1,
        "maxRevote": 1,
        "playerNum": rules.players,
        "randomSeed": view.rng.getrandbits(63),
        "roleNumMap": dict.fromkeys([*ROLES, "FOX", "FREEMASON", "ANY"], 0) | dict(rules.cast),
        "talkOnFirstDay": rules.talk_on_day_0,
        "timeLimit": -1,
        "validateUtterance": True,
        "votableInFirstDay": False,
        "voteVisible": True,
        "whisperBeforeRevote": False,
    }


def game_info(view: View) -> Json:
    day, role, seats = view.day, view.role, range(1, view.players + 1)
    news = [event for event in view.events if not isinstance(event, Talk)]
    executions = {event.day: event for event in news if isinstance(event, Execution)}
    nobody = Execution(day, NOBODY, {})
    today, yesterday = executions.get(day, nobody), executions.get(day - 1, nobody)
    eaten = [event.victim for event in news if isinstance(event, Dawn) and event.day == day]
    awoke = [seat for seat in seats if seat in view.alive or seat == today.victim]
    talks, whispers = view.talks(day), [talk for talk in view.whispers if talk.day == day]
    night_target = view.night_targets.get(day, NOBODY)
    return {
        "agent": view.seat,
        "attackVoteList": _votes(view.attack_votes.get(day, {}), day - 1),
        "attackedAgent": night_target if role == "WEREWOLF" else NOBODY,
        "cursedFox": NOBODY,
        "day": day,
        "divineResult": _result(view) if role == "SEER" else None,
        "executedAgent": yesterday.victim,
        "existingRoleList": sorted(view.cast),
        "guardedAgent": night_target if role == "BODYGUARD" else NOBODY,
        "lastDeadAgentList": [victim for victim in eaten if victim],
        "latestAttackVoteList": _votes(view.tie if day in executions else {}, day),
        "latestExecutedAgent": today.victim,
        "latestVoteList": _votes(today.votes or view.tie, day),
        "mediumResult": _result(view) if role == "MEDIUM" else None,
        "remainTalkMap": _remaining(view.rules.max_talks, awoke, talks),
        "remainWhisperMap": _remaining(
            view.rules.max_whispers, [seat for seat in awoke if seat in view.werewolves], whispers
        ),
        "roleMap": dict.fromkeys(view.werewolves or [view.seat], role),
        "statusMap": {seat: "ALIVE" if seat in view.alive else "DEAD" for seat in seats},
        "talkList": _entries(talks),
        "voteList": _votes(yesterday.votes, day - 1),
        "whisperList": _entries(whispers),
    }


def _entries(talks: Sequence[Any], first: int = 0) -> list[Json]:
    return [
        {"agent": talk.speaker, "day": talk.day, "idx": index, "text": talk.text, "turn": talk.turn}
        for index, talk in enumerate(talks[first:], first)
    ]


def _votes(votes: Mapping[int, int], day: int) -> list[Json]:
    return [{"agent": voter, "day": day, "target": target} for voter, target in votes.items()]


def _result(view: View) -> Json | None:
    if view.day not in view.results:
        return None
    target, species = view.results[view.day]
    return {"agent": view.seat, "day": view.day, "result": species, "target": target}


def _remaining(limit: int, seats: Iterable[int], talks: Sequence[Talk]) -> dict[int, int]:
    spoke = [talk.speaker for talk in talks if talk.text not in SILENCE]
    return {seat: limit - spoke.count(seat) for seat in seats}
