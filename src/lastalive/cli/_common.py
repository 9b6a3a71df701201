"""Reading numbers as people type them, printing tables, and writing files whole."""

import inspect
import os
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

Command = Callable[..., Any]
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?"


def group(about: str) -> typer.Typer:
    return typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def count(text: str) -> int:
    plain = str(text).strip().lower()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([,_]\d{3})+", plain):
        plain = re.sub("[,_]", "", plain)
    if len(plain) < 500 and re.fullmatch(_DECIMAL, plain) and Fraction(plain).denominator == 1:
        return int(Fraction(plain))
    raise typer.BadParameter(f"{text!r:.60} is not a whole number like 10000, 10,000 or 1e4")


def number(text: str) -> Fraction:
    plain = str(text).strip().lower()
    if len(plain) < 500 and re.fullmatch(rf"{_DECIMAL} ?%?|[+-]?\d+/0*[1-9]\d*", plain):
        return Fraction(plain.rstrip(" %")) / (100 if plain.endswith("%") else 1)
    raise typer.BadParameter(f"{text!r:.60} is not a number like 0.6, 3/5 or 60%")


def sizes(text: str) -> range:
    ends = re.fullmatch(r"([^-–]+)[-–]([^-–]+)", text)
    first, last = map(count, ends.groups() if ends else (text, text))
    if first > last:
        raise typer.BadParameter(f"{text!r} runs backwards; write it like 7-15")
    if last - first >= 1_000:
        raise typer.BadParameter(f"{text!r} is more than 1,000 table sizes")
    return range(first, last + 1)


def count_option(about: str, *names: str) -> Any:
    return typer.Option(*names, parser=count, metavar="N", help=about)


def chance_option(about: str) -> Any:
    return typer.Option(parser=number, metavar="P", help=f"{about}: 0.6, 3/5 or 60%.")


Seed = Annotated[int, count_option("The same seed gives the same result.")]
Workers = Annotated[int, count_option("Processes to use. The result does not depend on it.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV with full precision.")]
CORES = min(os.cpu_count() or 1, 8)


def print_table(table: Any, csv: bool) -> None:
    from lastalive.display import readable, with_decimals

    if csv:
        with_decimals(table).to_csv(sys.stdout, index=False, lineterminator="\n")
    else:
        print(readable(table).to_string(index=False))


def takes(make: Command, **fixed: Any) -> Callable[[Command], Command]:
    """Give a command the options of `make`, and pass it the result as its first argument.

    The keyword-only parameters of `make` are not options; `fixed` may set them.
    """

    def decorate(command: Command) -> Command:
        shared = [
            p for p in inspect.signature(make).parameters.values() if p.kind != p.KEYWORD_ONLY
        ]
        own = list(inspect.signature(command).parameters.values())[1:]

        def wrapper(**options: Any) -> None:
            command(make(**{p.name: options.pop(p.name) for p in shared}, **fixed), **options)

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*shared, *own)]
        wrapper.__name__, wrapper.__doc__ = command.__name__, command.__doc__
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        wrapper.__dict__["__signature__"] = inspect.Signature(parameters)
        return wrapper

    return decorate


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that an interruption never leaves half of it."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
