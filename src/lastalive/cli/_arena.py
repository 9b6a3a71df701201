"""lastalive werewolf arena, compare and tournament, and how the command line names an agent."""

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
from lastalive.cli._common import CORES, Csv, Seed, Workers, count_option, note, print_table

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
Entrant = Annotated[
    str, typer.Option(metavar="NAME", help=f"{NAMES}; sleuth:FILE.json from `fit`; or {GUEST}.")
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="The other seats; repeat for a mix [default: talker]"),
]
Role = Annotated[
    str | None, typer.Option("--role", metavar="ROLE", help="Play only this role, such as SEER.")
]


def arena(
    players: Players = 5,
    agent: Entrant = "killer-queen",
    against: Against = None,
    games: Games = 1_000,
    role: Role = None,
    why: Annotated[
        bool, typer.Option("--why", help="Add where its votes fell, and how its games ended.")
    ] = False,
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
    play = partial(
        werewolf.arena, agent_from(agent, likelihoods) if likelihoods else hero, mix,
        players=players, games=games, role=role, why=why, seed=seed, workers=workers,
        on_game=(lambda game: save(game.number, game.log)) if save else None,
    )  # fmt: skip
    title = f"{_names(agent)} among {_names(*others)}: {players} players, seed {seed}"
    _report(play, partial(print_table, csv=csv), title, games, csv)


def compare(
    agent: Entrant,
    baseline: Entrant,
    against: Against = None,
    players: Players = 5,
    games: Games = 1_000,
    role: Role = None,
    seed: Seed = 0,
    workers: Workers = CORES,
    listen: Listen = "127.0.0.1",
    timeout: Timeout = 10,
    csv: Csv = False,
) -> None:
    """Give two agents the same seat and deals, and report the first one's gain."""
    from lastalive import werewolf

    others = against or ["talker"]
    hero, rival, *mix = _entries([agent, baseline, *others], listen, timeout)
    play = partial(
        werewolf.compare, hero, rival, mix,
        players=players, games=games, role=role, seed=seed, workers=workers,
    )  # fmt: skip
    who = f"{_names(agent)} in place of {_names(baseline)}, among {_names(*others)}"
    _report(
        play, partial(print_table, csv=csv), f"{who}: {players} players, seed {seed}", games, csv
    )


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

    play = partial(
        werewolf.tournament, _entries(agent, listen, timeout), players=players, games=games,
        always=always, seed=seed, workers=workers, on_log=_saver(logs, players, seed),
    )  # fmt: skip
    title = f"Standings: {players} players, seed {seed}, 95% intervals by set"
    _report(play, partial(_print_results, csv=csv), title, games, csv)


def _print_results(results: Any, csv: bool) -> None:
    standings, conduct, _ = results
    if csv:
        print_table(standings.merge(conduct.assign(role="all").astype(object), how="left"), csv)
        return
    overall = standings.role == "all"
    print_table(standings[overall].drop(columns="role"), csv)
    print("\nBy role")
    print_table(standings[~overall], csv)
    print("\nConduct")
    print_table(conduct, csv)


def _report(
    play: Callable[[], Any], show: Callable[[Any], None], title: str, games: int, csv: bool
) -> None:
    """Print a run's results. If it is cut short, print those so far, and then fail."""
    try:
        results = play()
    except BaseException as error:
        if "partial" in (so_far := vars(error)):
            label = f"partial results, from {so_far['games']:,} of {games:,} games"
            if csv:
                note(label)
            else:
                print(f"{title} ({label})")
            show(so_far["partial"])
            sys.stdout.flush()
        raise
    if not csv:
        print(title)
    show(results)


def _names(*texts: str) -> str:
    return ", ".join(printable(_split(text)[0] or text) for text in texts)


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
