"""The audit of three ordinary tables of text cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dptext._audit.auditor import Auditor, Effort
from dptext._audit.authors import author_like, number_people
from dptext._audit.cautions import check_held_out, column_warnings, listed, unjudged_reuse
from dptext._audit.columns import Column, Kind, read_author_column, read_column
from dptext._audit.encoding import encode, is_banded
from dptext._audit.verdicts import Note
from dptext._audit.wording import Language, note_text
from dptext._errors import DptextError
from dptext._input.spelling import column_key

_TABLES = ("training", "held-out", "synthetic")


@dataclass(frozen=True)
class TableAudit:
    measures: pd.DataFrame
    rows: tuple[int, int, int]  # training, held-out, synthetic
    authors: tuple[int, int] | None
    kinds: dict[str, Kind]
    known: list[str]
    secret: str | None
    warnings: list[Note]


def _by_key(table: pd.DataFrame, which: str) -> dict[str, pd.Series]:
    if table.empty:
        raise DptextError(f"The {which} table has no rows. Check that it is the right file.")
    keys = pd.Index([column_key(name) for name in table])
    if keys.has_duplicates:
        twins = listed(list(table.columns[keys.duplicated(keep=False)]))
        raise DptextError(f"The {which} table's columns {twins} have the same name. Rename one.")
    return {key: table[name] for key, name in zip(keys, table, strict=True)}


def _check_columns(tables: Sequence[dict[str, pd.Series]]) -> None:
    problems = []
    for which, table in zip(_TABLES[1:], tables[1:], strict=True):
        if lacking := [cells.name for key, cells in tables[0].items() if key not in table]:
            problems.append(f"the {which} table lacks {listed(lacking)}")
        if extra := [cells.name for key, cells in table.items() if key not in tables[0]]:
            problems.append(f"the {which} table has {listed(extra)}, unlike the training table")
    if problems:
        raise DptextError(
            f"The columns do not match: {'; '.join(problems)}. "
            "Rename or remove columns so that all three tables have the same ones."
        )


def _find_author(
    tables: Sequence[dict[str, pd.Series]], in_use: Sequence[str]
) -> tuple[str | None, list[Note]]:
    """Authors are assumed only where the real rows were split by them, so no row is dropped."""
    taken = set(map(column_key, in_use))
    for name, held_out_whole in author_like(tables[0], tables[1]).items():
        if column_key(name) not in taken:
            if held_out_whole:
                return name, [Note("found_author", (name,))]
            return None, [Note("split_authors", (name,))]
    return None, []


def _take_authors(tables: Sequence[dict[str, pd.Series]], author: str) -> list[pd.Series]:
    """Remove the author column from the real tables, and from the synthetic one if it has it."""
    key = column_key(author)
    for which, table in zip(_TABLES[:2], tables, strict=False):
        if key not in table:
            names = listed([cells.name for cells in table.values()])
            raise DptextError(f'--author: the {which} table has no "{author}". It has {names}.')
    return [table.pop(key) for table in tables if key in table]


def _named(columns: dict[str, Column], names: Sequence[str], option: str) -> list[Column]:
    if unknown := [name for name in names if column_key(name) not in columns]:
        present = listed([column.name for column in columns.values()])
        raise DptextError(f"{option}: there is no column {listed(unknown)}. Use {present}.")
    return [columns[key] for key in dict.fromkeys(map(column_key, names))]


def audit_tables(
    train: pd.DataFrame,
    holdout: pd.DataFrame,
    synthetic: pd.DataFrame,
    *,
    known: Sequence[str] | None = None,
    secret: str | None = None,
    author: str | None = None,
    seed: int = 0,
    language: Language = "en",
    effort: Effort | None = None,
) -> TableAudit:
    tables = [_by_key(*pair) for pair in zip((train, holdout, synthetic), _TABLES, strict=True)]
    warnings: list[Note] = []
    if not author:
        author, warnings = _find_author(tables, [*(known or []), secret or ""])
    authors = _take_authors(tables, author) if author else []
    units = number_people(*authors[:2]) if authors else np.arange(len(train) + len(holdout))
    _check_columns(tables)
    if not tables[0]:
        raise DptextError("The tables have no column besides the author, so nothing to compare.")

    seen = np.isin(units[len(train) :], units[: len(train)])
    if seen.all():
        raise DptextError(
            "Every held-out author is also in the training table. Hold out whole authors."
        )
    if seen.any():
        warnings.append(Note("shared_authors", (int(seen.sum()),)))
        tables[1] = {key: cells[~seen] for key, cells in tables[1].items()}
        authors[1] = authors[1][~seen]
        units = np.concatenate([units[: len(train)], units[len(train) :][~seen]])
    in_train = np.arange(len(units)) < len(train)

    columns = {
        key: read_column(str(cells.name), cells, tables[1][key], tables[2][key])
        for key, cells in tables[0].items()
    }
    if ids := [column.name for column in columns.values() if column.kind == "identifier"]:
        warnings.append(Note("exact_only", (listed(ids),)))
    only_ids = not any(column.compared for column in columns.values())
    if only_ids:
        columns = {key: replace(c, kind="category", numbers=None) for key, c in columns.items()}
    secret_column = _named(columns, [secret], "--secret")[0] if secret else None
    others = [c for c in columns.values() if c.compared and c is not secret_column]
    known_columns = _named(columns, known, "--known") if known else others
    if not known_columns or any(column is secret_column for column in known_columns):
        raise DptextError("--known must name at least one column, and not the --secret column.")

    audited = list(columns.values())
    if len(authors) == len(tables):
        audited.append(read_author_column(str(authors[0].name), *authors))
    real, made = encode(audited, len(units), known_columns, secret_column)
    check_held_out(real.rows, in_train)
    warnings += column_warnings(audited, in_train, units)
    measures = Auditor(real, in_train, units, seed, effort or Effort()).audit(
        made, seed, language=language
    )

    def add_note(names: Sequence[str], note: Note) -> None:
        at = measures["measure"].isin(names)
        text = note_text(note.key, note.values, language)
        measures.loc[at, "note"] = (measures.loc[at, "note"] + " " + text).str.strip()

    def withhold_pass(name: str) -> None:
        passed = (measures["measure"] == name) & (measures["verdict"] == "ok")
        measures.loc[passed, "verdict"] = "inconclusive"

    if not known:
        add_note(["k_anonymity", *(["attribute", "l_diversity"] * bool(secret))], Note("all_known"))
    if secret_column and is_banded(secret_column, len(units)):
        add_note(["attribute", "l_diversity"], Note("banded_secret"))
    if reused := unjudged_reuse(audited, in_train):
        add_note(["exact_match"], Note("unjudged_reuse", (listed(reused),)))
        withhold_pass("exact_match")
    for warning in warnings:
        add_note(["dcr"], warning)
    if only_ids or any(warning.key in ("drift", "foreign") for warning in warnings):
        withhold_pass("dcr")
    people = len(np.unique(units[in_train])), len(np.unique(units[~in_train]))
    return TableAudit(
        measures,
        (len(train), len(units) - len(train), len(synthetic)),
        people if author else None,
        {column.name: column.kind for column in audited},
        [column.name for column in known_columns],
        secret_column.name if secret_column else None,
        warnings,
    )
