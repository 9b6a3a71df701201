"""Figures for notebooks 1 to 4. Each title is made from the numbers drawn."""

import numpy as np
import sympy

from lastalive import clocktower, plots


def draw_game(setup):
    plots.draw_chain(
        clocktower.chain(setup),
        f"With {setup.players} players, good wins {clocktower.odds(setup).good} of its games",
        label=lambda state: f"g={state[0]}, m={state[1]}",
        outcome=lambda ending: f"{ending.winner} wins",
        colours={"good wins": plots.GOOD, "evil wins": plots.EVIL},
    )


def draw_gain_by_skipping(skip):
    points = 100 * skip.good_change.astype(float)
    helped = ", ".join(map(str, skip.players[points > 0])) or "no number of"
    title = f"Skipping day 1 helps good with {helped} players"
    ax = plots.axes(title, "players", "points gained by skipping")
    bars = ax.bar(skip.players, points, color=[plots.GOOD if p > 0 else plots.EVIL for p in points])
    ax.bar_label(bars, fmt="%+.1f", padding=3)
    ax.set_xticks(skip.players)
    ax.margins(y=0.12)


def draw_causes(shares):
    colours = {"demon_executed": plots.GOOD, "final_survive": plots.EVIL}
    colours["all_evil_alive"] = "#5A2800"
    title = f"Up to {shares.all_evil_alive.max():.0%} of games end with no good player alive"
    ax = plots.axes(title, percent="y")
    shares.plot.bar(stacked=True, color=colours, rot=0, width=0.8, ax=ax)
    for bars in ax.containers:
        ax.bar_label(
            bars, fmt=lambda p: f"{p:.0%}" if p else "", label_type="center", color="white"
        )
    ax.set(ylabel="share of games", ylim=(0, 1))
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def draw_errors(errors, players, runs):
    title = f"A hundred times the games buys one more digit ({players} players)"
    ax = plots.axes(title, "games", "typical error in good's win rate")
    ax.loglog(errors.theory, color=plots.GREY, label=r"theory: $\sqrt{p(1-p)/n}$")
    margin = 1.96 * errors.measured / np.sqrt(2 * runs)
    label = f"{runs} runs, with 95% interval"
    ax.errorbar(errors.index, errors.measured, margin, fmt="o", color=plots.GOOD, label=label)
    ax.legend()


def draw_worth(worth):
    most = worth.abs().max(axis=None)
    title = f"In this simple model, one character moves the odds by up to {most:.0f} points"
    ax = plots.axes(title, "players", height=3.4)
    image = ax.imshow(worth, cmap="RdBu", vmin=-most, vmax=most, aspect="auto")
    ax.set_xticks(range(worth.shape[1]), worth.columns)
    ax.set_yticks(range(len(worth)), worth.index)
    for (row, column), points in np.ndenumerate(worth):
        colour = "white" if abs(points) > 0.55 * most else "black"
        ax.text(column, row, f"{points:+.1f}", ha="center", va="center", color=colour)
    ax.figure.colorbar(image, label="points for good")


def draw_large_tables(demon_wins, odd_limit, even_limit):
    advantage = float(even_limit / odd_limit) - 1
    title = f"Even tables suit the Demon better, by {advantage:.0%} in the limit"
    ax = plots.axes(title, "players", "Demon wins", percent="y")
    lines = [("even", float(even_limit), plots.EVIL), ("odd", float(odd_limit), plots.GOOD)]
    for parity, (name, limit, colour) in enumerate(lines):
        exact = demon_wins[demon_wins.index % 2 == parity].astype(float)
        law = limit / np.sqrt(exact.index)
        ax.plot(exact, color=colour, label=f"{name} tables, exact")
        ax.plot(exact.index, law, ":", color=colour, label=f"{limit:.2f} / √N")
    ax.set_ylim(0, 0.75)
    ax.legend()


def draw_suspicion(formula, players):
    chance = sympy.lambdify(list(formula.free_symbols), formula)
    lift = f"from {chance(1):.0%} to {chance(2):.0%}"
    title = f"With {players} players, doubling suspicion lifts good {lift}"
    ax = plots.axes(title, "suspicion, w", "good wins", percent="y")
    grid = np.linspace(0, 6, 121)
    ax.plot(grid, chance(grid), color=plots.GOOD)
    for w in 1, 2:
        ax.plot(w, chance(w), "o", color=plots.GOOD)
        ax.annotate(
            f"w = {w}: {chance(w):.1%}", (w, chance(w)), (8, -12), textcoords="offset points"
        )
    ax.set(xlim=(0, 6), ylim=(0, 1))
