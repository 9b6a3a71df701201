"""Run the notebooks under nbval without touching the checkout, then compare what they wrote."""

import os
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[1]


def pytest_configure(config):
    """Compare outputs strictly unless --nbval-lax is given."""
    config.option.nbval = not config.option.nbval_lax
    os.environ["LASTALIVE_OUTPUT"] = output = tempfile.mkdtemp(prefix="lastalive-")
    os.environ["TQDM_DISABLE"] = "1"  # A progress bar is no part of a cell's output.
    config.add_cleanup(lambda: shutil.rmtree(output, ignore_errors=True))


def pytest_collection_modifyitems(items):
    """After the last cell of each notebook, check its files."""
    last = {item.path: item for item in items if item.path.suffix == ".ipynb"}
    for cell in last.values():
        items.insert(items.index(cell) + 1, SavedFiles.from_parent(cell.parent, name="saved files"))


class SavedFiles(pytest.Item):
    def runtest(self):
        output = Path(os.environ["LASTALIVE_OUTPUT"])
        try:
            for path in output.glob("*/*"):
                committed = ROOT / path.relative_to(output)
                assert committed.exists(), f"{committed.name} is not committed; run reproduce"
                if path.suffix == ".csv":
                    self.compare(pd.read_csv(path), pd.read_csv(committed), path.name)
        finally:
            for folder in output.iterdir():
                shutil.rmtree(folder)

    def compare(self, new, old, name):
        if self.config.option.nbval_lax:  # Another NumPy may draw other random numbers.
            assert (list(new), len(new)) == (list(old), len(old)), name
        else:
            pd.testing.assert_frame_equal(new, old, rtol=1e-12, atol=0, obj=name)

    def reportinfo(self):
        return self.path, None, f"{self.path.name}: saved files"
