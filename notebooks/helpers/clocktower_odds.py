"""Figures for notebook 1. Each title is made from the numbers drawn."""

from lastalive import plots


def draw_game(game, good_wins):
    """Every dawn of the game, with good's chance from there."""
    start = game.states[0]
    players = start[0] + start[1] + 1

    def label(state):
        good, minions, _ = state
        living = f"{good} good, {minions} Minion{'s' * (minions != 1)}"
        return f"{living}\ngood's chance {good_wins[state]}"

    good, evil = "Demon executed", "evil wins today"
    ax = plots.draw_chain(
        game,
        f"With {players} players, good wins {good_wins[start]} of its games",
        label=label,
        outcome=lambda ending: good if ending.winner == "good" else evil,
        colours={good: plots.GOOD, evil: plots.EVIL},
    )
    ax.figure.set_figwidth(max(8, 8 + 1.3 * (players - 8)))


def draw_gain_by_skipping(skip):
    points = 100 * skip.good_change.astype(float)
    helped = ", ".join(map(str, skip.players[points > 0])) or "none of these"
    title = f"For a town that guesses, skipping day 1 helps at tables of {helped}"
    ax = plots.axes(title, "players", "change in good's chance (points)")
    bars = ax.bar(skip.players, points, color=[plots.GOOD if p > 0 else plots.EVIL for p in points])
    ax.bar_label(bars, fmt="%+.1f", padding=3)
    ax.set_xticks(skip.players)
    ax.margins(y=0.12)
