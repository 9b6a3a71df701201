"""lastalive clocktower ..."""

import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lastalive.cli._common import (
    Csv,
    Seed,
    chance_option,
    count_option,
    group,
    note,
    number,
    print_rows,
    print_table,
    sizes,
)

if TYPE_CHECKING:
    from lastalive.clocktower import Setup

app = group("Blood on the Clocktower, for a town that executes at random.")
USUAL = "7-15"
Players = Annotated[str, typer.Option(metavar="N|N-M", help="Players alive: 7, or a range, 7-15.")]
Minions = Annotated[int | None, count_option("Minions alive [default: the official number]")]
Cast = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="scarlet-woman, saint, mayor, soldier, monk or slayer. May be repeated.",
    ),
]
Suspicion = Annotated[
    Fraction | None,
    typer.Option(
        parser=number, metavar="W", help="How much likelier evil is to be executed [default: 1]"
    ),
]
Unknown = Annotated[Fraction | None, typer.Option(parser=number, hidden=True)]
PassAt = Annotated[
    list[int] | None, count_option("Pass with this many alive, not at four. May be repeated.")
]
NeverPass = Annotated[bool, typer.Option("--never-pass", help="Execute every day.")]
NightFirst = Annotated[bool, typer.Option("--night-first", help="Start at nightfall.")]
Decimal = Annotated[
    bool,
    typer.Option("--decimal", help="Decimals only: far faster than fractions at large tables."),
]


@app.command()
def basic(players: Players = USUAL, csv: Csv = False) -> None:
    """The Demon's chance without Minions."""
    from lastalive import clocktower

    print_table(clocktower.basic_table(sizes(players)), csv)


@app.command("skip-day-1")
def skip_day_1(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """Executing on day 1 against skipping it."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal
    )
    table = clocktower.skip_day_1_table(setups)
    print_table(table if csv else table.assign(good_change=table.good_change.map(_points)), csv)


@app.command()
def simulate(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    games: Annotated[int, count_option("Games for each table size.")] = 1_000_000,
    seed: Seed = 0,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """Simulated games, beside the exact odds."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal
    )
    table = clocktower.simulation_table(setups, games, seed=seed)
    if csv:
        return print_table(table, csv)
    print(f"{games:,} games for each size, seed {seed}. Low to high is a 95% interval.\n")
    rates = table.filter(regex="^(players|evil_team|(good|evil)_(win_rate|low|high|exact))$")
    print_table(rates.join(table.filter(["stalemate_exact"])), csv)
    counts = table.drop(columns=[*rates.columns[1:], "games", "seed"]).set_index("players")
    rows = [
        (size, name, counts[name][size], counts[name][size] / games, counts[f"{name}_exact"][size])
        for size in counts.index
        for name in counts.columns[::2]
        if counts[f"{name}_exact"][size]
    ]
    print()
    return print_rows(rows, "players ending games share exact", csv)


@app.command()
def odds(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """Each side's exact chance, and each cause's. For a game under way, count only the living."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal
    )
    rows = []
    for setup in _largest_first(setups):
        answer = clocktower.odds(setup)
        chances = {"good": answer.good, "evil": answer.evil}
        if answer.stalemate:
            chances["stalemate"] = answer.stalemate
        rows += [(setup.players, setup.minions, *row) for row in (chances | answer.causes).items()]
    _print_by_size(rows, "players minions outcome chance", csv)


@app.command()
def best_plan(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    csv: Csv = False,
) -> None:
    """When good should pass, beside the plan given. Up to 20 players."""
    from lastalive import clocktower

    setups = _setups(players, minions, character, suspicion, pass_at, never_pass, night_first)
    rows = []
    for setup in _largest_first(setups):
        best = clocktower.best_plan(setup)
        given, most = clocktower.odds(setup).good, clocktower.odds(best).good
        plan = " ".join(map(str, best.pass_at)) or "never"
        gain = most - given if csv else _points(most - given)
        rows.append((setup.players, setup.minions, plan, most, given, gain))
    _print_by_size(rows, "players minions pass_at good_wins with_given_plan gain", csv)


@app.command()
def characters(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """What adding each character is worth to good, if the town keeps to the plan given."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal
    )
    table = clocktower.character_table(setups)
    print_table(table if csv else table.assign(change=table.change.map(_points)), csv)
    if table.empty or len(table) < sum(
        len(clocktower.CHARACTERS) - len(s.characters) for s in setups
    ):
        note("a character that is in play, or has no seat left, is not listed")


