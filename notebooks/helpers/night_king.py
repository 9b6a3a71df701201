"""Tables and figures for notebook 6. Each title is made from the numbers drawn."""

import numpy as np
import pandas as pd
from scipy.stats import binom

from lastalive import night_king, plots


def describe(wars):
    exact = night_king.win_chance(wars.living, wars.dead)
    print(f"{wars.living:,} living win {wars.living_wins} of {wars.total_wars:,} wars:", end=" ")
    print(f"{wars.low:.2%} to {wars.high:.2%}; exactly {exact:.4g}")


def armies_beside(law):
    """The army for an even fight against 1 to a million dead, and what the law says."""
    armies = pd.DataFrame({"dead": 10 ** np.arange(7)})
    armies["living"] = armies.dead.map(night_king.army_needed)
    armies["law"] = law(armies.dead).round(1)
    armies["living_per_dead"] = (armies.living / armies.dead).round(1)
    return armies


def with_commas(armies):
    return armies.set_index("dead").map("{:,}".format)


def armies_by_sword(armies, duel):
    def needed(dead):
        try:
            return f"{night_king.army_needed(dead, duel=duel):,}"
        except ValueError as error:
            if "no army is enough" not in str(error):
                raise
            return "no army is enough"

    table = with_commas(armies[["dead", "living"]]).rename(columns={"living": "fair duels"})
    return table.assign(**{f"p = {duel}": table.index.map(needed)})


def percentiles(wars):
    return wars.groupby("winner").quantile([0.05, 0.5, 0.95]).round().astype(int).unstack()


def draw_war(war):
    living, dead = war.trajectory.iloc[0]
    title = (
        f"{living:,} living against {dead:,} dead: the {war.winner} win after {war.duels:,} duels"
    )
    ax = plots.axes(title, "duels", "soldiers (logarithmic above 10)")
    ax.plot(war.trajectory.living, color=plots.GOOD, label="living")
    ax.plot(war.trajectory.dead, color=plots.EVIL, linewidth=0.8, label="dead")
    ax.set_yscale("symlog", linthresh=10)
    ax.set_ylim(0)
    ax.legend(loc="lower left")


def draw_sweep(sweep, even_army):
    dead, wars = sweep.dead[0], sweep.total_wars[0]
    title = f"Against {dead:,} dead, an even fight takes {even_army:,} living"
    ax = plots.axes(title, "living soldiers for each dead one", "the living win", percent="y")
    x, ratio = sweep.living_relative_size, even_army / dead
    label = f"{wars:,} wars each, with 95% interval"
    ax.vlines(x, sweep.low, sweep.high, color=plots.GOOD, linewidth=0.6)
    ax.plot(x, sweep.living_win_pct, ".", color=plots.GOOD, markersize=4, label=label)
    ax.plot(x, sweep.exact, color="black", linewidth=1, label="exact")
    ax.plot([0, ratio, ratio], [0.5, 0.5, 0], "--", color=plots.GREY)
    ax.annotate(f"50% at {ratio:.1f} to 1", (ratio, 0.25), (6, 0), textcoords="offset points")
    ax.set(xlim=0, ylim=(0, 0.7))
    ax.legend(loc="upper left", ncols=2)


def draw_map(even_army, dead_army):
    """The closed form over a grid, by SciPy for speed, with one even fight marked."""
    dead, living = np.meshgrid(np.geomspace(1, 1e3, 150).round(), np.geomspace(1, 1e7, 150).round())
    chances = 2 * binom.cdf(living - 1, 2 * living + dead - 1, 0.5)
    check = night_king.win_chance(int(living[100, 100]), int(dead[100, 100]))
    assert np.isclose(chances[100, 100], check)
    title = "Ten times the dead take a hundred times the living"
    ax = plots.axes(title, "dead", "living", height=4.5)
    shading = ax.contourf(dead, living, chances.clip(0, 1), np.linspace(0, 1, 11), cmap="RdBu")
    ax.contour(dead, living, chances, [0.5], colors="black")
    ax.loglog(dead_army, even_army, "o", color="black")
    ax.annotate(
        f"{even_army:,} against {dead_army:,}",
        (dead_army, even_army),
        (-8, 8),
        textcoords="offset points",
        ha="right",
        backgroundcolor="white",
    )
    ax.figure.colorbar(shading, label="the living win", format=lambda p, _: f"{p:.0%}")


def draw_lengths(wars, longest):
    win, lose = (float(f"{median:.2g}") for median in wars.groupby("winner").duels.median())
    title = f"The living win in about {win:,.0f} duels, or lose in about {lose:,.0f}"
    ax, bins = plots.axes(title, "duels", "wars"), np.linspace(0, longest, 61)
    for side, colour in ("living", plots.GOOD), ("dead", plots.EVIL):
        duels = wars.duels[wars.winner == side]
        ax.hist(duels, bins, color=colour, alpha=0.8, label=f"the {side} win")
    ax.set_yscale("log")
    ax.legend(loc="upper center")
