"""Public groups and periods, as `--by` names them. No key ever comes from the data."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dptext._errors import DptextError
from dptext._input.periods import period_keys, period_kind, periods_of
from dptext._input.spelling import clean_text, column_key, group_key
from dptext._messages import message

OTHER = "other"

_EXAMPLES = "as in '店舗=渋谷,新宿' or '投稿日=month:2026-01..2026-12'"
# As in a CSV file, double quotes enclose a name that holds a separator.
_QUOTED = r'"(?:[^"]|"")*"'
_REQUEST = re.compile(rf"\s*({_QUOTED}|[^=＝]*)\s*[=＝](.*)", re.DOTALL)
_GROUP = re.compile(rf"\s*({_QUOTED}(?=\s*(?:[,、]|$))|[^,、]+)")
_PERIODS = re.compile(r"(week|month|quarter|year)\s*:(.*)", re.IGNORECASE)
_LIKE_PERIODS = re.compile(r"(week|month|quarter|year)\s*(:|$)|\w+:.*\.\.", re.IGNORECASE)
_ANY = re.compile(r"any\s*:(.*)", re.IGNORECASE | re.DOTALL)
# What forms and spreadsheets put between choices, and around those of a list such as ["a", "b"].
_BETWEEN_CHOICES = r"""[;,、|\[\]"']"""
_FEW_ROWS = 0.01  # A smaller share of cells with several choices is taken for slips.
_NENDO = re.compile(r"([0-9]{4})年度(?:-?Q([1-4])|第([1-4])四半期)?")


@dataclass(frozen=True)
class Grouping:
    column: str
    period: str | None  # week, month, quarter or year. The keys show whether it is a fiscal one.
    keys: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [*self.keys, OTHER]

    def codes(self, reviews: pd.DataFrame) -> np.ndarray:
        """Each row's place in `names`."""
        if self.period:
            cells = periods_of(reviews[f"date:{self.column}"], period_kind(self.keys[0]))
        else:
            cells = reviews[f"group:{self.column}"]
        codes, distinct = cells.factorize()
        places = {group_key(key): place for place, key in enumerate(self.keys)}
        found = [places.get(group_key(cell), len(self.keys)) for cell in distinct]
        return np.array(found, np.int32)[codes]

    def sizes(self, reviews: pd.DataFrame) -> np.ndarray:
        """The number of rows in each of `names`."""
        return np.bincount(self.codes(reviews), minlength=len(self.names))

    def unless_matched(self, reviews: pd.DataFrame) -> list[str]:
        """Why a release by these groups would be wasted, or nothing."""
        sizes = self.sizes(reviews)
        if not self.period and sizes[-1]:
            as_choices = MultiSelect(self.column, None, self.keys)
            with_several = sizes[-1] - as_choices.sizes(reviews)[-1]
            if with_several > _FEW_ROWS * len(reviews):
                return [
                    message(
                        "input.groups.several_choices",
                        column=self.column,
                        with_several=with_several,
                        other=OTHER,
                        first=self.keys[0],
                    )
                ]
        if sizes[:-1].any():
            return []
        return [message("input.groups.unmatched", column=self.column, other=OTHER)]


@dataclass(frozen=True)
class MultiSelect(Grouping):
    """A column whose cells hold any number of choices. A row with no listed one is `other`."""

    is_multi_select: bool = True  # for privacy.json

    def codes(self, reviews: pd.DataFrame) -> np.ndarray:
        """Rows × `names`: whether the row is in each."""
        codes, distinct = reviews[f"group:{self.column}"].factorize()
        cells = [group_key(re.sub("[\n\t]", ";", cell)) for cell in distinct]
        chosen = np.zeros((len(cells), len(self.names)), bool)
        # The longest first, and each taken out when found: a choice may hold a comma and another.
        for place, key in sorted(enumerate(self.keys), key=lambda each: -len(each[1])):
            choice = re.compile(
                rf"(^|{_BETWEEN_CHOICES}) ?{re.escape(group_key(key))} ?(?=$|{_BETWEEN_CHOICES})"
            )
            for number, cell in enumerate(cells):
                cells[number], times = choice.subn(";", cell)
                chosen[number, place] = times > 0
        chosen[:, -1] = ~chosen.any(axis=1)
        return chosen[codes]

    def sizes(self, reviews: pd.DataFrame) -> np.ndarray:
        return self.codes(reviews).sum(axis=0)


def parse_groupings(requests: Iterable[str] | Mapping[str, Any]) -> tuple[Grouping, ...]:
    """From what `--by` takes, or from a mapping such as {"店舗": ["渋谷", "新宿"]}."""
    groupings = []
    for request in as_typed(requests) if isinstance(requests, Mapping) else requests:
        try:
            groupings.append(_parse(request))
        except DptextError as problem:
            raise DptextError(f"--by {request!r} (config: release.groups): {problem}") from None
    if len({column_key(grouping.column) for grouping in groupings}) < len(groupings):
        raise DptextError("--by (config: release.groups) names one column twice. Keep one of them.")
    return tuple(groupings)


def as_typed(groups: Mapping[Any, Any]) -> list[str]:
    """Each entry as `--by` would take it, so that both ways of asking are one request.

    A value is a list of groups, or a text such as "month:2026-01..2026-12".
    """
    requests = []
    for name, listed in groups.items():
        column = _quoted(str(name)) if re.search("[=＝]", str(name)) else name
        if isinstance(listed, Iterable) and not isinstance(listed, str):
            keys = sorted(listed, key=str) if isinstance(listed, set) else listed
            listed = ",".join(_typed_key(clean_text(str(key))) for key in keys)
        requests.append(f"{column}={'' if listed is None else listed}")
    return requests


def _typed_key(key: str) -> str:
    is_misread = re.search('[,、"]', key) or _LIKE_PERIODS.match(key) or _ANY.match(key)
    return _quoted(key) if is_misread else key


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, name) else name


