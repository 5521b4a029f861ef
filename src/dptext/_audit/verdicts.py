"""What each measure reports, and the one rule that turns it into a verdict."""

from collections.abc import Iterable
from math import nan
from typing import NamedTuple

import pandas as pd

from dptext._audit.wording import note_text
from dptext._pages.wording import Language, Wording

# Below this many people in either real table, or rows in the synthetic one, nothing is `ok`.
FEWEST_ROWS = 100
# Evidence this strong is no alarm, but is no pass either.
DOUBT_LEVEL = 0.025


class Rule(NamedTuple):
    level: float  # the chance of `risk` for rows that owe nothing to the training table
    negligible: float  # an excess surely below this raises no alarm, however certain it is
    margin: float  # `ok` needs the excess to be surely below this


RULES = {
    "dcr": Rule(0.001, 0, 0.05),
    "nndr": Rule(0.001, 0, 0.05),
    "nndr_article": Rule(0.001, 0, 0.05),
    "exact_match": Rule(0.001, 0, 0.05),
    "membership": Rule(0.001, 0.025, 0.05),
    "membership_tpr": Rule(0.001, 0.025, 0.05),
    "attribute": Rule(0.001, 0.05, 0.10),
    "k_anonymity": Rule(0.001, 0.05, 0.10),
    "l_diversity": Rule(0.001, 0.05, 0.10),
}
OF_THE_SECRET = ("attribute", "l_diversity")
# Where ties or few rows leave a copy little trace, DCR trades some false alarms for catching it.
FAINT_LEVEL = 0.01
FALSE_ALARM_RATE = FAINT_LEVEL + sum(rule.level for name, rule in RULES.items() if name != "dcr")

COLUMNS = [
    *("measure", "value", "low", "high", "verdict", "baseline"),
    *("excess", "excess_low", "excess_high", "margin", "p_value", "note"),
]


class Bracketed(NamedTuple):
    """A value with its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan

    def clipped(self, lowest: float, highest: float) -> "Bracketed":
        return Bracketed(*(float(min(max(part, lowest), highest)) for part in self))


class Note(NamedTuple):
    """A key of the wording's notes, and the values that it names."""

    key: str
    values: tuple[object, ...] = ()


class Evidence(NamedTuple):
    measure: str
    estimate: Bracketed = Bracketed()
    baseline: float = nan
    # How much more the synthetic rows give away about training rows than about held-out rows.
    excess: Bracketed = Bracketed()
    p_value: float = nan
    notes: tuple[Note, ...] = ()
    faint: bool = False  # judged at FAINT_LEVEL
    tied: bool = False  # a wide interval is due to identical rows, not to few
    withheld: bool = False  # a note says why this cannot be a pass


def judge(finding: Evidence, enough_rows: bool) -> tuple[str, str | None]:
    """The verdict, and the key of a note on why if that is not plain."""
    rule = RULES[finding.measure]
    matters = rule.negligible == 0 or finding.excess.high >= rule.negligible
    if matters and finding.p_value <= (FAINT_LEVEL if finding.faint else rule.level):
        return "risk", None
    if not enough_rows:
        return "inconclusive", "too_few_rows"
    if finding.withheld or pd.isna(finding.p_value):
        return "inconclusive", None
    if matters and finding.p_value <= DOUBT_LEVEL:
        return "inconclusive", "doubtful"
    if not finding.excess.high < rule.margin:
        return "inconclusive", "tied" if finding.tied else "too_wide"
    return "ok", "negligible" if finding.p_value <= rule.level else None


def findings_table(
    findings: Iterable[Evidence], enough_rows: bool, language: Language
) -> pd.DataFrame:
    rows = []
    for finding in findings:
        verdict, reason = judge(finding, enough_rows)
        notes = [*([Note(reason)] if reason else []), *finding.notes]
        rows.append(
            (
                *(finding.measure, *finding.estimate, verdict, finding.baseline, *finding.excess),
                *(RULES[finding.measure].margin, finding.p_value),
                Wording(language).sentences(note_text(*note, language) for note in notes),
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def overall_verdict(table: pd.DataFrame, *, secret: bool = False) -> str:
    """The worst verdict. Without a secret, the measures that need one do not count."""
    return worst_verdict(table.loc[secret | ~table["measure"].isin(OF_THE_SECRET), "verdict"])


def worst_verdict(verdicts: Iterable[str]) -> str:
    """No verdict at all is no pass."""
    seen = set(verdicts)
    return next((each for each in ("risk", "inconclusive", "ok") if each in seen), "inconclusive")
