"""What each player's death is worth to Sleuth: role probabilities times the weights here.

Weights follow the order of `ROLES`: villager, seer, medium, bodyguard, possessed, werewolf. They
were chosen by trial. Every array is indexed by seat.
"""

import numpy as np

from lastalive.werewolf._view import View
from lastalive.werewolf.sleuth._belief import BODYGUARD, WEREWOLF, Belief

# By Sleuth's own side: the weights for executing another player, and for being executed itself.
EXECUTE = {
    "village": ([0, -0.3, -0.2, -0.3, 0.3, 1], -0.3),
    "POSSESSED": ([0, 0.3, 0.1, 0.1, 0, -1], -0.3),
    "WEREWOLF": ([0, 0.3, 0.15, 0.15, -0.4, -1], -1.5),
}
# With three alive only the werewolf matters, though it needs the possessed's vote to survive.
LAST_VOTE = {
    "village": [0.0, 0, 0, 0, 0, 1],
    "POSSESSED": [0.0, 0, 0, 0, 0, -1],
    "WEREWOLF": [0.0, 0, 0, 0, -0.1, -1],
}
COVER = 0.5  # A werewolf's liking for votes that an onlooker would find reasonable.
GUARD = [1, 3, 2, 0, 0, 0]
ATTACK = [1, 3, 1.5, 2.5, -2, 0]
ACCUSER = 0.5  # Extra for attacking a player who wanted one of the pack executed.
GUARDED = 0.6  # The chance that a living bodyguard protects a claimed seer.


def of_executing(view: View, belief: Belief) -> np.ndarray:
    chances = belief.chances()
    if len(view.alive) <= 3:
        return np.asarray(chances @ LAST_VOTE.get(view.role, LAST_VOTE["village"]))
    weights, own = EXECUTE.get(view.role, EXECUTE["village"])
    worth: np.ndarray = chances @ weights
    if view.role == "WEREWOLF":
        worth += COVER * belief.chances(private=False)[:, WEREWOLF]
    worth[view.seat] = own
    return worth


def of_guarding(belief: Belief) -> np.ndarray:
    worth: np.ndarray = belief.chances() @ GUARD
    worth[list(belief.minutes.claims)] *= 2  # Those who have come out draw the attack.
    return worth


def of_attacking(view: View, belief: Belief) -> np.ndarray:
    """Kill the special roles. Spare the possessed, and those whom the village suspects."""
    chances, minutes = belief.chances(), belief.minutes
    worth: np.ndarray = chances @ ATTACK - belief.chances(private=False)[:, WEREWOLF]
    worth[minutes.claimants("SEER")] *= 1 - GUARDED * chances[list(view.alive), BODYGUARD].sum()
    worth[[seat for seat, target in minutes.stated.items() if target in view.werewolves]] += ACCUSER
    return worth


def best(view: View, worth: np.ndarray, seats: tuple[int, ...] | list[int]) -> int:
    """The seat of greatest worth, ties at random. Rounding errors do not break ties."""
    most = max(worth[seat] for seat in seats)
    return view.rng.choice([seat for seat in seats if worth[seat] >= most - 1e-9])
