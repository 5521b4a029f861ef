"""CSV and TSV. The standard parser streams, and tells of each row that is out of shape."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.formats.quotes import RowPattern, two_readings
from dptext._input.formats.text import LINE_END, lines
from dptext._input.grid import Grid, from_rows, is_blank
from dptext._input.header import SAMPLE_ROWS, Header, Hints, Row, find_header
from dptext._input.settings import option
from dptext._messages import message

_NAMES = {",": "comma", "\t": "tab", ";": "semicolon", "|": "bar"}
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?\1*\s*', re.IGNORECASE)
_OPENS = re.compile(r'"(?:[^"]|"")*+("?)')
_CLOSES = re.compile(r'(?:[^"]|"")*+"')
# Stray quotes hardly pair up this often, so a file with as many cells of several lines is quoted.
_SURELY_QUOTED = 3


class _QuoteError(DptextError):
    pass


class _Record(NamedTuple):
    number: int  # as a spreadsheet counts rows
    first_line: int
    last_line: int
    cells: list[str]


@dataclass(frozen=True)
class _Dialect:
    file_name: str
    text: str
    delimiter: str
    quoted: bool
    has_sep_line: bool

    def place(self, number: int, line: int) -> str:
        row = message("input.place", file=self.file_name, row=number)
        return row + (message("input.reading.line", line=line) if line != number else "")

    def records(self, *, strict: bool = True) -> Iterator[_Record]:
        """The rows that are not blank."""
        reader = csv.reader(
            lines(self.text, self.file_name),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )
        number, line = 1, 1
        try:
            for cells in reader:
                if cells and (cells[0][:1].isalnum() or not is_blank(cells)):
                    yield _Record(number, line, reader.line_num, cells)
                number, line = number + 1, reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.cell_too_long(self.file_name, number) from None
            raise _QuoteError(
                f"{self.place(number, line)}: a cell opens a double quote that is not closed at "
                "the cell's end, or the file is cut short. Enclose the whole cell in double "
                'quotes and write each quote inside it as "". If quotes are ordinary text '
                f"throughout the file, give {option('quoting', 'none')}."
            ) from None


@dataclass(frozen=True)
class _Layout:
    """The top of the file, as one dialect reads it."""

    dialect: _Dialect
    header: Header
    header_line: int
    body: list[Row]

    def fit(self, hints: Hints) -> tuple[float, ...]:
        """Larger where the expected names come first or, without any, where more rows agree."""
        words, width = self.header.words, len(self.header.names)
        # Of two equal readings the doubtful one wins, so that the doubt is told.
        in_doubt = self.header.doubt is not None
        if met := hints.met(words):
            return met, -self.header_line, hints.count_in(words), width, in_doubt
        agreeing = sum(len(cells) == width > 1 for _, cells in self.body) / max(len(self.body), 1)
        return 0, agreeing, -self.header_line, width > 1, in_doubt

    def body_records(self, *, quoted: bool) -> Iterator[_Record]:
        records = replace(self.dialect, quoted=quoted).records()
        return (record for record in records if record.number > self.header.end)


def _name_of(delimiter: str) -> str:
    """The delimiter in the user's language."""
    return message(f"input.delimiters.{_NAMES[delimiter]}") if delimiter in _NAMES else delimiter


def read_delimited(path: Path, text: str, quoting: str | None, hints: Hints) -> Grid:
    """`quoting` is None if the user has not said whether double quotes enclose cells."""
    stated = _SEP_LINE.fullmatch(next(lines(text, path.name)))
    if stated:
        delimiters = [stated[1]]
    else:
        is_tsv = path.suffix.lower() in (".tsv", ".tab", ".txt")
        delimiters = ["\t", ",", ";"] if is_tsv else [",", "\t", ";"]
        if hints.required:  # Only a known name beside it shows that a bar is the delimiter.
            delimiters.append("|")
    dialects = [_Dialect(path.name, text, d, quoting != "none", bool(stated)) for d in delimiters]
    previous_limit = csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    try:
        layout = max((_layout(each, hints) for each in dialects), key=lambda each: each.fit(hints))
        try:
            return _read(layout, hints, check_quotes=quoting is None)
        except _QuoteError:
            if layout.dialect.delimiter == "\t" and quoting is None:
                # Many programs write TSV with no quoting at all. Such a file has one row a line.
                plain = _layout(replace(layout.dialect, quoted=False), hints)
                with suppress(DptextError):
                    if plain.header == layout.header and not _has_quoted_cell(plain):
                        return _read(plain, hints, check_quotes=False)
            raise
    finally:
        csv.field_size_limit(previous_limit)