def _parse(request: str) -> Grouping:
    match = _REQUEST.fullmatch(request)
    column, listed = (_unquoted(match[1]), clean_text(match[2])) if match else ("", "")
    if not column or not listed:
        raise DptextError(
            f"name the column and its groups, {_EXAMPLES}. Groups read from the data could give "
            "a person away, so they have to be listed."
        )
    if periods := _PERIODS.fullmatch(listed):
        period = periods[1].lower()
        first, _, last = periods[2].partition("..")
        first, last = _period_key(first), _period_key(last or first)
        is_fiscal = first.startswith("FY") and period in ("quarter", "year")
        kind = f"fiscal {period}" if is_fiscal else period
        return Grouping(column, period, tuple(period_keys(kind, first, last)))
    if choices := _ANY.fullmatch(listed):
        return MultiSelect(column, None, _listed_keys(choices[1]))
    if _LIKE_PERIODS.match(listed):
        raise DptextError(f"periods are a week, month, quarter or year and a range, {_EXAMPLES}.")
    return Grouping(column, None, _listed_keys(listed))


def _listed_keys(listed: str) -> tuple[str, ...]:
    keys = tuple(filter(None, map(_unquoted, _GROUP.findall(listed))))
    distinct = set(map(group_key, keys)) - {OTHER}
    if not keys or len(distinct) < len(keys):
        raise DptextError(
            f"list each group once, and none as {OTHER!r}, which takes all other rows."
        )
    return keys


def _period_key(typed: str) -> str:
    """2026年度 is FY2026, and 2026年度第1四半期 is FY2026-Q1."""
    if not (match := _NENDO.fullmatch(typed.strip())):
        return typed.strip()
    quarter = match[2] or match[3]
    return f"FY{match[1]}-Q{quarter}" if quarter else f"FY{match[1]}"
