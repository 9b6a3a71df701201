"""How far to believe each seat: do its clues foretell its role, or is it babbling?"""

from collections.abc import Mapping

import numpy as np

from lastalive.werewolf._view import MAX_PLAYERS, ROLES

POWERS = np.array([0, 0.5, 1])  # At 0 a seat's clues are ignored, and at 1 taken at face value.
PRIOR = np.array([0.2, 0.2, 0.6])
MEMORY = 0.9  # Older games fade, since the likelihoods that they tested have improved since.


class Credibility:
    """Scores each of the `POWERS` by how well it would have predicted each seat's past roles."""

    def __init__(self) -> None:
        self._scores = np.zeros((MAX_PLAYERS, len(POWERS)))

    def powers(self, players: int) -> np.ndarray:
        """The expected power for each seat, counting from 0."""
        scores = self._scores[:players]
        weights = PRIOR * np.exp(scores - scores.max(axis=1, keepdims=True))
        expected: np.ndarray = weights @ POWERS / weights.sum(axis=1)
        return expected

    def learn(self, evidence: np.ndarray, roles: Mapping[int, str]) -> None:
        """`evidence[seat, role]` is the log-likelihood of one game's clues, at face value."""
        truth = [ROLES.index(roles[seat + 1]) for seat in range(len(evidence))]
        log = POWERS[:, None, None] * evidence
        # Summing over everyone's true role weighs each role by how often it is dealt.
        dealt = log[:, :, truth]
        hits = dealt.diagonal(axis1=1, axis2=2) - np.logaddexp.reduce(dealt, axis=2)
        self._scores *= MEMORY
        self._scores[: len(evidence)] += hits.T
