"""A pandas DataFrame. Its columns are taken as they are: no header is looked for."""

import numpy as np
import pandas as pd
import pyarrow as pa

from dptext._input.grid import BATCH_ROWS, TEXT, Grid, cell_text, from_batches, text_array
from dptext._messages import message

FRAME_NAME = "the DataFrame"


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return ".".join(filter(None, map(cell_text, parts)))


def _text(value: object) -> str:
    if isinstance(value, np.floating):
        # By way of text, so that float32's 0.1 does not become 0.10000000149011612.
        rounded = np.spacing(abs(value)) > 1
        return f"{value:.16E}" if rounded else cell_text(float(str(value)))
    if isinstance(value, np.datetime64):
        return cell_text(pd.Timestamp(value))
    return cell_text(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype == "str" and getattr(column.dtype, "storage", "") == "pyarrow":
        return pa.table({"cells": column}).column(0).combine_chunks().cast(TEXT)
    if column.dtype.kind in "iufbM" or column.dtype == "category":
        codes, distinct = column.factorize()
        return text_array(list(map(_text, distinct.array))).take(pa.array(codes, mask=codes < 0))
    pairs = zip(column.array, column.isna(), strict=True)
    return text_array([None if missing else _text(value) for value, missing in pairs])


def read_frame(frame: pd.DataFrame) -> Grid:
    """Rows are numbered by position from 1. A named index is a column too."""
    levels = [p for p, name in enumerate(frame.index.names) if name and name not in frame.columns]
    columns = [column for _, column in frame.items()]
    columns += [frame.index.get_level_values(level).to_series() for level in levels]
    names = [_name(column.name) for column in columns]
    every, step = range(1, len(frame) + 1), 16 * BATCH_ROWS
    parts = (slice(start, start + step) for start in range(0, len(frame), step))
    batches = ((every[part], names, [_cells(c.iloc[part]) for c in columns]) for part in parts)
    return from_batches(batches, FRAME_NAME, [message("input.notes.format", name="DataFrame")])
