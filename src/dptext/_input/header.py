"""Tell the row of column names from the titles above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dptext._input.grid import Row
from dptext._input.spelling import SPACE, bare_key

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_LONGEST_NAME = 200
_CAPTION = re.compile(r".*[:：]|# .+")
_DATE = re.compile(r"\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}")


@dataclass(frozen=True)
class Hints:
    """Keys of the column names that the caller expects."""

    required: frozenset[str] = frozenset()  # The header holds one of these.
    others: frozenset[str] = frozenset()

    def found_in(self, cells: Sequence[str]) -> bool:
        return bool(self.required and self.required & _keys(cells))

    def count_in(self, cells: Sequence[str]) -> int:
        return len((self.required | self.others) & _keys(cells))


def _keys(cells: Sequence[str]) -> set[str]:
    return {bare_key(cell) for cell in cells if len(cell) <= _LONGEST_NAME}


def _filled(cells: Sequence[str]) -> set[int]:
    return {position for position, cell in enumerate(cells) if cell.strip(SPACE)}


def _usual_columns(sample: Sequence[Row]) -> set[int]:
    """The positions filled in most rows, judged on the later half, which is clear of titles."""
    body = [_filled(cells) for _, cells in sample[len(sample) // 2 :]]
    return {p for p in set().union(*body) if 2 * sum(p in row for row in body) > len(body)}


def _is_title(sample: Sequence[Row], index: int, usual: set[int]) -> bool:
    if index + 1 == len(sample):
        return False
    (number, cells), (next_number, next_cells) = sample[index : index + 2]
    filled = _filled(cells)
    values = [cells[position].strip(SPACE) for position in sorted(filled)]
    captioned = bool(_CAPTION.fullmatch(values[0]))
    # pandas leaves its index column without a name.
    if filled >= usual or (filled == set(range(1, len(cells))) and filled >= usual - {0}):
        if len(cells) == 1 or len(filled) > 2:
            return captioned and len(filled) == 1
        before_wider = filled == {0} and len(_filled(next_cells)) > 1
        return before_wider or captioned or any(_DATE.match(value) for value in values)
    return (
        2 * len(filled) <= len(usual)
        or next_number > number + 1
        or captioned
        or any(value[0].isdigit() for value in values)
    )


def find_header(sample: Sequence[Row], hints: Hints) -> int:
    """The index of the header among the first non-blank rows of a table."""
    usual = _usual_columns(sample)
    top = range(min(len(sample), _MAX_TITLE_ROWS + 1))
    by_shape = next((index for index in top if not _is_title(sample, index, usual)), 0)
    named = [index for index in top if hints.found_in(sample[index][1])]
    if by_shape in named:
        return by_shape
    for index in named:
        # A row of data can hold the word "review" too, so one name alone is not enough.
        number, cells = sample[index]
        if index > by_shape and (
            len(cells) == 1 or hints.count_in(cells) > 1 or number > sample[index - 1][0] + 1
        ):
            return index
    return max((index for index in named if index < by_shape), default=by_shape)


def title_warnings(header_index: int) -> list[str]:
    return [f"Title rows skipped above the header: {header_index}"] if header_index else []
