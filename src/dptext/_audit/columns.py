"""Works out from a column's text whether it holds numbers, categories, ids or free text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit import cells

Kind = Literal["number", "date", "category", "identifier", "counter"]

_NEARLY_ALL = 0.9
FEWEST_VALUES_OF_AN_ID = 20
MISMATCH_LEVEL = 1e-5
_FEWEST_IN_A_CELL = 20
# In widths of the middle four fifths of the distinct values.
_FARTHEST_USUAL_VALUE = 20


@dataclass(frozen=True)
class Column:
    """One column of the training, held-out and synthetic rows, in that order."""

    name: str
    kind: Kind
    # Equal cells share a code, -1 if missing. Codes follow the values' order, not the rows'.
    codes: np.ndarray
    numbers: np.ndarray | None  # NaN where the cell is missing or is no number
    texts: pd.Series

    @property
    def compared(self) -> bool:
        return self.kind not in ("identifier", "counter")

    def take(self, rows: np.ndarray) -> "Column":
        numbers = None if self.numbers is None else self.numbers[rows]
        texts = self.texts[rows].reset_index(drop=True)
        return replace(self, codes=self.codes[rows], numbers=numbers, texts=texts)


def row_codes(
    columns: Sequence[Column], counts: Callable[[Column], bool] | None = None
) -> np.ndarray:
    """A code for each row, equal for rows that agree on every column that `counts`, or on all."""
    codes = np.zeros(len(columns[0].codes), int)
    for column in filter(counts, columns):
        codes = joined(codes, column.codes + 1)
    return codes


def joined(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A code for each distinct pair. Neither array holds a negative number."""
    return pd.factorize(codes * (others.max() + 1) + others)[0]


# Either order of day and month keeps a copy equal to its source, so neither need be asked for.
_PARSERS: list[tuple[Kind, Callable[..., np.ndarray]]] = [
    ("number", cells.numbers),
    ("date", partial(cells.seconds, order="mdy")),
    ("date", partial(cells.seconds, order="dmy")),
]


def usual_range(numbers: np.ndarray) -> tuple[float, float]:
    """The range without stand-ins such as 9999-12-31, beside which all other values look alike."""
    values = np.unique(numbers[~np.isnan(numbers)])
    low, high = np.quantile(values, [0.1, 0.9], method="nearest")
    usual = values[np.abs(values - (low + high) / 2) <= _FARTHEST_USUAL_VALUE * (high - low)]
    return usual[0], usual[-1]


def _nearly_distinct(codes: np.ndarray) -> bool:
    filled = codes[codes >= 0]
    return len(np.unique(filled)) >= _NEARLY_ALL * len(filled)


def _is_serial(numbers: np.ndarray) -> bool:
    """Whole numbers without a repeat, packed too closely for that to be chance."""
    filled = numbers[~np.isnan(numbers)]
    if len(filled) < FEWEST_VALUES_OF_AN_ID or len(np.unique(filled)) < len(filled):
        return False
    expected_repeats = len(filled) ** 2 / 2 / np.ptp(filled)
    return bool((filled == np.rint(filled)).all() and expected_repeats > 10)


def distribution_gap(one: np.ndarray, other: np.ndarray, clustering: float = 1) -> float:
    """The widest gap between the two cumulative distributions, or 0 if chance explains it."""
    if not (len(one) and len(other)):
        return 0
    ranks = np.sort(one), np.sort(other)
    below = [np.searchsorted(side, np.concatenate(ranks), "right") / len(side) for side in ranks]
    gap = np.abs(below[0] - below[1]).max()
    size = len(one) * len(other) / (len(one) + len(other)) / clustering
    # Kolmogorov and Smirnov's limit, which errs on the quiet side for ties and few rows.
    return gap if stats.kstwobign.sf(gap * size**0.5) < MISMATCH_LEVEL else 0


def _order_differs(train: np.ndarray, holdout: np.ndarray) -> bool:
    return bool(distribution_gap(train, holdout))


def _kind(
    plain: Kind, codes: np.ndarray, numbers: np.ndarray | None, train: slice, holdout: slice
) -> Kind:
    sides = [codes[side][codes[side] >= 0] for side in (train, holdout)]
    if len(sides[0]) < FEWEST_VALUES_OF_AN_ID or not all(map(_nearly_distinct, sides)):
        return plain
    moved_on = _order_differs(*sides)
    if numbers is not None and not _is_serial(numbers[train]):
        apart = moved_on and (sides[0].max() < sides[1].min() or sides[1].max() < sides[0].min())
        return "counter" if apart else plain
    # Numbering that runs on, or starts again in each file, says where a row was put, not whose it
    # is. A synthetic table numbered from 1 would seem to reuse the training ids.
    restarts = len(np.intersect1d(sides[0], sides[1])) > min(map(len, sides)) / 2
    return "counter" if moved_on or restarts else "identifier"


def _respelt(real: pd.Series, made: pd.Series) -> pd.Series:
    """Synthetic texts in the real spelling, if only punctuation or kana sets them apart from one
    real text. Real texts are never merged: A+ is not A-."""
    real = real.drop_duplicates()
    spelling = pd.Series(real.array, cells.skeletons(real))
    spelling = spelling[~spelling.index.duplicated(keep=False) & (spelling.index != "")]
    return cells.skeletons(made).map(spelling).astype("str").fillna(made)


def read_column(name: str, train: pd.Series, holdout: pd.Series, synthetic: pd.Series) -> Column:
    """The real cells decide the kind. "1", "1.0" and "１" are one value, as are "" and "NA"."""
    real_place, real = pd.factorize(pd.concat([train, holdout]))
    made_place, made = pd.factorize(synthetic)
    real, made = (cells.folded(pd.Series(side, dtype="str")) for side in (real, made))
    texts = pd.concat([real, made], ignore_index=True)
    place = np.concatenate([real_place, len(real) + made_place])
    filled = (texts != "").to_numpy()

    plain: Kind = "category"
    numbers = None
    for kind, parse in _PARSERS:
        parsed = parse(real.tolist(), lenient=False)
        if np.sum(~np.isnan(parsed[real_place])) > _NEARLY_ALL * filled[real_place].sum():
            parsed = np.concatenate([parsed, parse(made.tolist(), lenient=True)])
            # A stray "unknown" stays a value of its own, and so must its copy.
            stray = filled & np.isnan(parsed)
            stray |= texts.isin(real[stray[: len(real)]]).to_numpy()
            parsed[stray] = np.nan
            codes = pd.factorize(parsed, sort=True)[0]
            codes[stray] = len(codes) + pd.factorize(texts[stray], sort=True)[0]
            plain, numbers = kind, parsed[place]
            break
    else:
        respelt = pd.concat([real, _respelt(real, made)], ignore_index=True)
        codes = pd.factorize(respelt.where(filled), sort=True)[0]
    codes = codes[place]
    kind = _kind(plain, codes, numbers, slice(len(train)), slice(len(train), len(real_place)))
    return Column(name, kind, codes, numbers, texts.take(place).reset_index(drop=True))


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
    return bool(stats.chi2_contingency(table + 0.5).pvalue < MISMATCH_LEVEL)
