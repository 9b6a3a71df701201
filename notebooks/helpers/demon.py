"""Tables and figures for "Who is the Demon?"."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from lastalive import plots
from lastalive import trouble_brewing as tb


def chances_by_morning(record: tb.Record, model: tb.Model) -> pd.DataFrame:
    """Each player's chance of being the Demon: a row for each morning."""
    days = pd.RangeIndex(1, record.day + 1, name="morning")
    rows = [tb.solve(record.morning(day), model).seats.set_index("player").demon for day in days]
    return pd.DataFrame(rows, index=days)


def draw_mornings(chances: pd.DataFrame) -> None:
    last = chances.iloc[-1]
    title = f"Suspicion settles on {last.idxmax()}"
    ax = plots.axes(title, "Morning", "Chance of being the Demon", percent="y", height=3.6)
    for player, line in chances.items():
        colour = plots.EVIL if player == last.idxmax() else plots.GREY
        ax.plot(line, marker="o", color=colour, alpha=1 if last[player] else 0.35, clip_on=False)
        if last[player]:
            place, words = (len(chances), last[player]), f"{player} {last[player]:.0%}"
            ax.annotate(words, place, (8, -3), textcoords="offset points", color=colour)
    ax.set(ylim=(0, 1), xlim=(0.9, len(chances) + 0.3))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def second_mornings(players: int, games: int, model: tb.Model, seed: int) -> list[tb.Game]:
    """Those of a random town's games that reach day 2, stopped on that morning."""
    played = (tb.play(players, "random", model=model, seed=seed, game=k) for k in range(games))
    return [game.morning(2) for game in played if game.record.day >= 2]


def forecasts(games: list[tb.Game], model: tb.Model) -> pd.DataFrame:
    """A row for each living player of each game: three forecasts, and whether it is the Demon.

    Where no world fits, every forecast is a blind guess.
    """
    rows = []
    for number, game in enumerate(games):
        guess = np.full(len(game.characters), 1 / len(game.record.alive))
        try:
            solution = tb.solve(game.record, model)
            exact, counted = solution.seats.demon.to_numpy(), solution.counted.to_numpy()
        except tb.NoWorld:
            exact = counted = guess
        rows += [
            (number, s == game.demon, guess[s], counted[s], exact[s]) for s in game.record.alive
        ]
    return pd.DataFrame(rows, columns=["game", "is_demon", "guessing", "counting", "weighing"])


def with_margin(values: pd.Series, form: str) -> str:
    """A mean and its 95% margin."""
    return f"{values.mean():{form}} ± {1.96 * values.sem():{form}}"


def _bits(said: pd.DataFrame, method: str = "weighing") -> pd.Series:
    return -np.log2(said[said.is_demon].set_index("game")[method])


def _top_suspects(said: pd.DataFrame, method: str = "weighing") -> pd.Series:
    """Each player's share of being their game's chief suspect, which a tie splits."""
    top = said[method] > said.groupby("game")[method].transform("max") - 1e-9
    return top / top.groupby(said.game).transform("sum")


def _hits(said: pd.DataFrame, method: str = "weighing") -> pd.Series:
    return _top_suspects(said, method)[said.is_demon]


def scores(said: pd.DataFrame) -> pd.DataFrame:
    rows = {
        method: {
            "games": said.game.nunique(),
            "surprise, in bits": with_margin(_bits(said, method), ".2f"),
            "suspect is right": with_margin(_hits(said, method), ".0%"),
        }
        for method in ("guessing", "counting", "weighing")
    }
    return pd.DataFrame(rows).T


def calibration(said: pd.DataFrame, method: str) -> pd.DataFrame:
    """Forecasts in bands: the mean `said`, how often it `happened`, and a 95% `margin` by game."""
    rows = []
    for _, band in said.groupby(
        pd.cut(said[method], [0, 0.1, 0.2, 0.3, 0.45, 0.65, 1]), observed=True
    ):
        happened = band.is_demon.mean()
        by_game = (band.is_demon - happened).groupby(band.game).sum()
        margin = 1.96 * np.sqrt((by_game**2).sum()) / len(band)
        rows.append((len(band), band[method].mean(), happened, margin))
    return pd.DataFrame(rows, columns=["forecasts", "said", "happened", "margin"])


def draw_calibration(bands: pd.DataFrame) -> None:
    title = "Players given 30% are the Demon about 30% of the time"
    ax = plots.axes(title, "Chance given by the solver", "Share who were the Demon", percent="xy")
    ax.plot([0, 1], [0, 1], color=plots.GREY, linewidth=1)
    ax.errorbar(bands.said, bands.happened, bands.margin, fmt="o", color=plots.EVIL)
    ax.set(xlim=(0, 1), ylim=(0, 1))


def cost_of_error(
    games: list[tb.Game], right: tb.Model, wrong: dict[str, tb.Model]
) -> pd.DataFrame:
    """How far each wrong model moves the Demon's chances, and what that costs."""
    base, rows = forecasts(games, right), {}
    for name, model in wrong.items():
        said = forecasts(games, model)
        moved = (said.weighing - base.weighing).abs().groupby(said.game).sum() / 2
        rows[name] = {
            "chance moved": with_margin(moved, ".1%"),
            "extra bits": with_margin(_bits(said) - _bits(base), ".2f"),
            "suspect is right": with_margin(_hits(said), ".0%"),
        }
    return pd.DataFrame(rows).T


def cost_of_fibs(games: list[tb.Game], models: dict[str, tb.Model]) -> pd.DataFrame:
    rows = {}
    for name, model in models.items():
        said = forecasts(games, model)
        rows[name] = {
            "games": len(games),
            "Demon ruled out": int((said.weighing[said.is_demon] == 0).sum()),
            "suspect is right": with_margin(_hits(said), ".0%"),
        }
    return pd.DataFrame(rows).T
