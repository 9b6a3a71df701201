"""Long work shows a bar on a terminal and in Jupyter, and leaves none behind."""

import io
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from lastalive import _progress, clocktower, night_king
from lastalive.clocktower import Setup

MONK = Setup(7, characters=["monk"])


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    "work",
    [
        lambda: clocktower.odds(MONK),
        lambda: clocktower.best_plan(MONK),
        lambda: night_king.exact_chance(10, 5),
        lambda: night_king.army_needed(10**4),
        lambda: night_king.war_table(10, 5),
        lambda: night_king.simulate(10, 5),
    ],
)
def test_only_a_terminal_shows_a_bar(work, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(_progress, "DELAY", -1)
    for stream in Terminal(), io.StringIO():
        monkeypatch.setattr(sys, "stderr", stream)
        work()
        assert ("/s]" in stream.getvalue()) == stream.isatty()


def test_jupyter_shows_a_bar_and_stores_none(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    code = (
        "from lastalive import _progress, clocktower\n_progress.DELAY = -1\n"
        "clocktower.odds(clocktower.Setup(7)).good"
    )
    notebook, shown = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), []

    class Watcher(NotebookClient):
        def process_message(self, message, cell, index):
            shown.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, cell, index)

    Watcher(notebook).execute()
    assert any("state/s" in line for line in shown)
    stored = [output.data for output in notebook.cells[0].outputs if output.data]
    assert stored == [{"text/plain": "Fraction(19, 35)"}]
