"""Excel workbooks (xlsx)."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.grid import Grid, GridBuilder, Row, cell_text, is_blank
from dptext._input.header import SAMPLE_ROWS, Hints, find_header, header_note
from dptext._input.settings import option
from dptext._input.spelling import column_key

_BLOCK = 1 << 22
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})([0-9]{1,10})"[^>/]*>')
_SHARED_USE = re.compile(rb' t="s"[^>/]*>\s*<(?:\w+:)?v>([0-9]{1,10})<')
_SHARED_START = re.compile(rb"<(?:\w+:)?si[ />]")
_CELL_END = re.compile(rb".*</(?:\w+:)?(?:c|si)>", re.DOTALL)


def _pieces(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The member's XML, cut between cells."""
    rest = b""
    with archive.open(member) as file:
        while block := file.read(_BLOCK):
            whole = _CELL_END.match(block)
            end = whole.end() if whole else len(block)
            yield rest + block[:end]
            rest = block[end:]
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_size(path: Path) -> None:
    """Refuse a small file that would fill the memory, before calamine loads a sheet whole.

    It allocates the full rectangle around the cells, and a copy of a shared string at each use.
    """
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()
        if not any(member.lower().endswith("workbook.xml") for member in members):
            raise DptextError(
                f"{path.name}: this is a zip archive or another kind of document, not an xlsx "
                "workbook. Unpack it, or save the table as xlsx or CSV."
            )
        size = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(size, path.name, unpacked=True)
        shared: list[int] = []
        for member in (m for m in members if m.lower().endswith("sharedstrings.xml")):
            for piece in _pieces(archive, member):
                continued, *strings = _SHARED_START.split(piece)
                if shared:
                    shared[-1] += len(continued)
                shared.extend(map(len, strings))
        size -= sum(shared)
        for member in (m for m in members if "worksheets/" in m.lower()):
            rows = columns = 0
            for piece in _pieces(archive, member):
                if cells := _FILLED_CELL.findall(piece):
                    letters, numbers = map(set, zip(*cells, strict=True))
                    rows = max(rows, *map(int, numbers))
                    columns = max(columns, *map(_column_number, letters))
                uses = map(int, _SHARED_USE.findall(piece))
                size += sum(shared[use] for use in uses if use < len(shared))
                limits.check_shape(rows, columns, path.name)
                limits.check_bytes(size, path.name, unpacked=True)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for number, values in enumerate(sheet.iter_rows(), start=1):
            cells = [value if type(value) is str else cell_text(value) for value in values]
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
        _check_size(path)
        # Given a path, calamine would go by its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            chosen = _choose_sheet(book, sheet, hints, path.name)
            others = ", ".join(repr(name) for name in book.sheet_names if name != chosen.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise DptextError(
            f"{path.name}: the workbook is damaged, cut short or encrypted. Download it again, "
            "or open it in Excel and save it as xlsx without a password."
        ) from None
    sample = list(islice(_rows(chosen), SAMPLE_ROWS))
    if not sample:
        raise DptextError(
            f"{path.name}: the sheet {chosen.name!r} is empty. Choose another with "
            f"{option('sheet', 'NAME')}."
        )
    index = find_header(sample, hints)
    builder = GridBuilder(path.name)
    builder.add_rows(islice(_rows(chosen), index + 1, None))
    sheet_note = f"Sheet: {chosen.name!r}" + (f" (not read: {others})" if others else "")
    number, names = sample[index]
    return builder.build(names, ["Format: xlsx", sheet_note, header_note(sample, index)], number)