@app.command()
def skill(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Unknown = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    chance: Annotated[Fraction, chance_option("Good's chance to reach")] = Fraction(1, 2),
    csv: Csv = False,
) -> None:
    """The suspicion that the town needs. Up to 30 players."""
    from lastalive import clocktower

    if suspicion is not None:
        raise ValueError("skill finds the suspicion; for the odds at a given one, use odds")
    setups = _setups(players, minions, character, suspicion, pass_at, never_pass, night_first)
    rows = [
        (setup.players, setup.minions, clocktower.suspicion_needed(setup, chance))
        for setup in _largest_first(setups)
    ]
    _print_by_size(rows, "players minions suspicion", csv)


@app.command()
def length(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    up_to: Annotated[
        int | None, count_option("Leave out games of more days [default: the players, at least 30]")
    ] = None,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """The chance that the game lasts each number of days."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal
    )
    rows, left_out = [], []
    for setup in _largest_first(setups):
        limit = min(max(30, setup.players), 5_000) if up_to is None else up_to
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*left out")  # The note below says it.
            chances = clocktower.lengths(setup, limit).groupby("days").chance.sum()
        rows += [(setup.players, *row) for row in chances.items()]
        left_out.append((float(1 - chances.sum()), setup.players, limit))
    _print_by_size(rows, "players days chance", csv)
    most, size, limit = max(left_out)
    if most > (1e-12 if decimal else 0):
        note(
            f"games of more than {limit} days are left out, with a chance of {most:.3g} "
            f"at {size} players; --up-to sets the limit"
        )


@app.command()
def fair(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Suspicion = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    decimal: Decimal = False,
    csv: Csv = False,
) -> None:
    """The Minion counts closest to even odds, beside the count given (else the official, or 1)."""
    from lastalive import clocktower

    setups = _setups(
        players, minions, character, suspicion, pass_at, never_pass, night_first, decimal, spare=1
    )
    rows = [
        (setup.players, fairest, chance, setup.minions, clocktower.odds(setup).good)
        for setup in _largest_first(setups)
        for fairest, chance in clocktower.fair_minions(setup).items()
    ]
    _print_by_size(rows, "players fair_minions good_wins given_minions good_wins_given", csv)


@app.command()
def formula(
    players: Players = USUAL,
    minions: Minions = None,
    character: Cast = None,
    suspicion: Unknown = None,
    pass_at: PassAt = None,
    never_pass: NeverPass = False,
    night_first: NightFirst = False,
    csv: Csv = False,
) -> None:
    """Good's chance as a formula in the suspicion, w."""
    from lastalive import clocktower

    if suspicion is not None:
        raise ValueError("the formula is for any suspicion; for the odds at a given one, use odds")
    setups = _setups(players, minions, character, suspicion, pass_at, never_pass, night_first)
    rows = [(s.players, str(clocktower.suspicion_formula(s))) for s in _largest_first(setups)]
    if csv:
        return _print_by_size(rows, "players good_wins", csv)
    return print(*(f"{size} players: {text}" for size, text in sorted(rows)), sep="\n")


def _setups(
    players: str,
    minions: int | None,
    characters: list[str] | None,
    suspicion: Fraction | None,
    pass_at: list[int] | None,
    never_pass: bool,
    night_first: bool,
    decimal: bool = False,
    spare: int | None = None,
) -> "list[Setup]":
    """A setup for each table size. Those with no official number of Minions get `spare`."""
    from lastalive.clocktower import Setup

    if never_pass and pass_at:
        raise ValueError("give --pass-at or --never-pass, not both")
    setups = [
        Setup(
            size,
            spare if minions is None and not 5 <= size <= 15 else minions,
            characters=characters or (),
            suspicion=1 if suspicion is None else suspicion,
            pass_at=() if never_pass else pass_at or (4,),
            night_first=night_first,
            exact=not decimal,
        )
        for size in sizes(players)
    ]
    if pass_at and max(pass_at) > setups[-1].players:
        note(f"--pass-at {max(pass_at)} has no effect, since that many are never alive")
    return setups


def _largest_first(setups: "list[Setup]") -> "Iterator[Setup]":
    """With a progress bar, and in the order in which a setup past a limit fails at once."""
    from lastalive._progress import watched

    return watched(setups[::-1], "table")


def _print_by_size(rows: list[tuple[Any, ...]], columns: str, csv: bool) -> None:
    print_rows(sorted(rows, key=lambda row: row[0]), columns, csv)


def _points(change: Fraction | float) -> str:
    return f"{100 * float(change):+.2f} points"
