"""Tables and figures for "What is information worth?"."""

import pandas as pd

from lastalive import plots

COLOURS = {"random": plots.GREY, "casual": "#56B4E9", "reasoning": plots.GOOD}


def points(table: pd.DataFrame) -> pd.Series:
    """Each row's change in points, with its 95% margin."""
    changes, margins = 100 * table.change, 100 * (table.change_high - table.change)
    return changes.map("{:+z.1f}".format) + margins.map(" ± {:.1f}".format)


def draw_wins(wins: pd.DataFrame) -> None:
    title = "A town that reasons wins far more often than a casual one"
    ax = plots.axes(title, "Players", "Games that good wins", percent="y")
    ax.axhline(0.5, color=plots.GREY, linewidth=0.5)
    for k, (town, rows) in enumerate(wins.groupby("town", sort=False)):
        bars = rows.good_wins - rows.low, rows.high - rows.good_wins
        places = rows.players.astype(int) + 0.12 * (k - 1)
        ax.errorbar(
            places, rows.good_wins, bars, fmt="o", color=COLOURS[town], label=f"{town} town"
        )
    ax.set(ylim=(0, 1), xticks=range(5, 16))
    ax.legend(loc="lower center", ncols=3)


def percent_by_size(wins: pd.DataFrame) -> pd.DataFrame:
    table = wins.astype({"players": int}).pivot(index="town", columns="players", values="good_wins")
    return (100 * table.loc[list(COLOURS)]).round().astype(int)


def draw_worth(worth: pd.DataFrame) -> None:
    frame = plots.axes("What a character is worth depends on the town", height=6.2)
    figure = frame.figure
    frame.remove()
    order = worth.groupby(["kind", "character"], sort=False).change.mean().reset_index()
    order["kind"] = pd.factorize(order.kind)[0]
    order = order.sort_values(["kind", "change"], ascending=[True, False], ignore_index=True)
    places = pd.Series((order.index + order.kind).to_numpy(), order.character)
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, (town, rows) in zip(panels, worth.groupby("town")):
        ax.axvline(0, color=plots.GREY, linewidth=0.6)
        for row in rows.itertuples():
            colour = (plots.GOOD if row.change > 0 else plots.EVIL) if row.holds else plots.GREY
            margin = 100 * (row.change_high - row.change)
            ax.errorbar(100 * row.change, places[row.character], xerr=margin, fmt="o", color=colour)
        ax.set(title=f"{town.title()} town", xlabel="Points for good")
        ax.grid(axis="y", color="#EEEEEE")
    panels[0].set_yticks(places, places.index)
    panels[0].invert_yaxis()


def side_by_side(tested: pd.DataFrame, *rows: str) -> pd.DataFrame:
    """A column of points for each town. A star marks what held on both sets of games."""
    cells = tested.assign(points=points(tested) + tested.holds.map({True: " *", False: "  "}))
    return cells.pivot_table("points", list(rows), "town", "first", sort=False)
