"""Plumbing for the Sleuth notebook: following one game, and laying out stored results."""

import json
import logging
from importlib import resources

import pandas as pd
from experiments.werewolf import STRANGERS, fingerprint
from files import read_table

from helpers.following import Followed, among_talkers
from lastalive import plots
from lastalive.werewolf import ROLES, Log, Sleuth, arena

ACQUAINTED = 10  # Games to learn the table, before one is followed.
# A busy machine makes replies slow, and the notebook's output should not depend on that.
logging.getLogger("lastalive").addFilter(lambda record: "100 ms" not in record.getMessage())


def first_claims(players: int) -> pd.DataFrame:
    """The share of each role that claims something with its first words, in the shipped counts."""
    text = resources.files("lastalive.werewolf.sleuth").joinpath("likelihoods.json").read_text()
    situations = json.loads(text)["players"][str(players)]["situations"]
    counts = pd.DataFrame(situations["claim day 1, first turn, after nothing"]["unaimed"], ROLES).T
    shares = counts.drop("chances") / counts.loc["chances"]
    return shares.dropna(axis=1).rename_axis("claims").round(2)


def follow_a_villager(players: int, seed: int) -> Followed:
    """Of its games 11 to 30 among talkers, the first in which its villager lives longest."""
    options = {"players": players, "games": 30, "seed": seed}
    return among_talkers(Sleuth, Sleuth.explain, "VILLAGER", len, skip=ACQUAINTED, **options)


def draw_suspicion(game: Followed) -> None:
    by_day = {day: table.WEREWOLF.drop(game.seat) for day, table in game.tables.items()}
    chances = pd.DataFrame(by_day).sort_index()
    wolves = [seat for seat in chances.index if game.log.roles[seat] == "WEREWOLF"]
    found = (chances.loc[wolves].max(axis=1) > 0.5).sum()
    title = f"Of the {len(wolves)} werewolves, Sleuth came to put {found} above 50%"
    plots.draw_game(chances, game.log, title)
    print(f"Sleuth is player {game.seat}. The {game.log.winner.lower()} team wins.")


def best_votes(game: Followed, day: int) -> pd.DataFrame:
    options = game.tables[day].drop(game.seat).nlargest(3, "score")
    return options[["SEER", "WEREWOLF", "worth", "executed", "score"]].round(2)


def second_words(games: int, seed: int) -> pd.DataFrame:
    """What Sleuth says straight after claiming to be the seer, in a set of five among talkers."""
    played, rows = [], []
    arena("sleuth", "talker", games=games, seed=seed, on_game=played.append)
    for game in played:
        talks = Log(game.log).view(game.seat, 1, before_vote=True).talks(1)
        if game.role in ("SEER", "WEREWOLF"):
            said = [talk.text for talk in talks if talk.speaker == game.seat]
            rows.append((game.number + 1, game.role, said[1]))
    return pd.DataFrame(rows, columns=["game", "role", "second words"]).set_index("game")


def stored(*names: str) -> pd.DataFrame:
    """Tables from data/, once it is certain that today's Sleuth is the one that played."""
    table = pd.concat([read_table(name) for name in names], ignore_index=True)
    assert (table.fingerprint == table.players.map(fingerprint)).all()
    return table


def _interval(table: pd.DataFrame, value: str, form: str = ".1f") -> list[str]:
    percent = 100 * table[[value, "low", "high"]].to_numpy()
    return [f"{mid:{form}} ({low:{form}} to {high:{form}})" for mid, low, high in percent]


def _starred(agents: pd.Series) -> pd.Series:
    return agents.where(~agents.isin(STRANGERS), agents + " *")


def standings(results: pd.DataFrame, table: str, players: int = 5) -> pd.DataFrame:
    rows = results.query("table == @table and players == @players and role == 'all'")
    rows = rows.assign(agent=_starred(rows.agent), percent=_interval(rows, "win_rate"))
    return rows.set_index("agent")[["games", "percent"]]


def draw_standings(results: pd.DataFrame, title: str) -> None:
    rows = results.query("table == 'field' and role == 'all'")
    panel = rows.players.astype(str) + " seats"
    rows = rows.assign(panel=panel, agent=_starred(rows.agent))
    plots.draw_rates(rows, title, "win_rate", "agent", "panel")


def by_role(results: pd.DataFrame, table: str, players: int, agents: list[str]) -> pd.DataFrame:
    rows = results.query("table == @table and players == @players and agent in @agents")
    rates = rows.pivot(index="agent", columns="role", values="win_rate")
    return (100 * rates.loc[agents, rows.role.unique()]).round().astype(int)


def own_rates(results: pd.DataFrame) -> pd.DataFrame:
    rows = results.query("agent == 'sleuth' and role == 'all'")
    rows = rows.assign(percent=_interval(rows, "win_rate"))
    return rows.set_index(["players", "table"])[["games", "percent"]]


def gains(ablation: pd.DataFrame, *variants: str) -> pd.DataFrame:
    """Sleuth's gain over each variant in points, for all roles together."""
    rows = ablation.query("role == 'all' and variant in @variants")
    rows = rows.assign(gain=_interval(rows, "gain", "+.1f"))
    return rows.set_index(["variant", "players", "table"])[["games", "gain"]].sort_index()


def rule_gains(ablation: pd.DataFrame, roles: dict[str, str]) -> pd.DataFrame:
    """What each rule gains in points, in the role that it is for."""
    rows = ablation.assign(rule=ablation.variant.str.removeprefix("no "))
    rows = rows[(rows.role == rows.rule.map(roles)) & (rows.players == 5)]
    rows = rows.assign(gain=_interval(rows, "gain", "+.0f"))
    table = rows.pivot(index=["rule", "role"], columns="table", values="gain")
    return table.loc[list(roles)].fillna("")


def log_losses(results: pd.DataFrame) -> pd.DataFrame:
    rows = results.query("question == 'werewolf'").set_index(["players", "believer"])
    return rows[["games", "loss", "low", "high"]].round(2)
