"""Where the notebooks save figures and tables.

Files go to figures/ and data/ in the checkout, or to the same folders under $LASTALIVE_OUTPUT. The
tests set it to keep the checkout untouched, and `reproduce` to replace files only after a success.
"""

import io
import os
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from lastalive.cli._common import write_whole
from lastalive.display import with_decimals

ROOT = Path(__file__).resolve().parents[1]


def _target(folder: str, name: str) -> Path:
    path = Path(os.environ.get("LASTALIVE_OUTPUT", ROOT)) / folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def save_figure(name: str, dpi: int = 130) -> None:
    """Save the current figure in figures/, and show it."""
    plt.savefig(image := io.BytesIO(), format="png", dpi=dpi, metadata={"Software": None})
    write_whole(_target("figures", name), image.getvalue())
    plt.show()


def save_table(table: pd.DataFrame, name: str) -> None:
    """Save a table in data/, with exact values as both decimal and fraction."""
    text = with_decimals(table).to_csv(index=False, lineterminator="\n")
    write_whole(_target("data", name), text.encode())


def read_table(name: str) -> pd.DataFrame:
    """A committed table from data/."""
    return pd.read_csv(ROOT / "data" / name)
