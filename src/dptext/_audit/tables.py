"""The audit of three ordinary tables of text cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dptext._audit.auditor import Auditor, Effort
from dptext._audit.authors import find_author, number_people
from dptext._audit.cautions import (
    Caution,
    attack_cautions,
    check_held_out,
    column_cautions,
    named,
    telling_columns,
)
from dptext._audit.chance import Copies
from dptext._audit.columns import Column, Kind, read_author_column, read_column
from dptext._audit.comparability import Comparison
from dptext._audit.copied_cells import copied_cells
from dptext._audit.copied_rows import copied_rows
from dptext._audit.decision import Decision, decide, described
from dptext._audit.encoding import encode, is_banded
from dptext._audit.groups import Groups
from dptext._audit.headers import TABLES, by_key, check_columns, keys_of
from dptext._audit.reuse import reappearances, singles_out
from dptext._audit.settings import AuditSettings
from dptext._audit.verdicts import (
    FEWEST_ROWS,
    OF_THE_SECRET,
    RISK_LEVEL,
    Evidence,
    findings_table,
    judge,
    worst_verdict,
)
from dptext._errors import DptextError
from dptext._pages.wording import Text
from dptext._seeds import derive_seed


@dataclass(frozen=True)
class TableAudit:
    decision: Decision
    measures: pd.DataFrame
    copies: list[Copies]  # beyond chance, those of the most people first
    cautions: list[Caution]
    remarks: list[Text]  # on how the tables were read
    rows: tuple[int, int, int]  # training, held-out, synthetic
    authors: tuple[int, int] | None
    kinds: dict[str, Kind]
    known: list[str]


@dataclass(frozen=True)
class _Tables:
    """The three tables, column by column, and whose each real row is."""

    columns: list[Column]
    known: list[str]
    secret: str | None
    in_train: np.ndarray
    units: np.ndarray

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def attacked(self) -> tuple[list[Column], Column | None]:
        """The columns that an outsider knows, and the one they want."""
        secret = None if self.secret is None else self.column(self.secret)
        return [self.column(name) for name in self.known], secret

    def with_real_rows(self, kept: np.ndarray) -> "_Tables":
        rows = np.append(kept, np.ones(len(self.columns[0].codes) - len(kept), bool))
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, in_train=self.in_train[kept], units=self.units[kept])


def _read(
    frames: Sequence[pd.DataFrame], settings: AuditSettings
) -> tuple[_Tables, str | None, list[Caution]]:
    """The tables, the name of their column of authors, and a caution if it cannot be used."""
    tables = [by_key(frame, which) for frame, which in zip(frames, TABLES, strict=True)]
    train, holdout, synthetic = tables
    in_train = np.repeat([True, False], [len(frames[0]), len(frames[1])])
    units, author, cautions = np.arange(len(in_train)), None, []
    if settings.author:
        key: str | None = keys_of([settings.author], "--author", tables)[0]
    else:
        key = find_author(train, holdout, [*(settings.known or []), settings.secret or ""])
    if key is not None:
        people = number_people(train[key], holdout[key])
        if not np.isin(people[~in_train], people[in_train]).all():
            units, author = people, str(train[key].name)
        elif settings.author:
            raise DptextError(
                "Every held-out author is also in the training table. Hold out whole authors."
            )
        else:
            cautions.append(Caution("split_authors", [str(train[key].name)]))
    # The synthetic table need not have authors.
    authors = [table.pop(key) for table in tables if author and key in table]
    check_columns(tables)
    if not train:
        raise DptextError("The tables have no column besides the author, so nothing to compare.")

    columns = [read_column(str(train[k].name), train[k], holdout[k], synthetic[k]) for k in train]

    def names(given: Sequence[str], flag: str) -> list[str]:
        return [str(train[key].name) for key in keys_of(given, flag, tables)]

    secret = names([settings.secret], "--secret")[0] if settings.secret else None
    others = [column for column in columns if column.name != secret]
    known = [column.name for column in [c for c in others if c.compared] or others]
    known = names(settings.known, "--known") if settings.known else known
    if not known or secret in known:
        raise DptextError("--known must name at least one column, and not the --secret column.")
    if author and len(authors) == len(tables):
        columns.append(read_author_column(author, *authors))
    return _Tables(columns, known, secret, in_train, units), author, cautions


def _findings(tables: _Tables, seed: int, effort: Effort) -> list[Evidence]:
    columns, units = tables.columns, tables.units
    real, made = encode(columns, len(units), *tables.attacked())
    for column in columns:
        if singles_out(column, units):
            made.reused[column.name] = reappearances(column, columns, len(units))
    return Auditor(real, tables.in_train, units, seed, effort).findings(made, seed)


def _measure(tables: _Tables, seed: int, effort: Effort) -> list[Evidence]:
    """Each measure's finding, or its finding on the real rows' scale if that is worse."""
    findings = _findings(tables, seed, effort)
    # Both looks are needed: realigning would hide verbatim copies among rows of a skewed generator.
    if changed := Comparison(tables.in_train, tables.units).realigned(tables.columns):
        columns = [changed.get(column.name, column) for column in tables.columns]
        note = Text.of("audit.notes.realigned", columns=named(list(changed)))
        for place, again in enumerate(_findings(replace(tables, columns=columns), seed, effort)):
            verdicts = [judge(each, enough_rows=True)[0] for each in (findings[place], again)]
            if worst_verdict(verdicts) != verdicts[0]:
                findings[place] = again._replace(notes=(note, *again.notes))
    return findings


def _search(tables: _Tables, seed: int) -> list[Copies]:
    """Every search for real people in the synthetic table, whether or not it is beyond chance."""
    rng = np.random.default_rng(derive_seed("audit copies", seed))
    columns, units = tables.columns, tables.units
    found = [*copied_rows(columns, tables.in_train, units, rng), *copied_cells(columns, units)]
    return sorted(found, key=lambda copies: (-copies.people, copies.kind not in ("table", "rows")))


def audit_tables(
    train: pd.DataFrame,
    holdout: pd.DataFrame,
    synthetic: pd.DataFrame,
    settings: AuditSettings,
    effort: Effort | None = None,
) -> TableAudit:
    everyone, author, cautions = _read([train, holdout, synthetic], settings)
    remarks = []
    if author and not settings.author:
        remarks.append(Text.of("audit.notes.found_author", column=author))
    # The measures compare two sets of people, so a training author's held-out rows are no part.
    seen = ~everyone.in_train & np.isin(everyone.units, everyone.units[everyone.in_train])
    if seen.any():
        remarks.append(Text.of("audit.notes.shared_authors", rows=int(seen.sum())))
    tables = everyone.with_real_rows(~seen)
    if not any(column.compared for column in tables.columns):
        as_categories = [replace(c, kind="category", numbers=None) for c in tables.columns]
        tables = replace(tables, columns=as_categories)
    in_train, units = tables.in_train, tables.units
    check_held_out(tables.columns, in_train)

    searches = _search(everyone, settings.seed)
    beyond_chance: dict[tuple[str, str], Copies] = {}
    for each in searches:
        if each.p_value <= RISK_LEVEL:
            beyond_chance.setdefault((each.kind, each.column), each)
    copies = list(beyond_chance.values())
    known, secret = tables.attacked()
    cautions += column_cautions(tables.columns, in_train, units)
    cautions += attack_cautions(known, secret, in_train)
    findings = []
    for finding in _measure(tables, settings.seed, effort or Effort()):
        causes = [each.text for each in cautions if finding.measure in each.withholds]
        notes, p_value = [*finding.notes, *causes], finding.p_value
        of_the_secret = secret is not None and finding.measure in OF_THE_SECRET
        if finding.measure == "dcr":
            notes += [*remarks, *(caution.text for caution in cautions)]
        if finding.measure == "exact_match":
            notes = [*map(described, copies[:1]), *notes]
            p_value = np.nanmin([p_value, *(each.p_value for each in searches)])
        if not settings.known and (of_the_secret or finding.measure == "k_anonymity"):
            notes.append(Text.of("audit.notes.all_known"))
        if secret and of_the_secret and is_banded(secret, len(units)):
            notes.append(Text.of("audit.notes.banded_secret"))
        distinct = tuple(dict.fromkeys(notes))
        findings.append(finding._replace(notes=distinct, p_value=p_value, withheld=bool(causes)))

    people = len(np.unique(units[in_train])), len(np.unique(units[~in_train]))
    smallest = min(*people, len(synthetic))
    measures = findings_table(findings, smallest >= FEWEST_ROWS, settings.language)
    telling = telling_columns(tables.columns, Groups(in_train, units))
    return TableAudit(
        decide(measures, copies, cautions, telling, smallest, has_secret=secret is not None),
        measures,
        copies,
        cautions,
        remarks,
        (len(train), len(holdout), len(synthetic)),
        people if author else None,
        {column.name: column.kind for column in everyone.columns},
        tables.known,
    )
