"""The audit of three ordinary tables of text cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dptext._audit.auditor import Auditor, Effort
from dptext._audit.authors import author_like, number_people
from dptext._audit.cautions import Caution, attack_cautions, check_held_out, column_cautions
from dptext._audit.columns import Column, Kind, read_author_column, read_column
from dptext._audit.comparability import Comparison
from dptext._audit.encoding import encode, is_banded
from dptext._audit.headers import TABLES, Table, by_key, check_columns, keys_of, listed
from dptext._audit.reuse import reappearances, singles_out
from dptext._audit.verdicts import (
    OF_THE_SECRET,
    RULES,
    Evidence,
    Note,
    findings_table,
    judge,
    overall_verdict,
    worst_verdict,
)
from dptext._errors import DptextError
from dptext._input.spelling import column_key
from dptext._pages.wording import Language


@dataclass(frozen=True)
class TableAudit:
    measures: pd.DataFrame
    rows: tuple[int, int, int]  # training, held-out, synthetic
    authors: tuple[int, int] | None
    kinds: dict[str, Kind]
    known: list[str]
    secret: str | None
    warnings: list[Note]

    @property
    def verdict(self) -> str:
        return overall_verdict(self.measures, secret=self.secret is not None)


def _find_author(tables: Sequence[Table], in_use: Sequence[str]) -> tuple[str | None, list[Note]]:
    """Authors are assumed only where the real rows were split by them, so no row is dropped."""
    taken = set(map(column_key, in_use))
    for name, held_out_whole in author_like(tables[0], tables[1]).items():
        if column_key(name) not in taken:
            if held_out_whole:
                return name, [Note("found_author", (name,))]
            return None, [Note("split_authors", (name,))]
    return None, []


def _measure(
    columns: Sequence[Column],
    known: Sequence[Column],
    secret: Column | None,
    in_train: np.ndarray,
    units: np.ndarray,
    seed: int,
    effort: Effort,
) -> tuple[list[Evidence], bool]:
    """The findings, and whether there are rows enough for a pass."""
    real, made = encode(columns, len(units), known, secret)
    check_held_out(real.rows, in_train)
    keys = [column for column in columns if singles_out(column, units)]
    made.reused.update({key.name: reappearances(key, columns, len(units)) for key in keys})
    auditor = Auditor(real, in_train, units, seed, effort)
    findings, enough_rows = auditor.findings(made, seed), auditor.has_enough_rows(made)

    # Both looks are needed: realigning would hide verbatim copies among rows of a skewed generator.
    if changed := Comparison(in_train, units).realigned(columns):
        columns, known = ([changed.get(c.name, c) for c in each] for each in (columns, known))
        secret = secret and changed.get(secret.name, secret)
        real, made = encode(columns, len(units), known, secret)
        note = Note("realigned", (listed(list(changed)),))
        again = Auditor(real, in_train, units, seed, effort).findings(made, seed)
        for place, pair in enumerate(zip(findings, again, strict=True)):
            first, second = (judge(finding, enough_rows)[0] for finding in pair)
            if worst_verdict([first, second]) != first:
                findings[place] = pair[1]._replace(notes=(note, *pair[1].notes))
    return findings, enough_rows


def _annotated(finding: Evidence, cautions: Sequence[Caution], notes: Sequence[Note]) -> Evidence:
    causes = [caution.note for caution in cautions if finding.measure in caution.withholds]
    added = dict.fromkeys([*finding.notes, *causes, *notes])
    return finding._replace(notes=tuple(added), withheld=bool(causes))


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
    tables = [by_key(*pair) for pair in zip((train, holdout, synthetic), TABLES, strict=True)]
    warnings: list[Note] = []
    if not author:
        author, warnings = _find_author(tables, [*(known or []), secret or ""])
    keys = keys_of([author] if author else [], "--author", tables)
    # The synthetic table need not have authors.
    authors = [table.pop(key) for key in keys for table in tables if key in table]
    units = number_people(*authors[:2]) if authors else np.arange(len(train) + len(holdout))
    check_columns(tables)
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
    secret_column = columns[keys_of([secret], "--secret", tables)[0]] if secret else None
    others = [c for c in columns.values() if c.compared and c is not secret_column]
    known_columns = [columns[key] for key in keys_of(known, "--known", tables)] if known else others
    if not known_columns or any(column is secret_column for column in known_columns):
        raise DptextError("--known must name at least one column, and not the --secret column.")

    audited = list(columns.values())
    if len(authors) == len(tables):
        audited.append(read_author_column(str(authors[0].name), *authors))
    findings, enough_rows = _measure(
        audited, known_columns, secret_column, in_train, units, seed, effort or Effort()
    )

    cautions = column_cautions(audited, in_train, units)
    cautions += attack_cautions(known_columns, secret_column, in_train)
    if only_ids:
        cautions.append(Caution(Note("only_ids"), RULES.keys() - {"exact_match"}))
    warnings += [caution.note for caution in cautions]
    notes: dict[str, list[Note]] = {measure: [] for measure in RULES} | {"dcr": warnings}
    for measure in ["k_anonymity", *OF_THE_SECRET] if secret else ["k_anonymity"]:
        notes[measure] += [] if known else [Note("all_known")]
    if secret_column and is_banded(secret_column, len(units)):
        for measure in OF_THE_SECRET:
            notes[measure].append(Note("banded_secret"))
    findings = [_annotated(finding, cautions, notes[finding.measure]) for finding in findings]
    people = len(np.unique(units[in_train])), len(np.unique(units[~in_train]))
    return TableAudit(
        findings_table(findings, enough_rows, language),
        (len(train), len(units) - len(train), len(synthetic)),
        people if author else None,
        {column.name: column.kind for column in audited},
        [column.name for column in known_columns],
        secret_column.name if secret_column else None,
        warnings,
    )
