"""lastalive werewolf ..."""

import gc
import logging
from pathlib import Path
from typing import Annotated

import typer

from lastalive.cli._arena import AgentName, Fitted, agent_from, arena, tournament
from lastalive.cli._common import (
    Csv,
    count_option,
    group,
    print_table,
    write_whole,
)

app = group("Werewolf under the rules of the AIWolf contest.")
app.command()(arena)
app.command()(tournament)


@app.command()
def connect(
    host: Annotated[str, typer.Option("-h", "--host", help="The server's address.")],
    port: Annotated[int, count_option("The server's port, often 10000.", "-p", "--port")],
    name: Annotated[
        str | None, typer.Option("-n", "--name", help="The name to play under.")
    ] = None,
    agent: AgentName = "killer-queen",
    role: Annotated[str | None, typer.Option(help="A role to ask for, such as SEER.")] = None,
    seed: Annotated[int | None, count_option("Fix the agent's luck.")] = None,
    likelihoods: Fitted = None,
) -> None:
    """Play on an official AIWolf server until it hangs up."""
    from lastalive import werewolf

    gc.freeze()  # Or a full collection would walk all the libraries while a reply is due.
    logging.basicConfig(format="warning: %(message)s")
    games = werewolf.connect(
        host, port, agent_from(agent, likelihoods), name=name, role=role, seed=seed
    )
    print(f"Games finished: {games}")


@app.command()
def belief(
    log: Annotated[Path, typer.Argument(help="A game in the official format, maybe gzipped.")],
    seat: Annotated[int, count_option("Whose eyes to look through, from 1.")],
    day: Annotated[int, count_option("Which morning, from 0.")],
    agent: AgentName = "killer-queen",
    likelihoods: Fitted = None,
    csv: Csv = False,
) -> None:
    """One seat's role probabilities on one morning of a logged game."""
    from lastalive import werewolf

    game = werewolf.read_log(log)
    if not 0 <= day < game.days:
        raise ValueError(
            f"day must be from 0 to {game.days - 1}: the game was over by day {game.days}"
        )
    view, reviewer = game.view(seat, day), werewolf.make_agent(agent_from(agent, likelihoods))
    try:
        reviewer.start(view)
        table = reviewer.belief(view).reset_index()
    except Exception as error:
        raise werewolf.AgentError(f"agent {agent} in seat {seat} raised {error!r}") from error
    print_table(table if csv else table.round(4), csv)


@app.command()
def fit(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs, or folders of them.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to write.")],
) -> None:
    """Fit sleuth's likelihoods to logged games."""
    from tqdm import tqdm

    from lastalive import werewolf

    files = [
        file
        for path in logs
        for file in (
            sorted([*path.rglob("*.log"), *path.rglob("*.log.gz")]) if path.is_dir() else [path]
        )
    ]
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"--out must be a file in a folder that exists, not {out}")
    if out.name.endswith((".log", ".log.gz")) or out.resolve() in map(Path.resolve, files):
        raise ValueError(f"--out names a log, {out}; choose a .json file")
    with tqdm(files, unit="log", disable=None, leave=False) as progress:
        fitted = werewolf.fit(map(werewolf.read_log, progress))
    write_whole(out, fitted.to_json().encode())
    print(
        f"Fitted {fitted.games[5]} five-player and {fitted.games[15]} fifteen-player games: {out}"
    )
