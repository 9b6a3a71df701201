"""Tables and figures for "What is information worth?", from the experiments in data/."""

import json

import numpy as np
import pandas as pd
from files import ROOT, read_table

from helpers.evils import HABITS, RIVALS
from helpers.worth import pooled
from lastalive import plots
from lastalive import trouble_brewing as tb

SHEET = ROOT / "src" / "lastalive" / "plots" / "cheat_sheet.json"
SKILLS = {"random": 0, "middling": 0.5, "reasoning": 1}
PLANS = {
    "pass at four": {},
    "skip day 1": {"skip_day_1": True},
    "pass when even": {"pass_at": range(4, 16, 2)},
}


def fingerprint(games: pd.DataFrame) -> int:
    """The days that a run's first 20 games took, which is quick to check."""
    return int(games.days[:20].sum())


def experiment(name: str) -> pd.DataFrame:
    """An experiment's table, once the start of each of its 8-player runs has been replayed."""
    table = read_table(f"brewing_{name}.csv")
    runs = table.query("players == 8")
    for run in runs.drop_duplicates("town" if name == "worth" else None).to_dict("records"):
        town = tb.Town(run.get("skill", SKILLS[run.get("town", "reasoning")]))
        options = {}
        if "plan" in run:
            town = tb.Town(town.skill, **PLANS[run["plan"]])
        elif "habit" in run:
            options = {"model": HABITS[run["habit"]]}
        elif "evil" in run:
            options = dict(zip(["model", "expects"], RIVALS[run["evil"]]))
        elif name == "no_abilities":
            town, options = tb.Town(0), {"model": tb.NO_ABILITIES}
        replayed = tb.simulate(8, town, 20, seed=run["seed"], **options)
        assert fingerprint(replayed) == run["first_days"], f"rerun the experiment for {name}"
    return table


def _with_margin(table: pd.DataFrame, value: str, form: str = "+.1f") -> pd.Series:
    margin = (table.high - table.low) / 2
    digits = form.removeprefix("+")
    text = [f"{100 * x:{form}} ± {100 * half:{digits}}" for x, half in zip(table[value], margin)]
    return pd.Series(text, table.index)


def _grid(table: pd.DataFrame, rows, columns, value: str, form: str = "+.1f") -> pd.DataFrame:
    """Percentage points with their margins, in the order that the table has them."""
    cells = table.assign(text=_with_margin(table, value, form))
    grid = cells.pivot_table("text", rows, columns, aggfunc="first", sort=False, fill_value="")
    return grid.rename_axis(columns=None)


def rate(games: pd.DataFrame) -> None:
    template = (
        "Good wins {good_wins:.0%} of {games} games, with an interval of {low:.0%} to {high:.0%}."
    )
    print(template.format(**tb.win_rate(games)))


def errors_from_exact(table: pd.DataFrame) -> pd.Series:
    """How many standard errors each simulated rate is from the exact one."""
    errors = (table.good_wins - table.exact) / np.sqrt(
        table.exact * (1 - table.exact) / table.games
    )
    return errors.set_axis(table.players)


def beside_exact(table: pd.DataFrame) -> pd.DataFrame:
    columns = {"simulated": _with_margin(table, "good_wins", ".1f"), "exact": 100 * table.exact}
    return pd.DataFrame(columns).round(1).set_axis(table.players)


def wins_by_skill(skill: pd.DataFrame) -> pd.DataFrame:
    return _grid(skill, "players", "skill", "good_wins", ".0f")


def draw_skill(skill: pd.DataFrame) -> None:
    title = "Reasoning turns an even game into nine wins in ten"
    ax = plots.axes(title, "Players", "Good wins", percent="y")
    for dial, name, colour in (
        (0, "random", plots.GREY),
        (0.5, "middling", "#56B4E9"),
        (1, "reasoning", plots.GOOD),
    ):
        line = skill[skill.skill == dial]
        bars = line.good_wins - line.low, line.high - line.good_wins
        ax.errorbar(line.players, line.good_wins, bars, fmt="o", color=colour)
        place = line.players.iloc[-1], line.good_wins.iloc[-1]
        ax.annotate(name, place, (10, -3), textcoords="offset points", color=colour)
    ax.axhline(0.5, color=plots.GREY, linewidth=0.6)
    ax.set(ylim=(0.2, 1), xlim=(4.5, 16.5), xticks=range(5, 16))


def skill_that_wins(skill: pd.DataFrame, rates: list[float]) -> pd.Series:
    """The setting of the dial at which tables of 5 to 9 win each share of games, on average."""
    curve = skill.query("players <= 9").groupby("skill").good_wins.mean()
    dials = np.interp(rates, curve, curve.index, left=np.nan).round(2)
    return pd.Series(dials, [f"{rate:.0%}" for rate in rates], name="skill")


def average_worth(worth: pd.DataFrame) -> pd.DataFrame:
    """Each character's worth to each town, averaged over the table sizes."""
    return pooled(worth, ["town", "kind", "character"], "worth")


