"""Runs of Trouble Brewing games. Each experiment writes a table to data/.

Notebook 10 reads the tables, and replays some games to check that they are still current.
"""

import json
import os

import pandas as pd
from files import read_table, save_table
from helpers.evils import HABITS, RIVALS
from helpers.information import PLANS, SHEET, SKILLS, fingerprint, sheet_figures
from helpers.worth import in_bag, pooled, worth

from lastalive import clocktower
from lastalive import trouble_brewing as tb
from lastalive.saving import write_whole

WORKERS = int(os.environ.get("LASTALIVE_WORKERS", os.cpu_count() or 1))


def run(players: int, town: tb.Town, games: int, seed: int, **options) -> pd.DataFrame:
    return tb.simulate(players, town, games, seed=seed, workers=WORKERS, **options)


def summary(games: pd.DataFrame, seed: int) -> dict:
    return {"seed": seed, **tb.win_rate(games), "first_days": fingerprint(games)}


def change(games: pd.DataFrame, baseline: pd.DataFrame) -> dict:
    """The change in good's chance on the same deals, with its paired 95% interval."""
    gains = 1 * (games.winner == "good") - (baseline.winner == "good")
    mean, half = gains.mean(), 1.96 * gains.sem()
    return {"change": mean, "low": mean - half, "high": mean + half}


def no_abilities(seed: int = 1000) -> None:
    rows = []
    for players in range(5, 16):
        games = run(players, tb.Town(0), 3_000, seed, model=tb.NO_ABILITIES)
        exact = float(clocktower.odds(clocktower.Setup(players)).good)
        rows.append({"players": players, **summary(games, seed), "exact": exact})
    save_table(pd.DataFrame(rows).round(5), "brewing_no_abilities.csv")


def skill(seed: int = 1001) -> None:
    rows = []
    for players in range(5, 16):
        dials = (0, 0.25, 0.5, 0.75, 1) if players < 10 else (0, 0.5, 1) if players < 13 else (0, 1)
        for dial in dials:
            count = 1_000 if players < 10 or dial == 0 else 300 if players < 13 else 50
            games = run(players, tb.Town(dial), count, seed)
            rows.append({"players": players, "skill": dial, **summary(games, seed)})
    save_table(pd.DataFrame(rows).round(5), "brewing_skill.csv")


def characters(seed: int = 1002) -> None:
    """Seven and ten players need more games, since only a Baron brings Outsiders there."""
    sizes = {
        "reasoning": {7: 16_000, 8: 6_000, 9: 6_000, 10: 8_000},
        "middling": {7: 6_000, 8: 4_000, 9: 4_000, 10: 3_000},
    }
    tables = []
    for town, counts in sizes.items():
        for players, count in counts.items():
            games = run(players, tb.Town(SKILLS[town]), count, seed)
            facts = {"town": town, "players": players, "seed": seed, "games": count}
            table = worth(games).assign(**facts, first_days=fingerprint(games))
            tables.append(table[[*facts, *table.columns.drop(list(facts))]])
    save_table(pd.concat(tables).round(5), "brewing_worth.csv")


def new_bags(seed: int = 1003) -> None:
    """Add up the worths of new bags, at other sizes too, and play the best and worst thirds."""
    known = pooled(read_table("brewing_worth.csv"), ["town", "character"], "worth")
    values = known.query("town == 'reasoning'").set_index("character").worth
    rows = []
    for players, count in {6: 3_000, 8: 3_000, 11: 1_200}.items():
        games = run(players, tb.Town(), count, seed)
        games["total"] = in_bag(games) @ values
        thirds = pd.qcut(games.total.round(9), 3, labels=["worst", "middle", "best"])
        for third, part in games.groupby(thirds, observed=True):
            facts = {"players": players, "third": third, "seed": seed}
            rows.append({**facts, "total_worth": part.total.mean(), **tb.win_rate(part)})
    save_table(pd.DataFrame(rows).round(5), "brewing_new_bags.csv")


def passing(seed: int = 1004) -> None:
    """Passing at four is set against never passing, and the other plans against passing at four."""
    rows = []
    for players, count in {6: 2_000, 7: 2_000, 8: 2_000, 9: 2_000, 10: 1_000}.items():
        for town, dial in SKILLS.items():
            baseline = run(players, tb.Town(dial, pass_at=()), count, seed)
            for plan, options in PLANS.items():
                games = run(players, tb.Town(dial, **options), count, seed)
                facts = {"players": players, "town": town, "plan": plan}
                rows.append(facts | summary(games, seed) | change(games, baseline))
                baseline = games if plan == "pass at four" else baseline
    save_table(pd.DataFrame(rows).round(5), "brewing_passing.csv")


def habits(seed: int = 1005) -> None:
    baseline, rows = run(8, tb.Town(), 4_000, seed), []
    for habit, model in HABITS.items():
        games = run(8, tb.Town(), len(baseline), seed, model=model)
        rows.append({"players": 8, "habit": habit} | summary(games, seed) | change(games, baseline))
    save_table(pd.DataFrame(rows).round(5), "brewing_habits.csv")


def strongest(seed: int = 1006) -> None:
    rows = []
    for players, count in {7: 2_000, 8: 2_000, 9: 2_000, 10: 800}.items():
        baseline = run(players, tb.Town(), count, seed)
        for evil, (model, expects) in RIVALS.items():
            games = run(players, tb.Town(), count, seed, model=model, expects=expects)
            rows.append(
                {"players": players, "evil": evil} | summary(games, seed) | change(games, baseline)
            )
    save_table(pd.DataFrame(rows).round(5), "brewing_strongest.csv")


def sheet() -> None:
    """An installed package has no data/, so it carries the figures that its cheat sheet prints."""
    write_whole(SHEET, json.dumps(sheet_figures(), indent=1).encode() + b"\n")


EXPERIMENTS = {
    "no-abilities": no_abilities,
    "skill": skill,
    "characters": characters,
    "new-bags": new_bags,
    "passing": passing,
    "habits": habits,
    "strongest": strongest,
    "sheet": sheet,
}
