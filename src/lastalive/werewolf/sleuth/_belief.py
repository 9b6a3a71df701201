"""Sleuth's knowledge: the habits of a table, and the posterior in one game."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from lastalive.werewolf._certain import Certain
from lastalive.werewolf._view import ROLES, Dawn, Talk, View
from lastalive.werewolf.agents._minutes import Minutes
from lastalive.werewolf.sleuth._clues import Clue, Clues
from lastalive.werewolf.sleuth._credibility import Credibility
from lastalive.werewolf.sleuth._likelihoods import Counts, Key, count
from lastalive.werewolf.sleuth._posterior import posterior

BODYGUARD, POSSESSED, WEREWOLF = map(ROLES.index, ("BODYGUARD", "POSSESSED", "WEREWOLF"))
TRUST = {"claim": 1.0, "result": 0.7, "stated": 0.2, "vote": 0.8, "attack": 1.0, "manner": 0.7}
"""The power to which each kind of likelihood is raised. Below 1, since clues overlap."""

# How many chances it takes for each level to count as much as the one before it.
PATIENCE = {"fitted": 4.0, "table": 10.0, "seat": 30.0}
DOUBT = 0.02  # How often a stranger acts out of character, as if in any role.
_FLAT = np.full((len(ROLES), 2), 0.25)
_NO_GUARD = -30.0  # Not -inf: under other settings, a quiet night needs no bodyguard.


class Habits:
    """Likelihoods at three levels, each the prior of the next: fitted, this table, this seat."""

    def __init__(self, fitted: Counts) -> None:
        self._fitted, self._table = fitted, Counts()
        self._seats: defaultdict[int, Counts] = defaultdict(Counts)
        self._usual: dict[Key, np.ndarray] = {}
        self.credibility = Credibility()

    def learn(self, clues: Iterable[Clue], roles: Mapping[int, str]) -> None:
        for clue in clues:
            count(clue, roles, self._table, self._seats[clue.seat])
        self._usual.clear()

    def log_likelihood(self, clue: Clue) -> np.ndarray:
        """An array of (the actor's role, the target's species)."""
        key = clue.situation, clue.act
        if key not in self._usual:
            fitted = self._fitted.refine(_FLAT, key, PATIENCE["fitted"])
            fitted = (1 - DOUBT) * fitted + DOUBT * fitted.mean()
            self._usual[key] = self._table.refine(fitted, key, PATIENCE["table"])
        log: np.ndarray = np.log(
            self._seats[clue.seat].refine(self._usual[key], key, PATIENCE["seat"])
        )
        if clue.situation.startswith(("stated", "vote")):
            # A villager knows only what we have already weighed. Counting its vote as news would
            # count the same evidence again for each voter, so only a departure from it is a clue.
            log -= log[0]
        return log


class Belief:
    """The evidence of one game, summed as it arrives."""

    def __init__(self, view: View, habits: Habits, trust: Mapping[str, float]) -> None:
        self._view, self._habits, self._trust = view, habits, trust
        self._clues = Clues(view.players)
        self._certain = {True: Certain(view), False: Certain(view, private=False)}
        self._power = habits.credibility.powers(view.players)[:, None]
        self._own, self._nights = np.zeros((2, view.players, len(ROLES)))
        self._linked = np.zeros((view.players, view.players, len(ROLES)))
        self._heard = self._weighed = 0
        self._clue_count = (0, 0)
        self._chances: dict[bool, np.ndarray] = {}

    @property
    def minutes(self) -> Minutes:
        self._listen()
        return self._clues.minutes

    def learn(self, roles: Mapping[int, str]) -> list[Clue]:
        """Add the other players' clues to the table's habits, and return them."""
        self._listen()
        self._weigh_new()
        wolves = [seat - 1 for seat, role in roles.items() if role == "WEREWOLF"]
        self._habits.credibility.learn(self._own + self._linked[wolves].sum(axis=0), roles)
        clues = [clue for clue in self._clues.found if clue.seat != self._view.seat]
        self._habits.learn(clues, roles)
        return clues

    def _listen(self) -> None:
        view = self._view
        if self._heard == len(view.events):
            return
        for event in view.events[self._heard :]:
            self._clues.hear(event)
            if isinstance(event, Talk):
                continue
            for certain in self._certain.values():
                certain.hear(event)
            if isinstance(event, Dawn) and event.day > 1 and not event.victim:
                self._quiet_night(event.day)
            self._chances = {}
        self._heard = len(view.events)
        if self._clue_count != (now := (len(self._clues.found), len(self._clues.pending()))):
            self._clue_count = now
            self._chances = {}

    def chances(self, private: bool = True) -> np.ndarray:
        """(seat, ROLES), with row 0 unused. If not `private`, as an onlooker would have it."""
        self._listen()
        if private not in self._chances:
            own, linked = self._evidence(private)
            chances = posterior(self._view.cast, own, linked, self._certain[private].packs)
            self._chances[private] = np.vstack([np.zeros(len(ROLES)), chances])
        return self._chances[private]

    def _evidence(self, private: bool) -> tuple[np.ndarray, np.ndarray]:
        """The log-likelihoods `own` and `linked` that `posterior` takes."""
        self._weigh_new()
        self._weigh(self._clues.pending(), own := self._own.copy())
        own, linked = self._power * own + self._nights, self._power * self._linked
        if private:
            me = self._view.seat - 1
            own[me] = [0 if role == self._view.role else -np.inf for role in ROLES]
            linked[:, me] = 0  # My own acts tell me nothing.
        return own, linked

    def _weigh_new(self) -> None:
        self._weigh(self._clues.found[self._weighed :], self._own)
        self._weighed = len(self._clues.found)

    def _weigh(self, clues: list[Clue], own: np.ndarray) -> None:
        for clue in clues:
            if trust := self._trust[clue.situation.partition(" ")[0]]:
                log = trust * self._habits.log_likelihood(clue)
                own[clue.seat - 1] += log[:, 0]
                if clue.target:
                    self._linked[clue.target - 1, clue.seat - 1] += log[:, 1] - log[:, 0]

    def _quiet_night(self, day: int) -> None:
        """Nobody died, so the bodyguard was alive, and the player it guarded is human."""
        view, alive = self._view, self._clues.minutes.alive
        dead = [seat - 1 for seat in range(1, view.players + 1) if seat not in alive]
        self._nights[dead, BODYGUARD] += _NO_GUARD
        if view.role == "BODYGUARD" and day in view.night_targets:
            self._certain[True].learn(view.night_targets[day], is_wolf=False)
