"""The hidden state of a game, and who is told what. Live games and log replays both use it."""

from collections.abc import Mapping, Sequence
from random import Random

from lastalive.werewolf._view import CASTS, Public, View, species


class Table:
    """`roles` and `views` are keyed by seat."""

    def __init__(self, roles: Sequence[str], rngs: Sequence[Random]) -> None:
        self.roles = dict(enumerate(roles, 1))
        self.public = public = Public(CASTS[len(roles)])
        self.seat_of = dict(zip(roles, public.alive))  # For the roles that only one player has.
        self.pack = pack = tuple([seat for seat in public.alive if roles[seat - 1] == "WEREWOLF"])
        self.views = {
            seat: View(public, seat, role, pack if role == "WEREWOLF" else (), rng)
            for seat, role, rng in zip(public.alive, roles, rngs)
        }
        self.executed: int | None = None

    def wolves(self) -> list[int]:
        """The living werewolves."""
        return [seat for seat in self.pack if seat in self.public.alive]

    def execute(self, victim: int, votes: Mapping[int, int]) -> None:
        self.executed = victim
        self.public.execute(victim, votes)

    def dawn(self, divined: int | None, guarded: int | None, attacked: int | None) -> None:
        """Settle the night's valid moves, and deliver the morning's private news."""
        self.public.dawn(None if attacked == guarded else attacked)
        day = self.public.day
        for role, target in ("SEER", divined), ("MEDIUM", self.executed):
            if target and role in self.seat_of:
                self.views[self.seat_of[role]].results[day] = target, species(self.roles[target])
        if guarded:
            self.views[self.seat_of["BODYGUARD"]].night_targets[day] = guarded
        if attacked:
            for seat in self.pack:
                self.views[seat].night_targets[day] = attacked
        self.executed = None

    def winner(self) -> str | None:
        wolves = len(self.wolves())
        if not wolves:
            return "VILLAGER"
        return "WEREWOLF" if 2 * wolves >= len(self.public.alive) else None

    def status_lines(self, names: Sequence[str]) -> list[str]:
        day, alive = self.public.day, self.public.alive
        return [
            f"{day},status,{seat},{role},{'ALIVE' if seat in alive else 'DEAD'},{name}"
            for (seat, role), name in zip(self.roles.items(), names)
        ]

    def result_line(self) -> str:
        wolves = len(self.wolves())
        return (
            f"{self.public.day},result,{len(self.public.alive) - wolves},{wolves},{self.winner()}"
        )


def top_scorers(votes: Mapping[int, int]) -> list[int]:
    """The players with the most votes."""
    targets, most = list(votes.values()), 0
    top: list[int] = []
    for target in targets:  # Faster than a Counter, at the heart of the arena's loop.
        if (count := targets.count(target)) > most:
            top, most = [target], count
        elif count == most and target not in top:
            top.append(target)
    return top