def worth_by_size(worth: pd.DataFrame) -> pd.DataFrame:
    """In points, for the reasoning town: best first within each kind."""
    table = worth.query("town == 'reasoning'").assign(worth=lambda t: 100 * t.worth)
    grid = table.pivot_table("worth", ["kind", "character"], "players", sort=False)
    grid["mean"] = grid.mean(axis=1)
    best_first = [
        kind.sort_values("mean", ascending=False) for _, kind in grid.groupby("kind", sort=False)
    ]
    return pd.concat(best_first).round(1) + 0.0


def margins(worth: pd.DataFrame) -> pd.DataFrame:
    """The widest 95% margin of any character, in points."""
    both = pd.concat([worth, average_worth(worth).assign(players="mean")])
    widest = both.assign(margin=100 * (both.high - both.worth))
    return widest.pivot_table("margin", "town", "players", aggfunc="max", sort=False).round(1)


def draw_two_towns(worth: pd.DataFrame) -> None:
    order = worth_by_size(worth).index.get_level_values("character").drop("Imp")
    title = "What each character is worth, at 7 to 10 players"
    ax = plots.axes(title, "Points for good, against an average character of its kind", height=6)
    for town, colour, shift in ("reasoning", plots.GOOD, -0.15), ("middling", plots.GREY, 0.15):
        rows = average_worth(worth[worth.town == town]).set_index("character").loc[order]
        places, margin = np.arange(len(rows)) + shift, 100 * (rows.high - rows.worth)
        ax.errorbar(100 * rows.worth, places, xerr=margin, fmt="o", color=colour, label=town)
    for last_of_kind in "Townsfolk", "Outsider":
        ax.axhline(np.flatnonzero(rows.kind == last_of_kind)[-1] + 0.5, color="#DDDDDD")
    ax.axvline(0, color=plots.GREY, linewidth=0.6)
    ax.set(yticks=range(len(order)), yticklabels=order, ylim=(len(order) - 0.4, -0.6))
    ax.legend(title="Town", loc="upper left")


def rank_agreement(worth: pd.DataFrame) -> pd.Series:
    """Spearman's correlation between the two towns' rankings within each kind."""
    both = average_worth(worth).pivot_table("worth", ["kind", "character"], "town", sort=False)
    kinds = both.drop("Demon").groupby("kind", sort=False)
    return kinds.apply(lambda kind: kind.reasoning.corr(kind.middling, method="spearman")).round(2)


def best_against_worst() -> pd.DataFrame:
    """Points between the best and the worst third of bags: as the worths predict, and as played."""
    bags = read_table("brewing_new_bags.csv").set_index("players")
    best, worst = bags[bags.third == "best"], bags[bags.third == "worst"]
    gap = best.good_wins - worst.good_wins
    half = np.hypot(best.high - best.low, worst.high - worst.low) / 2
    played = pd.DataFrame({"gap": gap, "low": gap - half, "high": gap + half})
    predicted = (100 * (best.total_worth - worst.total_worth)).round(1)
    return pd.DataFrame({"predicted": predicted, "played": _with_margin(played, "gap", ".1f")})


def gain_from(passing: pd.DataFrame, plan: str) -> pd.DataFrame:
    """Points that a plan adds to good's chance: at each size, then on average by parity."""
    rows = passing.query("plan == @plan")
    parity = rows.assign(players=np.where(rows.players % 2, "odd tables", "even tables"))
    both = pd.concat([rows.astype({"players": str}), pooled(parity, ["players", "town"], "change")])
    return _grid(both.reset_index(drop=True), "players", "town", "change")


def points_by_habit(habits: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"for good": _with_margin(habits, "change")}).set_axis(habits.habit)


def against_strongest(strongest: pd.DataFrame) -> pd.DataFrame:
    """Good's wins at each size, and their mean change from the default evil's games."""
    wins = (100 * strongest.pivot_table("good_wins", "evil", "players", sort=False)).round(0)
    change = pooled(strongest, ["evil"], "change").set_index("evil")
    return wins.astype(int).assign(change=_with_margin(change, "change"))


def sheet_figures() -> dict:
    """The figures that the cheat sheet prints, in percentage points."""
    worth = average_worth(read_table("brewing_worth.csv"))
    wins = read_table("brewing_skill.csv").pivot(
        index="players", columns="skill", values="good_wins"
    )
    passing = read_table("brewing_passing.csv")
    by_parity = passing.assign(players=np.where(passing.players % 2, "odd", "even"))
    both = pd.concat([passing.astype({"players": str}), by_parity])
    gains = both.groupby(["plan", "players", "town"]).change.mean()
    by_town = worth.pivot(index="character", columns="town", values="worth")
    return {
        "worth": (100 * by_town).round(1).add(0.0).to_dict(),
        "wins": {
            town: [None if np.isnan(x) else round(100 * x) for x in wins[dial]]
            for town, dial in SKILLS.items()
        },
        "gain": {", ".join(key): round(100 * gain, 1) for key, gain in gains.items()},
    }


def sheet_is_current() -> bool:
    return json.loads(SHEET.read_text("utf-8")) == sheet_figures()
