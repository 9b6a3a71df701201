"""How Sleuth talks at this table, learnt over a set."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from lastalive.werewolf._engine.view import Execution, View

UNSEEN = 0.1  # How many times an observer imagines having heard an opening that it never has.
QUIET = 0.2  # A table is quiet if fewer than this share of its players announce their votes.
BACKFIRED = 3  # Flattery stops once it has drawn this many more votes than chance would.


class Habit:
    """Opponents count what each player says in each role, so Sleuth keeps that count of itself.

    While innocent it builds up the opening that its werewolf has used least. As a werewolf it
    spends the one that looks most innocent.
    """

    def __init__(self) -> None:
        self._innocent: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        self._guilty: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)

    def opening(self, moment: Hashable, options: Sequence[str], is_wolf: bool) -> str:
        innocent, guilty = self._innocent[moment], self._guilty[moment]
        if is_wolf:
            return min(options, key=lambda way: (guilty[way] + UNSEEN) / (innocent[way] + UNSEEN))
        return min(options, key=lambda way: (guilty[way], -innocent[way]))

    def learn(self, openings: dict[Hashable, str], is_wolf: bool) -> None:
        for moment, way in openings.items():
            (self._guilty if is_wolf else self._innocent)[moment][way] += 1


class Tact:
    """Where nobody announces votes, an accusation only makes an enemy: such a table is `quiet`.

    There Sleuth vouches for the others, and if that draws votes it turns `silent`.
    """

    def __init__(self) -> None:
        self._voters = self._announcers = self._excess_votes = 0
        self.quiet = self.silent = False

    def learn(self, view: View, announcers: int) -> None:
        """`announcers` is how many of the others stated a vote on day 1."""
        first = next((event for event in view.events if isinstance(event, Execution)), None)
        if first and self.quiet and not self.silent:
            self._excess_votes += list(first.votes.values()).count(view.seat) - 1
        self._voters += view.players - 1
        self._announcers += announcers
        self.quiet = self._announcers < QUIET * self._voters
        self.silent = self.quiet and self._excess_votes > BACKFIRED
