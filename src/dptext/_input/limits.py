"""How much input is accepted. docs/input.md states the same numbers."""

from dptext._errors import DptextError

MAX_BYTES = 4_000_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 50_000_000  # A worksheet is loaded whole.
MAX_SPARSE_CELLS = 5_000_000


def check_bytes(size: int, name: str, *, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        raise DptextError(
            f"{name}: the file {'unpacks to' if unpacked else 'is'} more than the limit of "
            f"{MAX_BYTES:,} bytes. Remove the columns you do not need, or use fewer rows."
        )


def check_shape(rows: int, columns: int, name: str, *, sheet: bool = False) -> None:
    cells = MAX_SHEET_CELLS if sheet else MAX_CELLS
    if columns > MAX_COLUMNS or rows * columns > cells:
        raise DptextError(
            f"{name}: the table spans at least {rows:,} rows and {columns:,} columns; the limits "
            f"are {MAX_COLUMNS:,} columns and {cells:,} cells. Remove the columns you do not "
            "need, and any stray cell far from the table."
        )


def check_density(rows: int, columns: int, characters: int, name: str) -> None:
    """A small JSON Lines file whose rows have different keys can make a huge, empty table."""
    if rows * columns > max(MAX_SPARSE_CELLS, characters):
        raise DptextError(
            f"{name}: the rows have {columns:,} different keys, and lack nearly all of them. The "
            f"limit for such a table is {MAX_SPARSE_CELLS:,} cells. Remove the rare keys."
        )


def line_too_long(name: str, line: int) -> DptextError:
    return DptextError(
        f"{name}, line {line}: the line is longer than the limit of {MAX_LINE_CHARACTERS:,} "
        "characters. Put each row on a line of its own."
    )


def cell_too_long(name: str, row: int | None) -> DptextError:
    return DptextError(
        f"{name}{f', row {row}' if row else ''}: a cell is longer than the limit of "
        f"{MAX_CELL_CHARACTERS:,} characters. Shorten it, or close the quote that it leaves open."
    )
