"""Clocktower seat by seat, written apart from the package's rules. Slow, and plainly right.

`step` is one event. `play` draws one game from it, and `exact` follows every branch.
"""

from collections import Counter
from fractions import Fraction

from lastalive.chain import Chain, End

EVIL = ("demon", "minion", "scarlet-woman")


def seats(players, minions, characters=()):
    evil = ["demon", *(c for c in characters if c in EVIL)]
    evil += ["minion"] * (minions + 1 - len(evil))
    good = [c for c in characters if c not in EVIL]
    return tuple(sorted(evil + good + ["townsfolk"] * (players - len(evil) - len(good))))


def ended(cause, table):
    return End((cause, sum(role in EVIL for role in table)))


def remove(table, seat):
    return table[:seat] + table[seat + 1 :]


def step(state, suspicion, pass_at):
    """One small event, with a branch for each seat that could be picked."""
    phase, table = state
    if phase == "dawn":
        if len(table) == 3 and "slayer" in table:
            others = remove(table, table.index("slayer"))
            spent = tuple(sorted((*others, "townsfolk")))
            slain = remove(table, table.index("demon"))
            for role in others:
                yield ended("demon_slain", slain) if role == "demon" else ("dawn", spent), 1
        elif len(table) == 3 and "mayor" in table:
            yield ended("mayor", table), 1
        elif len(table) in pass_at:
            yield ("night", table), 1
        else:
            for seat, role in enumerate(table):
                yield execute(table, seat), suspicion if role in EVIL else 1
        return
    shields = [s for s, role in enumerate(table) if role != "monk"] if "monk" in table else [None]
    for shield in shields:
        for seat, role in enumerate(table):
            if role not in EVIL:
                yield (
                    ("dawn", table) if role == "soldier" or seat == shield else kill(table, seat),
                    1,
                )


def execute(table, seat):
    rest = remove(table, seat)
    if table[seat] == "demon":
        if "scarlet-woman" not in rest or len(table) < 5:
            return ended("demon_executed", rest)
        rest = tuple(sorted("demon" if role == "scarlet-woman" else role for role in rest))
    if table[seat] == "saint":
        return ended("saint_executed", rest)
    if len(table) == 3:
        return ended("final_survive", rest)
    return ended("all_evil_alive", rest) if set(rest) <= set(EVIL) else ("night", rest)


def kill(table, seat):
    rest = remove(table, seat)
    if set(rest) <= set(EVIL):
        return ended("all_evil_alive", rest)
    return ended("two_alive", rest) if len(rest) == 2 else ("dawn", rest)


def exact(table, suspicion=1, pass_at=(4,), phase="dawn"):
    """The chance of each cause, and of each number of evil players alive when there is an end."""
    causes, evil_alive = Counter(), Counter()
    odds = Chain(lambda state: step(state, Fraction(suspicion), pass_at), (phase, table)).odds()
    for outcome, chance in odds.items():
        cause, evil = outcome if isinstance(outcome, tuple) else ("stalemate", None)
        causes[cause] += chance
        evil_alive[evil] += chance
    return causes, evil_alive


def play(table, rng, suspicion=1, pass_at=(4,)):
    """One game without the engine: its cause and its number of days."""
    state, days = ("dawn", table), 1
    while days < 100:
        phase = state[0]
        (state,) = rng.choices(*zip(*step(state, suspicion, pass_at)))
        if isinstance(state, End):
            return state.outcome[0], days
        days += phase == "night"
    return "stalemate", None
