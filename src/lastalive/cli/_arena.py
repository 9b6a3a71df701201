"""lastalive werewolf arena and tournament, and how the command line names an agent."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from lastalive._checks import printable
from lastalive.cli._common import CORES, Csv, Seed, Workers, count_option, print_table

NAMES = "killer-queen, sleuth, talker, random, module:Class or file.py:Class"
GUEST = "a guest's command with {host} and {port} in it"
AgentName = Annotated[str, typer.Option(metavar="NAME", help=f"{NAMES}.")]
Fitted = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table from `fit`, for --agent sleuth.")
]
Players = Annotated[int, count_option("From 3 to 18.")]
Games = Annotated[int, count_option("Games to play, in sets of 100.")]
Logs = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write each game as PLAYERS-SEED-NUMBER.log.")
]
Listen = Annotated[str, typer.Option(metavar="HOST", help="The address that guests connect to.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="A guest's time to connect, and for each reply.")
]


def arena(
    players: Players = 5,
    agent: Annotated[str, typer.Option(metavar="NAME", help=f"{NAMES}; or {GUEST}.")] = (
        "killer-queen"
    ),
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The other seats; repeat for a mix [default: talker]"),
    ] = None,
    games: Games = 1_000,
    seed: Seed = 0,
    workers: Workers = CORES,
    logs: Logs = None,
    likelihoods: Fitted = None,
    listen: Listen = "127.0.0.1",
    timeout: Timeout = 10,
    csv: Csv = False,
) -> None:
    """Seat one agent among others, and report its win rates with 95% intervals."""
    from lastalive import werewolf

    others, save = against or ["talker"], _saver(logs, players, seed)
    hero, *mix = _entries([agent, *others], listen, timeout)
    table = werewolf.arena(
        agent_from(agent, likelihoods) if likelihoods else hero, mix,
        players=players, games=games, seed=seed, workers=workers,
        on_game=(lambda game: save(game.number, game.log)) if save else None,
    )  # fmt: skip
    if not csv:
        first, *rest = [printable(_split(text)[0] or text) for text in (agent, *others)]
        print(f"{first} among {', '.join(rest)}: {players} players, seed {seed}")
    print_table(table, csv)


def tournament(
    agent: Annotated[
        list[str],
        typer.Option(
            metavar="[NAME=]AGENT",
            help=f"Repeat for each one: {NAMES}; sleuth:FILE.json from `fit`; or {GUEST}.",
        ),
    ],
    players: Players = 5,
    games: Games = 1_000,
    always: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give this agent one seat at every table.")
    ] = None,
    seed: Seed = 0,
    workers: Workers = CORES,
    logs: Logs = None,
    listen: Listen = "127.0.0.1",
    timeout: Timeout = 10,
    csv: Annotated[
        bool, typer.Option("--csv", help="Print one CSV table, with conduct in the 'all' rows.")
    ] = False,
) -> None:
    """Draw each set's table from a pool of agents, and report standings and conduct."""
    from lastalive import werewolf

    standings, conduct, _ = werewolf.tournament(
        _entries(agent, listen, timeout), players=players, games=games, always=always, seed=seed,
        workers=workers, on_log=_saver(logs, players, seed),
    )  # fmt: skip
    if csv:
        print_table(standings.merge(conduct.assign(role="all").astype(object), how="left"), csv)
        return
    overall = standings.role == "all"
    print(f"Standings: {players} players, seed {seed}, 95% intervals by set")
    print_table(standings[overall].drop(columns="role"), csv)
    print("\nBy role")
    print_table(standings[~overall], csv)
    print("\nConduct")
    print_table(conduct, csv)


def agent_from(name: str, likelihoods: Path | None) -> Any:
    from lastalive import werewolf

    sys.path.append(os.getcwd())  # So that module:Class finds the user's own modules.
    if likelihoods is None:
        return name
    if name != "sleuth":
        raise ValueError("--likelihoods goes with --agent sleuth")
    return partial(werewolf.Sleuth, werewolf.read_likelihoods(likelihoods))


def _entries(texts: list[str], listen: str, timeout: float) -> list[Any]:
    """Each [NAME=]AGENT as the library takes it. The same text twice is the same agent."""
    from lastalive import werewolf

    entries = {}
    for text in texts:
        name, rest = _split(text)
        program, space, _ = rest.partition(" ")
        if "{port}" in rest or (space and shutil.which(program)):
            agent: Any = werewolf.Guest(rest, host=listen, timeout=timeout)
        elif fitted := re.fullmatch(r"sleuth:(.*\.json)", rest, re.IGNORECASE):
            agent = agent_from("sleuth", Path(fitted[1]))
        else:
            agent = agent_from(rest, None)
        entries[text] = (name, agent) if name else agent
    return [entries[text] for text in texts]


def _split(text: str) -> tuple[str, str]:
    """[NAME=]AGENT in two parts. An = in the path of a file, as in lr=1/a.py:A, names nothing."""
    named = re.fullmatch(r"\s*([\w.-]+)\s*=(.*)", text, re.DOTALL)
    is_file = os.path.isfile(text.rpartition(":")[0])
    return (named[1], named[2].strip()) if named and not is_file else ("", text)


def _saver(folder: Path | None, players: int, seed: int) -> Callable[[int, str], None] | None:
    """A function that writes a game's log, but never over a different one."""
    from lastalive.saving import write_whole

    if folder is None:
        return None
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--logs must be a folder, and {folder} is not")

    def save(number: int, log: str) -> None:
        path, data = folder / f"{players}-{seed}-{number:06}.log", log.encode()
        if path.exists() and not (path.is_file() and path.read_bytes() == data):
            raise ValueError(f"{path} is from another run; give --logs another folder, or empty it")
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)

    return save
