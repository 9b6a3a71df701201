import csv
import io
import os
from fractions import Fraction

import pandas as pd
import pytest

from lastalive.cli._common import print_table
from lastalive.display import as_csv
from lastalive.saving import write_whole


def test_csv_keeps_text_as_text_and_numbers_as_numbers():
    names = ["=1+1", " @Al", "-Bo", "a,b\nc", "\x1b[2J", "Zoë", "\r=1"]
    table = pd.DataFrame({"=name": pd.Categorical(names), "gain": Fraction(-1, 4), "n": -3})
    head, *rows = csv.reader(io.StringIO(as_csv(table)))
    assert head == ["'=name", "gain", "gain_fraction", "n"]
    safe = ["'=1+1", "' @Al", "'-Bo", "a,b\nc", r"\x1b[2J", "Zoë", r"\r=1"]
    assert rows == [[name, "-0.25", "-1/4", "-3"] for name in safe]


def test_a_printed_table_cannot_steer_the_terminal(capsys):
    print_table(pd.DataFrame({"\x1b[1m": ["=1+1", "\x1b[2J", "a\nb", "\u202eab"]}), csv=False)
    assert capsys.readouterr().out.split() == [r"\x1b[1m", "=1+1", r"\x1b[2J", r"a\nb", r"\u202eab"]


def test_a_failed_write_names_the_file_and_leaves_no_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as error:
        write_whole(tmp_path / "missing" / "a.csv", b"1")
    assert error.value.filename == str(tmp_path / "missing" / "a.csv")
    write_whole(str(tmp_path / "a.csv"), b"1")
    with pytest.raises(TypeError):
        write_whole(tmp_path / "a.csv", "text")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"1"]


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    path.chmod(mode)
    (link := tmp_path / "link.csv").symlink_to(path)
    for name in path, link:
        write_whole(name, name.name.encode())
        assert (path.stat().st_mode & 0o777, path.read_text()) == (mode, name.name)
