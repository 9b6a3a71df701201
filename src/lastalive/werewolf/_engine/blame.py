"""When an agent raises: find the line of its own code that did."""

import os
import sysconfig
import traceback
from pathlib import Path

_OURS = f"{Path(__file__).parents[2]}{os.sep}"
_LIBRARIES = (_OURS, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")


class AgentError(RuntimeError):
    """An agent raised, or a guest failed before it had finished a game.

    The message names it, the file and line and, in a game, the seat and seed.
    """


def describe(error: BaseException) -> str:
    """An error, and the last line of the user's own code that it passed through."""
    return repr(error) + (place(error) or place(error, skip=(_OURS,)))


def place(error: BaseException, skip: tuple[str, ...] = _LIBRARIES) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(skip)]
    return f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
