"""Read a file of reviews into one clean table."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._files import PathLike
from dptext._input import limits
from dptext._input.authors import author_notes, check_authors
from dptext._input.columns import Columns, header_hints
from dptext._input.grid import TEXT
from dptext._input.labels import to_labels
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import SPREADSHEET_ERRORS, UNCOMMON, clean_text
from dptext._input.table import read_grid
from dptext._progress import log

_DEFAULT_SETTINGS = InputSettings()
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Reviews:
    """`table` has `row` and `text`, then `label`, `author` and `value` where they apply.

    `row` counts the file's non-blank data rows from 1. `skipped` counts the empty reviews.
    """

    table: pd.DataFrame
    notes: tuple[str, ...]
    skipped: int
    omissions: tuple[str, ...]  # the notes that tell of anything left out

    def log_notes(self) -> None:
        """What was left out or looks wrong is a warning, which callers of the API see too."""
        for note in self.notes:
            is_warning = note in self.omissions or note.startswith("Warning")
            log.log(logging.WARNING if is_warning else logging.INFO, "%s", note)


def _clean(cells: pa.Array) -> pa.Array:
    # The grid has trimmed each cell, so most need no work.
    unusual = pc.match_substring_regex(cells, UNCOMMON)
    cleaned = pa.array([clean_text(cell) for cell in cells.filter(unusual).to_pylist()], TEXT)
    return pc.replace_with_mask(cells, unusual, cleaned)


def _cleaned(chunks: list[pa.Array], kept: np.ndarray) -> pd.Series:
    """The kept cells, normalised. Empties `chunks` as it goes, so no text is held twice."""
    cleaned, start = [], 0
    while chunks:
        chunk = chunks.pop(0)
        cleaned.append(_clean(chunk.filter(kept[start : start + len(chunk)])))
        start += len(chunk)
    return pd.Series(pd.array(pa.chunked_array(cleaned, TEXT), dtype="str"))


def _to_values(cells: pd.Series, place: Callable[[int], str], column: str) -> pd.Series:
    def number(cell: str) -> float:
        plain = cell.replace("−", "-")
        return float(plain) if _NUMBER.fullmatch(plain) else np.nan

    values = cells.map({cell: number(cell) for cell in cells.unique()}).astype(float)
    wrong = ~np.isfinite(values) & (cells != "")
    if wrong.any():
        raise DptextError(
            f"{place(int(wrong.argmax()))}: the value in {column} is not a finite number (such "
            f"rows: {wrong.sum():,}). Write it like 4 or 1234.5, with no unit or comma, or leave "
            "the cell empty."
        )
    return values


def _no_author_note(settings: InputSettings, suspects: str) -> str:
    consequence = "so single reviews are protected, not people"
    if settings.ignore_author:
        return f"Authors: ignored as asked, {consequence}"
    return (
        f"Authors: no author column, {consequence}. If {suspects or 'a column'} says who wrote "
        f"each review, name it with {option('author_column', 'NAME')}"
    )


def read_reviews(
    path: PathLike,
    settings: InputSettings = _DEFAULT_SETTINGS,
    *,
    labelled: bool = True,
    value_column: str | None = None,
) -> Reviews:
    """Read and check the file. With `labelled=False`, labels and authors are not looked at."""
    file = Path(path)
    grid = read_grid(file, settings.sheet, settings.encoding, header_hints(settings))
    columns = Columns(grid, settings, file.name)
    roles = ["text", "label", "author"] if labelled else ["text"]
    chosen = columns.choose([r for r in roles if r != "author" or not settings.ignore_author])
    notes = [*grid.notes, *(f"{role.title()} column: {c.note}" for role, c in chosen.items())]
    positions = {role: choice.position for role, choice in chosen.items()}
    if value_column is not None:
        positions["value"] = columns.named(value_column, "the name of the value column")
        notes.append(f"Value column: {columns.shown(positions['value'])}")
    shown = {role: columns.shown(position) for role, position in positions.items()}
    ignored = [p for p in range(len(grid.names)) if p not in positions.values()]
    if ignored:
        notes.append(f"Columns ignored: {columns.shown(*ignored)}")

    is_empty = pc.equal(grid.columns[positions["text"]], "").to_numpy()
    kept = ~is_empty
    if not kept.any():
        raise DptextError(
            f"{file.name}: every review in {shown['text']} is empty. Choose the column that "
            f"holds the text with {option('text_column', 'NAME')}."
        )
    table = pd.DataFrame({"row": np.flatnonzero(kept) + 1})
    chunks = {role: grid.columns[position].chunks for role, position in positions.items()}
    grid.columns.clear()
    for role in positions:
        table[role] = _cleaned(chunks[role], kept)
    numbers = grid.numbers[kept]
    lengths = table["text"].str.len()
    if lengths.max() > limits.MAX_CELL_CHARACTERS:  # NFKC can lengthen a text.
        raise limits.cell_too_long(file.name, numbers[lengths.argmax()])

    def place(index: int) -> str:
        return f"{file.name}, row {numbers[index]}"

    notes.append(f"Reviews: {len(table):,}")
    if labelled:
        table["label"] = to_labels(table["label"], settings, place, shown["label"])
        counts = table["label"].value_counts()
        per_label = (f"{label} {counts.get(label, 0):,}" for label in settings.label_set)
        notes.append(f"Labels: {', '.join(per_label)}")
        if "author" in table:
            check_authors(table["author"], place, shown["author"])
            notes.extend(author_notes(table["author"]))
        else:
            notes.append(_no_author_note(settings, columns.shown(*columns.personal(ignored))))
    if value_column is not None:
        table["value"] = _to_values(table["value"], place, shown["value"])
    if len(lost := numbers[table["text"].isin(SPREADSHEET_ERRORS)]):
        notes.append(
            f"Warning: reviews that a spreadsheet has replaced by an error such as #NAME?: "
            f"{len(lost):,} (the first in row {lost[0]}). Export them again as text"
        )
    notes.extend(grid.warnings)
    empty = grid.numbers[is_empty]
    first_empty = f" (the first in row {empty[0]})" if len(empty) else ""
    notes.append(f"Empty reviews skipped: {len(empty):,}{first_empty}")
    omissions = (*grid.warnings, notes[-1]) if len(empty) else grid.warnings
    return Reviews(table, tuple(notes), len(empty), omissions)
