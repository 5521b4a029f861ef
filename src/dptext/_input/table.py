"""Read any ordinary table as text, whatever its format."""

import re
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from dptext._errors import DptextError
from dptext._files import PathLike
from dptext._input import limits
from dptext._input.formats.delimited import read_delimited
from dptext._input.formats.frame import FRAME_NAME, read_frame
from dptext._input.formats.json_lines import json_batches
from dptext._input.formats.parquet import read_parquet
from dptext._input.formats.text import lines, read_text
from dptext._input.formats.workbook import read_workbook
from dptext._input.grid import Grid, from_batches
from dptext._input.header import Hints
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import SPACE, column_key
from dptext._messages import message
from dptext._progress import log

Source: TypeAlias = PathLike | pd.DataFrame

_FORMATS = "CSV, TSV, xlsx, JSON Lines or Parquet"
_COMPRESSED = "a compressed file. Unpack it first"
_UNREAD_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or one with a password. Save it as xlsx, "
    "without a password",
    b"\x1f\x8b": _COMPRESSED,
    b"\xfd7zXZ": _COMPRESSED,
    b"\x28\xb5\x2f\xfd": _COMPRESSED,
    b"%PDF-": f"a PDF document. Export the table as {_FORMATS}",
}
_JSON = re.compile(r'\[?\s*\{\s*("|\}|$)|\[$')
_MARKUP = re.compile(r"<(\?xml|!doctype|html|table)", re.IGNORECASE)


def _first_bytes(path: Path) -> bytes:
    if not path.exists():
        raise DptextError(f"{path}: there is no such file. Check the name and the folder.")
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise DptextError(f"{path}: this is {kind}, not a file. Give a {_FORMATS} file.")
    limits.check_bytes(path.stat().st_size, path.name)
    with path.open("rb") as file:
        return file.read(8)


def _read_text(path: Path, settings: InputSettings, hints: Hints) -> Grid:
    text, encoding = read_text(path, settings.encoding)
    first_line = next(filter(None, (line.strip(SPACE) for line in lines(text, path.name))), "")
    if not first_line:
        raise DptextError(f"{path.name}: the file is empty. Export the data again.")
    if _MARKUP.match(first_line):
        raise DptextError(
            f"{path.name}: this is HTML or XML, not a table. Export the data as {_FORMATS}."
        )
    if path.suffix.lower() in (".jsonl", ".ndjson") or _JSON.match(first_line):
        grid = from_batches(
            json_batches(text, path.name),
            path.name,
            [message("input.notes.format", name="JSON Lines")],
        )
    else:
        grid = read_delimited(path, text, settings.quoting, hints)
    grid.notes.insert(1, message("input.notes.encoding", encoding=encoding))
    return grid


def source_name(source: Source) -> str:
    return FRAME_NAME if isinstance(source, pd.DataFrame) else Path(source).name


def read_grid(source: Source, settings: InputSettings, hints: Hints) -> Grid:
    """The format is told from the content, since extensions are often wrong."""
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    path, sheet = Path(source), settings.sheet
    try:
        start = _first_bytes(path)
        for magic, kind in _UNREAD_KINDS.items():
            if start.startswith(magic):
                raise DptextError(f"{path.name}: this is {kind}.")
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return read_workbook(path, sheet, hints)
        if sheet is not None:
            raise DptextError(
                f"{path.name}: only an xlsx workbook has sheets. Leave out {option('sheet')}."
            )
        if start.startswith(b"PAR1") and not start.decode("latin-1").isprintable():
            return read_parquet(path)
        return _read_text(path, settings, hints)
    except OSError as error:
        raise DptextError(
            f"{path}: the file cannot be read ({error.strerror}). Check its permissions, and "
            "close any program that has it open."
        ) from None


def read_table(source: Source, **settings: Any) -> pd.DataFrame:
    """Every cell as text without outer space, indexed by its row number in the file."""
    file_name = source_name(source)
    reading = InputSettings(**settings)
    grid = read_grid(source, reading, Hints(rows=reading.header_rows))
    if grid.stray_quotes and len(grid.names) > 1:
        raise DptextError(grid.stray_quotes)
    positions: dict[str, int] = {}
    for position, name in enumerate(grid.names, start=1):
        first = positions.setdefault(column_key(name), position)
        if first != position:
            # The name is not quoted: in a file without a header it would be data.
            raise DptextError(
                f"{grid.names_at(file_name)}: columns {first} and {position} have the same name. "
                "Rename or delete one of them, or add a row of column names if the file has none."
            )
    for warning in grid.warnings:
        log.warning("%s: %s", file_name, warning)
    cells = {
        name: pd.array(column.fill_null(""), dtype="str")
        for name, column in zip(grid.names, grid.columns, strict=True)
    }
    return pd.DataFrame(cells, index=pd.Index(grid.numbers), copy=False)
