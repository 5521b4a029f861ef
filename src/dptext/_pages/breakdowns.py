"""What the groups and periods of `--by` are called on a page."""

from dataclasses import dataclass

from dptext._input.groupings import OTHER
from dptext._pages.published import Published
from dptext._pages.wording import Wording


@dataclass(frozen=True)
class Breakdown:
    """One `--by`: its column, its kind of period if it is of dates, and its listed keys."""

    column: str
    period: str | None
    keys: tuple[str, ...]
    is_multi_select: bool = False

    def heading(self, topic: str, say: Wording) -> str:
        """For example, "Aspects by month (投稿日)"."""
        if not self.period:
            return say("by.group", topic=topic, column=self.column)
        period = say(f"by.periods.{self.period}")
        return say("by.period", topic=topic, period=period, column=self.column)

    def name(self, key: str, say: Wording) -> str:
        """For example, "Apr 2026" for the key 2026-04."""
        if key == OTHER and self.period:
            return say("by.other_dates")
        if key == OTHER:
            return say("by.other_groups", column=self.column)
        year, _, within = key.partition("-")
        if self.period and year.startswith("FY"):
            if within:
                return say("by.fiscal_quarter", year=year[2:], quarter=within[1:])
            return say("by.fiscal_year", year=year[2:])
        if self.period == "year":
            return say("by.year", year=year)
        if self.period == "week":
            return say("by.week", year=year, week=int(within[1:]))
        if self.period in ("month", "quarter"):
            return say("by.months", year=year, months=say(f"by.within_year.{within}"))
        return key


def breakdowns(bundle: Published) -> list[Breakdown]:
    groups = bundle.public.get("groups") or ()
    return [
        Breakdown(
            group["column"], group["period"], tuple(group["keys"]), "is_multi_select" in group
        )
        for group in groups
    ]
