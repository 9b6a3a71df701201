"""Reading the files that users give us."""

import codecs
import os
from pathlib import Path

from lastalive._checks import show

MAX_BYTES = 32 * 2**20


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not {show(path)}")
    return Path(path)


def decode(data: bytes) -> str:
    """Text from UTF-8 or, as PowerShell writes it, UTF-16. Other bytes can only be in names."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
