"""Find the column names. A header is known by its own names, never by the reviews under it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from dptext._errors import DptextError
from dptext._input.settings import option
from dptext._input.spelling import SPACE, bare_key
from dptext._messages import message

# A row's number as the user sees it, and its cells.
Row = tuple[int, list[str]]

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_LONGEST_NAME = 10_000
_CAPTION = re.compile(r".*[:：]|# .+|作成者")
_DATE = re.compile(r"\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}")
# What Qualtrics and SurveyMonkey write under the names of their columns.
_IMPORT_ID = '{"ImportId":'
_OPEN_ENDED = "Open-Ended Response"
_CLOSED_TYPES = {"Response", "回答", ""}
_ANSWER_TYPES = {_OPEN_ENDED, "自由回答形式の回答", "自由回答", *_CLOSED_TYPES}
_QUALTRICS = re.compile(r"ResponseId\t[^_0-9]+ID|StartDate\t(Start Date|開始日時?)")


@dataclass(frozen=True)
class Header:
    rows: list[Row]
    names: list[str]
    titles: int  # the number of rows above
    aliases: list[list[str]] = field(default_factory=list)  # rows of second names
    doubt: str | None = None  # why the user has to say which rows are the header

    @property
    def words(self) -> list[str]:
        return [*self.names, *(name for row in self.aliases for name in row)]

    @property
    def start(self) -> int:
        return self.rows[0][0]

    @property
    def end(self) -> int:
        return self.rows[-1][0]

    def width(self, body: Sequence[Row]) -> int:
        """Up to the last column with a name. A survey may name its last columns underneath."""
        if body and _OPEN_ENDED in body[0][1]:
            return len(self.names)
        return max(_filled(self.names), default=-1) + 1

    def without_repeats(
        self, rows: Iterable[Row], skipped: list[int], file_name: str
    ) -> Iterator[Row]:
        """Leave out rows that repeat the header, as in joined exports, and rows of answer types.

        Their numbers are added to `skipped`. Each row is judged by itself.
        """
        own_rows = [_filled(cells) for _, cells in self.rows]
        possible_starts = _ANSWER_TYPES.union(*(cells.values() for cells in own_rows))
        for number, cells in rows:
            first = cells[0].strip(SPACE)
            # In a file of one column, a lone name could be a review.
            if len(cells) > 1 and (first in possible_starts or _IMPORT_ID in first):
                filled = _filled(cells)
                if filled in own_rows or _is_type_row(filled) or _is_import_row(cells):
                    skipped.append(number)
                    continue
                values = set(filled.values())
                if len(values) > 1 and any(values == set(own.values()) for own in own_rows):
                    raise DptextError(
                        f"{file_name}, row {number}: the column names are repeated in another "
                        "order. Give the joined tables one order of columns."
                    )
            yield number, cells


@dataclass(frozen=True)
class Hints:
    """Keys of the column names that the caller expects, and the rows that the user gave."""

    required: tuple[frozenset[str], ...] = ()  # The header holds one name out of each set.
    known: frozenset[str] = frozenset()
    rows: range | None = None
    is_label: Callable[[str], bool] | None = None

    def met(self, cells: Sequence[str]) -> int:
        """How many of the required sets the cells meet, counted from the first."""
        keys = _keys(cells)
        unmet = (index for index, names in enumerate(self.required) if not names & keys)
        return next(unmet, len(self.required))

    def count_in(self, cells: Sequence[str]) -> int:
        return len(self.known & _keys(cells))


def find_header(sample: Sequence[Row], hints: Hints, spans: Mapping[int, int]) -> Header:
    """The header among a table's first non-blank rows.

    `spans` gives, for a row with cells merged downwards, the last row that they reach.
    """
    if hints.rows is not None:
        block = [row for row in sample if row[0] in hints.rows] or [(hints.rows.start, [""])]
        titles = sum(number < hints.rows.start for number, _ in sample)
        return _of_levels(block, titles)
    top = sample[: _MAX_TITLE_ROWS + 1] if hints.required else []
    candidates = [_header_at(sample, index, hints, spans) for index in range(len(top))]
    header = max(candidates, key=lambda each: hints.met(each.words), default=None)
    if header is None or not hints.met(header.words):
        return _header_at(sample, _first_after_titles(sample), hints, spans)
    known_names = max(hints.count_in(header.words), 1)
    for number, cells in top[header.titles + len(header.rows) :]:
        if hints.met(cells) == len(hints.required) and hints.count_in(cells) > known_names:
            return replace(header, doubt=_either(header.end, number))
    return header


def _header_at(sample: Sequence[Row], index: int, hints: Hints, spans: Mapping[int, int]) -> Header:
    """The header that starts at `sample[index]`."""
    (number, cells), *below = sample[index : index + 3]
    # Qualtrics puts the questions under the names, and may add a row of ids for importing.
    questions = below[0][1] if below else []
    imports = [row for row in below[1:] if _is_import_row(row[1])]
    pairs = zip(cells, questions, strict=False)
    is_qualtrics = any(_QUALTRICS.fullmatch(f"{name}\t{question}") for name, question in pairs)
    no_review = hints.is_label and all(questions) and not any(map(hints.is_label, questions))
    if is_qualtrics or (imports and (no_review or not hints.required)):
        return Header([sample[index], below[0], *imports], cells, index, aliases=[questions])
    block = [row for row in (sample[index], *below) if row[0] <= spans.get(number, number)]
    header = _of_levels(block, index)
    if imports:
        return replace(header, doubt=_either(header.end, imports[0][0]))
    number_above, above = sample[index - 1]
    if number_above == number - 1 and _could_be_upper_level(above, header.names, hints):
        doubt = message(
            "input.reading.title_or_names",
            number_above=number_above,
            header_row=option("header_row", f"{number_above}-{header.end}"),
            last=header.end,
        )
        return replace(header, doubt=doubt)
    return header


def _either(first: int, second: int) -> str:
    return message(
        "input.reading.either_header",
        first=first,
        second=second,
        header_row=option("header_row", "N"),
    )


def _of_levels(block: list[Row], titles: int) -> Header:
    """A column has its lowest name. It also goes by any other, and by all joined: 投稿者ID."""
    levels = [cells for _, cells in block if not _is_import_row(cells)] or [block[0][1]]
    if len(levels) == 1:
        return Header(block, [cell.strip(SPACE) for cell in levels[0]], titles)
    lowest = {place: name for cells in levels for place, name in _filled(cells).items()}
    names = [lowest.get(place, "") for place in range(len(levels[-1]))]
    joined = ["".join(column) for column in zip_longest(*levels, fillvalue="")]
    return Header(block, names, titles, aliases=[*levels, joined])


def _could_be_upper_level(above: list[str], names: list[str], hints: Hints) -> bool:
    """Whether the row above the names would name a column that is otherwise unknown."""
    upper = {place: text for place, text in _filled(above).items() if place < len(names)}
    if any(map(_CAPTION.fullmatch, upper.values())):
        return False
    # pandas leaves its first column without a name, so a title may stand there.
    if len(upper) > 1 and any(not names[place] for place in upper if place > 0):
        return True
    unknown = [place for place in upper if not hints.count_in([names[place]])]
    joined = [upper[place] + names[place] for place in unknown]
    return bool(_keys(joined) & hints.known.difference(*hints.required))


def _keys(cells: Sequence[str]) -> set[str]:
    names = (cell or f"column {place}" for place, cell in enumerate(cells, start=1))
    return {bare_key(name) for name in names if len(name) < _LONGEST_NAME}


def _filled(cells: Sequence[str]) -> dict[int, str]:
    return {place: text for place, cell in enumerate(cells) if (text := cell.strip(SPACE))}


def _is_import_row(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(cell.startswith(_IMPORT_ID) for cell in cells)


def _is_type_row(filled: dict[int, str]) -> bool:
    """SurveyMonkey's row of answer types may also name choices, but has no respondent's id."""
    values = set(filled.values())
    if 0 not in filled and _OPEN_ENDED in values:
        return True
    return values <= _ANSWER_TYPES and not values <= _CLOSED_TYPES


def _first_after_titles(sample: Sequence[Row]) -> int:
    """For the audit's tables, which have no known names, and for saying what a file lacks."""
    body = [_filled(cells) for _, cells in sample[len(sample) // 2 :]]
    usual = {p for p in set().union(*body) if 2 * sum(p in row for row in body) > len(body)}
    for index in range(min(len(sample), _MAX_TITLE_ROWS + 1)):
        if index == len(sample) - 1 or not _is_title(sample[index], sample[index + 1], usual):
            return index
    return 0


def _is_title(row: Row, next_row: Row, usual: set[int]) -> bool:
    """`usual` holds the places that most rows of the table fill."""
    (number, cells), (next_number, next_cells) = row, next_row
    values, places = list(_filled(cells).values()), set(_filled(cells))
    is_caption = bool(_CAPTION.fullmatch(values[0]))
    lacks_only_index = places == set(range(1, len(cells))) and places >= usual - {0}
    if places >= usual or lacks_only_index:
        if len(cells) == 1 or len(places) > 2:
            return is_caption and len(places) == 1
        is_before_wider = places == {0} and len(_filled(next_cells)) > 1
        return is_before_wider or is_caption or any(map(_DATE.match, values))
    is_short, has_number = 2 * len(places) <= len(usual), any(v[0].isdigit() for v in values)
    return is_short or has_number or is_caption or next_number > number + 1
