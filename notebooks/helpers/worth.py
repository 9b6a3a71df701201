"""What each character is worth, estimated from games with random bags."""

import numpy as np
import pandas as pd

from lastalive.trouble_brewing import CHARACTERS

KIND = pd.Series(CHARACTERS)


def in_bag(games: pd.DataFrame) -> pd.DataFrame:
    """1 where a game's bag has a character and 0 where not, less the mean for that kind."""
    present = pd.DataFrame({name: [name in bag for bag in games.bag] for name in CHARACTERS}) * 1.0
    return present - present.T.groupby(KIND).transform("mean").T


def worth(games: pd.DataFrame) -> pd.DataFrame:
    """The change in good's chance when a character replaces an average one of its kind.

    This is a least-squares fit of the win on the bag. Each kind's worths sum to zero, and the
    intervals are White's, since a win's variance depends on the bag.
    """
    bags = in_bag(games)
    x, won = (bags - bags.mean()).to_numpy(), (games.winner == "good").to_numpy() * 1.0
    weights = np.linalg.pinv(x, rcond=1e-9)
    change = weights @ won
    errors = won - won.mean() - x @ change
    half = 1.96 * np.sqrt(weights**2 @ errors**2)
    columns = {"worth": change, "low": change - half, "high": change + half}
    return pd.DataFrame({"character": KIND.index, "kind": KIND.to_numpy(), **columns})


def pooled(table: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """The plain mean of independent rows, with its 95% interval."""
    groups = table.assign(square=(table.high - table[value]) ** 2).groupby(by, sort=False)
    mean, half = groups[value].mean(), np.sqrt(groups.square.sum()) / groups.size()
    return pd.DataFrame({value: mean, "low": mean - half, "high": mean + half}).reset_index()
