"""A world, told in one line."""

from collections.abc import Sequence

import numpy as np

from lastalive.trouble_brewing._record.record import Record
from lastalive.trouble_brewing._rules.history import Night
from lastalive.trouble_brewing._rules.model import Model
from lastalive.trouble_brewing._rules.script import CHARACTERS, CODE, IMP, NAMES
from lastalive.trouble_brewing._rules.worlds import Array
from lastalive.trouble_brewing._solver.forward import Batch
from lastalive.trouble_brewing._solver.prior import Deals

Poisonings = list[tuple[int, int]]  # Nights and seats.


def tell(record: Record, model: Model, fibbing: Array, dealt: Array, now: Array) -> str:
    """Who is what, who caught the Imp, and the likeliest poisonings that the record needs."""
    batch = Batch.start(record, model, Deals(dealt[:, None], fibbing[:, None], np.ones(1)))
    pasts: list[Poisonings] = [[]]  # For each of the worlds that this deal splits into.
    for event in record.events:
        if isinstance(event, Night):
            pasts = _with_last_poison(batch, pasts)
        batch.see(event)
    pasts = _with_last_poison(batch, pasts)
    same_imps = (batch.worlds.characters == now[:, None]).all(axis=0)
    best = int(np.argmax(same_imps * batch.weight.sum(axis=0)))

    herring = np.flatnonzero(batch.worlds.herring[:, best]).tolist()
    herring = herring if _was_checked(record, herring) else []
    characters, imps = [NAMES[code] for code in dealt], np.flatnonzero(now == IMP).tolist()
    return sentence(
        record, characters, imps, np.flatnonzero(fibbing).tolist(), pasts[best], herring
    )


def _with_last_poison(batch: Batch, pasts: list[Poisonings]) -> list[Poisonings]:
    """Each world's past, and the night's likeliest pick if a wasted poison would not do."""
    longer, is_poisoner = [], batch.deals.characters[:, 0] == CODE["Poisoner"]
    for parent, weights in zip(batch.origin, batch.weight.T):
        needed = batch.record.day > 0 and (weights[is_poisoner] == 0).any()
        tonight = [(batch.record.day, int(np.argmax(weights)))] if needed else []
        longer.append(pasts[parent] + tonight)
    batch.origin = np.arange(len(longer))
    return longer


def _was_checked(record: Record, seats: list[int]) -> bool:
    """Whether one check by a Fortune Teller took in all of these seats."""
    nights = [event for event in record.events if isinstance(event, Night)]
    return any(
        record.claims[report.speaker] == "Fortune Teller" and set(seats) <= set(report.seats)
        for night in nights
        for report in night.reports
    )


def sentence(
    record: Record,
    characters: Sequence[str],
    imps: Sequence[int],
    fibbers: Sequence[int],
    poisonings: Poisonings,
    herring: Sequence[int],
) -> str:
    """Name everyone who is not simply what they claim. `imps` have all been the Imp."""
    names = record.players
    hidden = [
        seat
        for seat, name in enumerate(characters)
        if name != record.claims[seat] or seat in fibbers
    ]
    order = ["Demon", "Minion", "Outsider", "Townsfolk"]
    hidden.sort(key=lambda seat: order.index(CHARACTERS[characters[seat]]))
    roles = [
        f"{names[seat]} {'is ' * (seat == hidden[0])}the {characters[seat]}"
        + " (fibbing)" * (seat in fibbers)
        for seat in hidden
    ]
    parts = [", ".join(roles)]
    if poisonings:
        poisoned = [f"{names[seat]} on night {night}" for night, seat in poisonings]
        parts.append(f"poisoned: {', '.join(poisoned)}")
    if herring:
        parts.append(f"the red herring is {' or '.join(names[seat] for seat in herring)}")
    return "; ".join(parts + _successions(record, imps))


def _successions(record: Record, imps: Sequence[int]) -> list[str]:
    deaths: dict[int, str] = {}
    day = 0
    for event in record.events:
        day += isinstance(event, Night)
        if event.victim is not None and event.victim in imps:
            phase = "night" if isinstance(event, Night) else "day"
            deaths.setdefault(event.victim, f"{phase} {day}")
    heirs = [*deaths, *(seat for seat in imps if seat not in deaths)][1:]
    return [
        f"{record.players[heir]} caught the Imp on {when}"
        for heir, when in zip(heirs, deaths.values())
    ]
