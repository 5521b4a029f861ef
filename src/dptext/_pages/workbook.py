"""tables.xlsx: a sheet for each table, under headings in the reader's language."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from dptext._pages.wording import Wording, catalogue, text_width

# Writing a cell is slow, and nobody reads this far. The CSV file has every row.
_MOST_ROWS, _MOST_SYNTHETIC_ROWS = 20_000, 200
_LONGEST_SHEET_NAME, _WIDEST_COLUMN, _ROWS_MEASURED = 31, 60, 200
# Otherwise the file would say at which second it was finished, which tells of the data's size.
_CREATED = datetime(2000, 1, 1)
_SHARES = re.compile(r"(\w+_)?rate|share(_low|_high)?")


def table_title(name: str, say: Wording) -> str:
    """What a reader calls the table of this file stem. A table of a new part keeps its stem."""
    key = f"tables.names.{name}"
    return say(key) if key in catalogue(say.language) else name


def _heading(column: str, measure: str, say: Wording) -> str:
    if end := re.fullmatch(r"(?:(\w+)_)?(low|high)", column):
        words = say(f"tables.ends.{end[2]}")
        return (
            say("tables.end_of", of=_heading(end[1], measure, say), end=words) if end[1] else words
        )
    if numbered := re.fullmatch(r"word_(\d+)", column):
        return say("tables.numbered_word", number=numbered[1])
    key = f"tables.columns.{column}"
    return say(key, measure=measure) if key in catalogue(say.language) else column


def _is_share(column: str, table: pd.DataFrame) -> bool:
    """Whether the column is shown as percentages. `low` and `high` may be those of a `rate`."""
    if column in ("low", "high"):
        return "rate" in table and "count" not in table
    # Beside a `value`, a rate may be a mean.
    return bool(_SHARES.fullmatch(column)) and "value" not in table


class _Writer:
    def __init__(self, book: Workbook) -> None:
        self.book = book
        # "@" keeps a cell text even after a reader has edited it.
        self.text = book.add_format({"num_format": "@"})
        self.share = book.add_format({"num_format": "0.0%"})
        self.heading = book.add_format(
            {"num_format": "@", "bold": True, "font_color": "#ffffff", "bg_color": "#14304f"}
        )

    def put_text(self, sheet: Any, row: int, column: int, text: str, look: Any) -> None:
        if text.startswith("<r>"):  # XlsxWriter would take it for XML of its own.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], look)
        elif text:
            sheet.write_string(row, column, text, look)

    def add_sheet(self, name: str, table: pd.DataFrame, headings: Sequence[str]) -> Any:
        sheet = self.book.add_worksheet(name)
        for place, (column, cells) in enumerate(table.items()):
            self.put_text(sheet, 0, place, headings[place], self.heading)
            number_look = self.share if _is_share(str(column), table) else None
            for row, cell in enumerate(cells.tolist(), 1):
                if isinstance(cell, str):
                    self.put_text(sheet, row, place, cell, self.text)
                elif math.isfinite(cell):
                    sheet.write_number(row, place, cell, number_look)
            seen = [headings[place], *map(str, cells.head(_ROWS_MEASURED))]
            # Widths are in digits, of which a full-width letter takes two.
            width = max(text_width(text, 2) for text in seen) + 3
            sheet.set_column(place, place, min(width, _WIDEST_COLUMN))
        sheet.freeze_panes(1, 0)
        return sheet


def workbook(
    tables: Mapping[str, pd.DataFrame], measure: str, notes: Sequence[str], say: Wording
) -> bytes:
    """The content of tables.xlsx. Its first sheet lists the others, above the lines of `notes`.

    `measure` says what a count is of, such as "Authors". The same tables give the same bytes.
    """
    titles = {name: table_title(name, say)[:_LONGEST_SHEET_NAME] for name in tables}
    shown, contents = {}, []
    for name, table in tables.items():
        shown[name] = table.head(_MOST_SYNTHETIC_ROWS if name == "synthetic" else _MOST_ROWS)
        rows = say("tables.all_rows", all=len(table))
        if len(shown[name]) < len(table):
            rows = say("tables.first_rows", shown=len(shown[name]), all=len(table))
        contents.append((titles[name], f"{name}.csv", rows))

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        writer = _Writer(book)
        headings = [say(f"tables.contents.{column}") for column in ("sheet", "file", "rows")]
        first = writer.add_sheet(say("tables.contents.title"), pd.DataFrame(contents), headings)
        for row, note in enumerate([*notes, say("tables.noise")], len(contents) + 2):
            writer.put_text(first, row, 0, note, writer.text)
        for name, table in shown.items():
            headings = [_heading(column, measure, say) for column in table]
            sheet = writer.add_sheet(titles[name], table, headings)
            sheet.autofilter(0, 0, len(table), len(headings) - 1)
    return content.getvalue()
