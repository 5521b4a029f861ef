"""The audit of three ordinary tables of text cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit.auditor import Auditor, Effort
from dptext._audit.columns import Column, Kind, drifts, read_column
from dptext._audit.encoding import encode, is_banded
from dptext._audit.rows import Rows, row_identities
from dptext._audit.verdicts import Note
from dptext._audit.wording import Language, note_text
from dptext._errors import DptextError
from dptext._input.spelling import column_key

_TABLES = ("training", "held-out", "synthetic")
_REPEATS_LEVEL = 1e-6


@dataclass(frozen=True)
class TableAudit:
    measures: pd.DataFrame
    rows: tuple[int, int, int]  # training, held-out, synthetic
    authors: tuple[int, int] | None
    kinds: dict[str, Kind]
    known: list[str]
    secret: str | None
    warnings: list[Note]


def _listed(names: Sequence[object]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _by_key(table: pd.DataFrame, which: str) -> dict[str, pd.Series]:
    if table.empty:
        raise DptextError(f"The {which} table has no rows. Check that it is the right file.")
    keys = pd.Index([column_key(name) for name in table])
    if keys.has_duplicates:
        twins = _listed(list(table.columns[keys.duplicated(keep=False)]))
        raise DptextError(f"The {which} table's columns {twins} have the same name. Rename one.")
    return {key: table[name] for key, name in zip(keys, table, strict=True)}


def _check_columns(tables: Sequence[dict[str, pd.Series]]) -> None:
    problems = []
    for which, table in zip(_TABLES[1:], tables[1:], strict=True):
        if lacking := [cells.name for key, cells in tables[0].items() if key not in table]:
            problems.append(f"the {which} table lacks {_listed(lacking)}")
        if extra := [cells.name for key, cells in table.items() if key not in tables[0]]:
            problems.append(f"the {which} table has {_listed(extra)}, unlike the training table")
    if problems:
        raise DptextError(
            f"The columns do not match: {'; '.join(problems)}. "
            "Rename or remove columns so that all three tables have the same ones."
        )


def _take_authors(tables: Sequence[dict[str, pd.Series]], author: str) -> np.ndarray:
    """Remove the author column, and number the people behind the real rows."""
    key = column_key(author)
    for which, table in zip(_TABLES[:2], tables, strict=False):
        if key not in table:
            names = _listed([cells.name for cells in table.values()])
            raise DptextError(f'--author: the {which} table has no "{author}". It has {names}.')
    tables[2].pop(key, None)
    names = pd.concat([table.pop(key) for table in tables[:2]]).str.strip()
    codes = pd.factorize(names.mask(names == ""))[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def _named(columns: dict[str, Column], names: Sequence[str], option: str) -> list[Column]:
    if unknown := [name for name in names if column_key(name) not in columns]:
        present = _listed([column.name for column in columns.values()])
        raise DptextError(f"{option}: there is no column {_listed(unknown)}. Use {present}.")
    return [columns[key] for key in dict.fromkeys(map(column_key, names))]


def _check_held_out(real: Rows, in_train: np.ndarray) -> None:
    """Training rows among the held-out ones would make a copy look like the population."""
    identity = np.unique(row_identities(real.tokens), return_inverse=True)[1]
    trained, held = np.bincount(identity, in_train), np.bincount(identity, ~in_train)
    pairs = trained + held == 2
    split = np.sum(pairs & (trained == 1))
    chance = stats.binom.sf(split - 1, pairs.sum(), 2 * in_train.mean() * (1 - in_train.mean()))
    if chance < _REPEATS_LEVEL or (len(trained) > 1 and np.array_equal(trained, held)):
        raise DptextError(
            "The held-out table repeats rows of the training table, which would hide a copy. "
            "Hold out real rows that the generator never saw."
        )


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
    units = _take_authors(tables, author) if author else np.arange(len(train) + len(holdout))
    _check_columns(tables)
    if not tables[0]:
        raise DptextError("The tables have no column besides the author, so nothing to compare.")

    warnings = []
    seen = np.isin(units[len(train) :], units[: len(train)])
    if seen.all():
        raise DptextError(
            "Every held-out author is also in the training table. Hold out whole authors."
        )
    if seen.any():
        warnings.append(Note("shared_authors", (int(seen.sum()),)))
        tables[1] = {key: cells[~seen] for key, cells in tables[1].items()}
        units = np.concatenate([units[: len(train)], units[len(train) :][~seen]])
    in_train = np.arange(len(units)) < len(train)

    columns = {
        key: read_column(str(cells.name), cells, tables[1][key], tables[2][key])
        for key, cells in tables[0].items()
    }
    if not any(column.compared for column in columns.values()):
        columns = {key: replace(c, kind="category", numbers=None) for key, c in columns.items()}
    secret_column = _named(columns, [secret], "--secret")[0] if secret else None
    others = [c for c in columns.values() if c.compared and c is not secret_column]
    known_columns = _named(columns, known, "--known") if known else others
    if not known_columns or any(column is secret_column for column in known_columns):
        raise DptextError("--known must name at least one column, and not the --secret column.")

    real, made = encode(list(columns.values()), len(units), known_columns, secret_column)
    _check_held_out(real.rows, in_train)
    warnings += _column_warnings(list(columns.values()), in_train, units)
    measures = Auditor(real, in_train, units, seed, effort or Effort()).audit(
        made, seed, language=language
    )

    def add_note(names: Sequence[str], note: Note) -> None:
        at = measures["measure"].isin(names)
        text = note_text(note.key, note.values, language)
        measures.loc[at, "note"] = (measures.loc[at, "note"] + " " + text).str.strip()

    if not known:
        add_note(["k_anonymity", *(["attribute", "l_diversity"] * bool(secret))], Note("all_known"))
    if secret_column and is_banded(secret_column, len(units)):
        add_note(["attribute", "l_diversity"], Note("banded_secret"))
    for warning in warnings:
        add_note(["dcr"], warning)
    people = len(np.unique(units[in_train])), len(np.unique(units[~in_train]))
    return TableAudit(
        measures,
        (len(train), len(units) - len(train), len(synthetic)),
        people if author else None,
        {column.name: column.kind for column in columns.values()},
        [column.name for column in known_columns],
        secret_column.name if secret_column else None,
        warnings,
    )


def _column_warnings(columns: list[Column], in_train: np.ndarray, units: np.ndarray) -> list[Note]:
    one_each = np.unique(units, return_index=True)[1]
    sides = one_each[in_train[one_each]], one_each[~in_train[one_each]]
    compared = [column for column in columns if column.compared]
    drifting = [column.name for column in compared if drifts(column, *sides)]
    made = slice(len(units), None)
    unreadable = [
        column.name
        for column in compared
        if column.numbers is not None
        and np.mean(np.isnan(column.numbers[made]) & (column.codes[made] >= 0)) > 0.5
    ]
    return [
        Note(key, (_listed(names),))
        for key, names in [("drift", drifting), ("not_numbers", unreadable)]
        if names
    ]
