"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.encoding import lines
from dptext._input.grid import BATCH_ROWS, TEXT, Grid, GridBuilder, cell_text
from dptext._input.spelling import SPACE


class _RepeatedKeyError(Exception):
    pass


def _flat_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """{"user": {"id": 1}} becomes {"user.id": 1}."""
    flat: list[tuple[str, Any]] = []
    for key, value in pairs:
        if type(value) is dict:
            flat.extend((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            flat.append((key, value))
    record = dict(flat)
    if len(record) < len(flat):
        raise _RepeatedKeyError
    return record


def _records(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = json.JSONDecoder(object_pairs_hook=_flat_object, strict=False)
    for number, line in enumerate(lines(path, encoding), start=1):
        if not (line := line.strip(SPACE)):
            continue
        try:
            record = decoder.decode(line)
        except _RepeatedKeyError:
            raise DptextError(
                f"{path.name}, row {number}: an object has the same key twice. Keep one of them."
            ) from None
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise DptextError(
                f"{path.name}, row {number}: the line is not one complete JSON object. JSON Lines "
                'has one {"text": ..., "label": ...} on each line, with no enclosing list. Export '
                "the file again in that form, or as CSV."
            )
        yield number, record


def _text_array(cells: list[str]) -> pa.Array:
    try:
        return pa.array(cells, TEXT)
    except UnicodeEncodeError:
        # An exporter that shortens text can leave half of an emoji's surrogate pair.
        halves = (cell.encode("utf-16", "surrogatepass") for cell in cells)
        return pa.array([cell.decode("utf-16", "replace") for cell in halves], TEXT)


def read_json_lines(path: Path, encoding: str) -> Grid:
    builder = GridBuilder(path.name)
    names: dict[str, None] = {}
    records = _records(path, encoding)
    while batch := list(islice(records, BATCH_ROWS)):
        names.update((key, None) for _, record in batch for key in record)
        limits.check_shape(len(batch), len(names), path.name)
        columns = [_text_array([cell_text(row.get(name)) for _, row in batch]) for name in names]
        builder.add([number for number, _ in batch], columns)
    return builder.build(list(names), ["Format: JSON Lines", f"Encoding: {encoding.upper()}"])
