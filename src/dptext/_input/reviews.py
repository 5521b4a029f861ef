"""Read a file of reviews into one clean table."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.authors import author_notes, check_authors, one_id_a_person
from dptext._input.columns import Columns, header_hints
from dptext._input.dates import to_dates
from dptext._input.grid import TEXT, Grid
from dptext._input.labels import check_labels, to_labels
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import SPREADSHEET_ERRORS, UNANSWERED, UNCOMMON, clean_text, rating_key
from dptext._input.table import Source, read_grid, source_name
from dptext._progress import log

_DEFAULT_SETTINGS = InputSettings()
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Reviews:
    """`table` has `row` and `text`, then `label`, `author` and `value` where they apply.

    `group:<name>`, `date:<name>` and `kept:<name>` follow, as asked. `row` counts from 1 a file's
    non-blank data rows, or all of a DataFrame's.
    """

    table: pd.DataFrame
    notes: tuple[str, ...]
    omissions: tuple[str, ...]  # the notes that tell of anything left out
    value_only: pd.DataFrame  # the same columns, for rows left out of `table` that have a value
    author_column: str | None
    other_columns: frozenset[str]  # the keys of the file's other headers
    name: str
    has_labels: bool

    def log_notes(self) -> None:
        """What was left out or looks wrong is a warning, which callers of the API see too."""
        for note in self.notes:
            is_warning = note in self.omissions or note.startswith("Warning")
            log.log(logging.WARNING if is_warning else logging.INFO, "%s", note)


def _clean(cells: pa.Array) -> pa.Array:
    # The grid has trimmed each cell, so most need no work.
    unusual = pc.match_substring_regex(cells, UNCOMMON)
    cleaned = pa.array([clean_text(cell) for cell in cells.filter(unusual).to_pylist()], TEXT)
    return pc.replace_with_mask(cells, unusual, cleaned)


def _cleaned(chunks: list[pa.Array], kept: np.ndarray, *, as_written: bool) -> pd.Series:
    """The kept cells, normalised. Empties `chunks` as it goes, so no text is held twice."""
    cleaned, start = [], 0
    while chunks:
        chunk = chunks.pop(0)
        cells = chunk.filter(kept[start : start + len(chunk)]).fill_null("")
        cleaned.append(cells if as_written else _clean(cells))
        start += len(chunk)
    return pd.Series(pd.array(pa.chunked_array(cleaned, TEXT), dtype="str"))


def _to_values(cells: pd.Series, place: Callable[[int], str], column: str) -> pd.Series:
    def number(cell: str) -> float:
        plain = rating_key(cell.replace("−", "-").lower())
        return float(plain) if _NUMBER.fullmatch(plain) else np.nan

    codes, distinct = cells.factorize()
    values = pd.Series(np.array([number(cell) for cell in distinct])[codes])
    wrong = ~np.isfinite(values) & ~cells.isin({*UNANSWERED} - {"nan", "NaN"})
    if wrong.any():
        raise DptextError(
            f"{place(int(wrong.argmax()))}: the value in {column} is not a finite number (such "
            f"rows: {wrong.sum():,}). Write it like 4 or 1234.5, with no unit or comma, or leave "
            "the cell empty."
        )
    return values


def _no_author_note(settings: InputSettings, suspects: str) -> str:
    consequence = "so single reviews are protected, not people"
    if settings.ignore_author:
        return f"Authors: ignored as asked, {consequence}"
    return (
        f"Authors: no author column, {consequence}. If {suspects or 'a column'} says who wrote "
        f"each review, name it with {option('author_column', 'NAME')}"
    )


def _varies(grid: Grid, position: int) -> bool:
    return len(set(pc.unique(grid.columns[position]).drop_null().to_pylist()[:3]) - {""}) > 1


def _only(table: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """As `table[rows]`, which would first copy all the text into one piece."""
    if rows.all():
        return table
    return pd.DataFrame({key: cells.array[rows] for key, cells in table.items()}, copy=False)


def _skipped(what: str, numbers: np.ndarray) -> str:
    first = f" (the first in row {numbers[0]})" if len(numbers) else ""
    return f"{what} skipped: {len(numbers):,}{first}"


def read_reviews(
    source: Source,
    settings: InputSettings = _DEFAULT_SETTINGS,
    *,
    labelled: bool = True,
    value_column: str | None = None,
    group_columns: Iterable[str] = (),
    date_columns: Iterable[str] | Mapping[str, str] = (),
    kept_columns: Iterable[str] = (),
) -> Reviews:
    """Read and check the table. With `labelled=False`, labels and authors are not looked at.

    `date_columns` may give each column's finest kind of period: only weeks need a day.
    """
    name, has_labels = source_name(source), labelled and not settings.no_labels
    roles = ["text"] + ["label"] * has_labels + ["author"] * (labelled > settings.ignore_author)
    grid = read_grid(source, settings, header_hints(settings, roles))
    columns = Columns(grid, settings, name)
    positions = columns.choose(roles)
    notes = [*grid.notes, *(f"{role.title()} column: {columns.notes[role]}" for role in positions)]
    asked = {} if value_column is None else {"value": value_column}
    asked |= {f"group:{column}": column for column in group_columns}
    asked |= {f"date:{column}": column for column in date_columns}
    asked |= {f"kept:{column}": column for column in kept_columns}
    for key, column in asked.items():
        role = key.partition(":")[0]
        positions[key] = columns.named(column, f"the name of the {role} column")
        if role == "date":
            columns.check_distinct(column, positions[key])
        notes.append(f"{role.title()} column: {columns.shown(positions[key])}")
    shown = {role: columns.shown(position) for role, position in positions.items()}
    ignored = [p for p in range(len(grid.names)) if p not in positions.values()]
    if ignored:
        notes.append(f"Columns ignored: {columns.shown(*ignored)}")
    suspects = [p for p in columns.personal(ignored) if "author" not in shown and _varies(grid, p)]

    has_text = grid.filled(positions["text"])
    if not has_text.any():
        raise DptextError(
            f"{name}: every review in {shown['text']} is empty. Choose the column that holds the "
            f"text with {option('text_column', 'NAME')}."
        )
    # The rows under a merged review are that review still, and must not count again.
    has_value = grid.filled(positions.get("value", positions["text"]))
    has_value &= ~grid.continued(positions["text"]) & (value_column is not None)
    kept = has_text | has_value
    rows = grid.numbers[kept] if isinstance(source, pd.DataFrame) else np.flatnonzero(kept) + 1
    table = pd.DataFrame({"row": rows})
    chunks = {role: grid.columns[position].chunks for role, position in positions.items()}
    grid.columns.clear()
    for role in positions:
        table[role] = _cleaned(chunks[role], kept, as_written=role.startswith("kept:"))
    pa.default_memory_pool().release_unused()
    numbers = grid.numbers[kept]
    lengths = table["text"].str.len()
    if lengths.max() > limits.MAX_CELL_CHARACTERS:  # NFKC can lengthen a text.
        raise limits.cell_too_long(name, numbers[lengths.argmax()])

    def places(rows: np.ndarray) -> Callable[[int], str]:
        return lambda index: f"{name}, row {rows[index]}"

    is_review, omissions = has_text[kept], list(grid.warnings)
    if has_labels:
        cells = table["label"][is_review]
        check_labels(cells, settings, places(numbers[is_review]), shown["label"])
        table["label"] = to_labels(table["label"], settings).fillna("")
        if (unlabelled := is_review & (table["label"] == "").to_numpy()).any():
            omissions.append(_skipped("Reviews without a label", numbers[unlabelled]))
            is_review &= ~unlabelled
    elif labelled:
        table.insert(2, "label", settings.label_set[0])
    if value_column is not None:
        table["value"] = _to_values(table["value"], places(numbers), shown["value"])
        has_value[kept] &= table["value"].notna().to_numpy()
    used = is_review | has_value[kept]
    table, numbers, is_review = _only(table, used), numbers[used], is_review[used]
    notes.append(f"Reviews: {is_review.sum():,}")
    if has_labels:
        counts = table["label"][is_review].value_counts()
        per_label = (f"{label} {counts.get(label, 0):,}" for label in settings.label_set)
        notes.append(f"Labels: {', '.join(per_label)}")
    if "author" in table:
        check_authors(table["author"], places(numbers), shown["author"])
        table["author"] = one_id_a_person(table["author"])
        notes.extend(author_notes(table["author"][is_review], places(numbers[is_review])))
    elif labelled:
        notes.append(_no_author_note(settings, columns.shown(*suspects)))
    if value_column is not None:
        notes.append(f"Values without a review: {(~is_review).sum():,}")
    for key in (key for key in asked if key.startswith("date:")):
        months = isinstance(date_columns, Mapping) and date_columns[asked[key]] != "week"
        order = settings.date_order
        table[key], _ = to_dates(
            table[key], order, settings.time_zone, places(numbers), shown[key], months=months
        )
    if len(lost := numbers[table["text"].isin(SPREADSHEET_ERRORS)]):
        notes.append(
            f"Warning: reviews that a spreadsheet has replaced by an error such as #NAME?: "
            f"{len(lost):,} (the first in row {lost[0]}). Export them again as text"
        )
    pa.default_memory_pool().release_unused()
    empty = grid.numbers[~has_text]
    notes += [*omissions, _skipped("Empty reviews", empty)]
    return Reviews(
        table=_only(table, is_review),
        notes=tuple(notes),
        omissions=(*omissions, *notes[-1:] * (len(empty) > 0)),
        value_only=_only(table, ~is_review),
        author_column=columns.matched_name(positions["author"]) if "author" in table else None,
        other_columns=columns.keys_besides(positions.get("author")),
        name=name,
        has_labels=has_labels,
    )
