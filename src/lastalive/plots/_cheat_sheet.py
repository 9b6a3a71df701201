"""A page for a Storyteller to print."""

import textwrap
from dataclasses import replace
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.transforms import Bbox

from lastalive import clocktower
from lastalive.plots._style import EVIL, GOOD, use_style

LIMITS = (
    "These are baselines for random executions, not predictions of real games. The town learns "
    "nothing, the Demon attacks at random, and nobody is drunk or poisoned. A character's worth is "
    "for that character alone, in a town that passes only at four. The Mayor is always believed; "
    "the Slayer shoots only with three alive. With a Soldier the rule for passing fails: execute "
    "every day, and you are within 1.4 points of the best plan."
)


def cheat_sheet() -> pd.DataFrame:
    """Draw the A4 page for 5 to 15 players, and return its first table (chances 0 to 1)."""
    rows: list[tuple[Any, ...]] = []
    for setup in map(clocktower.Setup, range(5, 16)):
        best = clocktower.best_plan(setup)
        plans = replace(setup, pass_at=()), setup, best
        chances = [clocktower.odds(plan).good for plan in plans]
        rows.append((setup.players, setup.minions, *chances, ", ".join(map(str, best.pass_at))))
    columns = ["players", "minions", "never_pass", "pass_at_four", "best_plan", "best_pass_at"]
    plans_table = pd.DataFrame(rows, columns=columns)
    worth = clocktower.character_table(range(7, 16))
    worth = worth.pivot(index="players", columns="character", values="change")

    use_style()
    page = plt.figure(figsize=(8.27, 11.69))
    page.text(0.07, 0.95, "Blood on the Clocktower: the odds at a glance", size=18, weight="bold")
    page.text(
        0.07,
        0.915,
        "Pass when an even number is alive. Execute when it is odd.",
        size=13,
        color=GOOD,
    )
    _table(
        (0.52, 0.33),
        "Good's chance of winning",
        ["Players", "Minions", "Never pass", "Pass at 4", "Best plan", "It passes at"],
        [[*r[:2], *(f"{float(p):.1%}" for p in r[2:5]), r[5] or "no need"] for r in rows],
    )
    _table(
        (0.17, 0.275),
        "Percentage points that each character adds to good's chance",
        ["Players", *(name.replace("-", "\n").title() for name in worth)],
        [[n, *(f"{100 * float(p):+.1f}" for p in row)] for n, row in worth.iterrows()],
    )
    page.text(0.07, 0.135, textwrap.fill(LIMITS, 98), va="top", linespacing=1.5)
    return plans_table


def _table(
    span: tuple[float, float], title: str, head: list[str], rows: list[list[object]]
) -> None:
    ax = plt.gcf().add_axes((0.07, span[0], 0.86, span[1]))
    ax.set_axis_off()
    ax.set_title(title, loc="left", size=12, weight="bold")
    text = [[str(value) for value in row] for row in rows]
    table = ax.table(text, colLabels=head, cellLoc="center", bbox=Bbox.unit())
    table.auto_set_font_size(False)
    for (row, _), cell in table.get_celld().items():
        cell.set(linewidth=0, facecolor="#F0F0F0" if row % 2 else "white")
        words = cell.get_text()
        words.set(
            color=EVIL if words.get_text().startswith("-") else "black", size=10 if row else 9
        )
        words.set_fontweight("normal" if row else "bold")
