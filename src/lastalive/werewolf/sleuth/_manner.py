"""How Sleuth talks at this table, learnt over a set from what talking has brought it."""

from lastalive.werewolf._view import Execution, View

LEADS, FLATTERS, HIDES = "leads", "flatters", "hides"


class Manner:
    """Where others announce their votes Sleuth leads: it names a target and asks for votes.

    Where they do not, an accusation only makes an enemy. There it vouches for the others, unless
    that has drawn more votes against it than chance would; then it keeps quiet.
    """

    def __init__(self) -> None:
        self._voters = self._announcers = 0
        self._excess_votes = 0.0
        self._wolf_games = self._hidden = self._survived = 0
        self.style, self.tell, self.bluff = LEADS, False, False

    def start(self, view: View) -> None:
        quiet_table = 5 * self._announcers < self._voters
        self.style = LEADS if not quiet_table else HIDES if self._excess_votes > 3 else FLATTERS
        # A table that learns habits may find our hidden werewolf every time. Then those games are
        # lost anyway, and we spend two in three on a tell: two opening Skips. Its absence clears us
        # in every other role, and in the third game, in which a lone werewolf poses as the seer.
        found_out = view.role == "WEREWOLF" and self._survived < 0.3 * self._hidden
        self.tell = found_out and self._wolf_games % 3 < 2
        self.bluff = found_out and not self.tell and view.cast["WEREWOLF"] == 1

    def finish(self, view: View, announced: int) -> None:
        """`announced` is how many of the others stated a vote on day 1."""
        self._voters += view.players - 1
        self._announcers += announced
        first = next((event for event in view.events if isinstance(event, Execution)), None)
        if first and self.style == FLATTERS:
            self._excess_votes += list(first.votes.values()).count(view.seat) - 1
        if view.role == "WEREWOLF":
            self._wolf_games += 1
            if not self.bluff:
                self._hidden += 1
                self._survived += view.seat in view.alive
