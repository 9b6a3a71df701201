"""The study's folders import one way."""

import re
from pathlib import Path

import pytest

from lastalive import werewolf

ROOMS = ["_engine", "_logs", "_wire", "agents", "sleuth", "_matches"]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_imports_only_those_before_it(room):
    files = (Path(werewolf.__file__).parent / room).glob("*.py")
    source = "\n".join(file.read_text("utf-8") for file in files)
    used = set(re.findall(r"(?m)^ *(?:from|import) lastalive\.werewolf\.?(\w*)", source))
    assert used and used <= set(ROOMS[: ROOMS.index(room) + 1])
