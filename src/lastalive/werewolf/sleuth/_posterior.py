"""The exact posterior over every deal of roles, without listing the deals.

Fifteen players have 5,405,400 deals but only 455 packs of werewolves. Once the pack is fixed, the
evidence is a product over seats. Every role but villager and werewolf is dealt once, so the deals
can be summed seat by seat, remembering only which of those single roles are taken: 16 subsets.
"""

from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np

from lastalive.werewolf._certain import Packs
from lastalive.werewolf._view import ROLES

FLOOR = -150.0  # The least log-likelihood of a seat's role against its best, so that sums stay > 0.


def posterior(
    cast: Mapping[str, int], own: np.ndarray, linked: np.ndarray, packs: Packs
) -> np.ndarray:
    """The chance of each role for each seat, as an array of (seats, ROLES). Seats count from 0.

    A deal's log-likelihood is the sum of `own[i, role of i]` over the seats i, and of
    `linked[j, i, role of i]` over the seats i and the werewolves j. A -inf in `own` rules a role
    out. `packs` are those that are possible.
    """
    seats = len(own)
    if any(count > 1 for role, count in cast.items() if role not in ("VILLAGER", "WEREWOLF")):
        raise ValueError("only villagers and werewolves may be dealt more than once")
    roles = [0] + [k for k in range(1, 5) if ROLES[k] in cast]
    member = _members(seats, packs)
    is_wolf = member.T > 0

    log = own[:, :, None] + (linked.reshape(seats, -1).T @ member.T).reshape(
        seats, len(ROLES), -1
    )  # (seat, role, pack)
    as_wolf, log = log[:, 5], log[:, roles]
    best = np.where(is_wolf, as_wolf, log.max(axis=1)).clip(-1e300)
    # A werewolf takes no single role, so in the sum it acts as a villager of weight one.
    weight = np.exp(np.clip(log - best[:, None], FLOOR, 0)) * (log > -np.inf) * ~is_wolf[:, None]
    weight[:, 0] += is_wolf

    step = _steps(len(roles) - 1)
    before, after = _sums(weight, step), _sums(weight[::-1], step)[::-1]
    total = before[-1, -2]
    with np.errstate(divide="ignore"):
        pack = best.sum(axis=0) + np.log(total)
    pack = np.exp(pack - pack.max())
    pack /= pack.sum()

    # Seat i has a role if the seats before and after it share out the other single roles.
    scale = np.divide(pack, total, out=np.zeros_like(pack), where=total > 0)
    chances = np.zeros((seats, len(ROLES)))
    for k, role in enumerate(roles):
        ways = np.einsum("isp,isp->ip", before[:-1, step[k]], after[1:, -2::-1])
        chances[:, role] = (ways * weight[:, k] * ~is_wolf * scale).sum(axis=1)
    chances[:, 5] = (is_wolf * pack).sum(axis=1)
    return chances


def _sums(weight: np.ndarray, step: np.ndarray) -> np.ndarray:
    """[i, subset, pack]: the weight of all ways for the first i seats to hold that subset.

    An extra last subset, always zero, stands for the impossible.
    """
    sums = np.zeros((len(weight) + 1, step.shape[1] + 1, weight.shape[2]))
    sums[0, 0] = 1
    for seat, row in enumerate(weight):
        np.einsum("ksp,kp->sp", sums[seat][step], row, out=sums[seat + 1, :-1])
    return sums


@cache
def _steps(singles: int) -> np.ndarray:
    """[role, subset]: the subset that was taken before a seat took that role; role 0 takes none."""
    subsets = np.arange(1 << singles)
    taking = [np.where(subsets >> k & 1, subsets ^ 1 << k, -1) for k in range(singles)]
    return np.array([subsets, *taking])


@lru_cache
def _members(players: int, packs: Packs) -> np.ndarray:
    seats = range(1, players + 1)
    return np.array([[seat in pack for seat in seats] for pack in sorted(packs)], float)
