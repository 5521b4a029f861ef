"""Whether to share the table, one plain reason, and the next step."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import pandas as pd

from dptext._audit.cautions import Caution, named
from dptext._audit.chance import Copies
from dptext._audit.verdicts import DOUBT_LEVEL, FEWEST_ROWS, OF_THE_SECRET, worst_verdict
from dptext._pages.wording import Text

# What a risk means, from the plainest measure to the least plain.
_REASONS = {
    "exact_match": "reused",
    "dcr": "close",
    "nndr": "close",
    "nndr_article": "close",
    "attribute": "secret",
    "l_diversity": "secret",
    "membership": "members",
    "membership_tpr": "members",
    "k_anonymity": "members",
}
_USUALLY_ENOUGH_ROWS = 600
# An honest table nearly always passes once its interval reaches this part of the margin.
_PART_OF_THE_MARGIN = 0.45


class Decision(NamedTuple):
    verdict: str
    reason: Text
    next_step: Text

    @property
    def headline(self) -> Text:
        return Text.of(f"audit.decisions.{self.verdict}")


def described(copies: Copies) -> Text:
    number = "one" if copies.people == 1 else "many"
    people = Text.of(f"audit.people.{number}", count=copies.people)
    return Text.of(f"audit.copies.{copies.kind}", people=people, column=copies.column)


def _rows_needed(open_measures: pd.DataFrame, rows: int) -> int:
    """For the smallest table, which has `rows`. An interval narrows with the root of the rows."""
    if rows < FEWEST_ROWS:
        return _USUALLY_ENOUGH_ROWS
    reach = (open_measures["excess_high"] - open_measures["excess"]) / open_measures["margin"]
    growth = max(2, (reach.max() / _PART_OF_THE_MARGIN) ** 2)
    return 100 * ceil(rows * growth / 100)


def decide(
    measures: pd.DataFrame,
    copies: Sequence[Copies],
    cautions: Sequence[Caution],
    telling: Sequence[str],
    rows: int,
    *,
    has_secret: bool,
) -> Decision:
    """`copies` are those beyond chance, `telling` names the columns whose exact values were
    reused, and `rows` counts the people of the smallest table."""
    if not has_secret:
        measures = measures[~measures["measure"].isin(OF_THE_SECRET)]
    verdict = worst_verdict(measures["verdict"])
    deciding = measures[measures["verdict"] == verdict]
    if copies:
        cause = "rows" if copies[0].kind in ("table", "rows", "near") else "cells"
        step = Text.of(f"audit.next_steps.copied_{cause}", column=copies[0].column)
        return Decision(verdict, described(copies[0]), step)
    if verdict == "risk":
        reason = next(_REASONS[name] for name in _REASONS if name in set(deciding["measure"]))
        step = Text.of("audit.next_steps.overfitted")
        if reason == "members" and telling:
            reason, step = "values", Text.of("audit.next_steps.values")
        # An uneven split can raise the alarm by itself, so it has to be mended first.
        step = next((caution.remedy for caution in cautions if caution.key == "drift"), step)
        return Decision(verdict, Text.of(f"audit.reasons.{reason}", columns=named(telling)), step)
    if verdict == "ok":
        key = "audit.next_steps.ok" if has_secret else "audit.next_steps.ok_without_secret"
        return Decision(verdict, Text.of("audit.reasons.ok"), Text.of(key))
    if cautions and rows >= FEWEST_ROWS:
        return Decision(verdict, cautions[0].problem, cautions[0].remedy)
    reason = "doubtful" if deciding["p_value"].min() <= DOUBT_LEVEL else "too_few_rows"
    step = Text.of("audit.next_steps.more_rows", rows=_rows_needed(deciding, rows))
    return Decision(verdict, Text.of(f"audit.reasons.{reason}"), step)
