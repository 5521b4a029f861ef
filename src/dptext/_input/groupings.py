"""Public groups and periods, as `--by` names them. No key ever comes from the data."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._errors import DptextError
from dptext._input.periods import period_keys, periods_of
from dptext._input.spelling import clean_text, column_key, group_key

OTHER = "other"

_PERIODS = re.compile(r"(week|month|quarter|year)\s*:(.*)", re.IGNORECASE)
_EXAMPLES = "as in '店舗=渋谷,新宿' or '投稿日=month:2026-01..2026-12'"


@dataclass(frozen=True)
class Grouping:
    column: str
    period: str | None
    keys: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [*self.keys, OTHER]

    def codes(self, reviews: pd.DataFrame) -> np.ndarray:
        """Each row's place in `names`."""
        if self.period:
            cells = periods_of(reviews[f"date:{self.column}"], self.period)
        else:
            cells = reviews[f"group:{self.column}"]
        codes, distinct = cells.factorize()
        places = {group_key(key): place for place, key in enumerate(self.keys)}
        found = [places.get(group_key(cell), len(self.keys)) for cell in distinct]
        return np.array(found, np.int32)[codes]


def parse_groupings(requests: list[str]) -> tuple[Grouping, ...]:
    groupings = tuple(map(_parse, requests))
    if len({column_key(grouping.column) for grouping in groupings}) < len(groupings):
        raise DptextError("--by (config: release.groups) names one column twice. Keep one of them.")
    return groupings


def _parse(request: str) -> Grouping:
    def refusal(cause: str) -> DptextError:
        return DptextError(f"--by {request!r} (config: release.groups): {cause}.")

    column, *rest = re.split("[=＝]", request, maxsplit=1)
    column, listed = column.strip(), clean_text("".join(rest))
    if not column or not listed:
        raise refusal(
            f"name the column and its groups, {_EXAMPLES}. Groups read from the data could give "
            "a person away, so they have to be listed"
        )
    if periods := _PERIODS.fullmatch(listed):
        kind, (first, _, last) = periods[1].lower(), periods[2].partition("..")
        try:
            return Grouping(
                column, kind, tuple(period_keys(kind, first.strip(), (last or first).strip()))
            )
        except DptextError as problem:
            raise refusal(str(problem).rstrip(".")) from None
    if listed.lower() in ("week", "month", "quarter", "year") or re.match(r"\w+:.*\.\.", listed):
        raise refusal(f"periods are a week, month, quarter or year and a range, {_EXAMPLES}")
    keys = tuple(key.strip() for key in re.split("[,、]", listed) if key.strip())
    if not keys or len({OTHER, *map(group_key, keys)}) <= len(keys):
        raise refusal(f"list each group once, and none as {OTHER!r}, which takes all other rows")
    return Grouping(column, None, keys)
