"""What each measure reports, and the one rule that turns it into a verdict."""

from collections.abc import Iterable
from math import nan
from typing import NamedTuple

import pandas as pd

from dptext._pages.wording import Language, Text, Wording

# Below this many people in either real table, or rows in the synthetic one, nothing is `ok`.
FEWEST_ROWS = 100
# The chance of `risk` on one measure for rows that owe nothing to the real people.
RISK_LEVEL = 0.001
# Where ties or few rows leave a copy little trace, DCR trades some false alarms for catching it.
FAINT_LEVEL = 0.01
# Evidence of copies this strong is no alarm, but is no pass either.
DOUBT_LEVEL = 0.005


class Rule(NamedTuple):
    negligible: float  # an excess surely below this raises no alarm, however certain it is
    margin: float  # `ok` needs the excess to be surely below this


# Each margin is about as small as honest tables of 600 rows can meet.
RULES = {
    "dcr": Rule(0, 0.10),
    "nndr": Rule(0, 0.10),
    "nndr_article": Rule(0, 0.10),
    "exact_match": Rule(0, 0.15),
    "membership": Rule(0.025, 0.10),
    "membership_tpr": Rule(0.025, 0.10),
    "attribute": Rule(0.05, 0.15),
    "k_anonymity": Rule(0.05, 0.15),
    "l_diversity": Rule(0.05, 0.15),
}
OF_THE_SECRET = ("attribute", "l_diversity")

COLUMNS = [
    "measure", "value", "low", "high", "verdict", "baseline",
    "excess", "excess_low", "excess_high", "margin", "p_value", "note",
]  # fmt: skip


class Bracketed(NamedTuple):
    """A value with its 95% interval."""

    value: float = nan
    low: float = nan
    high: float = nan

    def plus(self, amount: float) -> "Bracketed":
        return Bracketed(self.value + amount, self.low + amount, self.high + amount)

    def clipped(self, lowest: float, highest: float) -> "Bracketed":
        return Bracketed(*(float(min(max(part, lowest), highest)) for part in self))


class Evidence(NamedTuple):
    measure: str
    estimate: Bracketed = Bracketed()
    baseline: float = nan
    # How much more the synthetic rows give away about training rows than about held-out rows.
    excess: Bracketed = Bracketed()
    p_value: float = nan
    notes: tuple[Text, ...] = ()
    faint: bool = False  # judged at FAINT_LEVEL
    negligible: float = 0  # raises the rule's
    withheld: bool = False  # a caution says why this cannot be a pass


def sampled(rows: str, used: int, total: int) -> tuple[Text, ...]:
    """A note on how many of these `rows` were used, unless all were."""
    return (Text.of(f"audit.notes.sampled_{rows}", used=used, total=total),) if used < total else ()


def judge(finding: Evidence, enough_rows: bool) -> tuple[str, str | None]:
    """The verdict, and the key of a note on why if that is not plain."""
    rule = RULES[finding.measure]
    negligible = max(rule.negligible, finding.negligible)
    matters = negligible == 0 or finding.excess.high >= negligible
    if matters and finding.p_value <= (FAINT_LEVEL if finding.faint else RISK_LEVEL):
        return "risk", None
    if not enough_rows:
        return "inconclusive", "too_few_rows"
    if finding.withheld or pd.isna(finding.p_value):
        return "inconclusive", None
    if negligible == 0 and finding.p_value <= DOUBT_LEVEL:
        return "inconclusive", "doubtful"
    if not finding.excess.high < rule.margin:
        return "inconclusive", "too_wide"
    return "ok", "negligible" if finding.p_value <= RISK_LEVEL else None


def findings_table(
    findings: Iterable[Evidence], enough_rows: bool, language: Language
) -> pd.DataFrame:
    """The table of audit.csv, with a row for each finding."""
    say, rows = Wording(language), []
    for finding in findings:
        verdict, reason = judge(finding, enough_rows)
        why = say(f"audit.notes.{reason}") if reason else ""
        rows.append(
            finding.estimate._asdict()
            | {
                "measure": finding.measure,
                "verdict": verdict,
                "baseline": finding.baseline,
                "excess": finding.excess.value,
                "excess_low": finding.excess.low,
                "excess_high": finding.excess.high,
                "margin": RULES[finding.measure].margin,
                "p_value": finding.p_value,
                "note": say.sentences([why, *map(say, finding.notes)]),
            }
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def worst_verdict(verdicts: Iterable[str]) -> str:
    """No verdict at all is no pass."""
    seen = set(verdicts)
    return next((each for each in ("risk", "inconclusive", "ok") if each in seen), "inconclusive")
