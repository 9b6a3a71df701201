"""Follow an agent through its games, and keep the table behind each of its votes."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from lastalive.werewolf import Agent, Log, arena


class Followed(NamedTuple):
    """A game, the agent's seat and role in it, and by day the table behind its vote."""

    log: Log
    seat: int
    role: str
    tables: dict[int, pd.DataFrame]


def among_talkers(kind: type[Agent], explain: Callable, **options: int) -> list[Followed]:
    """An `arena` of that kind of agent. `explain(agent, view)` gives the table to keep."""
    played, tables = [], []

    class Recorded(kind):
        def start(self, view):
            super().start(view)
            tables.append({})

        def vote(self, view):
            tables[-1][view.day] = explain(self, view)
            return super().vote(view)

    arena(Recorded, "talker", on_game=played.append, **options)
    return [Followed(Log(g.log), g.seat, g.role, kept) for g, kept in zip(played, tables)]
