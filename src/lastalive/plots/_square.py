"""The town square: the seats in their circle, each with its chances."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Wedge

from lastalive.plots._style import EVIL, GREY, axes
from lastalive.trouble_brewing import Solution

KEY = "Number and shade:\nthe chance of being the Demon\n\nRing: the chance of being evil"


def draw_square(solution: Solution) -> Axes:
    """Draw the seats clockwise from the top, with their claims, their chances and the dead."""
    seats = solution.seats
    ax = axes("", height=6.8)
    ax.set(xlim=(-1.85, 1.85), ylim=(-1.5, 1.5), aspect="equal")
    ax.set_axis_off()
    title = textwrap.fill(f"Day {max(solution.record.day, 1)}: {_verdict(solution)}", 72)
    ax.figure.suptitle(title, x=0.01, ha="left", parse_math=False)
    ax.text(0, 0, KEY, ha="center", va="center", color="#555555")
    radius = min(0.24, 2.7 / len(seats))
    for seat in seats.itertuples():
        angle = 2 * np.pi * seat.Index / len(seats)
        x, y = np.sin(angle), np.cos(angle)
        _token(ax, (x, y), radius, seat)
        name = textwrap.fill(seat.player, 16) + " (me)" * (seat.Index == solution.record.me)
        ax.annotate(
            f"{name}\n{seat.claim or 'no claim'}",
            ((1.07 + radius) * x, (1.07 + radius) * y),
            ha="center" if abs(x) < 0.3 else "left" if x > 0 else "right",
            va="center" if abs(y) < 0.6 else "bottom" if y > 0 else "top",
            color="black" if seat.alive else GREY,
            size=11,
            parse_math=False,
        )
    return ax


def _token(ax: Axes, centre: tuple[float, float], radius: float, seat: Any) -> None:
    shade = colormaps["Oranges"](0.85 * seat.demon) if seat.alive else "#E4E4E4"
    ax.add_patch(Circle(centre, radius, facecolor="white", edgecolor="#CCCCCC"))
    ax.add_patch(Circle(centre, 0.82 * radius, facecolor=shade, edgecolor="#CCCCCC"))
    if seat.evil > 0:
        ax.add_patch(Wedge(centre, radius, 90 - 360 * seat.evil, 90, width=0.18 * radius, fc=EVIL))
    words = _percent(seat.demon) if seat.alive else "dead"
    ink = "white" if seat.demon > 0.6 else "black" if seat.alive else "#555555"
    weight = "bold" if seat.alive else "normal"
    ax.text(*centre, words, ha="center", va="center", color=ink, size=62 * radius, weight=weight)


def _verdict(solution: Solution) -> str:
    best = solution.seats.demon.max()
    names = solution.seats.player[solution.seats.demon > best - 1e-9].tolist()
    if len(names) > 1:
        return f"{len(names)} players are the likeliest Demon, at {_percent(best)} each"
    if best == 1:
        return f"{names[0]} is the Demon"
    return f"{names[0]} is the likeliest Demon, at {_percent(best)}"


def _percent(chance: float) -> str:
    """Only the impossible is 0%, and only the certain is 100%."""
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
