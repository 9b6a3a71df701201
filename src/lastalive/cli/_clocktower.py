"""lastalive clocktower ..."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastalive.cli._common import (
    Csv,
    Seed,
    chance_option,
    count_option,
    group,
    number,
    print_table,
    sizes,
    takes,
)

if TYPE_CHECKING:
    from lastalive.clocktower import Setup

app = group("Blood on the Clocktower, for a town that executes at random.")
Players = Annotated[str, typer.Option(metavar="N|N-M", help="Players alive: 7, or a range, 7-15.")]


def _setups(
    players: Players = "7-15",
    minions: Annotated[
        int | None, count_option("Minions alive [default: the official number]")
    ] = None,
    character: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="scarlet-woman, saint, mayor, soldier, monk or slayer. May be repeated.",
        ),
    ] = None,
    suspicion: Annotated[
        Fraction,
        typer.Option(parser=number, metavar="W", help="How much likelier evil is to be executed."),
    ] = Fraction(1),
    pass_at: Annotated[
        list[int] | None, count_option("Pass with this many alive, not at four. May be repeated.")
    ] = None,
    never_pass: Annotated[bool, typer.Option("--never-pass", help="Execute every day.")] = False,
    night_first: Annotated[bool, typer.Option("--night-first", help="Start at nightfall.")] = False,
    *,
    unofficial_minions: int | None = None,  # For the sizes that have no official number.
) -> "list[Setup]":
    from lastalive.clocktower._setup import Setup, official_minions

    if never_pass and pass_at:
        raise ValueError("give --pass-at or --never-pass, not both")
    options: dict[str, Any] = {"characters": character or (), "suspicion": suspicion}
    options |= {"pass_at": () if never_pass else pass_at or (4,), "night_first": night_first}
    setups = []
    for size in sizes(players):
        usual = official_minions(size) or unofficial_minions
        setups.append(Setup(size, usual if minions is None else minions, **options))
    return setups


def _print_rows(rows: list[tuple[Any, ...]], columns: str, csv: bool) -> None:
    import pandas as pd

    print_table(pd.DataFrame(rows, columns=columns.split()), csv)


@app.command()
def basic(players: Players = "7-15", csv: Csv = False) -> None:
    """The Demon's chance without Minions."""
    from lastalive import clocktower

    print_table(clocktower.basic_table(sizes(players)), csv)


@app.command("skip-day-1")
@takes(_setups)
def skip_day_1(setups: "list[Setup]", csv: Csv = False) -> None:
    """Executing on day 1 against skipping it."""
    from lastalive import clocktower

    print_table(clocktower.skip_day_1_table(setups), csv)


@app.command()
@takes(_setups)
def simulate(
    setups: "list[Setup]",
    games: Annotated[int, count_option("Games for each table size.")] = 1_000_000,
    seed: Seed = 0,
    csv: Csv = False,
) -> None:
    """Simulated games, beside the exact odds."""
    from lastalive import clocktower

    table = clocktower.simulation_table(setups, games, seed=seed)
    if csv:
        return print_table(table, csv)
    print(f"{games:,} games for each size, seed {seed}. Low to high is a 95% interval.\n")
    rates = table.filter(regex="^(players|evil_team|(good|evil)_(win_rate|low|high|exact))$")
    print_table(rates, csv)
    counts = table.drop(columns=[*rates.columns[1:], "games", "seed"]).set_index("players")
    rows = [
        (players, name, row[name], row[name] / games, row[f"{name}_exact"])
        for players, row in counts.iterrows()
        for name in counts.columns[::2]
        if row[f"{name}_exact"]
    ]
    print()
    return _print_rows(rows, "players ending games share exact", csv)


@app.command()
@takes(_setups)
def odds(setups: "list[Setup]", csv: Csv = False) -> None:
    """Each side's exact chance, and each cause's. For a game under way, count only the living."""
    from lastalive import clocktower

    rows = []
    for setup in setups:
        answer = clocktower.odds(setup)
        chances = {"good": answer.good, "evil": answer.evil, **answer.causes}
        rows += [(setup.players, setup.minions, *outcome) for outcome in chances.items()]
    _print_rows(rows, "players minions outcome chance", csv)


@app.command()
@takes(_setups)
def best_plan(setups: "list[Setup]", csv: Csv = False) -> None:
    """When good should pass, beside the plan given. Up to 20 players."""
    from lastalive import clocktower

    rows = []
    for setup in reversed(setups):  # The largest first, so that one past the limit fails at once.
        best = clocktower.best_plan(setup)
        given, most = clocktower.odds(setup).good, clocktower.odds(best).good
        plan = " ".join(map(str, best.pass_at)) or "never"
        rows.append((setup.players, setup.minions, plan, most, given, most - given))
    _print_rows(rows[::-1], "players minions pass_at good_wins with_given_plan gain", csv)


@app.command()
@takes(_setups)
def characters(setups: "list[Setup]", csv: Csv = False) -> None:
    """What adding each character is worth to good."""
    from lastalive import clocktower

    print_table(clocktower.character_table(setups), csv)


@app.command()
@takes(_setups)
def skill(
    setups: "list[Setup]",
    chance: Annotated[Fraction, chance_option("Good's chance to reach")] = Fraction(1, 2),
    csv: Csv = False,
) -> None:
    """The suspicion that the town needs. Up to 30 players."""
    from lastalive import clocktower

    rows = [(s.players, s.minions, clocktower.suspicion_needed(s, chance)) for s in setups[::-1]]
    _print_rows(rows[::-1], "players minions suspicion", csv)


@app.command()
@takes(_setups)
def length(
    setups: "list[Setup]",
    up_to: Annotated[int, count_option("Leave out games of more days than this.")] = 30,
    csv: Csv = False,
) -> None:
    """The chance that the game lasts each number of days."""
    from lastalive import clocktower

    rows = [
        (setup.players, days, chance)
        for setup in setups
        for days, chance in clocktower.lengths(setup, up_to).groupby("days").chance.sum().items()
    ]
    _print_rows(rows, "players days chance", csv)


@app.command()
@takes(_setups, unofficial_minions=1)
def fair(setups: "list[Setup]", csv: Csv = False) -> None:
    """The Minion counts closest to even odds, beside the count given (else the official, or 1)."""
    from lastalive import clocktower

    rows = [
        (setup.players, minions, chance, setup.minions, clocktower.odds(setup).good)
        for setup in reversed(setups)
        for minions, chance in clocktower.fair_minions(setup).items()
    ]
    _print_rows(sorted(rows), "players fair_minions good_wins given_minions good_wins_given", csv)


@app.command()
@takes(_setups)
def formula(setups: "list[Setup]", csv: Csv = False) -> None:
    """Good's chance as a formula in the suspicion, w."""
    from lastalive import clocktower

    rows = [(s.players, str(clocktower.suspicion_formula(s))) for s in reversed(setups)][::-1]
    if csv:
        return _print_rows(rows, "players good_wins", csv)
    return print(*(f"{players} players: {text}" for players, text in rows), sep="\n")
