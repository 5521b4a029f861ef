"""Periods by their public keys: 2026-W14, 2026-04, 2026-Q2, 2026, FY2026-Q1 and FY2026.

A fiscal year starts in April, and is named after the year in which it starts.
"""

import datetime as dt
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from dptext._errors import DptextError
from dptext._messages import message

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = {
    "week": "2026-W14",
    "month": "2026-04",
    "quarter": "2026-Q2",
    "year": "2026",
    "fiscal quarter": "FY2026-Q1",
    "fiscal year": "FY2026",
}
_KEY = re.compile(r"(FY)?([1-8][0-9]{3})(?:-W([0-9]{2})|-([0-9]{2})|-Q([1-4]))?")


def _key(day: dt.date, kind: str) -> str:
    week_year, week, _ = day.isocalendar()
    fiscal_year, fiscal_month = divmod(12 * day.year + day.month - 4, 12)  # April is month 0.
    return {
        "week": f"{week_year}-W{week:02}",
        "month": f"{day.year}-{day.month:02}",
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
        "fiscal quarter": f"FY{fiscal_year}-Q{fiscal_month // 3 + 1}",
        "fiscal year": f"FY{fiscal_year}",
    }[kind]


def _kind_and_start(key: str) -> tuple[str, dt.date]:
    if match := _KEY.fullmatch(key):
        fiscal, year, week, month, quarter = match.groups()
        with suppress(ValueError):  # There is no such week or month.
            if week and not fiscal:
                return "week", dt.date.fromisocalendar(int(year), int(week), 1)
            if month and not fiscal:
                return "month", dt.date(int(year), int(month), 1)
        if not week and not month:
            kind = "quarter" if quarter else "year"
            quarters_before = int(quarter or 1) - 1
            if fiscal:
                kind, quarters_before = f"fiscal {kind}", quarters_before + 1
            years, quarters = divmod(quarters_before, 4)
            return kind, dt.date(int(year) + years, 3 * quarters + 1, 1)
    forms = ", ".join(f"a {kind} like {example}" for kind, example in EXAMPLES.items())
    raise DptextError(f"{key!r} is not a period. Write {forms}.")


def period_kind(key: str) -> str:
    return _kind_and_start(key)[0]


def day_after(key: str) -> dt.date:
    """The first day of the period that follows `key`."""
    kind, day = _kind_and_start(key)
    while _key(day, kind) == key:
        day += dt.timedelta(days=1)
    return day


def unless_ended(edition: str, time_zone: str) -> list[str]:
    """Why this period cannot be released yet, or nothing. The clock decides, never the data."""
    first_day = day_after(edition)
    if dt.datetime.now(ZoneInfo(time_zone)).date() >= first_day:
        return []
    return [message("input.undecided.period_not_ended", edition=edition, first_day=first_day)]


def period_keys(kind: str, first: str, last: str) -> list[str]:
    """Every period from `first` to `last`, both included."""
    for key in (first, last):
        if period_kind(key) != kind:
            raise DptextError(f"{key!r} is not a {kind}. Write it like {EXAMPLES[kind]}.")
    start, end = (_kind_and_start(key)[1].toordinal() for key in (first, last))
    if start > end:
        raise DptextError(f"The periods {first}..{last} run backwards. Put the earlier one first.")
    days = [*range(start, end, 7 if kind == "week" else 28), end]
    return list(dict.fromkeys(_key(dt.date.fromordinal(day), kind) for day in days))


def periods_of(dates: "pd.Series", kind: str) -> "pd.Series":
    """The key of each date's period, or "" where there is no date."""
    import pandas as pd  # The ledger uses this module, and does without pandas.

    codes, days = dates.factorize()
    keys = [_key(day.date(), kind) for day in days]
    keys.append("")  # A missing date has the code -1.
    return pd.Series(pd.array(keys, dtype="str").take(codes), index=dates.index)
