"""Tables of exact Fractions, made fit to save or to read."""

from fractions import Fraction

import pandas as pd

__all__ = ["readable", "with_decimals"]


def with_decimals(table: pd.DataFrame) -> pd.DataFrame:
    """Turn each column of Fractions into floats, with the text in `<column>_fraction` beside it.

    A fraction whose denominator has more than 100 digits is left blank.
    """
    columns = {}
    for name, column in table.items():
        columns[name] = column
        if any(isinstance(value, Fraction) for value in column):
            columns[name] = column.astype(float)
            columns[f"{name}_fraction"] = [_fraction(value, digits=100) for value in column]
    return pd.DataFrame(columns)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """The table as text: numbers to four places, and Fractions of up to 12 digits beside them."""
    return table.astype(object).map(_text)


def _text(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator > 1:
        exact = _fraction(value, digits=12)
        return f"{exact} = {_text(float(value))}" if exact else _text(float(value))
    if isinstance(value, float):
        return "-" if pd.isna(value) else format(value, ".5g" if 0 < abs(value) < 1e-3 else ".4f")
    return str(value)


def _fraction(value: object, digits: int) -> str:
    return str(value) if isinstance(value, Fraction) and value.denominator < 10**digits else ""
