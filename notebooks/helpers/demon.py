"""Tables and figures for "Who is the Demon?"."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from lastalive import plots


def by_player(solutions: dict) -> pd.DataFrame:
    """A row of Demon chances for each solution."""
    rows = {name: found.seats.set_index("player").demon for name, found in solutions.items()}
    return pd.DataFrame(rows).T


def draw_mornings(chances: pd.DataFrame) -> None:
    """A small panel for each player, so that every line has its name."""
    suspect = chances.iloc[-1].idxmax()
    frame = plots.axes(f"Each player's chance of being the Demon: {suspect} ends in front")
    figure = frame.figure
    frame.remove()
    panels = figure.subplots(2, len(chances.columns) // 2, sharex=True, sharey=True)
    for ax, (player, line) in zip(panels.flat, chances.items()):
        colour = plots.EVIL if player == suspect else plots.GREY
        ax.plot(line, marker="o", color=colour, clip_on=False)
        for morning, chance in line.items():
            words = "out" if chance == 0 else "<1%" if chance < 0.005 else f"{chance:.0%}"
            ax.text(morning, chance + 0.05, words, ha="center", size=9)
        ax.set(ylim=(0, chances.max().max() + 0.25), xlim=(0.6, len(line) + 0.4), yticks=[])
        ax.set_title(player, y=0.82, weight="bold")
        ax.spines.left.set_visible(False)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.supxlabel("Morning", size=10)


def bound_check(errors: pd.DataFrame) -> pd.DataFrame:
    share = errors.actual / np.hypot(errors.error, errors.its_error)  # A long run errs too.
    errors = errors.assign(over=share > 1, share=share)
    table = errors.groupby("against").agg(
        answers=("over", "size"),
        over=("over", "sum"),
        usual=("share", "median"),
        worst=("share", "max"),
    )
    names = {"over": "beyond the bound", "usual": "miss ÷ bound, median", "worst": "at worst"}
    return table.rename(columns=names).round(2)


def with_margin(values: pd.Series, form: str) -> str:
    """A mean and its 95% margin."""
    return f"{values.mean():{form}} ± {1.96 * values.sem():{form}}"


def scores(forecasts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """For each set of forecasts, how it fares against a blind guess. A tie splits the credit."""
    rows = {}
    for name, said in forecasts.items():
        by_game = said.groupby("game").chance
        is_top = said.chance > by_game.transform("max") - 1e-9
        right = (is_top / is_top.groupby(said.game).transform("sum"))[said.is_demon]
        alive = by_game.transform("size")[said.is_demon]
        rows[name] = {
            "games": len(right),
            "a guess is right": f"{(1 / alive).mean():.0%}",
            "the suspect is right": with_margin(right, ".0%"),
            "bits gained": with_margin(np.log2(said.chance[said.is_demon] * alive), ".2f"),
        }
    return pd.DataFrame(rows).T


def calibration(forecasts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Forecasts in bands: the mean `said`, how often it `happened`, and a 95% `margin` by game."""
    said, rows = pd.concat(forecasts.values(), ignore_index=True), []
    for _, band in said.groupby(
        pd.cut(said.chance, [0, 0.05, 0.1, 0.2, 0.3, 0.5, 1]), observed=True
    ):
        happened = band.is_demon.mean()
        by_game = (band.is_demon - happened).groupby(band.game).sum()
        margin = 1.96 * np.sqrt((by_game**2).sum()) / len(band)
        rows.append((len(band), band.chance.mean(), happened, margin))
    return pd.DataFrame(rows, columns=["forecasts", "said", "happened", "margin"])


def draw_calibration(bands: pd.DataFrame) -> None:
    title = "In simulated games, players are the Demon as often as the solver says"
    ax = plots.axes(title, "Chance given by the solver", "Share who were the Demon", percent="xy")
    ax.plot([0, 1], [0, 1], color=plots.GREY, linewidth=1)
    ax.errorbar(bands.said, bands.happened, bands.margin, fmt="o", color=plots.EVIL)
    ax.set(xlim=(0, 1), ylim=(0, 1))
