"""A table of text cells, whatever the format it came from."""

import datetime as dt
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.header import Header, Row
from dptext._input.spelling import SPACE
from dptext._messages import message

BATCH_ROWS = 4096
TEXT = pa.large_string()
# The numbers of some rows, the names of the columns so far, and their cells.
Batch = tuple[Sequence[int], Sequence[str], Sequence[pa.Array]]


@dataclass(frozen=True)
class Grid:
    """A cell is null where a record has no such key."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    numbers: np.ndarray
    notes: list[str]
    # Each column's place in the file, from 0. Empty columns without a name are dropped.
    places: list[int]
    header: Header | None = None
    # The notes that tell of anything left out, which every command shows.
    warnings: list[str] = field(default_factory=list)
    # By place, the numbers of the rows whose cell is merged with the one above.
    merged: dict[int, list[int]] = field(default_factory=dict)
    hidden_rows: list[int] = field(default_factory=list)
    # By name, the size from which a column's number type loses digits.
    exact_below: dict[str, int] = field(default_factory=dict)
    stray_quotes: str | None = None  # a message, if the file's quotes can be read in two ways

    def aliases(self, position: int) -> list[str]:
        rows, place = self.header.aliases if self.header else [], self.places[position]
        return [row[place].strip(SPACE) for row in rows if place < len(row)]

    def names_at(self, file_name: str) -> str:
        return (
            message("input.place", file=file_name, row=self.header.end)
            if self.header
            else file_name
        )

    def continued(self, position: int) -> np.ndarray:
        return np.isin(self.numbers, self.merged.get(self.places[position], []))

    def filled(self, position: int) -> np.ndarray:
        """Which rows have a cell of their own in this column."""
        has_text = pc.not_equal(self.columns[position], "").fill_null(False).to_numpy()
        return has_text & ~self.continued(position)


def cell_text(value: object) -> str:
    """A typed cell as it would stand in a CSV file."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if math.isnan(value):
            return ""
        case float() if 2**53 <= abs(value) < math.inf:
            return f"{value:.16E}"  # Its last digits are lost, so it must not pass for an id.
        case float() if value.is_integer():
            return str(int(value))
        case Decimal():
            digits = f"{value:f}"
            return digits.rstrip("0").rstrip(".") if "." in digits else digits
        case dt.datetime() if value.tzinfo is None and value.time() == dt.time():
            return value.date().isoformat()
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def text_array(cells: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(cells, TEXT)
    except UnicodeEncodeError:
        # An exporter that shortens text can leave half of an emoji's surrogate pair.
        units = (None if cell is None else cell.encode("utf-16", "surrogatepass") for cell in cells)
        return pa.array([cell and cell.decode("utf-16", "replace") for cell in units], TEXT)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).lstrip(SPACE)


def from_batches(
    batches: Iterable[Batch], file_name: str, notes: list[str], below: str = ""
) -> Grid:
    """The rows that are not blank, in Arrow: a large file never sits in Python objects."""
    tables, seen = [], 0
    for numbers, names, cells in batches:
        seen += len(numbers)
        limits.check_shape(seen, len(names), file_name)
        trimmed = {str(place): pc.utf8_trim(column, SPACE) for place, column in enumerate(cells)}
        filled = np.zeros(len(numbers), dtype=bool)
        for column in trimmed.values():
            sizes = pc.binary_length(column).fill_null(0).to_numpy()
            filled |= sizes > 0
            for row in np.flatnonzero(sizes > limits.MAX_CELL_CHARACTERS).tolist():
                if pc.utf8_length(column[row]).as_py() > limits.MAX_CELL_CHARACTERS:
                    raise limits.cell_too_long(file_name, numbers[row])
        table = pa.table({"row": np.asarray(numbers), **trimmed})
        tables.append(table if filled.all() else table.filter(filled))
    if not any(map(len, tables)):
        raise DptextError(
            f"{file_name}: the file has no rows of data{below}. It needs a row of column names "
            "and at least one row under it."
        )
    rows, *columns = pa.concat_tables(tables, promote_options="default").columns
    names = [name.strip(SPACE) for name in names]
    places = [p for p, name in enumerate(names) if name or pc.max(columns[p]).as_py()]
    names = [names[p] or f"column {p + 1}" for p in places]
    return Grid(names, [columns[p] for p in places], rows.to_numpy(), notes, places)


def _batched(rows: Iterator[Row], names: list[str]) -> Iterator[Batch]:
    while True:
        # One flat list, since thousands of small ones keep the garbage collector busy.
        numbers: list[int] = []
        flat: list[str] = []
        for number, cells in islice(rows, BATCH_ROWS):
            numbers.append(number)
            flat += cells
        if not numbers:
            return
        width = len(flat) // len(numbers)
        yield numbers, names[:width], [pa.array(flat[p::width], TEXT) for p in range(width)]


def from_rows(rows: Iterable[Row], header: Header, file_name: str, notes: list[str]) -> Grid:
    """The rows under a header, all of one length."""
    first, last = header.start, header.end
    if header.doubt:
        raise DptextError(message("input.reading.problem", place=file_name, problem=header.doubt))
    repeats: list[int] = []
    batches = _batched(header.without_repeats(rows, repeats, file_name), header.names)
    if first == last:
        notes = [*notes, message("input.notes.header_row", last=last)]
    else:
        notes = [*notes, message("input.notes.header_rows", first=first, last=last)]
    grid = from_batches(batches, file_name, notes, f" below the column names in row {last}")
    skipped = {
        message("input.skipped.titles"): header.titles,
        message("input.skipped.repeated_headers"): len(repeats),
    }
    warnings = [
        message("input.skipped.rows", what=what, count=count)
        for what, count in skipped.items()
        if count
    ]
    return replace(grid, header=header, warnings=warnings)
