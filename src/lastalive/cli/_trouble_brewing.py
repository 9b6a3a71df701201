"""lastalive trouble-brewing ..."""

import io
import sys
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from lastalive._checks import printable
from lastalive._files import decode
from lastalive.cli._common import (
    CORES,
    Csv,
    Seed,
    Workers,
    chance_option,
    count_option,
    group,
    print_table,
)
from lastalive.saving import write_whole

app = group("Trouble Brewing, seat by seat: who is the Demon, and what is a bag worth?")
MAX_BYTES = 10**6  # More than any record within the reader's own limit.


@app.command()
def solve(
    file: Annotated[str, typer.Argument(help="A record of the game, or - for standard input.")],
    worlds: Annotated[int, count_option("How many of the likeliest worlds to tell.")] = 3,
    fibs: Annotated[Fraction, chance_option("Chance that one good player fibs")] = Fraction(0),
    plot: Annotated[Path | None, typer.Option(help="Draw the town square: a PNG or PDF.")] = None,
    csv: Csv = False,
) -> None:
    """Each seat's chance of being the Demon, from the claims and deaths so far.

    For an example of a record, run `lastalive trouble-brewing deal --players 7`.
    """
    from lastalive import trouble_brewing

    if plot:
        _check_picture(plot)
    with sys.stdin.buffer if file == "-" else open(file, "rb") as stream:
        text = decode(stream.read(MAX_BYTES))
    solution = trouble_brewing.solve(text, fibs=float(fibs))
    likeliest = solution.likeliest(worlds)
    if plot:
        from lastalive import plots

        plots.draw_square(solution)
        _save_picture(plot)
    print_table(solution.seats, csv)
    if worlds and not csv:
        fit = "Only one world fits" if solution.possible == 1 else "The likeliest worlds"
        print(f"\n{fit}{f', of {solution.possible:,} that fit' * (solution.possible > 1)}:")
        for chance, story in likeliest.itertuples(index=False):
            print(f"{100 * chance:5.3g}%  {story}")


@app.command()
def bag(
    characters: Annotated[list[str], typer.Argument(help="Every character in play, the Imp too.")],
    games: Annotated[
        int | None, count_option("Games for each row [default: 2000; fewer from 10 players]")
    ] = None,
    seed: Seed = 0,
    workers: Workers = CORES,
    csv: Csv = False,
) -> None:
    """Good's chance with this bag and with an average one, for a random and a reasoning town."""
    from lastalive import trouble_brewing

    print_table(trouble_brewing.bag_odds(characters, games, seed=seed, workers=workers), csv)


@app.command()
def deal(
    players: Annotated[int, count_option("From 5 to 15.")],
    day: Annotated[
        int | None, count_option("Stop on this morning [default: 2; for a puzzle, the last]")
    ] = None,
    puzzle: Annotated[bool, typer.Option("--puzzle", help="Exactly one world fits.")] = False,
    seed: Seed = 0,
    reveal: Annotated[bool, typer.Option("--reveal", help="Add the truth as a comment.")] = False,
) -> None:
    """Print the record of a game in progress, to practise on. Change --seed for another."""
    from lastalive import trouble_brewing

    game = trouble_brewing.deal(players, day, puzzle=puzzle, seed=seed)
    print(game if reveal else game.record, end="")


@app.command()
def cheat_sheet(
    file: Annotated[Path, typer.Argument(help="Where to write it: a PNG or PDF.")],
) -> None:
    """Write a page for a Storyteller: what each character is worth, and when to pass."""
    _check_picture(file)
    from lastalive import plots

    plots.cheat_sheet()
    _save_picture(file)
    print(f"Written to {printable(str(file))}")


def _check_picture(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".pdf"):
        raise ValueError(f"{path}: the name of a picture must end in .png or .pdf")


def _save_picture(path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower(), dpi=150)
    plt.close()
    write_whole(path, picture.getvalue())
