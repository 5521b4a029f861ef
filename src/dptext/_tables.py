"""Result tables: CSV that Japanese Excel opens as text, and Parquet between rules."""

import io
import re

import pandas as pd

from dptext._files import PathLike, atomic

# Columns that hold words from the data: "NA" or "007" must come back as written.
_TEXT_COLUMNS = (
    "label",
    "word",
    "other",
    "target",
    "opinion",
    "aspect",
    "group",
    "model",
    "subject",
    "theme",
    "english",
    "example",
    "question",
)
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# A cell of a column of numbers, as `csv_text` writes it. It is empty if the number is missing.
_WRITTEN_NUMBER = re.compile(r"(-?((0|[1-9][0-9]*)(\.[0-9]+)?(e[+-][0-9]+)?|inf))?")
# A spreadsheet evaluates a cell that starts like this. Apostrophes in front make the escape
# reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def _escape(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def markdown_text(value: object) -> str:
    """The value with everything escaped that Markdown would take for markup."""
    return re.sub(r"([\\`*_\[\]<>|&!#~$])", r"\\\1", str(value))


def csv_text(table: pd.DataFrame, *, header: bool = True) -> str:
    """The table as CSV, with an apostrophe before any text that would run as a formula."""
    text_columns = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    safe = table.assign(**{name: table[name].map(_escape) for name in text_columns})
    return safe.rename(columns=_escape).to_csv(index=False, header=header, lineterminator="\n")


def csv_bytes(table: pd.DataFrame) -> bytes:
    return csv_text(table).encode("utf-8-sig")


def write_csv(path: PathLike, table: pd.DataFrame, *, secret: bool = False) -> None:
    with atomic(path, secret=secret) as scratch:
        scratch.write_bytes(csv_bytes(table))


def read_csv(path: PathLike) -> pd.DataFrame:
    """Read back a table made by `write_csv`."""
    return pd.read_csv(
        path,
        encoding="utf-8-sig",
        converters=dict.fromkeys(_TEXT_COLUMNS, _unescape),
        keep_default_na=False,
        na_values=[""],
    )


def read_table(content: bytes) -> pd.DataFrame:
    """A bundle's table, from the bytes of its file. Text such as "NA" or "007" stays as written."""
    table = pd.read_csv(
        io.BytesIO(content),
        encoding="utf-8-sig",
        dtype=str,
        na_filter=False,
        skip_blank_lines=False,
    )
    for name, cells in table.items():
        is_known_text = name in (*_TEXT_COLUMNS, "by", "column") or re.fullmatch(r"word_\d+", name)
        if is_known_text or not all(map(_WRITTEN_NUMBER.fullmatch, cells)):
            table[name] = cells.map(_unescape).astype("str")
        else:
            table[name] = pd.to_numeric(cells)
    return table.rename(columns=_unescape)


def write_parquet(path: PathLike, table: pd.DataFrame, *, secret: bool = False) -> None:
    with atomic(path, secret=secret) as scratch:
        table.to_parquet(scratch, index=False)


def aligned_text(table: pd.DataFrame, *, decimals: int, index: bool = True) -> str:
    """The table for a terminal, where a Japanese character is two columns wide."""
    with pd.option_context("display.unicode.east_asian_width", True):
        return table.to_string(index=index, float_format=lambda value: f"{value:.{decimals}f}")
