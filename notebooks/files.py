"""Where the notebooks save figures and tables.

Files go to figures/ and data/ in the checkout, or to the same folders under $LASTALIVE_OUTPUT. The
tests set it to keep the checkout untouched, and `reproduce` to replace files only after a success.
"""

import io
import os
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from lastalive.display import as_csv
from lastalive.saving import write_whole

ROOT = Path(__file__).resolve().parents[1]


def _target(folder: str, name: str) -> Path:
    path = Path(os.environ.get("LASTALIVE_OUTPUT", ROOT)) / folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def show_figure(alt: str) -> None:
    """Show the current figure. `alt` says what it shows, for a reader who cannot see it."""
    display(plt.gcf(), metadata={"image/png": {"alt": alt}})
    plt.close()


def save_figure(name: str, dpi: int = 130, *, alt: str = "") -> None:
    """Save the current figure in figures/, and show it. The file and the notebook keep `alt`."""
    about = {"Software": None, "Description": alt or None}
    plt.savefig(image := io.BytesIO(), format="png", dpi=dpi, metadata=about)
    write_whole(_target("figures", name), image.getvalue())
    show_figure(alt)


def save_table(table: pd.DataFrame, name: str) -> None:
    """Save a table in data/, with exact values as both decimal and fraction."""
    write_whole(_target("data", name), as_csv(table).encode())


def read_table(name: str) -> pd.DataFrame:
    """A committed table from data/."""
    return pd.read_csv(ROOT / "data" / name)
