"""The Night King riddle (FiveThirtyEight's Riddler, 17 May 2019).

Two armies duel one pair at a time. A dead soldier who loses is gone; a living one who loses joins
the dead. The war ends when an army is empty. Throughout, `duel` is the chance that the living
soldier wins a duel.

>>> army_needed(dead=100)
10942
"""

from lastalive.night_king._army import army_needed
from lastalive.night_king._odds import chain, exact_chance, win_chance
from lastalive.night_king._wars import War, Wars, one_war, simulate, sweep, war_table

__all__ = [
    "War",
    "Wars",
    "army_needed",
    "chain",
    "exact_chance",
    "one_war",
    "simulate",
    "sweep",
    "war_table",
    "win_chance",
]
