"""Finished cells of a sweep, kept so that a wider grid computes only what is new.

The workflow empties a store whenever anything but the grid changes.
"""

import json
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from dptext._files import PathLike, write_text
from dptext._tables import write_parquet


class CellStore:
    """A folder with a file for each ε and repetition: a JSON record or a Parquet table."""

    def __init__(self, folder: PathLike) -> None:
        self._folder = Path(folder)

    def _path(self, epsilon: float, repetition: int, ending: str) -> Path:
        return self._folder / f"{float(epsilon)!r}" / f"{repetition}.{ending}"

    def has_record(self, epsilon: float, repetition: int) -> bool:
        return self._path(epsilon, repetition, "json").exists()

    def write_record(self, epsilon: float, repetition: int, record: dict) -> None:
        write_text(self._path(epsilon, repetition, "json"), json.dumps(record))

    def read_record(self, epsilon: float, repetition: int) -> dict:
        return json.loads(self._path(epsilon, repetition, "json").read_bytes())

    def table(
        self, epsilon: float, repetition: int, compute: Callable[[], pd.DataFrame]
    ) -> pd.DataFrame:
        """The stored table of a cell, which is computed and stored first if there is none."""
        path = self._path(epsilon, repetition, "parquet")
        if path.exists():
            return pd.read_parquet(path)
        table = compute().reset_index(drop=True)
        write_parquet(path, table)
        return table
