"""Sleuth's play. Every choice is the best expected worth under the posterior."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lastalive.werewolf._certain import belief_table
from lastalive.werewolf._talk import name
from lastalive.werewolf._view import EVIL, ROLES, Execution, View
from lastalive.werewolf.agents._base import Agent
from lastalive.werewolf.sleuth._belief import TRUST, Belief, Habits
from lastalive.werewolf.sleuth._forecast import Forecast
from lastalive.werewolf.sleuth._likelihoods import Likelihoods, starting_counts

VILLAGER, SEER, MEDIUM, BODYGUARD, POSSESSED, WEREWOLF = range(len(ROLES))
P = dict(
    style="lead",
    tell=0.0,
    stick=0.02,
    voice=2.0,
    cover=0.5,
    w_fake=0.0,
    v_fake=0.0,
    s_lie=1,
    p_fake=1.0,
    p_black=1.0,
    pp=0.5,
    v_pp=0.5,
    request=1,
    estimate=0,
    wait=0,
    repeat=0,
    corner=2,
    m_day=2,
    s_day=1,
    crowd=0.0,
    w_black=1.0,
    pp_role="WEREWOLF",
    guarded=0.6,
    w_seer=0.3,
    w_poss=-0.4,
    a_susp=1.0,
    p_medium=0,
    v_poss=0.3,
    a_host=0.5,
    selfw=-0.3,
    ally=-1.0,
)


class Sleuth(Agent):
    def __init__(
        self, likelihoods: Likelihoods | None = None, *, trust=None, learn=True, **p
    ) -> None:
        self._likelihoods, self._trust, self._learn = likelihoods, TRUST | dict(trust or {}), learn
        self._habits = None
        self._forecast = Forecast()
        self.P = P | p
        self._wolf_games = self._tells = 0
        starting_counts(likelihoods, 5)

    def start(self, view: View) -> None:
        self._habits = self._habits or Habits(starting_counts(self._likelihoods, view.players))
        self._belief = Belief(view, self._habits, self._trust)
        self._minutes = self._belief.clues.minutes
        self._rng = np.random.Generator(np.random.PCG64(view.rng.getrandbits(64)))
        self._claim = None
        self._told = {}
        self._day = 0
        self._voted_on = 0
        self._whispered = None
        self._roll = view.rng.random()
        self._tell = False
        if view.role == "WEREWOLF":
            self._wolf_games += 1
            self._tell = self._tells < self.P["tell"] * self._wolf_games
            self._tells += self._tell

    def finish(self, view, roles) -> None:
        self._catch_up(view)
        if self._learn:
            self._habits.learn([c for c in self._belief.clues.found if c.seat != view.seat], roles)

    def belief(self, view):
        return belief_table(view, self._belief.chances())

    def _catch_up(self, view):
        self._belief.listen()
        if self._voted_on and self._learn:
            for event in reversed(view.events):
                if isinstance(event, Execution) and event.day == self._voted_on:
                    self._forecast.learn(event.votes)
                    self._voted_on = 0
                    break

    def _chances(self, private=True):
        return np.vstack([np.zeros(6), self._belief.chances(private)])

    def _best(self, view, score, seats):
        seats = list(seats)
        most = max(score[s] for s in seats)
        return view.rng.choice([s for s in seats if score[s] >= most - 1e-9])

    def talk(self, view):
        self._catch_up(view)
        P = self.P
        if self._day != view.day:
            self._day, self._turn, self._queue, self._target = view.day, -1, [], 0
            self._reported = False
        self._turn += 1
        me = name(view.seat)
        if (claim := self._wanted_claim(view)) and claim != self._claim:
            self._claim = claim
            self._queue = []
            self._target = 0
            return f"COMINGOUT {me} {claim}"
        if not self._reported and self._claim in ("SEER", "MEDIUM"):
            self._reported = True
            self._queue = self._results(view)
        if not self._queue:
            if P["style"] == "vouch" and not (self._claim in EVIL and view.role in EVIL):
                if self._target:
                    return "Over"
                self._target = self._choose(view, 1)
                self._queue = [
                    f"ESTIMATE {name(s)} VILLAGER" for s in view.others if s != self._target
                ][:8]
                return self._queue.pop(0)
            if self._turn < P["wait"] or (self._tell and self._turn < 2):
                return "Skip"
            target = self._choose(view, P["voice"])
            if target != self._target:
                self._target = target
                self._queue = (
                    [f"VOTE {name(target)}"]
                    + [f"REQUEST ANY (VOTE {name(target)})"] * P["request"]
                    + [f"ESTIMATE {name(target)} WEREWOLF"] * P["estimate"]
                )
                if self._turn > 6:
                    self._queue = self._queue[:2]
            elif P["repeat"]:
                return f"VOTE {name(target)}"
        return self._queue.pop(0) if self._queue else "Skip"

    def _wanted_claim(self, view):
        P, role = self.P, view.role
        c = self._chances()
        others = list(view.others)
        if len(view.alive) <= 2 * view.cast["WEREWOLF"] + 1:
            poss = c[list(view.alive), POSSESSED].sum()
            wolves = c[list(view.alive), WEREWOLF].sum()
            if role in EVIL and poss > P["pp"] and 2 * (wolves + 1) > len(view.alive):
                return "WEREWOLF" if role == "WEREWOLF" else P["pp_role"]
            if role not in EVIL and len(view.alive) == 3 and poss > P["v_pp"]:
                return "WEREWOLF"
        if self._claim:
            return self._claim
        if role == "SEER":
            return (
                "SEER"
                if view.day >= P["s_day"]
                or any(s == "WEREWOLF" for _, s in view.results.values())
                or self._cornered(view)
                else None
            )
        if role == "MEDIUM":
            return "MEDIUM" if view.day >= P["m_day"] or self._cornered(view) else None
        if role == "POSSESSED" and self._roll < P["p_fake"]:
            return "MEDIUM" if P["p_medium"] else "SEER"
        if role == "WEREWOLF" and self._roll < P["w_fake"]:
            return "SEER"
        if role == "VILLAGER" and self._roll < P["v_fake"]:
            return "SEER"
        if role == "WEREWOLF" and self._cornered(view):
            return (
                "MEDIUM"
                if "MEDIUM" in view.cast and not self._minutes.claimants("MEDIUM")
                else "SEER"
            )
        return None

    def _cornered(self, view):
        return self._turn >= 2 and list(self._minutes.stated.values()).count(view.seat) >= self.P[
            "corner"
        ] * len(view.alive)

    def _results(self, view):
        P = self.P
        verb = "DIVINED" if self._claim == "SEER" else "IDENTIFIED"
        new = []
        if view.role == self._claim:
            new = [r for d, r in view.results.items() if d not in self._told]
            self._told |= view.results
            if P["s_lie"] and view.players == 5 and new and new[-1][1] == "HUMAN":
                new = [(self._best(view, self._chances()[:, WEREWOLF], view.others), "WEREWOLF")]
        elif self._claim == "MEDIUM":
            public = self._chances(False)
            for e in view.events:
                if isinstance(e, Execution) and e.day + 1 not in self._told:
                    blacks = sum(s == "WEREWOLF" for _, s in self._told.values())
                    r = (
                        e.victim,
                        "WEREWOLF"
                        if public[e.victim, WEREWOLF] > 0.5 and blacks < view.cast["WEREWOLF"] - 1
                        else "HUMAN",
                    )
                    self._told[e.day + 1] = r
                    new.append(r)
        else:
            for day in range(1, view.day + 1):
                if day in self._told:
                    continue
                fresh = [s for s in view.others if s not in [t for t, _ in self._told.values()]]
                if not fresh:
                    break
                blacks = [t for t, s in self._told.values() if s == "WEREWOLF"]
                room = view.players == 5 or (
                    len(blacks) < view.cast["WEREWOLF"] and not any(b in view.alive for b in blacks)
                )
                if (
                    day == view.day
                    and room
                    and view.rng.random() < P["p_black" if view.role == "POSSESSED" else "w_black"]
                ):
                    r = self._best(view, self._worth(view), fresh), "WEREWOLF"
                else:
                    r = self._best(view, -self._chances(False)[:, WEREWOLF], fresh), "HUMAN"
                self._told[day] = r
                new.append(r)
        return [f"{verb} {name(s)} {sp}" for s, sp in new[-4:]]

    def _worth(self, view):
        P, c = self.P, self._chances()
        last = len(view.alive) <= 3
        if view.role not in EVIL:
            worth = c @ (
                [0, 0, 0, 0, 0, 1]
                if last
                else [0, -0.1 if view.players == 5 else -0.5, -0.2, -0.3, P["v_poss"], 1]
            )
            worth[view.seat] = 0 if last else P["selfw"]
        elif view.role == "POSSESSED":
            worth = c @ [0, P["w_seer"] * (not last), 0.1, 0.1, 0, -1]
            worth[view.seat] = 0 if last else -0.3
        else:
            worth = c @ (
                [0, 0, 0, 0, -0.05, -1]
                if last
                else [0, P["w_seer"], 0.15, 0.15, P["w_poss"], P["ally"]]
            )
            if not last:
                worth += P["cover"] * self._chances(False)[:, WEREWOLF]
            worth[view.seat] = -1.5
        return worth

    def _choose(self, view, voice):
        worth = self._worth(view)
        stated = view.tie or self._minutes.stated
        fate = self._forecast.executed(view, stated, voice, self._rng)
        score = fate @ worth + 0.05 * worth + self.P["crowd"] * fate.mean(axis=0)
        if self._target and self._day == view.day:
            score[self._target] += self.P["stick"]
        return self._best(view, score, view.others)

    def vote(self, view):
        self._catch_up(view)
        if view.tie and self._learn:
            self._forecast.learn(view.tie)
        self._forecast.expect(view, view.tie or self._minutes.stated)
        self._voted_on = view.day
        return self._choose(view, 1)

    def divine(self, view):
        self._catch_up(view)
        wolf = self._chances()[:, WEREWOLF]
        seen = [s for s, _ in view.results.values()]
        return self._best(view, wolf, [s for s in view.others if s not in seen] or view.others)

    def guard(self, view):
        self._catch_up(view)
        c = self._chances()
        score = c @ [1, 3, 2, 0, 0, 0]
        for s in self._minutes.claims:
            score[s] *= 2
        return self._best(view, score, view.others)

    def whisper(self, view):
        if not view.day:
            return "Over"
        choice = view.day, self.attack(view)
        if choice == self._whispered:
            return "Over"
        self._whispered = choice
        return f"ATTACK {name(choice[1])}"

    def attack(self, view):
        self._catch_up(view)
        P, c = self.P, self._chances()
        prey = [s for s in view.others if s not in view.werewolves]
        score = c @ [1, 3, 1.5, 2.5, -2, 0] - P["a_susp"] * self._chances(False)[:, WEREWOLF]
        guard_alive = c[prey, BODYGUARD].sum()
        for s in prey:
            if self._minutes.claims.get(s) == "SEER":
                score[s] *= 1 - P["guarded"] * guard_alive
            if self._minutes.stated.get(s) in view.werewolves:
                score[s] += P["a_host"]
        if self._whispered and self._whispered[0] == view.day:
            score[self._whispered[1]] += 0.01
        return self._best(view, score, prey)
