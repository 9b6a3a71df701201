"""Who will be executed? Each voter is a learnt mixture of four ways of voting."""

from collections.abc import Mapping

import numpy as np

from lastalive.werewolf._view import MAX_PLAYERS, Execution, View

# Keeps its word; joins the leader; copies a random other player; votes at random.
PRIOR = np.array([0.5, 0.25, 0.15, 0.1])
PATIENCE = 6
SAMPLES = 200


class Forecast:
    """One for a whole set. Revotes are learnt apart, with the tied round as everyone's word."""

    def __init__(self) -> None:
        self._seen = np.zeros((2, MAX_PLAYERS + 1, len(PRIOR)))
        self._open: tuple[int, bool, np.ndarray] | None = None  # Events so far, revote, ways.

    def executed(
        self, view: View, stated: Mapping[int, int], voice: int, rng: np.random.Generator
    ) -> np.ndarray:
        """[my vote, victim]: the chance of each execution, if my vote counts `voice` times.

        It is estimated from sampled rounds of the others' votes, with ties settled by lot.
        """
        size, voters = view.players + 1, list(view.others)
        weights, ways = self._weights(bool(view.tie))[voters], _ways(view, stated)[:, voters]
        below = np.einsum("vk,kvt->vt", weights, ways).cumsum(axis=1)
        picks = (rng.random((SAMPLES, len(voters))) > below.T[:-1, None]).sum(axis=0)
        rounds = (picks * SAMPLES + np.arange(SAMPLES)[:, None]).ravel()
        votes = np.bincount(rounds, minlength=size * SAMPLES).reshape(size, 1, SAMPLES)
        votes = votes + voice * np.eye(size, dtype=int)[:, :, None]  # (victim, my vote, sample)
        top = votes == votes.max(axis=0)
        chances: np.ndarray = (top / top.sum(axis=0)).mean(axis=2).T
        return chances

    def expect(self, view: View, stated: Mapping[int, int]) -> None:
        """Note what each way of voting predicts for the round under way."""
        self._open = len(view.events), bool(view.tie), _ways(view, stated)

    def learn(self, view: View) -> None:
        """Credit each way of voting with its share in the round that was last expected."""
        if self._open:
            (heard, revote, ways), self._open = self._open, None
            executions = (event for event in view.events[heard:] if isinstance(event, Execution))
            votes = next((execution.votes for execution in executions), view.tie)
            weights = self._weights(revote)
            for voter, target in votes.items():
                if (credit := weights[voter] * ways[:, voter, target]).any():
                    self._seen[int(revote), voter] += credit / credit.sum()

    def _weights(self, revote: bool) -> np.ndarray:
        seen = self._seen[int(revote)]
        weights: np.ndarray = (seen + PATIENCE * PRIOR) / (
            seen.sum(axis=1, keepdims=True) + PATIENCE
        )
        return weights


def _ways(view: View, stated: Mapping[int, int]) -> np.ndarray:
    """[way, voter, target]: each way's chance of each vote. One that does not apply is the next."""
    size, stated = view.players + 1, view.tie or stated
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
