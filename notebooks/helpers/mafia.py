"""Tables and figures for notebook 5."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator

from lastalive import plots
from lastalive.display import readable

# The town's chance in percent, by mafia and then players, as the MafiaScum wiki prints it.
# fmt: off
PRINTED = {
    1: {4: 33.33, 5: 25, 6: 46.67, 7: 37.5, 8: 54.29, 9: 45.31, 10: 59.37, 11: 50.78, 12: 63.06,
        13: 54.88, 14: 65.9, 15: 58.11, 16: 68.17, 17: 60.72, 19: 62.91, 21: 64.76, 23: 66.36},
    2: {12: 35.21, 14: 39.49, 15: 30.5, 16: 43.01, 17: 33.95, 18: 45.97, 19: 39.52, 20: 48.51,
        21: 50.71, 22: 50.71, 23: 41.82, 24: 52.65},
    3: {20: 30.66, 22: 33.21, 24: 35.49},
}
# fmt: on


@contextmanager
def the_error():
    """Print the ValueError that the block must raise."""
    try:
        yield
    except ValueError as error:
        print(error)
    else:
        raise AssertionError("no error was raised")


def draw_mafia(game):
    _, town, mafia = game.states[0]
    wins = game.odds().get("town", 0)
    plots.draw_chain(
        game,
        f"Mafia with {town + mafia} players, {mafia} of them mafia: the town wins {wins}",
        label=lambda state: "{}\n{} v {}".format(*state),
        colours={"town": plots.GOOD, "mafia": plots.EVIL},
    )


def beside_exact(played, lengths):
    """Simulated shares with their margins, after checking them against the exact chances."""
    table, games = played.merge(lengths), played.games.sum()
    exact = table.chance.astype(float)
    table["share"] = table.games / games
    table["±95%"] = 1.96 * np.sqrt(exact * (1 - exact) / games)
    assert (abs(table.share - exact) <= 2.3 * table["±95%"] + 2 / games).all()
    return readable(table.round(4))


def beside_the_wiki(town_wins):
    rows = [
        (players, mafia, printed, 100 * town_wins(players, mafia))
        for mafia, column in PRINTED.items()
        for players, printed in column.items()
    ]
    return pd.DataFrame(rows, columns=["players", "mafia", "printed_percent", "exact_percent"])


def misprints(check):
    wrong = check[abs(check.printed_percent - check.exact_percent) > 0.01]
    return wrong.astype({"exact_percent": float}).round(2).set_index("players")


def fair_by_size(town_wins, largest):
    """The mafia for even odds at eight even table sizes, and with one player more."""

    def fair(players):
        too_few, too_many = 0, 1 + int(players**0.5)
        while too_many - too_few > 1:
            mafia = (too_few + too_many) // 2
            if town_wins(players, mafia, exact=False) >= 0.5:
                too_few = mafia
            else:
                too_many = mafia
        above, below = (town_wins(players, mafia, exact=False) for mafia in (too_few, too_many))
        return too_few + (above - 0.5) / (above - below)

    sizes = 2 * np.geomspace(10, largest / 2, 8).round().astype(int)
    table = {"even": map(fair, sizes.tolist()), "odd": map(fair, (sizes + 1).tolist())}
    return pd.DataFrame(table, pd.Index(sizes, name="players"))


def power_of_growth(fair):
    """The slope on logarithmic axes, over the four largest tables."""
    return np.polyfit(np.log(fair.index[-4:]), np.log(fair.even.iloc[-4:]), 1)[0]


def draw_fair(fair):
    title = f"The fair number of mafia grows as players to the power {power_of_growth(fair):.2f}"
    ax = plots.axes(title, "players", "mafia for even odds")
    ax.loglog(fair.index, fair.even, color=plots.GOOD, label="even number of players")
    ax.loglog(fair.index + 1, fair.odd, color=plots.EVIL, label="one player more")
    ax.loglog(fair.index, np.sqrt(fair.index), ":", color=plots.GREY, label="√players")
    for axis in ax.xaxis, ax.yaxis:
        axis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:,.0f}")
    ax.minorticks_off()
    ax.legend()


def choice_by_position(game):
    """The option chosen, for each number of mafia and of players alive."""
    chosen = game.decisions().query("chosen")
    rows = [(row.state[2], sum(row.state[1:]), row.option) for row in chosen.itertuples()]
    table = pd.DataFrame(rows, columns=["mafia", "alive", "option"])
    return table.pivot(index="mafia", columns="alive", values="option").fillna("")
