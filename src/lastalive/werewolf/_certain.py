"""Role probabilities from what a seat knows for certain.

The facts are its own role, its fellow werewolves, its own results, that a night victim is human,
and that the game had not ended on any morning so far. Each of them only rules out packs (sets of
werewolves), and every pack that is left has equally many deals of the other roles.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations

import pandas as pd

from lastalive._checks import show
from lastalive.werewolf._rules import ROLES
from lastalive.werewolf._view import Dawn, Execution, Talk, View, without


@cache
def all_packs(players: int, wolves: int) -> list[tuple[int, ...]]:
    return list(combinations(range(1, players + 1), wolves))


@cache
def _packs_with(players: int, wolves: int) -> list[int]:
    """For each seat, the packs that include it, as one bit for each pack."""
    packs = all_packs(players, wolves)
    return [sum(1 << k for k, p in enumerate(packs) if seat in p) for seat in range(players + 1)]


@lru_cache(maxsize=256)
def _packs_playing_on(players: int, wolves: int, alive: tuple[int, ...]) -> int:
    """The packs with which a game with these survivors would not be over."""
    with_living = [(1 << len(all_packs(players, wolves))) - 1] + [0] * wolves
    for seat in alive:
        bits = _packs_with(players, wolves)[seat]
        with_living = [n & ~bits | m & bits for n, m in zip(with_living, [0, *with_living])]
    return sum(with_living[1 : (len(alive) + 1) // 2])


class Certain:
    """The packs that are still possible, as one bit for each of `all_packs`.

    With `private` false, it knows only what an onlooker does.
    """

    def __init__(self, view: View, private: bool = True) -> None:
        self.view, self.private = view, private
        self.size = view.players, view.cast["WEREWOLF"]
        self.including = _packs_with(*self.size)
        self.packs = (1 << len(all_packs(*self.size))) - 1
        self.alive = tuple(range(1, view.players + 1))
        if private:
            self.learn(view.seat, view.role == "WEREWOLF")
            for seat in view.werewolves:
                self.learn(seat, True)

    def hear(self, event: Talk | Execution | Dawn) -> None:
        if isinstance(event, Talk):
            return
        self.alive = without(self.alive, event.victim)
        if isinstance(event, Dawn):
            if event.victim:
                self.learn(event.victim, False)
            if self.private and event.day in self.view.results:
                seat, species = self.view.results[event.day]
                self.learn(seat, species == "WEREWOLF")
            self._keep(_packs_playing_on(*self.size, self.alive))

    def learn(self, seat: int, is_wolf: bool) -> None:
        self._keep(self.including[seat] if is_wolf else ~self.including[seat])

    def _keep(self, packs: int) -> None:
        self.packs = self.packs & packs or self.packs  # A fact that fits no pack is set aside.

    def wolf_chance(self, seat: int) -> float:
        return (self.packs & self.including[seat]).bit_count() / self.packs.bit_count()

    def chances(self, seat: int) -> list[float]:
        """The chance of each of `ROLES`."""
        view = self.view
        if seat == view.seat:
            return [float(role == view.role) for role in ROLES]
        wolf = self.wolf_chance(seat)
        humans = [view.cast.get(role, 0) - (role == view.role) for role in ROLES[:-1]]
        share = (1 - wolf) / sum(humans)
        return [count * share for count in humans] + [wolf]


def role_probabilities(view: View) -> pd.DataFrame:
    """Each player's chance (0 to 1) of each role, given only what this seat knows for certain.

    That is its role, its fellow werewolves, its own results, that night victims are human, and that
    the game had not ended on any morning so far. Every deal that fits counts equally. The view
    must be of a game that is still going on.
    """
    if not isinstance(view, View):
        raise ValueError(f"expected a View, as from Log.view, not {show(view)}")
    certain = Certain(view)
    for event in view.events:
        certain.hear(event)
    return belief_table(view, [certain.chances(seat) for seat in range(1, view.players + 1)])


def belief_table(view: View, chances: Sequence[Sequence[float]]) -> pd.DataFrame:
    """A row for each player and a column for each role in play."""
    players = pd.RangeIndex(1, view.players + 1, name="player")
    return pd.DataFrame(chances, players, ROLES)[[role for role in ROLES if role in view.cast]]
