"""From public events to clues: a player, a situation it was in, and what it did there."""

from typing import NamedTuple

from lastalive.werewolf._table import top_scorers
from lastalive.werewolf._view import Dawn, Execution, Talk
from lastalive.werewolf.agents._minutes import Minutes

MANNER_TURNS = 6


class Clue(NamedTuple):
    """`situation` starts with the kind of evidence. An aimed act chose `target` from `among`."""

    seat: int
    situation: str
    act: str
    target: int = 0
    among: tuple[int, ...] = ()


class Clues:
    """Listens to a game. `found` only grows."""

    def __init__(self, players: int) -> None:
        self.minutes = Minutes(players)
        self.found: list[Clue] = []
        self._day = 0
        self._new_day()

    def hear(self, event: Talk | Execution | Dawn) -> None:
        if isinstance(event, Talk):
            self._talk(event)
            return
        if isinstance(event, Execution):
            self._votes(event)
        else:
            self._night(event)
        self.minutes.hear(event)

    def pending(self) -> list[Clue]:
        """The silence of those who have had a second turn today without a new claim."""
        return [self._claim(seat, "later", was) for seat, was in self._unclaimed.items()]

    def _new_day(self) -> None:
        self._last: dict[int, tuple[str, str]] = {}  # Each player's last text, and its manner.
        self._unclaimed: dict[int, str] = {}
        self._claimed_late: set[int] = set()

    def _talk(self, talk: Talk) -> None:
        minutes, seat = self.minutes, talk.speaker
        was, reports, stated = self._claim_of(seat), len(minutes.reports), minutes.stated.get(seat)
        minutes.hear(talk)
        claimed = self._claim_of(seat) != was
        if talk.turn == 0:
            self.found.append(self._claim(seat, "first turn", was))
        elif seat not in self._claimed_late:
            self._unclaimed[seat] = was
            if claimed:
                self._claimed_late.add(seat)
                self.found.append(self._claim(seat, "later", self._unclaimed.pop(seat)))
        for _, verb, target, species in minutes.reports[reports:]:
            situation = f"result {verb.lower()}, {self._when(2)}"
            self.found.append(
                Clue(seat, situation, species, target, tuple(range(1, minutes.players + 1)))
            )
        follows = None
        if (target := minutes.stated.get(seat, 0)) and target != stated:
            follows = target in minutes.leaders(seat)
            if not stated:
                act = "follows" if follows else "leads"
                self.found.append(
                    Clue(seat, f"stated vote, {self._when(2)}", act, target, minutes.alive)
                )
        if talk.turn < MANNER_TURNS:
            text, before = self._last.get(seat, ("", "nothing"))
            manner = talk.sentence.verb if talk.sentence else "Skip"
            if follows is not None:
                manner += " following" if follows else " leading"
            elif talk.text == text and manner not in ("Skip", "Over"):
                manner += " again"
            self._last[seat] = talk.text, manner
            if not claimed:
                situation = (
                    f"manner {self._when(3)}, turn {talk.turn}, claiming {was}, after {before}"
                )
                self.found.append(Clue(seat, situation, manner))

    def _votes(self, execution: Execution) -> None:
        self.found += self.pending()
        self._new_day()
        top = top_scorers(execution.votes)
        for seat, target in execution.votes.items():
            stated = self.minutes.stated.get(seat)
            word = "unstated" if not stated else "as stated" if stated == target else "changed"
            act = f"{word}, {'majority' if target in top else 'minority'}"
            self.found.append(
                Clue(seat, f"vote cast, {self._when(2)}", act, target, self.minutes.alive)
            )

    def _night(self, dawn: Dawn) -> None:
        self._day = dawn.day
        if dawn.victim:
            for seat in self.minutes.alive:
                act = "killed" if seat == dawn.victim else "spared"
                self.found.append(Clue(seat, f"attack while claiming {self._claim_of(seat)}", act))

    def _claim(self, seat: int, turn: str, was: str) -> Clue:
        now = self._claim_of(seat)
        situation = f"claim {self._when(3)}, {turn}, after {was}"
        return Clue(seat, situation, "none" if now == was else now)

    def _claim_of(self, seat: int) -> str:
        return self.minutes.claims.get(seat, "nothing")

    def _when(self, last: int) -> str:
        return f"day {self._day}" if self._day < last else f"day {last}+"
