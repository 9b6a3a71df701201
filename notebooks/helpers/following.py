"""Follow an agent through its games, and keep the table behind each of its votes."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from lastalive.werewolf import Agent, Log, arena


class Followed(NamedTuple):
    """A game, the agent's seat in it, and by day the table behind its vote."""

    log: Log
    seat: int
    tables: dict[int, pd.DataFrame]


def among_talkers(
    kind: type[Agent], explain: Callable, role: str, prefer: Callable, skip: int = 0, **options: int
) -> Followed:
    """Of an `arena`'s games in `role`, after `skip` games, the first that `prefer` rates highest.

    `explain(agent, view)` gives the table to keep, and `prefer` is shown a game's tables by day.
    """
    played, tables = [], []

    class Recorded(kind):
        def start(self, view):
            super().start(view)
            tables.append({})

        def vote(self, view):
            tables[-1][view.day] = explain(self, view)
            return super().vote(view)

    arena(Recorded, "talker", on_game=played.append, **options)
    in_role = [game for game in played[skip:] if game.role == role]
    game = max(in_role, key=lambda game: prefer(tables[game.number]))
    return Followed(Log(game.log), game.seat, tables[game.number])
