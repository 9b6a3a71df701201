"""The one progress bar: on a terminal or in Jupyter, after a second, and gone when work ends.

Setting TQDM_DISABLE in the environment turns it off, as `reproduce` and the notebook tests do.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

DELAY = 1.0  # Seconds.


def progress(items: Iterable[Any] | None = None, total: int | None = None, unit: str = "it") -> Any:
    """A tqdm bar: loop over it, or call its `update`. Use `with` if the loop may be left early."""
    in_jupyter = hasattr(sys.stderr, "parent_header")  # The kernel's stream, not a file.
    return _Bar(
        items,
        total=total,
        unit=unit,
        file=_CellLine() if in_jupyter else None,
        disable=bool(os.environ.get("TQDM_DISABLE")) or not (in_jupyter or sys.stderr.isatty()),
        delay=DELAY,
        leave=False,
    )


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
