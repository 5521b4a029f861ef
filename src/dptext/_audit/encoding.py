"""Turns the columns of ordinary tables into the records that the measures read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from dptext._audit.columns import Column, row_codes, usual_range
from dptext._audit.rows import MISSING_NUMBER, Records, TableRows

_MOST_EXACT_SECRETS = 20
_SECRET_BANDS = 10
_FEWEST_COPIED_IDS = 0.02
_IDS_WITH_THEIR_ROW = 0.9


def _scaled(numbers: np.ndarray, real_rows: int) -> np.ndarray:
    real = numbers[:real_rows][~np.isnan(numbers[:real_rows])]
    # Centring on the median spends float32's digits on the bulk of the values, not on an outlier.
    low, high = usual_range(real)
    with np.errstate(over="ignore"):
        scaled = (numbers - np.clip(np.median(real), low, high)) / (high - low or 1)
    return np.nan_to_num(np.clip(scaled, -2, 2), nan=MISSING_NUMBER)


def _side_by_side(columns: Sequence[np.ndarray], rows: int, dtype: np.dtype) -> np.ndarray:
    return np.array(columns, dtype).reshape(-1, rows).T


def _tokens(columns: Sequence[Column]) -> sparse.csr_array:
    levels = [np.unique(column.codes, return_inverse=True)[1] for column in columns]
    starts = np.cumsum([0, *(level.max() + 1 for level in levels)])
    cells = np.column_stack(
        [(level + start).astype(np.int32) for level, start in zip(levels, starts, strict=False)]
    )
    bounds = np.arange(0, cells.size + 1, len(columns), dtype=np.int32)
    return sparse.csr_array((np.ones(cells.size, np.float32), cells.ravel(), bounds))


def is_banded(secret: Column, real_rows: int) -> bool:
    """A secret such as an income is disclosed by a close guess, so it is cut into tenths."""
    values = len(np.unique(secret.codes[:real_rows]))
    return secret.numbers is not None and values > _MOST_EXACT_SECRETS


def _secret_classes(secret: Column, real_rows: int) -> np.ndarray:
    if secret.numbers is None or not is_banded(secret, real_rows):
        return secret.codes
    edges = np.nanquantile(secret.numbers[:real_rows], np.arange(1, _SECRET_BANDS) / _SECRET_BANDS)
    bands = np.where(
        np.isnan(secret.numbers), _SECRET_BANDS, np.searchsorted(edges, secret.numbers)
    )
    return np.where(secret.codes < 0, -1, bands)


def _is_copied_with_rows(identifier: Column, compared: Sequence[Column], real_rows: int) -> bool:
    """New or renumbered ids would hide a copy, so distances use only ids that came with theirs."""
    real, made = np.split(identifier.codes, [real_rows])
    reused = (made >= 0) & np.isin(made, real)
    if reused.mean() < _FEWEST_COPIED_IDS:
        return False
    real, made = np.split(row_codes([*compared, identifier]), [real_rows])
    return bool(np.isin(made[reused], real).mean() >= _IDS_WITH_THEIR_ROW)


def encode(
    columns: Sequence[Column], real_rows: int, known: Sequence[Column], secret: Column | None
) -> tuple[Records, Records]:
    """The real and the synthetic records."""
    size = len(columns[0].codes)
    compared = [column for column in columns if column.compared]
    compared += [
        replace(column, numbers=None)
        for column in columns
        if column.kind == "identifier" and _is_copied_with_rows(column, compared, real_rows)
    ]
    numbers = [_scaled(c.numbers, real_rows) for c in compared if c.numbers is not None]
    categories = [column.codes + 1 for column in compared if column.numbers is None]
    code_type = np.min_scalar_type(max((codes.max() for codes in categories), default=0))
    rows = TableRows(
        _tokens(compared),
        _side_by_side(numbers, size, np.dtype(np.float32)),
        _side_by_side(categories, size, code_type),
    )
    combinations = row_codes(known)
    # Codes follow the order of the values, which is all that a tree reads from a number.
    features = _side_by_side([column.codes for column in known], size, np.dtype(np.float32))
    classes = None if secret is None else _secret_classes(secret, real_rows)

    def records(part: np.ndarray) -> Records:
        return Records(
            rows.take(part),
            combinations[part],
            features[part],
            None if classes is None else classes[part],
        )

    return records(np.arange(real_rows)), records(np.arange(real_rows, size))
