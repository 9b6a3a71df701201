"""lastalive werewolf ..."""

import gc
import logging
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastalive.cli._common import (
    CORES,
    Csv,
    Seed,
    Workers,
    count_option,
    group,
    print_table,
    write_whole,
)

if TYPE_CHECKING:
    from lastalive.werewolf import Played

app = group("Werewolf under the rules of the AIWolf contest.")
NAMES = "killer-queen, sleuth, talker, random, module:Class or file.py:Class"
AgentName = Annotated[str, typer.Option(metavar="NAME", help=f"{NAMES}.")]
Fitted = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table from `fit`, for --agent sleuth.")
]


def _agent(name: str, likelihoods: Path | None) -> Any:
    from lastalive import werewolf

    sys.path.append(os.getcwd())  # So that module:Class finds the user's own modules.
    if likelihoods is None:
        return name
    if name != "sleuth":
        raise ValueError("--likelihoods goes with --agent sleuth")
    return partial(werewolf.Sleuth, werewolf.read_likelihoods(likelihoods))


@app.command()
def arena(
    players: Annotated[int, count_option("5 or 15.")] = 5,
    agent: AgentName = "killer-queen",
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The other seats; repeat for a mix [default: talker]"),
    ] = None,
    games: Annotated[int, count_option("Games to play, in sets of 100.")] = 1_000,
    seed: Seed = 0,
    workers: Workers = CORES,
    logs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each game here as PLAYERS-SEED-NUMBER.log."),
    ] = None,
    likelihoods: Fitted = None,
    csv: Csv = False,
) -> None:
    """Seat one agent among others, and report its win rates with 95% intervals."""
    from lastalive import werewolf

    def save(game: "Played") -> None:
        assert logs
        logs.mkdir(parents=True, exist_ok=True)
        write_whole(logs / f"{players}-{seed}-{game.number:06}.log", game.log.encode())

    if logs and logs.exists() and not logs.is_dir():
        raise ValueError(f"--logs must be a folder, and {logs} is not")
    others = against or ["talker"]
    table = werewolf.arena(
        _agent(agent, likelihoods), others, players=players, games=games, seed=seed,
        workers=workers, on_game=save if logs else None,
    )  # fmt: skip
    if not csv:
        print(f"{agent} among {', '.join(others)}: {players} players, seed {seed}")
    print_table(table, csv)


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
        host, port, _agent(agent, likelihoods), name=name, role=role, seed=seed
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
    view, reviewer = game.view(seat, day), werewolf.make_agent(_agent(agent, likelihoods))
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
