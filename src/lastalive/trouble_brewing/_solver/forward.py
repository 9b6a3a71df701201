"""The solver's forward pass: each event of the record splits, weighs and drops worlds.

A world is a deal, with who has become the Imp since and where the red herring may be. Its weight
is kept apart for each seat that the Poisoner may have picked, and summed when that poison wears
off. The Imp's and the Monk's unseen picks are summed over at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules import deaths
from lastalive.trouble_brewing._rules.history import Event, Execution, Night, Nomination, Report
from lastalive.trouble_brewing._rules.information import (
    as_answer,
    made_up_chances,
    question,
    true_chance,
)
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import CODE
from lastalive.trouble_brewing._rules.worlds import IMP, Array, Worlds, first_worlds, look_table
from lastalive.trouble_brewing._solver.deals import deals, evil_teams, prior


@dataclass
class Batch:
    """Some of the possible worlds after `record`, all with the same fibber or none.

    `weight` has a row for each poison pick and a column for each world. `origin` gives each world's
    column in `dealt`.
    """

    record: Record
    fibber: int | None
    dealt: Array
    origin: Array
    worlds: Worlds
    weight: Array

    @classmethod
    def start(cls, record: Record, model: Model, fibber: int | None, dealt: Array) -> "Batch":
        """These deals before the first night."""
        worlds = first_worlds(model, record.claims, look_table(model, record.claims), dealt)
        weight = prior(record, model, fibber, dealt)[None]
        origin = np.arange(weight.size)
        return cls(replace(record, events=()), fibber, dealt, origin, worlds, weight)

    def catch_up(self, record: Record) -> "Batch":
        """Carry the worlds forward through the events that they have not yet seen."""
        for event in record.events[len(self.record.events) :]:
            if self.origin.size:  # A batch with no world left stops where it ran out.
                self.see(event)
        return self

    def see(self, event: Event) -> None:
        if isinstance(event, Night):
            self._night(event)
            return
        if isinstance(event, Execution):
            self.weight *= ~deaths.saint_loses(self.worlds, event.victim)
        elif not isinstance(event, Nomination) or self._matters(event):
            fatal = deaths.fatal_chance(self.worlds, self.record, event)
            self.weight *= fatal if event.fatal else 1 - fatal
        if event.victim is not None:
            self._death(event.victim, at_night=False)
        self.record = self.record.then(event)
        self._drop_impossible()

    def _matters(self, nomination: Nomination) -> bool:
        """A record need not hold others' nominations, so this one may not have been the first."""
        return nomination.fatal or self.record.claims[nomination.nominee] == "Virgin"

    def _night(self, night: Night) -> None:
        if len(self.record.alive) == 3:
            self.weight *= ~deaths.mayor_wins(self.worlds, self.record)
        self.worlds = replace(self.worlds, poisoned=slice(None))
        self.weight = self.weight.sum(axis=0) * deaths.poison_chances(self.worlds)
        monks = [report for report in night.reports if self.record.claims[report.speaker] == "Monk"]
        if self.record.day > 0:
            protects = {r.speaker: r.seats[0] for r in monks if r.speaker != self.fibber}
            attack = deaths.Attack(self.worlds, protects)
            if night.victim is None:
                self.weight *= attack.kills_nobody()
            else:
                self.weight *= attack.kills(night.victim)
                self._death(night.victim, at_night=True)
        self.record = self.record.then(night)
        for report in night.reports:
            if report not in monks:
                self._hear(report)
        self._drop_impossible()

    def _death(self, victim: int, at_night: bool) -> None:
        """Where the victim is the Imp, the game goes on only in a new world for each heir."""
        is_imp = self.worlds.demon[victim]
        survivors = np.flatnonzero(~is_imp)
        heirs, parents = np.nonzero(self.worlds.minions & is_imp)
        self._take(np.concatenate([survivors, parents]))
        new = np.arange(len(survivors), len(self.origin))
        successions = _columns(self.worlds, new)
        heir_codes = self.worlds.characters[heirs, new]
        self.weight[:, new] *= deaths.heir_chance(successions, heir_codes, at_night)
        self.worlds.characters[heirs, new] = IMP
        self.worlds = self.worlds.without(victim)
        self.weight *= 1 - deaths.called_chance(self.worlds)

    def _hear(self, report: Report) -> None:
        """A report is true to the world if its speaker is as claimed and healthy, else made up."""
        speaker, asked = report.speaker, question(self.record, report.speaker, report.seats)
        made_up = made_up_chances(self.worlds, self.record, asked)[asked.reports[report]]
        if speaker == self.fibber or not self.worlds.model.abilities:
            self.weight *= made_up
            return
        if self.record.claims[speaker] == "Fortune Teller":
            self._split_herring(report)
        as_claimed = self.worlds.characters[speaker] == CODE[str(self.record.claims[speaker])]
        true = partial(true_chance, record=self.record, speaker=speaker, answer=as_answer(report))
        chance = np.tile(np.where(as_claimed, true(self.worlds), made_up), (len(self.weight), 1))
        chance[speaker, self.worlds.poison_holds] = made_up
        disguises = self.worlds.disguises(self.record.events[-1].victim)
        picks, columns = np.nonzero(disguises & as_claimed)
        if picks.size:
            chance[picks, columns] = true(_columns(self.worlds, columns).exposed(picks))
        self.weight *= chance

    def _split_herring(self, check: Report) -> None:
        """Split each world in which a true Fortune Teller may have picked the herring, or not."""
        picked = np.zeros((len(self.record.players), 1), bool)
        picked[list(check.seats)] = True
        herring, before = self.worlds.herring, len(self.origin)
        is_real = self.worlds.characters[check.speaker] == CODE["Fortune Teller"]
        share = (herring & picked).sum(axis=0) / herring.sum(axis=0)
        split = np.flatnonzero(is_real & (share > 0) & (share < 1))
        self._take(np.concatenate([np.arange(before), split]))
        self.worlds.herring[:, split] &= ~picked
        self.worlds.herring[:, before:] &= picked
        self.weight[:, split] *= 1 - share[split]
        self.weight[:, before:] *= share[split]

    def _drop_impossible(self) -> None:
        possible = self.weight.any(axis=0)
        if not possible.all():
            self._take(np.flatnonzero(possible))

    def _take(self, columns: Array) -> None:
        self.origin, self.weight = self.origin[columns], self.weight.take(columns, axis=1)
        self.worlds = _columns(self.worlds, columns)


def _columns(worlds: Worlds, columns: Array) -> Worlds:
    characters = worlds.characters.take(columns, axis=1)
    return replace(worlds, characters=characters, herring=worlds.herring.take(columns, axis=1))


def batches(record: Record, model: Model, fibber: int | None = None) -> Iterator[Batch]:
    """The worlds that fit the record with this fibber, a batch at a time. A batch may be empty."""
    for teams in evil_teams(record, fibber):
        yield Batch.start(record, model, fibber, deals(record, fibber, teams)).catch_up(record)


def all_batches(record: Record, model: Model) -> Iterator[Batch]:
    """The batches with no fibber, and then with each one that the model allows."""
    for fibber in [None, *possible_fibbers(record)] if model.fibs else [None]:
        yield from batches(record, model, fibber)


def possible_fibbers(record: Record) -> list[int]:
    return [seat for seat, claim in enumerate(record.claims) if claim and seat != record.me]
