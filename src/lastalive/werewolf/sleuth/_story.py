"""The role that Sleuth claims in one game, and the results, true or not, that go with it."""

from lastalive.werewolf._talk import name
from lastalive.werewolf._view import EVIL, Execution, View
from lastalive.werewolf.sleuth._belief import POSSESSED, WEREWOLF, Belief
from lastalive.werewolf.sleuth._worth import best, of_executing

MOST_RESULTS = 4  # In one day, to leave utterances for the vote.


class Story:
    """A werewolf poses as a villager until it is cornered, unless it is to `bluff` at once."""

    def __init__(self, view: View, belief: Belief, bluff: bool) -> None:
        self._view, self._belief, self._bluff = view, belief, bluff
        self.claim: str | None = None
        self._told: dict[int, tuple[int, str]] = {}  # Like `View.results`.

    def showdown(self) -> bool:
        """Whether the werewolves and the possessed probably hold most of the votes."""
        view = self._view
        if len(view.alive) > 2 * view.cast["WEREWOLF"] + 1:
            return False
        living = self._belief.chances()[list(view.alive)].sum(axis=0)
        return bool(living[POSSESSED] > 0.5 and 2 * (living[WEREWOLF] + 1) > len(view.alive) + 1e-9)

    def next_line(self, turn: int, shy: bool) -> str | None:
        """A new claim or result, if one is due. A `shy` player claims only in a showdown."""
        view = self._view
        if (claim := self._wanted(turn, shy)) != self.claim:
            self.claim = claim
            return f"COMINGOUT {name(view.seat)} {claim}"
        if claim not in ("SEER", "MEDIUM"):
            return None
        for day in range(max(1, view.day - MOST_RESULTS + 1), view.day + 1):
            if day not in self._told and (result := self._result(day)):
                self._told[day] = result
                verb = "DIVINED" if claim == "SEER" else "IDENTIFIED"
                return f"{verb} {name(result[0])} {result[1]}"
        return None

    def _wanted(self, turn: int, shy: bool) -> str | None:
        view, minutes = self._view, self._belief.minutes
        # Evil shows itself so as to vote together. With three alive a villager says the same, to
        # leave the possessed guessing.
        if self.showdown() and (view.role in EVIL or len(view.alive) == 3):
            return "WEREWOLF"
        if self.claim or shy:
            return self.claim
        if view.role in ("SEER", "MEDIUM"):
            return view.role
        against_me = list(minutes.stated.values()).count(view.seat)
        cornered = view.role == "WEREWOLF" and turn >= 2 and 2 * against_me >= len(view.alive)
        if view.role == "POSSESSED" or cornered or self._bluff:
            crowded = len(minutes.claimants("SEER")) > len(minutes.claimants("MEDIUM")) + 1
            return "MEDIUM" if crowded and "MEDIUM" in view.cast else "SEER"
        return None

    def _result(self, day: int) -> tuple[int, str] | None:
        view = self._view
        if view.role != self.claim:
            return self._fake_divination(day) if self.claim == "SEER" else self._fake_inquest(day)
        result = view.results.get(day)
        if result and result[1] == "HUMAN" and view.cast["WEREWOLF"] == 1 and day == view.day:
            # With only two days, naming the best suspect moves more votes than clearing someone.
            return best(view, self._belief.chances()[:, WEREWOLF], view.others), "WEREWOLF"
        return result

    def _fake_divination(self, day: int) -> tuple[int, str] | None:
        """Accuse one living player at a time; otherwise clear whoever looks most innocent."""
        view, seen = self._view, dict(self._told.values())
        if not (fresh := [seat for seat in view.others if seat not in seen]):
            return None
        if day == view.day and self._may_accuse() and "WEREWOLF" not in map(seen.get, view.alive):
            return best(view, of_executing(view, self._belief), fresh), "WEREWOLF"
        return best(view, -self._belief.chances(private=False)[:, WEREWOLF], fresh), "HUMAN"

    def _fake_inquest(self, day: int) -> tuple[int, str] | None:
        """Tell the village what it already believes of the player it executed."""
        for event in self._view.events:
            if isinstance(event, Execution) and event.day == day - 1:
                suspected = self._belief.chances(private=False)[event.victim, WEREWOLF] > 0.5
                return event.victim, "WEREWOLF" if suspected and self._may_accuse() else "HUMAN"
        return None

    def _may_accuse(self) -> bool:
        """Whether one more werewolf fits the story: the game would be over if all were dead."""
        view = self._view
        named = [seat for seat, species in self._told.values() if species == "WEREWOLF"]
        spare = self.claim == "MEDIUM"
        return view.cast["WEREWOLF"] == 1 or len(named) + spare < view.cast["WEREWOLF"]
