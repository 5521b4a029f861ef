"""Read a file of reviews into one clean table."""

import logging
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._input import copies, limits
from dptext._input.authors import ask_about_addresses, read_authors
from dptext._input.columns import Columns, header_hints
from dptext._input.dates import read_dates
from dptext._input.grid import TEXT
from dptext._input.labels import read_labels
from dptext._input.questions import answer_keys
from dptext._input.report import Report, listed
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import SPREADSHEET_ERRORS, UNCOMMON, clean_text
from dptext._input.table import Source, read_grid, source_name
from dptext._input.values import read_values
from dptext._messages import message
from dptext._progress import log

_DEFAULT_SETTINGS = InputSettings()
# A column with this many values, most of them used by a handful of people, may hold ids.
_MANY_VALUES, _HANDFUL = 20, 5


@dataclass(frozen=True)
class Reviews:
    """`table` has `row` and `text`, then `label`, `author` and `value` where they apply.

    `group:<name>`, `date:<name>` and `kept:<name>` follow, as asked, and `written:<name>` if the
    time zone moved a date to another day. `row` counts from 1 a file's non-blank data rows, or
    all of a DataFrame's. With several questions, `answer:<number>` holds the answers to each,
    and `text` those of a row together.
    """

    table: pd.DataFrame
    notes: tuple[str, ...]
    omissions: tuple[str, ...]  # the notes that tell of anything left out
    value_only: pd.DataFrame  # the same columns, for rows left out of `table` that have a value
    author_column: str | None
    other_columns: frozenset[str]  # the keys of the file's other headers
    name: str
    has_labels: bool
    faults: tuple[str, ...] = ()  # see `Report` for these two
    undecided: tuple[str, ...] = ()

    def log_notes(self) -> None:
        """What was left out or looks wrong is a warning, which callers of the API see too."""
        warning = message("input.warning", problem="")
        for note in self.notes:
            is_warning = note in self.omissions or note.startswith(warning)
            log.log(logging.WARNING if is_warning else logging.INFO, "%s", note)

    def require_decisions(self) -> None:
        """Refuse, in one message, whatever stands in the way of a new release."""
        if self.faults or self.undecided:
            raise DptextError(
                message(
                    "input.undecided.nothing_spent",
                    problems=listed([*self.faults, *self.undecided]),
                )
            )

    def with_days_as_written(self) -> Self | None:
        """As dptext 0.2 read the dates, or None if the time zone moved none of them."""
        moved = [key.removeprefix("written:") for key in self.table if key.startswith("written:")]
        if not moved:
            return None

        def as_written(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(**{f"date:{name}": table[f"written:{name}"] for name in moved})

        return replace(self, table=as_written(self.table), value_only=as_written(self.value_only))


def read_reviews(
    source: Source,
    settings: InputSettings = _DEFAULT_SETTINGS,
    *,
    labelled: bool = True,
    for_release: bool = False,
    value_column: str | None = None,
    value_bounds: tuple[float, float] | None = None,
    group_columns: Iterable[str] = (),
    date_columns: Iterable[str] | Mapping[str, str] = (),
    kept_columns: Iterable[str] = (),
) -> Reviews:
    """Read and check the table. With `labelled=False`, labels and authors are not looked at.

    Faults are refused and open decisions become warnings, unless `for_release`: a request that
    was paid for must still replay, so a release calls `Reviews.require_decisions` later.
    `date_columns` may give each column's finest kind of period: only weeks need a day.
    """
    if not for_release:
        require_one_question(settings)
    reading = _Reading(source, settings, labelled=labelled)
    group_columns = list(group_columns)
    if not isinstance(date_columns, Mapping):
        date_columns = dict.fromkeys(date_columns, "week")
    try:
        reading.find_columns(value_column, group_columns, date_columns, kept_columns)
        reading.take_rows()
        if labelled:
            reading.read_labels()
        if value_column is not None:
            reading.read_values(value_bounds)
        if labelled:
            reading.read_authors()
        for name, period in date_columns.items():
            reading.read_dates(name, months=period != "week")
        for name in group_columns:
            reading.check_group(name)
        if labelled:
            reading.settle_copies()
        reviews = reading.result()
    except DptextError as error:
        undecided = reading.report.undecided if for_release else []
        raise DptextError(listed([*reading.report.faults, str(error), *undecided])) from None
    if for_release:
        return reviews
    if reviews.faults:
        raise DptextError(listed(reviews.faults))
    warnings = [message("input.warning", problem=problem) for problem in reviews.undecided]
    return replace(reviews, notes=(*warnings, *reviews.notes))


def require_one_question(settings: InputSettings) -> None:
    if len(settings.questions) > 1:
        raise DptextError(
            f"This reads one column of text, so give {option('text_column', 'NAME')} once. "
            "`dptext check`, `dptext plan` and `dptext release` take several questions."
        )


class _Reading:
    """The steps from a file to `Reviews`. Until the last, `table` is indexed by row number."""

    def __init__(self, source: Source, settings: InputSettings, *, labelled: bool) -> None:
        self.settings, self.labelled = settings, labelled
        self.is_frame = isinstance(source, pd.DataFrame)
        self.answer_keys = answer_keys(len(settings.questions))
        self.roles = ["text"]
        if labelled and not settings.no_labels:
            self.roles.append("label")
        if labelled and not settings.ignore_author:
            self.roles.append("author")
        self.grid = read_grid(source, settings, header_hints(settings, self.roles))
        self.report = Report(source_name(source), list(self.grid.notes), list(self.grid.warnings))
        self.columns = Columns(self.grid, settings, self.report)
        self.positions: dict[str, int] = {}  # of the grid's columns, by their key in `table`
        self.table = pd.DataFrame()
        self.is_review = pd.Series(dtype=bool)  # The other rows are there for their value.
        if self.grid.stray_quotes:
            # In a plain list this is any cell of several lines, so only counting waits for it.
            is_fault = labelled or len(self.grid.names) > 1
            problems = self.report.faults if is_fault else self.report.undecided
            problems.append(self.grid.stray_quotes)

    def find_columns(
        self, value: str | None, groups: Iterable[str], dates: Iterable[str], kept: Iterable[str]
    ) -> None:
        self.positions = self.columns.choose(self.roles)
        asked = {} if value is None else {"value": value}
        for role, names in {"group": groups, "date": dates, "kept": kept}.items():
            asked |= {f"{role}:{name}": name for name in names}
        for key, name in asked.items():
            role = key.partition(":")[0]
            self.positions[key] = self.columns.named(name, f"the name of the {role} column")
            if role == "date":
                self.columns.check_distinct(name, self.positions[key])
            self.report.notes.append(message(f"input.roles.{role}", column=self._shown(key)))
        ignored = [p for p in range(len(self.grid.names)) if p not in self.positions.values()]
        if ignored:
            self.report.notes.append(
                message("input.notes.ignored", columns=self.columns.shown(*ignored))
            )
        self.columns.ask_about_other_texts(self.positions["text"], ignored)
        if "author" in self.positions:
            if (addresses := self.columns.addresses_among(ignored)) is not None:
                self.positions["addresses"] = addresses
        elif "author" in self.roles:
            self.columns.ask_who_is_protected(ignored)

    def take_rows(self) -> None:
        """Fill `table` with the cleaned cells of the rows that have a review or a value."""
        grid, numbers = self.grid, pd.Index(self.grid.numbers)
        texts = [self.positions[key] for key in self.answer_keys]
        has_text = pd.Series(np.any(list(map(grid.filled, texts)), axis=0), numbers)
        if not has_text.any():
            raise DptextError(
                f"{self.report.file_name}: every review in {self._shown('text')} is empty. Choose "
                f"the column that holds the text with {option('text_column', 'NAME')}."
            )
        self.report.skipped(message("input.skipped.empty"), ~has_text)
        taken = has_text
        if "value" in self.positions:
            # The rows under a merged review are that review still, and must not count again.
            is_continued = np.any(list(map(grid.continued, texts)), axis=0)
            taken = has_text | (grid.filled(self.positions["value"]) & ~is_continued)
        taken = self._without_hidden_rows(taken)
        self.is_review = has_text[taken]
        rows = numbers[taken] if self.is_frame else np.flatnonzero(taken) + 1
        self.table = pd.DataFrame({"row": rows}, index=numbers[taken])
        chunks = {key: grid.columns[position].chunks for key, position in self.positions.items()}
        is_own = {key: grid.filled(self.positions[key])[taken] for key in self.answer_keys}
        grid.columns.clear()  # so that no text is held twice
        for key, cells in chunks.items():
            self.table[key] = _cleaned(cells, taken.to_numpy(), as_written=key.startswith("kept:"))
        if len(self.answer_keys) > 1:
            self._join_answers(is_own)
        pa.default_memory_pool().release_unused()
        lengths = self.table["text"].str.len()
        if lengths.max() > limits.MAX_CELL_CHARACTERS:  # NFKC can lengthen a text.
            raise limits.cell_too_long(self.report.file_name, lengths.idxmax())

    def _join_answers(self, is_own: Mapping[str, np.ndarray]) -> None:
        """Fill `text` from several questions. A merged cell is an answer in its first row only."""
        for key in self.answer_keys:
            self.table[key] = self.table[key].where(is_own[key], "")
        first, *later = (self.table[key] for key in self.answer_keys)
        self.table["text"] = first.str.cat(later, sep="\n").str.strip("\n")

    def _without_hidden_rows(self, taken: pd.Series) -> pd.Series:
        hidden = taken & taken.index.isin(self.grid.hidden_rows)
        if self.settings.hidden_rows == "skip":
            self.report.skipped(message("input.skipped.hidden"), hidden)
            if taken.equals(hidden):
                raise self._nothing_left()
            return taken & ~hidden
        if self.settings.hidden_rows is None and hidden.any():
            self.report.undecided.append(
                message(
                    "input.undecided.hidden_rows",
                    place=self.report.place(hidden),
                    count=hidden.sum(),
                    total=taken.sum(),
                    hidden_rows=option("hidden_rows", "skip"),
                )
            )
        return taken

    def read_labels(self) -> None:
        if self.settings.no_labels:
            self.table.insert(2, "label", self.settings.label_set[0])
            return
        cells, column = self.table["label"], self._shown("label")
        labels = read_labels(cells, self.is_review, self.settings, self.report, column)
        self.table["label"] = labels
        self.report.skipped(message("input.skipped.unlabelled"), self.is_review & (labels == ""))
        self.is_review &= labels != ""
        if "value" not in self.table:
            self._keep(self.is_review)

    def read_values(self, bounds: tuple[float, float] | None) -> None:
        cells, column = self.table["value"], self._shown("value")
        self.table["value"] = read_values(cells, bounds, self.settings, self.report, column)
        self._keep(self.is_review | self.table["value"].notna())

    def read_authors(self) -> None:
        if "author" not in self.table:
            cause = (
                message("input.notes.authors_ignored")
                if self.settings.ignore_author
                else message("input.notes.no_author_column")
            )
            self.report.notes.append(message("input.notes.without_authors", cause=cause))
            return
        column = self._shown("author")
        exact_below = self.grid.exact_below.get(self.grid.names[self.positions["author"]], math.inf)
        authors = read_authors(self.table, self.settings, self.report, column, exact_below)
        self._keep(self.table.index.to_series().isin(authors.index))
        self.table["author"] = authors
        if "addresses" in self.table:
            addresses, rival = self.table.pop("addresses"), self._shown("addresses")
            ask_about_addresses(authors, addresses, self.report, column, rival)
        counts = authors[self.is_review].value_counts()
        self.report.notes.append(
            message("input.notes.authors", count=len(counts), most=counts.iloc[0])
        )

    def read_dates(self, name: str, *, months: bool) -> None:
        key = f"date:{name}"
        days, written = read_dates(
            self.table[key], self.settings, self.report, self._shown(key), months=months
        )
        self.table[key] = days
        if not days.equals(written):
            self.table[f"written:{name}"] = written
            self.report.notes.append(
                message(
                    "input.notes.time_zone", column=self._shown(key), zone=self.settings.time_zone
                )
            )

    def check_group(self, name: str) -> None:
        """The listed groups are published as typed, so they must not be people."""
        key = f"group:{name}"
        start = message(
            "input.groups.published", file=self.report.file_name, column=self._shown(key)
        )
        if self.positions[key] == self.positions.get("author"):
            self.report.faults.append(message("input.groups.are_authors", start=start))
            return
        people = self.table["author" if "author" in self.table else "row"]
        people_of_value = people.groupby(self.table[key]).transform("nunique")
        is_small = people_of_value[self.table[key] != ""] <= _HANDFUL
        is_like_ids = self.table[key].nunique() >= _MANY_VALUES and is_small.mean() > 0.5
        is_personal = is_like_ids or self.columns.has_author_name(self.positions[key])
        if is_personal and not self.settings.public_groups:
            self.report.undecided.append(
                message(
                    "input.groups.look_like_ids", start=start, public_groups=option("public_groups")
                )
            )

    def settle_copies(self) -> None:
        for key in self.answer_keys:
            reviews = _only(self.table, self.is_review)
            keep = copies.rows_to_keep(reviews, key, self.settings, self.report)
            self._keep(keep.reindex(self.table.index, fill_value=True))

    def result(self) -> Reviews:
        report, reviews = self.report, _only(self.table, self.is_review)
        report.notes.append(message("input.notes.reviews", count=len(reviews)))
        if len(self.answer_keys) > 1:
            report.notes += [
                message(
                    "input.notes.answers", column=self._shown(key), count=(reviews[key] != "").sum()
                )
                for key in self.answer_keys
            ]
        if "label" in self.roles:
            counts = reviews["label"].value_counts()
            per_label = (f"{label} {counts.get(label, 0):,}" for label in self.settings.label_set)
            report.notes.append(message("input.notes.labels", counts=", ".join(per_label)))
        if "value" in reviews:
            report.notes.append(message("input.notes.values_alone", count=(~self.is_review).sum()))
        if (lost := reviews[self.answer_keys].isin(SPREADSHEET_ERRORS).any(axis=1)).any():
            report.notes.append(
                message("input.notes.spreadsheet_errors", count=lost.sum(), row=lost.idxmax())
            )
        pa.default_memory_pool().release_unused()
        author = self.positions.get("author")
        return Reviews(
            table=reviews.reset_index(drop=True),
            notes=(*report.notes, *report.omissions),
            omissions=tuple(report.omissions),
            value_only=_only(self.table, ~self.is_review).reset_index(drop=True),
            author_column=None if author is None else self.columns.matched_name(author),
            other_columns=self.columns.keys_besides(author),
            name=report.file_name,
            has_labels="label" in self.roles,
            faults=tuple(report.faults),
            undecided=tuple(report.undecided),
        )

    def _shown(self, key: str) -> str:
        return self.columns.shown(self.positions[key])

    def _keep(self, rows: pd.Series) -> None:
        self.table, self.is_review = _only(self.table, rows), self.is_review[rows]
        if not self.is_review.any():
            raise self._nothing_left()

    def _nothing_left(self) -> DptextError:
        skipped = "; ".join(self.report.omissions)
        return DptextError(f"{self.report.file_name}: no review is left to read. {skipped}.")


def _cleaned(
    chunks: list[pa.Array], taken: np.ndarray, *, as_written: bool
) -> pd.api.extensions.ExtensionArray:
    """The taken cells, normalised. Empties `chunks` as it goes, so that no text is held twice."""
    cleaned, start = [], 0
    while chunks:
        chunk = chunks.pop(0)
        cells = chunk.filter(taken[start : start + len(chunk)]).fill_null("")
        start += len(chunk)
        if not as_written:
            # The grid has trimmed each cell, so most need no work.
            unusual = pc.match_substring_regex(cells, UNCOMMON)
            replacements = [clean_text(cell) for cell in cells.filter(unusual).to_pylist()]
            cells = pc.replace_with_mask(cells, unusual, pa.array(replacements, TEXT))
        cleaned.append(cells)
    return pd.array(pa.chunked_array(cleaned, TEXT), dtype="str")


def _only(table: pd.DataFrame, rows: pd.Series) -> pd.DataFrame:
    """As `table[rows]`, which would first copy all the text into one piece."""
    if rows.all():
        return table
    mask = rows.to_numpy()
    columns = {key: cells.array[mask] for key, cells in table.items()}
    return pd.DataFrame(columns, index=table.index[mask], copy=False)
