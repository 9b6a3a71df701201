"""The Outsiders, who hinder their own side."""

from collections.abc import Iterable

from lastalive.trouble_brewing._rules.characters.townsfolk import acts
from lastalive.trouble_brewing._rules.script import MINIONS, TOWNSFOLK
from lastalive.trouble_brewing._rules.worlds import Array, Worlds


def drunk_believes(in_play: Iterable[str]) -> tuple[str, ...]:
    """What the Drunk may believe that it is, all equally likely. It is never healthy."""
    return tuple(name for name in TOWNSFOLK if name not in in_play)


def recluse_passes_for() -> tuple[tuple[str, ...], ...]:
    """A Recluse who registers falsely shows half the time as the Imp, and else as any Minion."""
    return ("Imp",), MINIONS


def saint_loses(worlds: Worlds, seat: int) -> Array:
    """Whether executing this player loses the game for good."""
    return acts(worlds, seat, "Saint")
