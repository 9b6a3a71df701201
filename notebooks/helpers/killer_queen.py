"""Plumbing for the Killer Queen notebook: following one game, and laying out stored results."""

from collections.abc import Callable
from textwrap import fill

import pandas as pd
from experiments.werewolf import first_set_wins

from helpers.following import Followed, among_talkers
from lastalive import plots
from lastalive.werewolf import ROLES, Execution, KillerQueen, arena

SEARCHED = 200  # Games, to find one worth following.


def follow(role: str, players: int, seed: int, prefer: Callable[[dict], int]) -> Followed:
    """Of its games in this role among talkers, the first of those that `prefer` rates highest."""
    options = {"players": players, "games": SEARCHED, "seed": seed}
    return among_talkers(KillerQueen, KillerQueen.explain, role, prefer, **options)


def attacked_on_day_1(tables: dict[int, pd.DataFrame]) -> bool:
    return tables[1].hostility.max() > 10


def lives_four_days(tables: dict[int, pd.DataFrame]) -> int:
    return min(4, len(tables))


def print_talk(game: Followed, day: int) -> None:
    print(f"Killer Queen is player {game.seat}.")
    for talk in game.log.view(game.seat, day, before_vote=True).talks(day):
        if talk.text not in ("Skip", "Over"):
            line = f"{talk.speaker}: {talk.text.replace('Agent', '')}"
            print(fill(line, 90, subsequent_indent="   "))


def heat_table(game: Followed, day: int) -> pd.DataFrame:
    """The candidates for one day's vote."""
    return game.tables[day].query("candidate").drop(columns="candidate").round(2)


def diary(game: Followed) -> pd.DataFrame:
    """A row for each day on which the seer voted."""
    print(f"Killer Queen is player {game.seat}. The {game.log.winner.lower()} team wins.")
    days = {}
    for day, table in game.tables.items():
        view = game.log.view(game.seat, day + 1)
        execution, dawn = view.events[-2:]
        vote = execution.votes[game.seat]
        days[day] = {
            "it learns": "{} is {}".format(*view.results[day]).lower(),
            "it votes for": vote,
            "heat": round(table.heat[vote], 1),
            "executed": execution.victim,
            "eaten": dawn.victim or "nobody",
        }
    return pd.DataFrame.from_dict(days, orient="index").rename_axis("day")


def draw_heat(game: Followed) -> None:
    log, tables = game.log, game.tables
    heat = pd.DataFrame({day: table.heat.where(table.candidate) for day, table in tables.items()})
    events = log.view(game.seat, log.days).events
    votes = [event.votes.get(game.seat) for event in events if isinstance(event, Execution)]
    hits = sum(log.roles.get(vote) == "WEREWOLF" for vote in votes)
    title = f"As the seer, it votes for a werewolf on {hits} of {len(tables)} days"
    plots.draw_game(heat, log, title, "{:.1f}")


def still_current(*results: pd.DataFrame) -> bool:
    """Whether the first set of each five-player run, and of one larger run, ends as stored."""
    runs = pd.concat(results).query("role == 'all' and (players == 5 or agent == 'no sign flip')")
    return all(
        first_set_wins(run.agent, run.against, run.players, run.seed) == run.first_set_wins
        for run in runs.itertuples()
    )


def percent_won(results: pd.DataFrame) -> pd.DataFrame:
    """By role and table, with half the width of a 95% interval."""
    _print_sample(results)
    rate = results.wins / results.games
    half = 1.96 * (rate * (1 - rate) / results.games) ** 0.5
    won = results.assign(won=[f"{100 * r:.0f} ± {100 * h:.0f}" for r, h in zip(rate, half)])
    grid = won.pivot(index="role", columns=["players", "against"], values="won")
    return grid.loc[[*ROLES, "all"]].fillna("")


def points_gained(results: pd.DataFrame, by: str) -> pd.DataFrame:
    """The gain over all roles in percentage points, with its 95% interval."""
    _print_sample(results)
    return (100 * _overall(results).set_index(["players", by])[["gain", "low", "high"]]).round(1)


def draw_gains(rates: pd.DataFrame) -> None:
    overall = _overall(rates)
    title = f"Killer Queen gains at most {100 * overall.gain.max():.1f} points on a random agent"
    plots.draw_rates(overall, title, "gain", "against", "table")


def draw_ablation(ablation: pd.DataFrame) -> None:
    changes = _overall(ablation)
    worst = changes.loc[changes.gain.idxmin()]
    title = f"The costliest change is '{worst.agent}': {100 * worst.gain:+.1f} points"
    plots.draw_rates(changes, title, "gain", "agent", "table")


def win_rates(results: pd.DataFrame, agent: str) -> pd.DataFrame:
    """One agent's win rate over all roles, at each table."""
    rows = _overall(results[results.agent == agent]).set_index(["players", "against"])
    return rows[["games", "win_rate", "low", "high"]].round(3)


def village_wins(agents: dict[str, type], players: int, games: int, seed: int) -> pd.DataFrame:
    """How often the village wins with the same agent in every seat."""
    tables = [arena(a, a, players=players, games=games, seed=seed) for a in agents.values()]
    villages = pd.concat(tables).query("role == 'village'").set_axis(list(agents))
    return villages[["games", "win_rate", "low", "high"]].round(3)


def _overall(results: pd.DataFrame) -> pd.DataFrame:
    overall = results.query("role == 'all'")
    return overall.assign(table=overall.players.astype(str) + " players")


def _print_sample(results: pd.DataFrame) -> None:
    games = results.groupby("players").games.max()
    sizes = " and ".join(f"{count:,} games of {players}" for players, count in games.items())
    print(f"Seed {results.seed.iloc[0]}; {sizes} players for each result.")
