"""Killer Queen, after Pyrofoux's 2019 agent (https://github.com/Pyrofoux/AIWoof).

To pick a player it gives everyone a heat, priority × hostility × complexity, and takes the hottest.
The weights are the author's. Where the author's description and program differ we follow the
description: probabilities are the exact posterior, "divined me human" counts for every role, and
the bodyguard always guards.
"""

import math
from dataclasses import dataclass, field
from numbers import Real
from operator import mul

import pandas as pd

from lastalive.werewolf._engine.agent import Agent
from lastalive.werewolf._engine.certain import Certain
from lastalive.werewolf._engine.rules import EVIL, ROLES
from lastalive.werewolf._engine.talk import Sentence, name
from lastalive.werewolf._engine.view import Talk, View

HUNT = dict(zip(ROLES, (-1.0, 0, -2, -2, 1, 2)))
PREY = dict(zip(ROLES, (1.0, 3, 2, 2, -1, -2)))
HOSTILITY = {
    "calls me evil": 10.0,
    "calls me good": -10,
    "divines me werewolf": 15,
    "divines me human": -40,
    "votes for me": 25,
    "calls a fellow werewolf evil": 10,
    "calls a fellow werewolf a villager": -10,
    "divines a fellow werewolf werewolf": 30,
    "divines a fellow werewolf human": -40,
    "votes for a fellow werewolf": 15,
    "accuses a known human": 5,
    "claims to be a werewolf": -10,
    "claims my role": 30,
}
DECISIONS = ("vote", "divine", "attack", "guard")


@dataclass(frozen=True)
class Weights:
    """Killer Queen's numbers. Each dict you give replaces only the entries that it names.

    `hunt` and `prey` weigh each role's probability into a priority. `hostility` scores each kind of
    clause, to be multiplied by the day. `nesting` is the complexity added by each "(".
    All are finite, and at most 10**6 in size.
    """

    hunt: dict[str, float] = field(default_factory=dict)
    prey: dict[str, float] = field(default_factory=dict)
    hostility: dict[str, float] = field(default_factory=dict)
    nesting: float = 1

    def __post_init__(self) -> None:
        for key, defaults in ("hunt", HUNT), ("prey", PREY), ("hostility", HOSTILITY):
            given = getattr(self, key)
            if not isinstance(given, dict) or given.keys() - defaults.keys():
                raise ValueError(f"{key} must be a dict with keys among: {', '.join(defaults)}")
            vars(self)[key] = defaults | given
        for weight in (
            self.nesting,
            *self.hunt.values(),
            *self.prey.values(),
            *self.hostility.values(),
        ):
            if isinstance(weight, bool) or not isinstance(weight, Real) or not abs(weight) <= 1e6:
                raise ValueError(f"a weight must be a number from -10**6 to 10**6, not {weight!r}")


