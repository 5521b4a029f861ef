"""The numbers of which a mean is taken."""

import re

import numpy as np
import pandas as pd

from dptext._errors import DptextError
from dptext._input.report import Report
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import UNANSWERED, rating_key
from dptext._messages import message

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def read_values(
    cells: pd.Series,
    bounds: tuple[float, float] | None,
    settings: InputSettings,
    report: Report,
    column: str,
) -> pd.Series:
    """Each cell's number, or NaN where there is no answer."""
    codes, distinct = cells.factorize()
    values = pd.Series(np.array([_number(cell) for cell in distinct])[codes], index=cells.index)
    wrong = ~np.isfinite(values) & ~cells.isin({*UNANSWERED} - {"nan", "NaN"})
    if wrong.any():
        raise DptextError(
            f"{report.place(wrong)}: the value in {column} is not a finite number (such rows: "
            f"{wrong.sum():,}). Write it like 4 or 1234.5, with no unit or comma, or leave the "
            "cell empty."
        )
    if bounds is None:
        return values
    low, high = bounds
    outside = (values < low) | (values > high)
    if settings.out_of_bounds == "skip":
        report.skipped(message("input.skipped.out_of_bounds", low=low, high=high), outside)
        return values.mask(outside)
    if settings.out_of_bounds is None and outside.any():
        report.undecided.append(
            message(
                "input.undecided.out_of_bounds",
                place=report.place(outside),
                column=column,
                low=low,
                high=high,
                count=outside.sum(),
                out_of_bounds=option("out_of_bounds", "skip"),
            )
        )
    return values


def _number(cell: str) -> float:
    plain = rating_key(cell.replace("−", "-").lower())
    return float(plain) if _NUMBER.fullmatch(plain) else np.nan
