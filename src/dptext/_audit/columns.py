"""Works out from a column's text whether it holds numbers, categories, ids or free text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

Kind = Literal["number", "date", "category", "identifier", "counter"]

_MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"]
_GROUPED_DIGITS = r"[+-]?[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?"
_DATE = r"[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([ t][0-9:.+z-]+)?"
_LARGEST_NUMBER = 1e300  # the range of a column must not overflow
_NEARLY_ALL = 0.9
_FEWEST_VALUES_OF_AN_ID = 20
_DRIFT_LEVEL = 1e-5
_FEWEST_IN_A_CELL = 20


@dataclass(frozen=True)
class Column:
    """One column of the training, held-out and synthetic rows, in that order."""

    name: str
    kind: Kind
    # Equal cells share a code, -1 if missing. Codes follow the values' order, not the rows'.
    codes: np.ndarray
    numbers: np.ndarray | None  # NaN where the cell is missing or is no number

    @property
    def compared(self) -> bool:
        return self.kind not in ("identifier", "counter")


def _numbers(texts: pd.Series) -> np.ndarray:
    plain = texts.mask(texts.str.fullmatch(_GROUPED_DIGITS), texts.str.replace(",", ""))
    numbers = pd.to_numeric(plain, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.where(np.abs(numbers) < _LARGEST_NUMBER, numbers, np.nan)


def _seconds(texts: pd.Series) -> np.ndarray:
    dates = texts.where(texts.str.fullmatch(_DATE)).str.upper()
    moments = pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)


_PARSERS: dict[Kind, Callable[[pd.Series], np.ndarray]] = {"number": _numbers, "date": _seconds}


def _nearly_distinct(codes: np.ndarray) -> bool:
    filled = codes[codes >= 0]
    return len(np.unique(filled)) >= _NEARLY_ALL * len(filled)


def _is_serial(numbers: np.ndarray) -> bool:
    """Whole numbers without a repeat, packed too closely for that to be chance."""
    filled = numbers[~np.isnan(numbers)]
    if len(filled) < _FEWEST_VALUES_OF_AN_ID or len(np.unique(filled)) < len(filled):
        return False
    expected_repeats = len(filled) ** 2 / 2 / np.ptp(filled)
    return bool((filled == np.rint(filled)).all() and expected_repeats > 10)


def _order_differs(train: np.ndarray, holdout: np.ndarray) -> bool:
    if not (len(train) and len(holdout)):
        return False
    ranks = np.sort(train), np.sort(holdout)
    below = [np.searchsorted(side, np.concatenate(ranks), "right") / len(side) for side in ranks]
    size = len(train) * len(holdout) / (len(train) + len(holdout))
    # Kolmogorov and Smirnov's limit, which errs on the quiet side for ties and few rows.
    return bool(stats.kstwobign.sf(np.abs(below[0] - below[1]).max() * size**0.5) < _DRIFT_LEVEL)


def _kind(
    plain: Kind, codes: np.ndarray, numbers: np.ndarray | None, train: slice, holdout: slice
) -> Kind:
    sides = [codes[side][codes[side] >= 0] for side in (train, holdout)]
    if len(sides[0]) < _FEWEST_VALUES_OF_AN_ID or not all(map(_nearly_distinct, sides)):
        return plain
    moved_on = _order_differs(*sides)
    if numbers is not None and not _is_serial(numbers[train]):
        apart = moved_on and (sides[0].max() < sides[1].min() or sides[1].max() < sides[0].min())
        return "counter" if apart else plain
    # Numbering that runs on, or starts again in each file, says where a row was put, not whose it
    # is. A synthetic table numbered from 1 would seem to reuse the training ids.
    restarts = len(np.intersect1d(sides[0], sides[1])) > min(map(len, sides)) / 2
    return "counter" if moved_on or restarts else "identifier"


def read_column(name: str, train: pd.Series, holdout: pd.Series, synthetic: pd.Series) -> Column:
    """The real cells decide the kind. "1", "1.0" and "１" are one value, as are "" and "NA"."""
    real = len(train) + len(holdout)
    spelling, spellings = pd.factorize(pd.concat([train, holdout, synthetic]))
    texts = pd.Series(spellings, dtype="str").str.normalize("NFKC").str.strip().str.lower()
    filled = ~texts.isin(_MISSING).to_numpy()
    codes = pd.factorize(texts.where(filled), sort=True)[0]

    plain: Kind = "category"
    numbers = None
    for kind, parse in _PARSERS.items():
        parsed = parse(texts)
        readable = ~np.isnan(parsed)
        if readable[spelling[:real]].sum() > _NEARLY_ALL * filled[spelling[:real]].sum():
            by_value = pd.factorize(parsed, sort=True)[0]
            # A stray "unknown" stays a value of its own.
            codes = np.where(filled & ~readable, codes + len(codes), by_value)
            plain, numbers = kind, parsed[spelling]
            break
    codes = codes[spelling]
    kind = _kind(plain, codes, numbers, slice(len(train)), slice(len(train), real))
    return Column(name, kind, codes, numbers)


def read_author_column(
    name: str, train: pd.Series, holdout: pd.Series, synthetic: pd.Series
) -> Column:
    """Authors are ids however often they repeat: a synthetic table must not reuse them."""
    column = read_column(name, train, holdout, synthetic)
    sides = np.split(column.codes, [len(train), len(train) + len(holdout)])[:2]
    moved_on = _order_differs(*(np.unique(side[side >= 0]) for side in sides))
    return replace(column, kind="counter" if moved_on else "identifier")


def drifts(column: Column, train: np.ndarray, holdout: np.ndarray) -> bool:
    """Whether these training and held-out rows differ by more than a random split would."""
    if column.numbers is not None:
        return _order_differs(column.codes[train], column.codes[holdout])
    size = column.codes.max() + 2
    table = np.array(
        [np.bincount(column.codes[side] + 1, minlength=size) for side in (train, holdout)]
    )
    smaller_share = min(len(train), len(holdout)) / (len(train) + len(holdout))
    common = table.sum(axis=0) * smaller_share >= _FEWEST_IN_A_CELL
    table = np.column_stack([table[:, common], table[:, ~common].sum(axis=1)])
    return bool(stats.chi2_contingency(table + 0.5).pvalue < _DRIFT_LEVEL)
