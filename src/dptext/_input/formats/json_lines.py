"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.formats.text import lines
from dptext._input.grid import BATCH_ROWS, Batch, cell_text, text_array
from dptext._input.spelling import SPACE


def _flat_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """{"user": {"id": 1}} becomes {"user.id": 1}. A repeated key raises KeyError."""
    flat: list[tuple[str, Any]] = []
    for key, value in pairs:
        if type(value) is dict:
            flat.extend((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            flat.append((key, value))
    record = dict(flat)
    if len(record) < len(flat):
        raise KeyError
    return record


def _records(text: str, file_name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    decoder = json.JSONDecoder(object_pairs_hook=_flat_object, strict=False)
    for number, line in enumerate(lines(text, file_name), start=1):
        if not (line := line.strip(SPACE)):
            continue
        try:
            record = decoder.decode(line)
        except KeyError:
            raise DptextError(
                f"{file_name}, row {number}: an object has the same key twice. Keep one of them."
            ) from None
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise DptextError(
                f"{file_name}, row {number}: the line is not one complete JSON object. JSON Lines "
                'has one {"text": ..., "label": ...} on each line, with no enclosing list. Export '
                "the file again in that form, or as CSV."
            )
        yield number, record


def json_batches(text: str, file_name: str) -> Iterator[Batch]:
    names: dict[str, None] = {}
    records, row_count = _records(text, file_name), 0
    while batch := list(islice(records, BATCH_ROWS)):
        row_count += len(batch)
        names.update((key, None) for _, record in batch for key in record)
        limits.check_shape(row_count, len(names), file_name)
        limits.check_density(row_count, len(names), len(text), file_name)
        columns = [
            text_array([cell_text(record[key]) if key in record else None for _, record in batch])
            for key in names
        ]
        yield [number for number, _ in batch], list(names), columns
