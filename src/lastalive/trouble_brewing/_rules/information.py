"""The abilities that give information, as the chance of each answer, true or made up."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lastalive.trouble_brewing._rules.history import History, Night, Report
from lastalive.trouble_brewing._rules.legal import ONE_OF_TWO
from lastalive.trouble_brewing._rules.script import CODE, KINDS, NAMES
from lastalive.trouble_brewing._rules.worlds import (
    IMAGINED_ALIVE,
    IMAGINED_DEAD,
    IMP,
    LOOK,
    NOBODY,
    Array,
    Worlds,
)


class Answer(NamedTuple):
    """A report as numbers, with NOBODY for what it lacks. Fields may be arrays of many answers."""

    first: Array
    second: Array
    character: Array
    number: Array


def _one_of_two(kind: str, worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    """The Storyteller shows a player, in proportion to how they register, and any other player."""
    candidates = worlds.all_register(kind)
    none = (1 - candidates).prod(axis=0) if kind == "Outsider" else 0
    shown = sum(worlds.registers(seat, answer.character) for seat in (answer.first, answer.second))
    ways = candidates.sum(axis=0) * (len(record.players) - 1)
    return np.where(answer.number == 0, none, (1 - none) * shown / np.maximum(ways, 1e-300))


def _chef(worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    evil = worlds.all_register("evil")
    pairs = evil * np.roll(evil, 1, axis=0)
    return _exactly(answer.number, pairs)


def _empath(worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    evil = [worlds.registers(seat, LOOK["evil"]) for seat in record.neighbours(speaker)]
    return _exactly(answer.number, evil)


def _exactly(number: Array, chances: Array) -> Array:
    """The chance that exactly `number` of some independent things happen."""
    counts = np.zeros((np.max(number) + 1, *np.shape(chances[0])))
    counts[0] = 1
    for chance in chances:
        one_more = counts[:-1] * chance
        counts *= 1 - chance
        counts[1:] += one_more
    return counts[number]


def _fortune_teller(worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    a, b = answer.first, answer.second
    herring = (1 * worlds.herring[a] + worlds.herring[b]) / worlds.herring.sum(axis=0)
    no = (1 - herring) * (1 - worlds.registers(a, IMP)) * (1 - worlds.registers(b, IMP))
    return np.where(answer.number == 1, 1 - no, no)


def _one_character(worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    return worlds.registers(answer.first, answer.character)


ABILITIES: dict[str | None, Callable[[Worlds, History, int, Answer], Array]] = {
    **{name: partial(_one_of_two, kind) for name, kind in ONE_OF_TWO.items()},
    "Chef": _chef,
    "Empath": _empath,
    "Fortune Teller": _fortune_teller,
    "Undertaker": _one_character,
    "Ravenkeeper": _one_character,
}


class Question(NamedTuple):
    """All that a speaker could report tonight: each report's place, and the same as arrays."""

    speaker: int
    reports: dict[Report, int]
    answers: Answer


def question(record: History, speaker: int, chosen: tuple[int, ...]) -> Question:
    """`chosen` are the seats that an Undertaker, Ravenkeeper or Fortune Teller asks about."""
    claim = record.claims[speaker]
    return _question(len(record.players), claim, speaker, () if claim in ONE_OF_TWO else chosen)


@lru_cache(maxsize=4096)
def _question(players: int, claim: str, speaker: int, chosen: tuple[int, ...]) -> Question:
    if claim in ONE_OF_TWO:
        pairs, names = combinations(range(players), 2), KINDS[ONE_OF_TWO[claim]]
        reports = [Report(speaker, pair, name) for pair in pairs for name in names]
        reports += [Report(speaker, number=0)] * (claim == "Librarian")
    elif claim in ("Undertaker", "Ravenkeeper"):
        reports = [Report(speaker, chosen, name) for name in NAMES]
    else:
        most = {"Chef": players, "Empath": 2, "Fortune Teller": 1}[claim]
        reports = [Report(speaker, chosen, number=number) for number in range(most + 1)]
    answers = Answer(*np.array([as_answer(report) for report in reports]).T)
    return Question(speaker, {report: k for k, report in enumerate(reports)}, answers)


def as_answer(report: Report) -> Answer:
    first, second = (*report.seats, NOBODY, NOBODY)[:2]
    character = CODE[report.character] if report.character else NOBODY
    return Answer(first, second, character, NOBODY if report.number is None else report.number)


def true_chance(worlds: Worlds, record: History, speaker: int, answer: Answer) -> Array:
    """The chance of an answer if the speaker's ability works. `record` has tonight's death."""
    return ABILITIES[record.claims[speaker]](worlds, record, speaker, answer)


def made_up_chances(worlds: Worlds, record: History, asked: Question) -> Array:
    """The chance of each answer from a liar, or from the Storyteller to an unhealthy player.

    It depends on the record alone, so it is the same in every world.
    """
    model, speaker = worlds.model, asked.speaker
    characters = np.where(worlds.alive, IMAGINED_ALIVE, IMAGINED_DEAD)
    characters[speaker] = CODE[str(record.claims[speaker])]
    imagined = replace(worlds, characters=characters, herring=np.ones(len(characters), bool))
    plausible = true_chance(imagined, record, speaker, asked.answers)
    if not plausible.any():  # A liar who imagines no evil has no Minion to name.
        plausible = plausible + 1
    chances = (1 - model.noise) * plausible / plausible.sum() + model.noise / len(plausible)
    if repeat := _same_question_last_night(record, speaker):
        chances *= 1 - model.steady
        chances[asked.reports[repeat]] += model.steady
    return chances


def _same_question_last_night(record: History, speaker: int) -> Report | None:
    if record.claims[speaker] != "Empath" or record.day == 1:
        return None
    yesterday = record.morning(record.day - 1)
    night = yesterday.events[-1]
    if isinstance(night, Night) and yesterday.neighbours(speaker) == record.neighbours(speaker):
        return next((report for report in night.reports if report.speaker == speaker), None)
    return None
