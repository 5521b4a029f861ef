"""What calamine does not tell of a workbook, found by scanning its XML."""

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from dptext._errors import DptextError
from dptext._input import limits

_BLOCK = 1 << 22
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})([0-9]{1,10})"[^>/]*>')
_SHARED_USE = re.compile(rb' t="s"[^>/]*>\s*<(?:\w+:)?v>([0-9]{1,10})<')
_SHARED_START = re.compile(rb"<(?:\w+:)?si[ />]")
_CELL_END = re.compile(rb".*</(?:\w+:)?(?:c|si)>", re.DOTALL)
_CELL = re.compile(
    rb'<(?:\w+:)?c\b([^>]*? r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*)>(.*?)</(?:\w+:)?c>', re.DOTALL
)
_MAYBE_LOST = re.compile(rb' t="e"|<(?:\w+:)?f[ >/]')
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_ROW_NUMBER = re.compile(rb"""\sr=["']([0-9]{1,10})""")
# A filter and a collapsed group hide rows in the same way. A row under one point high is as good.
_HIDDEN = re.compile(rb"""\shidden=["'](?:1|true)|\sht=["']0(?:\.[0-9]*)?["']""")
_FORMULA = re.compile(rb"<(?:\w+:)?f\b[^>]*>([^<]*)")
_VALUE = re.compile(rb"<(?:\w+:)?v\b[^>]*>([^<]+)")

# By row number: the column number and the text of each cell.
LostCells = dict[int, list[tuple[int, str]]]


def _pieces(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The member's XML, cut between cells."""
    rest, run = b"", 0
    with archive.open(member) as file:
        while block := file.read(_BLOCK):
            whole = _CELL_END.match(block)
            end = whole.end() if whole else len(block)
            # XML takes at most ten bytes for a character.
            in_text = not whole and (b"t>" in block or b"<" not in block)
            run = run + len(block) if in_text else 0
            if run > max(10 * limits.MAX_CELL_CHARACTERS, 2 * _BLOCK):
                raise limits.cell_too_long(Path(archive.filename or "").name, None)
            yield rest + block[:end]
            rest = block[end:]
    yield rest


def _text(xml: bytes) -> str:
    return html.unescape(re.sub(rb"<[^<>]*>", b"", xml).decode(errors="replace"))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def check_size(path: Path) -> None:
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
                long = (text for text in strings if len(text) > limits.MAX_CELL_CHARACTERS)
                if any(len(_text(text)) > limits.MAX_CELL_CHARACTERS for text in long):
                    raise limits.cell_too_long(path.name, None)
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
                limits.check_shape(rows, columns, path.name, sheet=True)
                limits.check_bytes(size, path.name, unpacked=True)


def _sheet_member(archive: zipfile.ZipFile, title: str) -> str:
    members = {PurePosixPath(member.lower()).name: member for member in archive.namelist()}
    book, links = (
        ElementTree.fromstring(archive.read(members[name]))
        for name in ("workbook.xml", "workbook.xml.rels")
    )
    sheet = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[title]
    link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    return members[PurePosixPath(target.lower()).name]


def lost_cells(path: Path, title: str) -> LostCells:
    """Cells that calamine reads as empty: errors, and formulas saved without a result.

    pandas and openpyxl write any text that starts with "=" as such a formula.
    """
    lost: LostCells = {}
    with zipfile.ZipFile(path) as archive:
        for piece in filter(_MAYBE_LOST.search, _pieces(archive, _sheet_member(archive, title))):
            for attributes, letters, row, content in _CELL.findall(piece):
                value, formula = _VALUE.search(content), _FORMULA.search(content)
                if value and b't="e"' in attributes:
                    text = value[1]
                elif formula and not value and b't="str"' not in attributes:
                    text = b"=" + formula[1]
                else:
                    continue
                cell = _column_number(letters), _text(text)
                lost.setdefault(int(row), []).append(cell)
    return lost


def hidden_rows(path: Path, title: str) -> list[int]:
    """The numbers of the rows that Excel does not show."""
    hidden, number = [], 0
    with zipfile.ZipFile(path) as archive:
        for piece in _pieces(archive, _sheet_member(archive, title)):
            for attributes in _ROW.findall(piece):
                stated = _ROW_NUMBER.search(attributes)
                number = int(stated[1]) if stated else number + 1
                if _HIDDEN.search(attributes):
                    hidden.append(number)
    return hidden
