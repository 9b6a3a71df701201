"""The style: sized for GitHub's column, with colours that colour-blind readers can tell apart."""

import textwrap

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

GOOD = "#0072B2"  # The town, the living, the village.
EVIL = "#D55E00"  # The Demon, the dead, the werewolves.
GREY = "#8A8A8A"  # Context.
WIDTH = 8.0


def use_style() -> None:
    plt.rc("figure", dpi=100, facecolor="white", titlesize=12, titleweight="bold")
    plt.rc("font", size=10)
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("axes", titlesize=10, axisbelow=True)
    plt.rc("legend", frameon=False)


def axes(
    title: str, xlabel: str = "", ylabel: str = "", *, percent: str = "", height: float = 4.0
) -> Axes:
    """A new figure in the house style, 8 inches wide and `height` inches high.

    `percent` is "x", "y" or "xy": the axes whose chances, from 0 to 1, are shown as percentages.
    The title is plain text, so it may hold names and dollar signs.
    """
    use_style()
    figure, ax = plt.subplots(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle(textwrap.fill(title, 72), x=0.01, ha="left", parse_math=False)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    for name, axis in ("x", ax.xaxis), ("y", ax.yaxis):
        if name in percent:
            axis.set_major_formatter(PercentFormatter(1))
    return ax
