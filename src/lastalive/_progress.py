"""The one progress bar: on a terminal or in Jupyter, after a second, and gone when work ends.

Setting TQDM_DISABLE in the environment turns it off, as `reproduce` and the notebook tests do.
"""

import multiprocessing
import os
import sys
from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
DELAY = 1.0  # Seconds.


def progress(
    items: Iterable[Any] | None = None, total: int | None = None, unit: str = "it", **options: Any
) -> Any:
    """A tqdm bar: loop over it, or call its `update`. Use `with` if the loop may be left early."""
    in_jupyter = hasattr(sys.stderr, "parent_header")  # The kernel's stream, not a file.
    unwanted = os.environ.get("TQDM_DISABLE") or multiprocessing.parent_process()  # In a worker.
    return _Bar(
        items,
        total=total,
        unit=unit,
        file=_CellLine() if in_jupyter else None,
        disable=bool(unwanted) or not (in_jupyter or sys.stderr.isatty()),
        leave=False,
        miniters=0,  # Or a loop that slows down would freeze its bar.
        **{"delay": DELAY} | options,
    )


def watched(items: Iterable[Item], unit: str) -> Iterator[Item]:
    """The items, with a bar once they have taken a second. Until then it costs next to nothing."""
    rest, deadline = iter(items), monotonic() + DELAY
    for done, item in enumerate(rest, 1):
        yield item
        if monotonic() > deadline:
            total = len(items) if isinstance(items, Sized) else None
            with progress(rest, total, unit, initial=done, delay=0) as bar:
                yield from bar


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # No monitor thread: a process pool may fork.

    def close(self) -> None:
        super().close()
        if hasattr(self, "fp") and hasattr(self.fp, "erase"):
            self.fp.erase()


class _CellLine:
    """One line of a cell's output, which each write replaces. It needs no widgets."""

    encoding = "utf-8"
    shown: Any = None

    def write(self, text: str) -> None:
        display = sys.modules["IPython.display"].display
        line = text.replace("\x1b[A", "").strip()  # Bars within bars try to move the cursor.
        if line and self.shown is None:
            self.shown = display({"text/plain": line}, raw=True, display_id=True)
        elif line:
            self.shown.update({"text/plain": line}, raw=True)

    def erase(self) -> None:
        if self.shown is not None:
            self.shown.update({}, raw=True)
