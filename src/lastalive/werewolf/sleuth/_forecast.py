"""Who will be executed? Each voter is a learnt mixture of four ways of voting."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from lastalive.werewolf._view import View

# Keeps its word; joins the leader; copies a random other player; votes at random.
PRIOR = np.array([0.5, 0.25, 0.15, 0.1])
PATIENCE = 6
SAMPLES = 200


class Forecast:
    """One for a whole set. Revotes are learnt apart, with the tied round as everyone's word."""

    def __init__(self) -> None:
        self._seen: defaultdict[bool, np.ndarray] = defaultdict(lambda: np.zeros((19, len(PRIOR))))
        self._open: tuple[bool, np.ndarray] | None = None

    def ballots(self, view: View, stated: Mapping[int, int]) -> np.ndarray:
        """[voter, target]: the chance of each vote, indexed by seat."""
        return np.einsum(
            "vk,kvt->vt", self._weights(bool(view.tie))[: view.players + 1], _ways(view, stated)
        )

    def executed(
        self, view: View, stated: Mapping[int, int], voice: float, rng: np.random.Generator
    ) -> np.ndarray:
        """[my vote, victim]: the chance of each execution, if my vote counts `voice` times."""
        size = view.players + 1
        below = self.ballots(view, stated)[list(view.others)].cumsum(axis=1)
        picks = (rng.random((SAMPLES, len(below), 1)) > below[:, :-1]).sum(axis=2)
        votes = (picks[:, :, None] == np.arange(size)).sum(axis=1)
        votes = votes + voice * np.eye(size)[:, None]
        top = votes == votes.max(axis=2, keepdims=True)
        chances: np.ndarray = (top / top.sum(axis=2, keepdims=True)).mean(axis=1)
        return chances

    def expect(self, view: View, stated: Mapping[int, int]) -> None:
        """Note what each way of voting predicts for the round under way."""
        self._open = bool(view.tie), _ways(view, stated)

    def learn(self, votes: Mapping[int, int]) -> None:
        """Credit each way of voting with its share of the votes that were expected."""
        if self._open:
            revote, ways = self._open
            weights = self._weights(revote)
            for voter, target in votes.items():
                if (credit := weights[voter] * ways[:, voter, target]).any():
                    self._seen[revote][voter] += credit / credit.sum()
        self._open = None

    def _weights(self, revote: bool) -> np.ndarray:
        seen = self._seen[revote]
        weights: np.ndarray = (seen + PATIENCE * PRIOR) / (
            seen.sum(axis=1, keepdims=True) + PATIENCE
        )
        return weights


def _ways(view: View, stated: Mapping[int, int]) -> np.ndarray:
    """[way, voter, target]: each way's chance of each vote. One that does not apply is the next."""
    size = view.players + 1
    anyone, word = np.zeros((size, size)), np.zeros((size, size))
    anyone[:, list(view.alive)] = 1
    np.fill_diagonal(anyone, 0)
    word[list(stated), list(stated.values())] = 1
    crowd = word.sum(axis=0) * anyone
    leader = crowd * (crowd == crowd.max(axis=1, keepdims=True))
    ways = np.array([word * anyone, leader, crowd, anyone])
    for k in 2, 1, 0:
        silent = ~ways[k].any(axis=1)
        ways[k, silent] = ways[k + 1, silent]
    chances: np.ndarray = ways / ways.sum(axis=2, keepdims=True)
    return chances
