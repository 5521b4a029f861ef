"""Double quotes that can be read in two ways.

A program that quotes nothing may write one review that starts with a quote and a later one that
ends with one. Read by the CSV standard, the rows from the first to the second become one cell.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from dptext._input.settings import option
from dptext._messages import message

# The comma of "5,000円" does not follow a rating of 5.
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?:,[0-9]{3})*円)")
_LINE_BREAK = re.compile(r"[\r\n]+")


@dataclass(frozen=True)
class RowPattern:
    """What a row of this file looks like."""

    delimiter: str
    line_end: str
    lengths: set[int]  # the numbers of fields that a row may have
    is_label: Callable[[str], bool] | None  # None if the file is read without labels
    # The numbers of fields on the file's lines, were quotes ordinary text. This reads the file.
    count_plain_lengths: Callable[[], set[int]]

    @cached_property
    def _fits_every_line(self) -> bool:
        return self.count_plain_lengths() <= self.lengths

    def could_be_several_rows(self, cells: list[str]) -> bool:
        """Whether a row that spans lines could also be several rows, with two stray quotes."""
        content = "".join(cells)
        if self.delimiter not in content:
            return False
        quoted = next(place for place, cell in enumerate(cells) if _LINE_BREAK.search(cell))
        first, *between, last = _LINE_BREAK.split(self.delimiter.join(cells))
        between = [line for line in between if line.strip()]
        if not between:
            last = _THOUSANDS.sub("", last)
        rows = [line.split(self.delimiter) for line in (first, *between, last)]
        all_fit = all(len(row) in self.lengths for row in rows)
        if all_fit:
            swallowed = [rows[0][quoted + 1 :], *rows[1:-1], rows[-1][:quoted]]
        else:
            # Other people's rows are lost even if the two with the quotes are out of shape.
            rows = [_THOUSANDS.sub("", line).split(self.delimiter) for line in between]
            swallowed = rows = [row for row in rows if len(row) in self.lengths and any(row)]
        if not swallowed:
            return False
        if self.is_label:
            return any(self.is_label(cell) for row in swallowed for cell in row if cell or all_fit)
        # Prose can hold a comma on each line, but hardly a tab.
        if self.delimiter == "\t" or (all_fit and self._fits_every_line):
            return True
        if self.line_end not in content:  # Excel ends rows with \r\n, and lines in a cell with \n.
            return False
        alike = sum(_shape(row, quoted) == _shape(cells, quoted) for row in rows)
        if all_fit:
            return len(rows) > 2 or alike == 2
        return alike > 0


def _shape(row: list[str], without: int) -> list[tuple[bool, bool]]:
    """What tells ids, numbers and dates from Japanese prose, for all cells but one."""
    others = [cell for place, cell in enumerate(row) if place != without and cell]
    return [(cell.isascii(), any(map(str.isdigit, cell))) for cell in others]


def two_readings(place: str) -> str:
    """The refusal of a file whose first doubtful row is at `place`."""
    return message("input.reading.stray_quotes", place=place, quoting=option("quoting", "standard"))