class KillerQueen(Agent):
    """The `killer-queen` agent, which always picks the hottest player. It learns nothing.

    Heat is priority (from certain knowledge of roles) × hostility (0 to 20, from what the player
    has said about me) × complexity (1 + the most parentheses in one of its utterances).
    """

    def __init__(self, weights: Weights | None = None) -> None:
        if not isinstance(weights, Weights | None):
            raise ValueError(f"weights must be a Weights object, not {weights!r}")
        self.weights = weights or Weights()

    def start(self, view: View) -> None:
        self._certain = Certain(view)
        self._heard = self._spoke_on = 0
        self._score = [0.0] * (view.players + 1)
        self._parentheses = [0] * (view.players + 1)
        self._to_say: list[str] = []
        self._cleared: list[int] = []
        self._priorities: dict[object, float] = {}
        self._whispered = (-1, 0)  # The night, and the target.

    def heat(self, priority: float, hostility: float, complexity: float) -> float:
        """The product of the three. Override it to try another formula."""
        return priority * hostility * complexity

    def explain(self, view: View, decision: str = "vote") -> pd.DataFrame:
        """The table behind a "vote", "divine", "attack" or "guard", a row to each player.

        The choice is the `candidate` with the greatest `heat`, ties at random. Call `start` first.
        """
        if decision not in DECISIONS:
            raise ValueError(f"decision must be one of {', '.join(DECISIONS)}, not {decision!r}")
        self._listen(view)
        table = self.belief(view)
        metrics = [self._metrics(view, decision, seat) for seat in table.index]
        table[["priority", "hostility", "complexity"]] = metrics
        table["heat"] = [self.heat(*three) for three in metrics]
        return table.assign(candidate=table.index.isin(self._candidates(view, decision)))

    def vote(self, view: View) -> int:
        return view.rng.choice(self._hottest(view, "vote"))

    def divine(self, view: View) -> int:
        return view.rng.choice(self._hottest(view, "divine"))

    def guard(self, view: View) -> int:
        return view.rng.choice(self._hottest(view, "guard"))

    def attack(self, view: View) -> int:
        hottest, (night, target) = self._hottest(view, "attack"), self._whispered
        return target if night == view.day and target in hottest else view.rng.choice(hottest)

    def whisper(self, view: View) -> str:
        choice = view.day, self.attack(view)
        if choice == self._whispered:
            return "Skip"
        self._whispered = choice
        return f"ATTACK {name(choice[1])}"

    def talk(self, view: View) -> str:
        if self._spoke_on != view.day:
            self._spoke_on, self._to_say = view.day, self._speech(view)
        return self._to_say.pop(0) if self._to_say else "Skip"

    def _speech(self, view: View) -> list[str]:
        if view.role == "POSSESSED":
            fresh = [seat for seat in view.others if seat not in self._cleared]
            self._cleared += (today := [view.rng.choice(fresh)] if fresh else [])
            return [f"COMINGOUT {name(view.seat)} SEER"] + [
                f"DIVINED {name(s)} HUMAN" for s in today
            ]
        if view.role not in ("SEER", "MEDIUM"):
            return []
        found_wolf = any(species == "WEREWOLF" for _, species in view.results.values())
        if not found_wolf and 5 * len(view.alive) > 3 * view.players:
            return []
        verb = "DIVINED" if view.role == "SEER" else "IDENTIFIED"
        return [f"COMINGOUT {name(view.seat)} {view.role}"] + [
            f"DAY {day} ({verb} {name(seat)} {species})"
            for day, (seat, species) in reversed(view.results.items())
        ]

    def _hottest(self, view: View, decision: str) -> list[int]:
        self._listen(view)
        seats = self._candidates(view, decision)
        heats = [self.heat(*self._metrics(view, decision, seat)) for seat in seats]
        most = max(heats)
        return [seat for seat, heat in zip(seats, heats) if heat >= most - 1e-12 * abs(most)]

    def _candidates(self, view: View, decision: str) -> list[int]:
        if decision == "attack":
            return [seat for seat in view.others if seat not in view.werewolves]
        if decision == "divine":
            unknown = [seat for seat in view.others if 0 < self._certain.wolf_chance(seat) < 1]
            return unknown or list(view.others)
        return list(view.others)

    def _metrics(self, view: View, decision: str, seat: int) -> tuple[float, float, float]:
        hunting = decision == "divine" or (decision == "vote" and view.role not in EVIL)
        # Players who are equally likely to be werewolves have the same chance of every role.
        case = hunting, seat == view.seat, self._certain.wolf_chance(seat)
        if (priority := self._priorities.get(case)) is None:
            weights = self.weights.hunt if hunting else self.weights.prey
            priority = round(sum(map(mul, weights.values(), self._certain.chances(seat))), 14)
            self._priorities[case] = priority
        hostility = 20 / (1 + math.exp(min(700, -self._score[seat] / 200)))
        return priority, hostility, 1 + self.weights.nesting * self._parentheses[seat]

    def _listen(self, view: View) -> None:
        for event in view.events[self._heard :]:
            if not isinstance(event, Talk):
                self._certain.hear(event)
            elif event.sentence and event.text not in ("Skip", "Over"):
                speaker = event.speaker
                self._parentheses[speaker] = max(self._parentheses[speaker], event.text.count("("))
                for clause in event.sentence.clauses():
                    if kind := self._kind(view, speaker, clause):
                        self._score[speaker] += self.weights.hostility[kind] * event.day
        self._heard = len(view.events)

    def _kind(self, view: View, speaker: int, clause: Sentence) -> str | None:
        """The first row of `HOSTILITY` that a clause matches, by what was known at the time."""
        verb, target, word = clause.verb, clause.target, clause.word
        if target == view.seat or target in view.werewolves:
            mine = target == view.seat
            whom = "me" if mine else "a fellow werewolf"
            if verb in ("ESTIMATE", "COMINGOUT"):
                if word in EVIL:
                    return f"calls {whom} evil"
                if word == "VILLAGER" or (mine and word in ("MEDIUM", "BODYGUARD")):
                    return "calls me good" if mine else f"calls {whom} a villager"
            if verb == "DIVINED" and word != "ANY":
                return f"divines {whom} {word.lower()}"
            if verb == "VOTE":
                return f"votes for {whom}"
        if view.role == "WEREWOLF" or not 1 <= target <= view.players:
            return None
        if verb == "VOTE" or (verb, word) == ("ESTIMATE", "WEREWOLF"):
            return None if self._certain.wolf_chance(target) else "accuses a known human"
        if verb == "COMINGOUT" and target == speaker:
            if word == "WEREWOLF":
                return "claims to be a werewolf"
            if word == view.role and word in ("SEER", "MEDIUM"):
                return "claims my role"
        return None