def _layout(dialect: _Dialect, hints: Hints) -> _Layout:
    top: list[_Record] = []
    # A wrong delimiter can make anything of the file. A real fault returns in the full reading.
    with suppress(DptextError):
        top.extend(islice(dialect.records(strict=False), int(dialect.has_sep_line), SAMPLE_ROWS))
    sample = [(record.number, record.cells) for record in top] or [(1, [""])]
    header = find_header(sample, hints, {})
    line = next((record.first_line for record in top if record.number == header.start), 1)
    return _Layout(dialect, header, line, [row for row in sample if row[0] > header.end])


def _has_quoted_cell(layout: _Layout) -> bool:
    """Whether the standard would take any of the file's quotes for a well-formed pair."""
    is_open = False
    for record in layout.body_records(quoted=False):
        for cell in (cell for cell in record.cells if '"' in cell):
            opens = _OPENS.fullmatch(cell)
            if (opens and opens[1]) or (is_open and _CLOSES.fullmatch(cell)):
                return True
            is_open = is_open or bool(opens)
    return False


def _read(layout: _Layout, hints: Hints, *, check_quotes: bool) -> Grid:
    dialect, header = layout.dialect, layout.header
    delimiter_name = _NAMES.get(dialect.delimiter, dialect.delimiter)
    width = header.width(layout.body)
    usual_length = mode([len(cells) for _, cells in layout.body] or [0])
    first_line_end = LINE_END.search(dialect.text)
    pattern = RowPattern(
        dialect.delimiter,
        line_end=first_line_end[0] if first_line_end else "\n",
        # Some programs end every row, or the header alone, with a delimiter.
        lengths={len(header.names), max(usual_length, width)},
        is_label=hints.is_label,
        count_plain_lengths=lambda: {len(r.cells) for r in layout.body_records(quoted=False)},
    )
    doubtful: list[str] = []  # the places of rows that could be several

    def rows() -> Iterator[Row]:
        for number, first_line, last_line, cells in layout.body_records(quoted=dialect.quoted):
            has_unnamed = len(cells) > width and not is_blank(cells[width:])
            if has_unnamed or len(cells) not in pattern.lengths:
                raise DptextError(
                    f"{dialect.place(number, first_line)}: wrong number of fields: {len(cells)}, "
                    f"where the header in row {header.end} names {width}. Put double quotes around "
                    f"any cell that holds a {delimiter_name} or a line break, give every column a "
                    "name, and delete lines that are not part of the table."
                )
            if check_quotes and last_line > first_line:
                is_list_item = width == 1 and pattern.line_end in cells[0]
                if is_list_item or (width > 1 and pattern.could_be_several_rows(cells)):
                    doubtful.append(dialect.place(number, first_line))
            yield number, cells[:width]

    notes = [
        message("input.notes.format", name="TSV" if dialect.delimiter == "\t" else "CSV"),
        message("input.notes.delimiter", name=_name_of(dialect.delimiter))
        + ("" if dialect.quoted else message("input.notes.unquoted")),
    ]
    grid = from_rows(rows(), header, dialect.file_name, notes)
    if not doubtful or (width == 1 and len(doubtful) >= _SURELY_QUOTED):
        return grid
    return replace(grid, stray_quotes=two_readings(doubtful[0]))
