"""Excel workbooks (xlsx)."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import python_calamine as calamine
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from dptext._errors import DptextError
from dptext._input.formats.sheet_xml import LostCells, check_size, hidden_rows, lost_cells
from dptext._input.grid import Grid, cell_text, from_rows, is_blank
from dptext._input.header import SAMPLE_ROWS, Hints, Row, find_header
from dptext._input.settings import option
from dptext._input.spelling import column_key
from dptext._messages import message

_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ParseError)
_BY_PLACE = re.compile("column[0-9]+")


def _rows(sheet: CalamineSheet, lost: LostCells, merged: dict[int, list[int]]) -> Iterator[Row]:
    """A cell merged downwards is repeated in each of its rows, which are noted in `merged`."""
    if sheet.start is None or sheet.end is None:
        return
    # calamine starts at the first row, but at the first column that is in use.
    first_column = sheet.start[1] + 1
    beyond: list[list[Any]] = [[""] * sheet.width] * (max(lost, default=0) - sheet.end[0] - 1)
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            starts.setdefault(top + 1, []).append((left - sheet.start[1], bottom + 1))
    running: dict[int, tuple[str, int]] = {}
    for number, values in enumerate(chain(sheet.iter_rows(), beyond), start=1):
        cells = [value if type(value) is str else cell_text(value) for value in values]
        for column, text in lost.get(number, ()):
            if 0 <= column - first_column < len(cells):
                cells[column - first_column] = text
        if not is_blank(cells):
            for column, (text, last) in running.items():
                if number <= last:
                    cells[column] = text
                    merged.setdefault(column, []).append(number)
            yield number, cells
        running.update((column, (cells[column], last)) for column, last in starts.get(number, ()))


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, hints: Hints, name: str
) -> CalamineSheet:
    worksheets = [
        sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    if wanted is not None:
        names = [sheet.name for sheet in worksheets]
        alike = [sheet for sheet in names if column_key(sheet) == column_key(wanted)]
        if wanted in names or len(alike) == 1:
            return book.get_sheet_by_name(wanted if wanted in names else alike[0])
        raise DptextError(
            f"{name}: there is no sheet named {wanted!r}. Give {option('sheet')} one of "
            f"{', '.join(map(repr, names))}."
        )
    ranked: dict[int, list[CalamineSheet]] = {}
    for title in (
        sheet.name for sheet in worksheets if sheet.visible == calamine.SheetVisibleEnum.Visible
    ):
        sheet = book.get_sheet_by_name(title)
        if sample := list(islice(_rows(sheet, {}, {}), SAMPLE_ROWS)):
            header = find_header(sample, hints, {})
            has_rows = sample[-1][0] > header.end
            ranked.setdefault(hints.met(header.words) if has_rows else 0, []).append(sheet)
    candidates = ranked[max(ranked)] if ranked else []
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise DptextError(
            f"{name}: every visible sheet is empty. Export the data again, or name a hidden sheet "
            f"with {option('sheet', 'NAME')}."
        )
    raise DptextError(
        f"{name}: several sheets hold data: {', '.join(repr(s.name) for s in candidates)}. "
        f"Choose one with {option('sheet', 'NAME')}."
    )


def read_workbook(path: Path, sheet: str | None, hints: Hints) -> Grid:
    try:
        return _read(path, sheet, hints)
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if isinstance(error, OverflowError) or type(error).__name__ == "PanicException":
            raise DptextError(
                f"{path.name}: a cell cannot be read. Most likely it is formatted as a date or a "
                "time, but its number is far too large or small for one, so that Excel shows "
                "#####. Correct the cell's format, or save the sheet as CSV."
            ) from None
        raise


def _read(path: Path, sheet: str | None, hints: Hints) -> Grid:
    try:
        check_size(path)
        # Given a path, calamine would go by its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            chosen = _choose_sheet(book, sheet, hints, path.name)
            others = ", ".join(repr(name) for name in book.sheet_names if name != chosen.name)
        lost, hidden = lost_cells(path, chosen.name), hidden_rows(path, chosen.name)
    except (CalamineError, *_BAD_ARCHIVE):
        raise DptextError(
            f"{path.name}: the workbook is damaged, cut short or encrypted. Download it again, "
            "or open it in Excel and save it as xlsx without a password."
        ) from None
    sample = list(islice(_rows(chosen, lost, {}), SAMPLE_ROWS))
    if not sample:
        raise DptextError(
            f"{path.name}: the sheet {chosen.name!r} is empty. Choose another with "
            f"{option('sheet', 'NAME')}."
        )
    tall = sorted(
        (top + 1, bottom + 1) for (top, _), (bottom, _) in chosen.merged_cell_ranges or ()
    )
    header = find_header(sample, hints, {top: bottom for top, bottom in tall if bottom - top < 3})
    if chosen.start and chosen.start[1] and any(map(_BY_PLACE.fullmatch, hints.known)):
        # Places count from the first column in use, which one row could move.
        raise DptextError(
            f"{path.name}: the table does not start in column A, so a column's number could "
            "mean two columns. Give that column a name in the sheet."
        )
    merged: dict[int, list[int]] = {}
    body = (row for row in _rows(chosen, lost, merged) if row[0] > header.end)
    sheet_note = message("input.notes.sheet", name=chosen.name) + (
        message("input.notes.other_sheets", others=others) if others else ""
    )
    grid = from_rows(
        body, header, path.name, [message("input.notes.format", name="xlsx"), sheet_note]
    )
    if rows := sorted(row for row in lost if row > header.end):
        grid.warnings.append(message("input.notes.error_values", count=len(rows), row=rows[0]))
    return replace(grid, merged=merged, hidden_rows=hidden)
