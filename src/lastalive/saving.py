"""Writing a file so that an interruption never leaves half of it."""

import os
import shutil
from pathlib import Path

__all__ = ["write_whole"]


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file at `path` with `data` in one step, or leave it as it was.

    A file that exists keeps its permissions.
    """
    path = Path(path)
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            if target.exists():  # Before the data goes in, which may be private.
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    except OSError as error:  # Name the caller's file, not the draft.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
