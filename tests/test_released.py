"""What was released keeps working: names, parameters, fields, columns, flags and files.

`released/` holds what commits 58fdf4e and a7d7e19 offered and wrote. At a release, add to it:
`uv run python tests/test_released.py > tests/released/interface.txt`.
"""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import typer

from lastalive import clocktower, night_king, werewolf
from lastalive import trouble_brewing as tb
from lastalive.chain import Chain, End
from lastalive.cli import app, run

RELEASED = Path(__file__).parent / "released"
MODULES = ["chain", "clocktower", "night_king", "werewolf", "plots", "display"]
MODULES += ["trouble_brewing", "saving"]
RECORD, LOG = (RELEASED / "record.txt").read_text("utf-8"), werewolf.read_log(RELEASED / "game.log")
SETUP, COIN = clocktower.Setup(7), Chain(lambda _: {End("heads"): 1, End("tails"): 1}, 0)
TABLES = {
    "Chain.lengths": COIN.lengths,
    "Chain.simulate": lambda: COIN.simulate(1),
    "Chain.simulate rows": lambda: COIN.simulate(1, rows=True),
    "Chain.transitions": COIN.transitions,
    "basic_table": lambda: clocktower.basic_table([7]),
    "character_table": lambda: clocktower.character_table([7]),
    "simulation_table": lambda: clocktower.simulation_table([7]),
    "skip_day_1_table": lambda: clocktower.skip_day_1_table([7]),
    "positions": lambda: clocktower.positions(SETUP),
    "lengths": lambda: clocktower.lengths(SETUP),
    "simulate": lambda: clocktower.simulate(SETUP, 1),
    "one_war": lambda: night_king.one_war(2, 2).trajectory,
    "war_table": lambda: night_king.war_table(2, 2, 1),
    "sweep": lambda: night_king.sweep(2, 2, 1, 1),
    "arena": lambda: werewolf.arena("random", "random", games=1),
    "compare": lambda: werewolf.compare("random", "random", "random", games=1),
    "role_probabilities": lambda: werewolf.role_probabilities(LOG.view(1, 1)),
    "beliefs": lambda: werewolf.beliefs(LOG, 1),
    "score": lambda: werewolf.score([LOG]),
    "Results.standings": lambda: werewolf.tournament(["random", "talker"], games=1).standings,
    "Results.conduct": lambda: werewolf.tournament(["random", "talker"], games=1).conduct,
    "Solution": lambda: [name for name in vars(tb.solve(RECORD)) if name[0] != "_"],
    "Solution.seats": lambda: tb.solve(RECORD).seats,
    "Solution.likeliest": lambda: tb.solve(RECORD).likeliest(),
    "Square.chances": lambda: [" ".join(square().chances._fields)],
    "tb.simulate": lambda: tb.simulate(5, games=1),
    "win_rate": lambda: tb.win_rate(tb.simulate(5, games=1)),
    "bag_odds": lambda: tb.bag_odds("Chef Monk Mayor Spy Imp", 1),
}
QUESTIONS = "basic skip-day-1 simulate odds best-plan characters skill length fair formula"
COMMANDS = [
    *(f"clocktower {name} --players 5" for name in QUESTIONS.split()),
    "night-king odds --living 2 --dead 2",
    "night-king army --dead 2",
    "night-king simulate --living 2 --dead 2",
    "night-king sweep --dead 2 --max-living 1 --step 1 --workers 1",
    "werewolf arena --games 1 --workers 1",
    "werewolf belief game.log --seat 1 --day 1",
    "werewolf score game.log",
    "werewolf tournament --agent random --agent talker --games 1 --workers 1",
    "trouble-brewing solve record.txt",
    "trouble-brewing bag Chef Monk Mayor Spy Imp --games 1 --workers 1",
]


def square():
    return tb.Square(tb.read_record(RECORD), tb.Model(), np.random.default_rng(0))


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name} takes {parameter.name}"
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{name} can do without {parameter.name}"
        if isinstance(parameter.default, int | float | Fraction | str | range):
            yield f"{name} has {parameter.name}={parameter.default}"


