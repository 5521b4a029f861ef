"""Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfoNotFoundError

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.grid import BATCH_ROWS, TEXT, Batch, Grid, cell_text, from_batches
from dptext._messages import message

_PANDAS_INDEX = "__index_level_"
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
# From these sizes on, a float no longer holds every whole number.
_EXACT_BELOW = {pa.float16(): 2**11, pa.float32(): 2**24}


def read_parquet(path: Path) -> Grid:
    with path.open("rb") as source:
        try:
            metadata = pq.read_metadata(source)
            limits.check_shape(metadata.num_rows, metadata.num_columns, path.name)
            groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
            size = sum(group.total_byte_size for group in groups)
            limits.check_bytes(size, path.name, unpacked=True)
            # Text stays in its dictionary until its full size is known to be within the limit.
            # Arrow cannot read delta-encoded text that way, so it comes in smaller batches.
            chunks = [g.column(index) for g in groups for index in range(metadata.num_columns)]
            delta = {c.path_in_schema for c in chunks if "DELTA" in "".join(c.encodings)}
            others = [column.path for column in metadata.schema if column.path not in delta]
            file = pq.ParquetFile(source, read_dictionary=others)
            batches = _batches(file, BATCH_ROWS if delta else 16 * BATCH_ROWS, path.name)
            grid = from_batches(batches, path.name, [message("input.notes.format", name="Parquet")])
            fields = _flat(file.schema_arrow.empty_table()).schema
        except (pa.ArrowException, OSError, ValueError):
            # Arrow's own messages can quote a cell.
            raise DptextError(
                f"{path.name}: the Parquet file is damaged, cut short or encrypted. Export it "
                "again."
            ) from None
    narrow = {
        f.name: _EXACT_BELOW[f.type]
        for f in fields
        if pa.types.is_floating(f.type) and f.type in _EXACT_BELOW
    }
    return replace(grid, exact_below=narrow)


def _batches(file: pq.ParquetFile, batch_rows: int, file_name: str) -> Iterator[Batch]:
    size = rows_before = 0
    for batch in file.iter_batches(batch_rows):
        table = _flat(pa.Table.from_batches([batch]))
        columns = [column.chunk(0) for column in table.columns]
        size += sum(map(_unpacked_size, columns))
        limits.check_bytes(size, file_name, unpacked=True)
        numbers = range(rows_before + 1, rows_before + len(batch) + 1)
        rows_before += len(batch)
        yield numbers, table.column_names, [_as_text(column) for column in columns]


def _flat(table: pa.Table) -> pa.Table:
    """With a column such as user.id for each nested field, and without pandas' unnamed index."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table.drop_columns([name for name in table.column_names if _PANDAS_INDEX in name])


def _unpacked_size(column: pa.Array) -> int:
    """Bytes once each use of a dictionary entry is written out."""
    if pa.types.is_dictionary(column.type) and column.type.value_type in (*_STRINGS, pa.binary()):
        lengths = pc.binary_length(column.dictionary).take(column.indices)
        return int(pc.sum(lengths).as_py() or 0)
    if hasattr(column, "flatten"):
        parts = column.values if pa.types.is_map(column.type) else column.flatten()
        return sum(map(_unpacked_size, parts if isinstance(parts, list) else [parts]))
    return int(column.nbytes)


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_float32(column.type):
        # By way of text, so that 0.1 does not become 0.10000000149011612.
        column = column.cast(TEXT).cast(pa.float64())
    if column.type in _STRINGS or pa.types.is_integer(column.type):
        column.validate(full=True)  # Arrow reads text without checking that it is UTF-8.
        return column.cast(TEXT).fill_null("")
    return pa.array(map(_value_text, column), TEXT, size=len(column))


def _value_text(value: pa.Scalar) -> str:
    try:
        return cell_text(value.as_py())
    except (OverflowError, ValueError, ZoneInfoNotFoundError):
        # Such as a database's infinite timestamp, or one in an unknown time zone.
        return "out of range"
