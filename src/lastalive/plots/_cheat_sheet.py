"""A page for a Storyteller to print. Its figures come from notebooks/experiments."""

import json
import textwrap
from dataclasses import replace
from importlib.resources import files
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from lastalive import clocktower
from lastalive.plots._style import EVIL, GOOD, GREY, use_style
from lastalive.trouble_brewing import CHARACTERS

SIZES = range(5, 16)
# Each rule, and its evidence. A name in braces is a plan's gain: "plan, table, town".
RULES = {
    "Do not skip day 1 at an odd table.": (
        "Skipping changes good's chance by {skip day 1, odd, reasoning:+.0f} points for a town "
        "that reasons, and by {skip day 1, odd, random:+.0f} for one that guesses."
    ),
    "At an even table, skip day 1 or not, as you like.": (
        "Skipping is worth {skip day 1, even, reasoning:.0f} ± 1 points to a town that reasons, "
        "and {skip day 1, even, random:.0f} ± 2 to one that guesses. Passing whenever an even "
        "number is alive adds no more."
    ),
    "Pass with four alive, unless you are sure of the Demon or two Minions may live.": (
        "At an even table this is worth {pass at four, even, reasoning:+.0f} points to a town that "
        "reasons. But if two Minions live, the night kills the last good player: at ten players "
        "the pass is worth {pass at four, 10, random:+.0f} to a town that guesses."
    ),
}
LIMITS = (
    "Unofficial, and no forecast of a real table. In these simulated games everyone claims on day "
    "1, good players never lie, and there is no private talk, voting or reading of faces. A "
    "reasoning town acts on the exact chances, a random town guesses, and a middling town does "
    "each half the time. With 95% confidence, bars are within 1 point and dots within 2; chances "
    "are within 3 points up to 9 players, 5 up to 12 and 11 beyond. Blood on the Clocktower is The "
    "Pandemonium Institute's game. Our town tests the Virgin at once, which may undersell her."
)


def cheat_sheet() -> pd.DataFrame:
    """Draw the A4 page: each character's worth, good's chance by table size, and when to pass.

    Returns the exact table behind its column for no abilities, with chances from 0 to 1.
    """
    figures = json.loads(files("lastalive.plots").joinpath("cheat_sheet.json").read_text("utf-8"))
    plans = _plans_without_abilities()
    use_style()
    page = plt.figure(figsize=(8.27, 11.69))
    page.text(0.06, 0.955, "Trouble Brewing: the odds at a glance", size=20, weight="bold")
    _heading(page, 0.06, 0.915, "Points for good, against an average\ncharacter of the same kind")
    _worth(page.add_axes((0.19, 0.46, 0.3, 0.425)), figures["worth"])
    _heading(page, 0.55, 0.915, "Good's chance, with a random bag\nand a town that passes at four")
    _wins(page.add_axes((0.55, 0.48, 0.4, 0.4)), plans, figures["wins"])
    _heading(
        page, 0.06, 0.385, "When to execute nobody (tested on random bags for 6 to 10 players)"
    )
    for k, (rule, evidence) in enumerate(RULES.items()):
        top = 0.355 - 0.072 * k
        page.text(0.06, top, rule, weight="bold", color=GOOD, size=11)
        words = textwrap.fill(evidence.format_map(figures["gain"]), 102)
        page.text(0.06, top - 0.008, words, va="top", linespacing=1.35)
    page.text(0.06, 0.03, textwrap.fill(LIMITS, 124), size=8, color="#555555", linespacing=1.4)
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


def _heading(page: Figure, x: float, y: float, words: str) -> None:
    page.text(x, y, words, size=12, weight="bold", va="center")


def _worth(ax: Axes, worth: dict[str, dict[str, float]]) -> None:
    """Bars for the reasoning town, best first within each kind, and dots for the middling one."""
    kinds = list(dict.fromkeys(CHARACTERS.values()))
    table = pd.DataFrame(worth).assign(kind=pd.Series(CHARACTERS).map(kinds.index))
    table = table.sort_values(["kind", "reasoning"], ascending=[True, False], kind="stable")
    rows = -(np.arange(len(table)) + 0.8 * table.kind)
    colours = np.where(table.reasoning > 0, GOOD, EVIL)
    ax.barh(rows, table.reasoning, 0.7, color=colours)
    ax.plot(table.middling, rows, "o", color="black", markersize=3)
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.set_yticks(rows, table.index)
    ax.tick_params(axis="y", length=0)
    ax.spines.left.set_visible(False)
    ax.set_xlabel(
        "Bars and numbers: a reasoning town\nDots: a middling one. 7 to 10 players", size=9
    )
    for row, points in zip(rows, table.reasoning):
        ax.text(
            1.13, row, f"{points:+.1f}", transform=ax.get_yaxis_transform(), ha="right", va="center"
        )


def _wins(ax: Axes, plans: pd.DataFrame, wins: dict[str, list[int | None]]) -> None:
    columns = [[round(100 * chance) for chance in plans.pass_at_four], *wins.values()]
    text = [
        [str(players), *("" if percent is None else f"{percent}%" for percent in row)]
        for players, *row in zip(SIZES, *columns)
    ]
    head = ["Players", "No\nabilities", *(f"{town.title()}\ntown" for town in wins)]
    ax.set_axis_off()
    table = ax.table(text, colLabels=head, cellLoc="center", bbox=Bbox.unit())
    table.auto_set_font_size(False)
    for (row, _), cell in table.get_celld().items():
        cell.set(linewidth=0, facecolor="#F0F0F0" if row % 2 else "white")
        cell.get_text().set(size=10 if row else 8.5)