def names():
    for module in MODULES:
        package = importlib.import_module(f"lastalive.{module}")
        for public in package.__all__:
            yield (name := f"{module}.{public}")
            value = getattr(package, public)
            if inspect.isfunction(value):
                yield from parameters(name, value)
            elif inspect.isclass(value) and not issubclass(value, Exception):
                yield from parameters(name, value)
                yield from members(name, value)


def members(name, kind):
    if hasattr(kind, "_fields"):  # Programs unpack a named tuple, so it cannot grow.
        yield f"{name} is exactly {' '.join(kind._fields)}"
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    for member, value in inspect.getmembers(kind):
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(value):
                yield from parameters(f"{name}.{member}", value)


def flags(command, path="lastalive"):
    for option in command.params:
        yield from (f"{path} {flag}" for flag in option.opts)
        if not option.required:
            yield f"{path} can do without {option.opts[-1]}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{path} {name}")


def columns():
    for name, make in TABLES.items():
        yield from (f"{name} has the column {column}" for column in make())
    for command in COMMANDS:
        with contextlib.chdir(RELEASED), contextlib.redirect_stdout(io.StringIO()) as printed:
            assert run([*shlex.split(command), "--csv"]) == 0
        heading = printed.getvalue().splitlines()[0]
        yield from (f"{command} has the column {column}" for column in heading.split(","))


def interface():
    return dict.fromkeys([*names(), *flags(typer.main.get_command(app)), *columns()])


def test_the_released_interface_is_still_there():
    released, offered = (RELEASED / "interface.txt").read_text("utf-8").splitlines(), interface()
    assert len(released) > 500 and [fact for fact in released if fact not in offered] == []
    for fact in offered:  # A new parameter of an old function needs a default.
        name, takes, parameter = fact.partition(" takes ")
        if takes and name in released and " " not in parameter and fact not in released:
            assert f"{name} can do without {parameter}" in offered


def test_a_released_log_opens_whole():
    lines = [line.split(",") for line in (RELEASED / "game.log").read_text("utf-8").splitlines()]
    log = werewolf.read_log(RELEASED / "game.log")
    assert log.days == int(lines[-1][0])
    view = log.view(1, log.days - 1)
    said = [line for line in lines if line[1] == "talk" and int(line[0]) < log.days - 1]
    heard = [event for event in view.events if isinstance(event, werewolf.Talk)]
    assert said and [talk.speaker for talk in heard] == [int(line[4]) for line in said]
    assert view.role == lines[0][3]


def test_a_released_record_opens_whole():
    record = tb.read_record(RECORD)
    written = [line for line in RECORD.splitlines() if line and not line.startswith("#")]
    assert [line for line in str(record).splitlines() if line] == written
    assert (record.me, record.trusted, record.not_in_play) == (0, (1,), ("Baron",))
    assert record.events[2] == tb.Nomination(6, 5, fatal=True) and record.alive == (0, 1, 2, 5, 8)
    assert tb.solve(record).seats.demon.sum() == pytest.approx(1)


def leaves(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {k: leaf for key in tree for k, leaf in leaves(tree[key], (*path, key)).items()}


def test_released_likelihoods_open_whole():
    written = json.loads((RELEASED / "likelihoods.json").read_text("utf-8"))
    likelihoods = werewolf.read_likelihoods(RELEASED / "likelihoods.json")
    kept = leaves(json.loads(likelihoods.to_json()))
    assert written.pop("format") == 1 and leaves(written).items() <= kept.items()
    sleuth, view = werewolf.Sleuth(likelihoods), werewolf.read_log(RELEASED / "game.log").view(1, 1)
    sleuth.start(view)
    assert sleuth.belief(view).WEREWOLF.sum() == pytest.approx(1)


if __name__ == "__main__":
    print(*interface(), sep="\n")
