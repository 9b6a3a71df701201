"""The simulator's side of the table: it knows the true world, and draws what happens in it.

Every draw is from the same chances that the solver weighs by.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules import deaths
from lastalive.trouble_brewing._rules.history import Event, Execution, Move, Night, Report
from lastalive.trouble_brewing._rules.information import made_up_chances, question, true_chance
from lastalive.trouble_brewing._rules.legal import FORMS, why_silent
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import (
    CLAIMABLE,
    CODE,
    GOOD,
    KINDS,
    MINIONS,
    TOWNSFOLK,
    counts,
    minions_among,
)
from lastalive.trouble_brewing._rules.worlds import IMP, Array, first_worlds, look_table
from lastalive.trouble_brewing._solver.deals import bluff_chance

PLAYERS = "Ann Bo Cy Di Ed Flo Gus Hal Ivy Jo Kit Lou Max Ned Oz"


class GameOver(Exception):
    """Raised at the moment that a side wins. The record stops just before."""

    def __init__(self, winner: str, ending: str) -> None:
        self.winner, self.ending = winner, ending


class Deal(NamedTuple):
    characters: tuple[str, ...]
    claims: tuple[str, ...]
    fibber: int | None


def random_bag(players: int, rng: np.random.Generator) -> list[str]:
    """Any Minions with equal chance, and then any good characters that suit them."""
    bag = ["Imp", *_sample(MINIONS, minions_among(players), rng)]
    needed = counts(players, "Baron" in bag)
    for kind in "Outsider", "Townsfolk":
        bag += _sample(KINDS[kind], needed[kind], rng)
    return bag


def deal_out(bag: tuple[str, ...], model: Model, rng: np.random.Generator) -> Deal:
    """Seat the bag at random, and have everyone claim."""
    characters = _sample(bag, len(bag), rng)
    claims = {seat: name for seat, name in enumerate(characters) if name in GOOD}
    if "Drunk" in bag:
        unused = tuple(name for name in TOWNSFOLK if name not in bag)
        claims[characters.index("Drunk")] = _sample(unused, 1, rng)[0]
    fibber = None
    if rng.random() < model.fibs:
        fibber = list(claims)[rng.integers(len(claims))]
        claims[fibber] = _sample(CLAIMABLE, 1, rng)[0]
    for seat in range(len(bag)):
        if seat not in claims:
            is_free = np.array([name not in (*bag, *claims.values(), "Drunk") for name in GOOD])
            claims[seat] = GOOD[_draw(bluff_chance(model, np.arange(len(GOOD)), is_free), rng)]
    return Deal(tuple(characters), tuple(claims[seat] for seat in range(len(bag))), fibber)


class Storyteller:
    """Runs one game's nights, and settles the town's moves. `record` is what the town has seen."""

    def __init__(self, deal: Deal, model: Model, rng: np.random.Generator) -> None:
        self.deal, self.model, self.rng = deal, model, rng
        self.record = Record(tuple(PLAYERS.split()[: len(deal.claims)]), deal.claims)
        codes = np.array([CODE[name] for name in deal.characters])
        world = first_worlds(model, deal.claims, look_table(model, deal.claims), codes)
        self.herring = _draw(world.herring, rng)
        self.world = replace(world, herring=np.arange(len(codes)) == self.herring)
        self.demons: list[int] = []  # After each event.
        self.poisonings: list[tuple[int, int]] = []

    def night(self) -> None:
        if deaths.mayor_wins(self.world, self.record):
            raise GameOver("good", "mayor")
        poisoned = _draw(deaths.poison_chances(self.world), self.rng)
        self.world = replace(self.world, poisoned=poisoned)
        if self.world.poison_holds:
            self.poisonings.append((self.record.day + 1, poisoned))
        protects = {monk: self._pick(1, but=monk)[0] for monk in self._speakers(None, monks=True)}
        victim = self._attack(protects) if self.record.day else None
        if victim is not None:
            self._death(victim, at_night=True)
        reports = [Report(monk, (target,)) for monk, target in protects.items()]
        tonight = self.record.then(Night(victim))
        reports += [self._report(tonight, seat) for seat in self._speakers(victim, monks=False)]
        self._note(Night(victim, tuple(sorted(reports, key=lambda report: report.speaker))))

    def settle(self, move: Move) -> None:
        if isinstance(move, Execution):
            if deaths.saint_loses(self.world, move.victim):
                raise GameOver("evil", "saint_executed")
        else:
            chance = deaths.fatal_chance(self.world, self.record, move)
            move = replace(move, fatal=bool(self.rng.random() < chance))
        if move.victim is not None:
            self._death(move.victim, at_night=False)
        self._note(move)

    def _note(self, event: Event) -> None:
        self.record = self.record.then(event)
        self.demons.append(int(np.argmax(self.world.demon)))

    def _speakers(self, victim: int | None, monks: bool) -> list[int]:
        return [
            seat
            for seat, claim in enumerate(self.deal.claims)
            if claim in FORMS
            and (claim == "Monk") == monks
            and not why_silent(self.record, seat, victim)
        ]

    def _pick(self, how_many: int, but: int | None = None) -> tuple[int, ...]:
        """Seats chosen by a player who does not know who is evil, or who acts that way."""
        weights, picked = deaths.pick_weights(self.world), []
        if but is not None:
            weights[but] = 0
        for _ in range(how_many):
            picked.append(_draw(weights, self.rng))
            weights[picked[-1]] = 0
        return tuple(sorted(picked))

    def _attack(self, protects: dict[int, int]) -> int | None:
        honest = {monk: target for monk, target in protects.items() if monk != self.deal.fibber}
        living = np.flatnonzero(self.world.alive)
        chances = deaths.Attack(self.world, honest).kills(living)
        place = np.searchsorted(chances.cumsum(), self.rng.random(), side="right")
        return int(living[place]) if place < len(living) else None

    def _death(self, victim: int, at_night: bool) -> None:
        world = self.world
        if world.demon[victim]:
            heirs = world.minions * deaths.heir_chance(world, world.characters, at_night)
            if not heirs.any():
                raise GameOver("good", "demon_died")
            characters = world.characters.copy()
            characters[_draw(heirs, self.rng)] = IMP
            world = replace(world, characters=characters)
        self.world = world.without(victim)
        if self.world.alive.sum() == 2:
            raise GameOver("evil", "two_alive")
        if self.rng.random() < deaths.called_chance(self.world):
            raise GameOver("evil", "all_evil_alive")

    def _report(self, tonight: Record, speaker: int) -> Report:
        claim = self.deal.claims[speaker]
        chosen = self._pick({"Fortune Teller": 2, "Ravenkeeper": 1}.get(claim, 0))
        if claim == "Undertaker" and self.record.executed is not None:
            chosen = (self.record.executed,)
        asked = question(tonight, speaker, chosen)
        as_claimed = self.deal.characters[speaker] == claim and speaker != self.deal.fibber
        is_poisoned = self.world.poison_holds and self.world.poisoned == speaker
        if as_claimed and self.model.abilities and not is_poisoned:
            world, pick = self.world, self.world.poisoned
            if world.disguises(tonight.events[-1].victim)[pick]:
                world = world.exposed(pick)
            chances = true_chance(world, tonight, speaker, asked.answers)
        else:
            chances = made_up_chances(self.world, tonight, asked)
        return list(asked.reports)[_draw(chances, self.rng)]


def _draw(weights: Array, rng: np.random.Generator) -> int:
    """An index, with chance in proportion to its weight."""
    totals = weights.cumsum()
    return int(totals.searchsorted(rng.random() * totals[-1], side="right"))


def _sample(names: tuple[str, ...], how_many: int, rng: np.random.Generator) -> list[str]:
    return [names[k] for k in rng.permutation(len(names))[:how_many]]
