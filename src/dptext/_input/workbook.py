"""Excel workbooks (xlsx)."""

import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dptext._errors import DptextError
from dptext._input.grid import Grid, GridBuilder, Row, cell_text, is_blank
from dptext._input.header import SAMPLE_ROWS, Hints, find_header, title_warnings
from dptext._input.settings import option
from dptext._input.sheet_xml import LostCells, check_size, lost_cells
from dptext._input.spelling import column_key

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    KeyError,
    ParseError,
)


def _rows(sheet: CalamineSheet, lost: LostCells | None = None) -> Iterator[Row]:
    if sheet.start is None or sheet.end is None:
        return
    lost = lost or {}
    # calamine starts at the first row, but at the first column that is in use.
    first_column = sheet.start[1] + 1
    beyond: list[list[Any]] = [[""] * sheet.width] * (max(lost, default=0) - sheet.end[0] - 1)
    for number, values in enumerate(chain(sheet.iter_rows(), beyond), start=1):
        cells = [value if type(value) is str else cell_text(value) for value in values]
        for column, text in lost.get(number, ()):
            if 0 <= column - first_column < len(cells):
                cells[column - first_column] = text
        if not is_blank(cells):
            yield number, cells


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, hints: Hints, name: str
) -> CalamineSheet:
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        names = [sheet.name for sheet in worksheets]
        alike = [sheet for sheet in names if column_key(sheet) == column_key(wanted)]
        if wanted in names or len(alike) == 1:
            return book.get_sheet_by_name(wanted if wanted in names else alike[0])
        raise DptextError(
            f"{name}: there is no sheet named {wanted!r}. Give {option('sheet')} one of "
            f"{', '.join(map(repr, names))}."
        )
    filled, expected = [], []
    for title in (sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(title)
        if sample := list(islice(_rows(sheet), SAMPLE_ROWS)):
            filled.append(sheet)
            if len(sample) > 1 and hints.found_in(sample[find_header(sample, hints)][1]):
                expected.append(sheet)
    candidates = expected or filled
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
        check_size(path)
        # Given a path, calamine would go by its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            chosen = _choose_sheet(book, sheet, hints, path.name)
            others = ", ".join(repr(name) for name in book.sheet_names if name != chosen.name)
        lost = lost_cells(path, chosen.name)
    except _DAMAGE:
        raise DptextError(
            f"{path.name}: the workbook is damaged, cut short or encrypted. Download it again, "
            "or open it in Excel and save it as xlsx without a password."
        ) from None
    sample = list(islice(_rows(chosen, lost), SAMPLE_ROWS))
    if not sample:
        raise DptextError(
            f"{path.name}: the sheet {chosen.name!r} is empty. Choose another with "
            f"{option('sheet', 'NAME')}."
        )
    index = find_header(sample, hints)
    builder = GridBuilder(path.name)
    builder.add_rows(islice(_rows(chosen, lost), index + 1, None))
    sheet_note = f"Sheet: {chosen.name!r}" + (f" (not read: {others})" if others else "")
    number, names = sample[index]
    notes = ["Format: xlsx", sheet_note, f"Header: row {number}"]
    warnings = title_warnings(index)
    if rows := sorted(row for row in lost if row > number):
        warnings.append(
            f"Rows with an error value or a formula that has no saved result, read as written: "
            f"{len(rows):,} (the first is row {rows[0]})"
        )
    return builder.build(names, notes, number, warnings)
