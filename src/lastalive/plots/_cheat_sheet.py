"""A page for a Storyteller to print. Its figures come from notebooks/experiments."""

import json
import textwrap
from dataclasses import replace
from importlib.resources import files
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from lastalive import clocktower
from lastalive.plots._style import EVIL, GOOD, GREY, use_style
from lastalive.trouble_brewing import CHARACTERS

SIZES = range(5, 16)
TOWNS = "casual", "reasoning"
HEADINGS = {"Townsfolk": "Townsfolk", "Outsider": "Outsiders", "Minion": "Minions"}
# Each stored plan: the move, and whether the plan makes it (1) or gives it up (-1).
MOVES = {"skip day 1": ("Skip day 1", 1), "never pass": ("Pass with four alive", -1)}
LIMITS = (
    "Unofficial, and no forecast of your table. In these simulated games some good players lie or "
    "keep quiet and evil plays as a team, but there is no private talk, voting or reading of "
    "faces. A reasoning town acts on the solver's chances, and a random town guesses. A casual "
    "town reasons one time in ten: that one number is fitted to 64 games that people played, of "
    "which good won 52%. A coloured bar or a rule means that two separate sets of games both "
    "showed the effect; the figures are from the second. With 95% confidence, worths are within "
    "{worth} points and chances within {wins}. Blood on the Clocktower is The Pandemonium "
    "Institute's game."
)


def cheat_sheet() -> pd.DataFrame:
    """Draw the A4 page: each character's worth, good's chance by table size, and when to pass.

    Returns the exact table behind its column for no abilities, with chances from 0 to 1.
    """
    stored = json.loads(files("lastalive.plots").joinpath("cheat_sheet.json").read_text("utf-8"))
    worth, wins, passing = (pd.DataFrame(stored[name]) for name in ("worth", "wins", "passing"))
    plans = _plans_without_abilities()
    use_style()
    page = plt.figure(figsize=(8.27, 11.69))
    page.text(0.06, 0.955, "Trouble Brewing: the odds at a glance", size=20, weight="bold")
    _heading(
        page,
        0.06,
        0.92,
        "Points for good, against an average character\nof its kind, at 7 to 10 players",
    )
    for left, town in zip((0.225, 0.4), TOWNS):
        _worth(page.add_axes((left, 0.4, 0.165, 0.47)), worth, town)
    _heading(page, 0.6, 0.92, "Good's chance\nwith a random bag")
    _table(page.add_axes((0.6, 0.4, 0.35, 0.495)), _wins(plans, wins))
    _heading(page, 0.06, 0.365, "When to execute nobody, and the points for good")
    _table(page.add_axes((0.06, 0.16, 0.89, 0.19)), _rules(passing))
    limits = LIMITS.format(
        worth=_widest(worth.change_high - worth.change),
        wins=_widest(pd.concat([wins.high - wins.good_wins, wins.good_wins - wins.low])),
    )
    page.text(0.06, 0.04, textwrap.fill(limits, 124), size=8, color="#555555", linespacing=1.4)
    return plans


def _plans_without_abilities() -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for setup in map(clocktower.Setup, SIZES):
        best = clocktower.best_plan(setup)
        plans = replace(setup, pass_at=()), setup, best
        chances = [clocktower.odds(plan).good for plan in plans]
        rows.append((setup.players, setup.minions, *chances, ", ".join(map(str, best.pass_at))))
    columns = ["players", "minions", "never_pass", "pass_at_four", "best_plan", "best_pass_at"]
    return pd.DataFrame(rows, columns=columns)


def _widest(margins: pd.Series) -> float:
    return float(ceil(1000 * margins.max()) / 10)


def _heading(page: Figure, x: float, y: float, words: str) -> None:
    page.text(x, y, words, size=11.5, weight="bold", va="center")


def _worth(ax: Axes, worth: pd.DataFrame, town: str) -> None:
    """One town's bars. Both towns have the same order, and the first has the names."""
    order = worth.groupby("character").change.mean().sort_values(ascending=False).index
    labels = [
        label
        for kind, heading in HEADINGS.items()
        for label in (heading, *(name for name in order if CHARACTERS[name] == kind))
    ]
    for row in worth[worth.town == town].itertuples():
        place, gains = labels.index(row.character), row.change > 0
        colour = (GOOD if gains else EVIL) if row.holds else "#CCCCCC"
        ax.barh(place, row.change, 0.7, color=colour)
        ax.annotate(
            _points(row.change),
            (0, place),
            (-3 if gains else 3, 0),
            textcoords="offset points",
            ha="right" if gains else "left",
            va="center",
            size=9,
            color="black" if row.holds else GREY,
        )
    longest = 1.05 * worth.change.abs().max()
    ax.set(xlim=(-longest, longest), ylim=(len(labels) - 0.5, -0.5), title=f"{town.title()} town")
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.set_axis_off()
    for place, label in enumerate(labels if town == TOWNS[0] else []):
        is_heading = label in HEADINGS.values()
        left, weight = (-1, "bold") if is_heading else (-0.94, "normal")
        ax.text(left, place, label, transform=ax.get_yaxis_transform(), va="center", weight=weight)


def _points(change: float) -> str:
    return f"{100 * change:+z.1f}".replace("-", "\N{MINUS SIGN}")


def _wins(plans: pd.DataFrame, wins: pd.DataFrame) -> pd.DataFrame:
    chances = wins.pivot(index="players", columns="town", values="good_wins")
    table = pd.DataFrame({"No\nabilities": list(map(float, plans.pass_at_four))}, plans.players)
    for town in "random", *TOWNS:
        table[f"{town.title()}\ntown"] = chances[town]
    return table.map("{:.0%}".format).reset_index(names="Players")


def _rules(passing: pd.DataFrame) -> pd.DataFrame:
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for plan, (move, sign) in MOVES.items():
        for row in passing[passing.plan == plan].itertuples():
            gain, margin = sign * row.change, 100 * (row.change_high - row.change)
            rule = ("Do" if gain > 0 else "Do not") if row.holds else "No rule"
            line = cells.setdefault((move, " or ".join(row.players.split())), {})
            line[f"{row.town.title()} town"] = f"{rule}: {_points(gain)} ± {margin:.1f}"
    return pd.DataFrame(cells).T.reset_index(names=["Move", "Players"])


def _table(ax: Axes, words: pd.DataFrame) -> None:
    ax.set_axis_off()
    table = ax.table(words.to_numpy(), colLabels=list(words), cellLoc="center", bbox=Bbox.unit())
    table.auto_set_font_size(False)
    for (row, _), cell in table.get_celld().items():
        cell.set(linewidth=0, facecolor="#F0F0F0" if row % 2 else "white")
        is_rule = cell.get_text().get_text().startswith("Do")
        cell.get_text().set(size=10 if row else 8, weight="bold" if is_rule else "normal")
