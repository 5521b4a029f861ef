"""CSV and TSV. The standard parser streams, and tells of each row that is out of shape."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.encoding import lines
from dptext._input.grid import Grid, GridBuilder, Row, is_blank
from dptext._input.header import SAMPLE_ROWS, Hints, find_header, title_warnings

_DELIMITERS = {",": "comma", "\t": "tab", ";": "semicolon"}
_LINE_BREAK = re.compile(r"[\r\n]+")
# The comma of "5,000円" does not follow a rating of 5.
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?:,[0-9]{3})*[^0-9,])")
_QUOTE_REMEDY = (
    'Enclose the whole cell in double quotes and write each quote inside it as "", or save the '
    "table as xlsx."
)


class _QuoteError(DptextError):
    pass


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    quoted: bool
    sample: list[Row]
    header_index: int

    @property
    def header(self) -> Row:
        return self.sample[self.header_index]

    @property
    def body(self) -> list[list[str]]:
        return [cells for _, cells in self.sample[self.header_index + 1 :]]


def _rows(
    path: Path, encoding: str, delimiter: str, *, quoted: bool, strict: bool
) -> Iterator[tuple[int, int, list[str]]]:
    """Each non-blank row's number in a spreadsheet, its first line, and its cells."""
    reader = csv.reader(
        lines(path, encoding),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    number, line = 1, 1
    try:
        for cells in reader:
            if not is_blank(cells):
                yield number, line, cells
            number, line = number + 1, reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.cell_too_long(path.name, number) from None
        raise _QuoteError(
            f"{_place(path, number, line)}: a cell opens a double quote that is not closed at "
            f"the cell's end, or the file is cut short. {_QUOTE_REMEDY}"
        ) from None


def _place(path: Path, number: int, line: int) -> str:
    return f"{path.name}, row {number}" + (f" (line {line})" if line != number else "")


def _layout(path: Path, encoding: str, delimiter: str, hints: Hints, *, quoted: bool) -> _Layout:
    sample: list[Row] = []
    # A wrong delimiter can make anything of the file. A real fault returns in the full reading.
    with suppress(DptextError):
        rows = _rows(path, encoding, delimiter, quoted=quoted, strict=False)
        sample.extend((number, cells) for number, _, cells in islice(rows, SAMPLE_ROWS))
    sample = sample or [(1, [""])]
    index = find_header(sample, hints) if len(sample) > 1 else 0
    return _Layout(delimiter, quoted, sample, index)


def _best_layout(path: Path, encoding: str, hints: Hints) -> _Layout:
    usual = "\t" if path.suffix.lower() in (".tsv", ".tab", ".txt") else ","

    def fit(layout: _Layout) -> tuple[bool, float, bool, bool]:
        names, body = layout.header[1], layout.body
        agreeing = sum(len(cells) == len(names) > 1 for cells in body) / max(len(body), 1)
        return hints.found_in(names), agreeing, len(names) > 1, layout.delimiter == usual

    return max((_layout(path, encoding, d, hints, quoted=True) for d in _DELIMITERS), key=fit)


def _swallows_rows(cells: list[str], delimiter: str, seen: list[set[str]]) -> bool:
    """Whether a cell runs from a stray quote in one row to a stray quote in a later one.

    That is valid CSV. It shows in the cell's first line ending, or its last line starting, with
    values that the neighbouring columns hold in other rows, or in whole rows between the two.
    """
    for position, cell in enumerate(cells):
        if delimiter not in cell or len(parts := _LINE_BREAK.split(cell)) == 1:
            continue
        first, *between, last = (_THOUSANDS.sub("", part).split(delimiter) for part in parts)
        after = len(cells) - position - 1
        if len(first) > after and len(last) > position:
            values = [*last[:position], "", *first[len(first) - after :]]
            if any(value.strip() in known for value, known in zip(values, seen, strict=False)):
                return True
            # Prose can hold a comma on each line, but hardly a tab.
            if delimiter == "\t" and {len(line) for line in between} == {len(cells)}:
                return True
    return False


def _checked_body(
    rows: Iterable[tuple[int, int, list[str]]], layout: _Layout, width: int, path: Path
) -> Iterator[Row]:
    header_number, header = layout.header
    body = layout.body or [header]
    # Some programs end every row, or the header alone, with a delimiter.
    commonest = Counter(map(len, body)).most_common(1)[0][0]
    lengths = {len(header), max(commonest, width)}
    seen = [{row[p].strip() for row in body if p < len(row)} - {""} for p in range(width)]
    delimiter, name = layout.delimiter, _DELIMITERS[layout.delimiter]
    for number, line, cells in rows:
        if number <= header_number:
            continue
        if len(cells) not in lengths or (len(cells) > width and not is_blank(cells[width:])):
            raise DptextError(
                f"{_place(path, number, line)}: wrong number of fields: {len(cells)}, where the "
                f"header in row {header_number} names {width}. Put double quotes around any cell "
                f"that holds a {name} or a line break, give every column a name, and delete "
                "lines that are not part of the table."
            )
        joined = "".join(cells)
        if ("\n" in joined or "\r" in joined) and _swallows_rows(cells, delimiter, seen):
            raise _QuoteError(
                f"{_place(path, number, line)}: a cell opens a double quote that is closed only "
                f"in a later row, and takes in the rows between. {_QUOTE_REMEDY}"
            )
        yield number, cells[:width]


def _read(path: Path, encoding: str, layout: _Layout) -> Grid:
    number, header = layout.header
    width = max((p for p, cell in enumerate(header, start=1) if not is_blank([cell])), default=0)
    limits.check_shape(1, width, path.name)
    builder = GridBuilder(path.name)
    rows = _rows(path, encoding, layout.delimiter, quoted=layout.quoted, strict=True)
    builder.add_rows(_checked_body(rows, layout, width, path))
    quotes = "" if layout.quoted else " (double quotes read as ordinary text)"
    notes = [
        f"Format: {'TSV' if layout.delimiter == chr(9) else 'CSV'}",
        f"Encoding: {encoding.upper()}",
        f"Delimiter: {_DELIMITERS[layout.delimiter]}{quotes}",
        f"Header: row {number}",
    ]
    warnings = title_warnings(layout.header_index)
    return builder.build(header[:width], notes, number if width else None, warnings)


def read_delimited(path: Path, encoding: str, hints: Hints) -> Grid:
    previous_limit = csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    try:
        layout = _best_layout(path, encoding, hints)
        try:
            return _read(path, encoding, layout)
        except _QuoteError:
            # Many programs write TSV with no quoting at all. Such a file has one row a line.
            if layout.delimiter == "\t":
                plain = _layout(path, encoding, "\t", hints, quoted=False)
                if plain.header == layout.header:
                    with suppress(DptextError):
                        return _read(path, encoding, plain)
            raise
    finally:
        csv.field_size_limit(previous_limit)
