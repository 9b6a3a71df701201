"""Sleuth: weigh the evidence exactly, then do what is worth most."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lastalive._checks import show
from lastalive.werewolf._certain import belief_table
from lastalive.werewolf._talk import name
from lastalive.werewolf._view import EVIL, View
from lastalive.werewolf.agents._base import Agent
from lastalive.werewolf.sleuth import _worth
from lastalive.werewolf.sleuth._belief import TRUST, WEREWOLF, Belief, Habits
from lastalive.werewolf.sleuth._forecast import Forecast
from lastalive.werewolf.sleuth._likelihoods import Likelihoods, starting_counts
from lastalive.werewolf.sleuth._manner import FLATTERS, HIDES, LEADS, Manner
from lastalive.werewolf.sleuth._story import Story

VOICE = 2  # An announced vote draws others, so it is planned as this many.
CONVICTION = 0.05  # When its vote cannot change the result, it votes for what it wants.
STEADINESS = 0.05  # What another target must gain before it breaks its word.


class Sleuth(Agent):
    """The `sleuth` agent: an exact posterior over all deals, from what people say and do.

    It starts from `likelihoods` (by default the package's). Unless `learn` is false, it learns each
    seat's habits, and how far to believe them, from the roles revealed after each game. `ignore`
    lists kinds of evidence to leave out: "claim", "result", "stated", "vote", "attack" and
    "manner". It never sees a player's name.
    """

    def __init__(
        self,
        likelihoods: Likelihoods | None = None,
        *,
        ignore: Iterable[str] = (),
        learn: bool = True,
    ) -> None:
        if not isinstance(likelihoods, Likelihoods | None):
            raise ValueError(
                f"likelihoods must come from fit or read_likelihoods, not {show(likelihoods)}"
            )
        ignored = list(ignore) if isinstance(ignore, Iterable) else [ignore]
        if any(kind not in list(TRUST) for kind in ignored):
            raise ValueError(f"ignore takes a list from: {', '.join(TRUST)}")
        self._trust = TRUST | dict.fromkeys(ignored, 0.0)
        self._learn = learn
        # Everything slow to load is loaded now, before the server's clock starts.
        self._habits = {size: Habits(starting_counts(likelihoods, size)) for size in (5, 15)}
        self._forecast, self._manner = Forecast(), Manner()

    def start(self, view: View) -> None:
        self._belief = Belief(view, self._habits[5 if view.players < 10 else 15], self._trust)
        self._manner.start(view)
        self._story = Story(view, self._belief, self._manner.bluff)
        self._rng = np.random.Generator(np.random.PCG64(view.rng.getrandbits(64)))
        self._day = self._turn = self._target = 0
        self._to_say: list[str] = []
        self._whispered = (0, 0)  # The night, and the target.

    def finish(self, view: View, roles: Mapping[int, str]) -> None:
        if self._learn:
            clues = self._belief.learn(roles)
            self._forecast.learn(view)
            self._manner.finish(view, sum(c.situation == "stated vote, day 1" for c in clues))

    def belief(self, view: View) -> pd.DataFrame:
        return belief_table(view, self._belief.chances()[1:].tolist())

    def explain(self, view: View) -> pd.DataFrame:
        """The table behind a vote, a row to each living player. Call `start` first.

        Beside its role probabilities are the `worth` of a player's execution (about -1 to 1), its
        chance of being `executed` if Sleuth votes for it, and the `score` of that vote. The other
        player with the highest score gets the vote.
        """
        worth, fate, score = self._weigh_votes(view, 1)
        table = self.belief(view).assign(
            worth=worth[1:], executed=fate.diagonal()[1:], score=score[1:]
        )
        return table.loc[list(view.alive)]

    def talk(self, view: View) -> str:
        if self._day != view.day:
            self._day, self._turn, self._target, self._to_say = view.day, -1, 0, []
        self._turn += 1
        story, style = self._story, self._manner.style
        if line := story.next_line(self._turn, shy=style == HIDES):
            return line
        if self._manner.tell and self._turn < 2:
            return "Skip"
        if not self._to_say and (
            style == LEADS or (view.role in EVIL and story.claim == "WEREWOLF")
        ):
            if (target := self._choose(view, VOICE)) != self._target:
                self._target = target
                self._to_say = [f"VOTE {name(target)}", f"REQUEST ANY (VOTE {name(target)})"]
        elif style == FLATTERS and not self._target:
            self._target = self._choose(view, 1)
            self._to_say = [
                f"ESTIMATE {name(s)} VILLAGER" for s in view.others if s != self._target
            ]
        return self._to_say.pop(0) if self._to_say else "Skip"

    def vote(self, view: View) -> int:
        if self._learn:
            self._forecast.learn(view)
            self._forecast.expect(view, self._belief.minutes.stated)
        return self._choose(view, 1)

    def divine(self, view: View) -> int:
        seen = dict(view.results.values())
        fresh = [seat for seat in view.others if seat not in seen]
        return _worth.best(view, self._belief.chances()[:, WEREWOLF], fresh or view.others)

    def guard(self, view: View) -> int:
        return _worth.best(view, _worth.of_guarding(self._belief), view.others)

    def attack(self, view: View) -> int:
        worth = _worth.of_attacking(view, self._belief)
        if self._whispered[0] == view.day:
            worth[self._whispered[1]] += STEADINESS
        return _worth.best(view, worth, [s for s in view.alive if s not in view.werewolves])

    def whisper(self, view: View) -> str:
        if self._whispered[0] == view.day:  # So also on night 0, which has no attack.
            return "Over"
        self._whispered = view.day, self.attack(view)
        return f"ATTACK {name(self._whispered[1])}"

    def _choose(self, view: View, voice: int) -> int:
        return _worth.best(view, self._weigh_votes(view, voice)[2], view.others)

    def _weigh_votes(self, view: View, voice: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        worth = _worth.of_executing(view, self._belief)
        fate = self._forecast.executed(view, self._belief.minutes.stated, voice, self._rng)
        score = fate @ worth + CONVICTION * worth
        if self._day == view.day:
            score[self._target] += STEADINESS
        return worth, fate, score
