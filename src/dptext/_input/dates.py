"""Dates as people write them. Each cell is read by itself, never in the light of other rows."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._input.report import Report
from dptext._input.settings import DEFAULT_TIME_ZONE, InputSettings, option
from dptext._input.spelling import UNANSWERED

# The year before each era's first.
_ERAS = {
    spelling: year
    for year, spellings in [
        (2018, "令和 令 r"),
        (1988, "平成 平 h"),
        (1925, "昭和 昭 s"),
        (1911, "大正 大"),
    ]
    for spelling in spellings.split()
}
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
# Hours east of UTC. CST and IST are left out, since each stands for several zones.
_ZONES = {
    name: hours
    for hours, names in [
        (9, "jst kst"),
        (8, "sgt hkt"),
        (2, "cest"),
        (1, "cet"),
        (0, "z ut utc gmt"),
        (-4, "edt"),
        (-5, "est cdt"),
        (-6, "mdt"),
        (-7, "mst pdt"),
        (-8, "pst"),
        (-10, "hst"),
    ]
    for name in names.split()
}
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九元", "01234567891")
_TENS = re.compile("([1-9]?)十([1-9]?)")
_SERIAL_ZERO = dt.date(1899, 12, 30)

# Arrow reads these four patterns, since nearly every cell has a time of its own.
_NUMBER = r"^[0-9]+(?:\.[0-9]+)?$"
_UNIX_TIME = r"^(?P<seconds>1[0-9]{9})(?:[0-9]{3}){0,3}(?:\.[0-9]+)?$"  # also in ms, µs or ns
_COMPACT_TIME = r"^([0-9]{8})t?([0-9]{2})([0-9]{2})([0-9]{2})?(z|[+-][0-9]{4})?$"
_DAY_AND_TIME = (
    r"(?s)^(?P<day>.*?)(?:"
    r"(?:t|,? (?:at )?|(?P<day_end>[日)]))(?P<half>午前|午後|am|pm)? ?(?P<hour>[0-9]{1,2})"
    r"(?::|時)(?P<minute>[0-9]{1,2}|半)?[:分]?(?P<second>[0-9]{1,2}(?:[.,][0-9]+)?)?秒?"
    r" ?(?P<late_half>午前|午後|am|pm)?"
    r" ?(?P<zone>(?:z|utc|[a-z]{1,3}t)? ?(?:[+-][0-9]{1,2}(?::?[0-9]{2})?)?)"
    r"(?: ?\([^()]*\)|\[[a-z_/]+\]| [a-z]{3})?(?P<year> [0-9]{4})?"
    r")?$"
)
_OFFSET = re.compile(r"([+-])([0-9]{1,2}?):?([0-9]{2})?$")

_WEEKDAY = re.compile(
    r"\(?(?:[月火水木金土日]曜日?|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?)\)?,?"
    r"|\([月火水木金土日](?:・?祝)?\)"
)
_YEAR = rf"(?:西暦)?(?P<era>{'|'.join(_ERAS)})?[ .]?(?P<year>(?(era)[0-9]{{1,2}}|[0-9]{{4}}))"
_YEAR_FIRST = re.compile(
    _YEAR + r" ?[-/.年 ] ?(?P<month>[0-9]{1,2}) ?[-/.月 ] ?(?P<day>[0-9]{1,2}) ?[日.]?"
    r"(?:z|[+-][0-9]{2}:[0-9]{2})?"
)
_MONTH_ONLY = re.compile(_YEAR + r" ?[-/年] ?(?P<month>[0-9]{1,2}) ?月?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})?(?:\.0)?")
_SERIAL = re.compile(r"([2-7][0-9]{4})(?:\.[0-9]+)?")
_PART = r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_THREE_PARTS = re.compile(r"[-/., ]+".join([_PART] * 3))
_SHORT_YEAR = re.compile(r"([0-9]{2})年([0-9]{1,2})月([0-9]{1,2})日")

_YearMonthDay = tuple[int, int, int]


def parse_dates(
    cells: pd.Series,
    *,
    order: str | None = None,
    zone: str = DEFAULT_TIME_ZONE,
    numbers: bool = True,
) -> pd.Series:
    """Each cell's date and time in `zone`, or NaT if it is no date or could be several.

    `order` is "ymd", "mdy" or "dmy", for cells such as 04/05/26. Without `numbers`, a bare number
    (20260401, a spreadsheet's serial number, a Unix time) is no date.
    """
    if not numbers:
        cells = cells.mask(cells.str.match(_NUMBER), "")
    return _local_times(_split(cells), order, zone, months=False)


def read_dates(
    cells: pd.Series, settings: InputSettings, report: Report, column: str, *, months: bool
) -> tuple[pd.Series, pd.Series]:
    """Each cell's day in the time zone, and its day as written. Both are NaT for an empty cell.

    A cell that is no date is refused. With `months`, 2026年4月 stands for that month's first day.
    """
    parts, order = _split(cells), settings.date_order
    times = _local_times(parts, order, settings.time_zone, months=months)
    unread = times.isna() & ~cells.isin(UNANSWERED)
    if unread.any():
        cause = _why_unread(parts["day"][unread].iloc[0], order, months=months)
        raise DptextError(f"{report.place(unread)}: the date in {column} {cause}")
    written = _only_days(parts["day"], order, months=months)
    # A time without a zone stays on its day, also where a night shift writes 25:30.
    return written.where(parts["zone"] == "", times.dt.normalize()), written


def _why_unread(day: str, order: str | None, *, months: bool) -> str:
    days = _possible_days(day, order, months=months)
    if len(days) > 1:
        return (
            f"is ambiguous: it could be {' or '.join(map(str, sorted(days)))}. Write dates with a "
            "four-digit year first, or say in which order the year, month and day stand with "
            f"{option('date_order', 'ymd|mdy|dmy')}."
        )
    if days:
        return "has a time zone whose name is unknown or ambiguous. Write an offset such as +08:00."
    if _possible_days(day, order, months=True):
        return "is a month without a day. Add the day, or use months."
    return (
        "cannot be read, or there is no such day. Write it like 2026-04-01, 2026/4/1, "
        "2026年4月1日 or 令和8年4月1日, or leave the cell empty."
    )


def _split(cells: pd.Series) -> pd.DataFrame:
    """Each cell's `day` and `zone` as text, and the `seconds` of its time of day."""
    texts = pc.utf8_lower(pa.array(cells, pa.large_string()))
    unix = pc.struct_field(pc.extract_regex(texts, _UNIX_TIME), "seconds")
    instants = pc.strftime(unix.cast(pa.int64()).cast(pa.timestamp("s")), "%Y-%m-%d %H:%M:%Sz")
    texts = pc.coalesce(instants.cast(texts.type), texts)
    texts = pc.replace_substring_regex(texts, _COMPACT_TIME, r"\1 \2:\3:\4\5")
    found = pa.table({"": pc.extract_regex(texts, _DAY_AND_TIME)}).flatten().to_pandas()
    found = found.rename(columns=lambda name: name.lstrip(".")).set_index(cells.index)

    def number(name: str) -> pd.Series:
        return found[name].str.replace(",", ".").replace({"": "0", "半": "30"}).astype(float)

    half, hour = found["half"] + found["late_half"], number("hour")
    hour = hour.where(half == "", hour % 12 + np.where(half.isin(["午後", "pm"]), 12, 0))
    return pd.DataFrame(
        {
            "day": found["day"] + found["day_end"] + found["year"],
            "seconds": 3600 * hour + 60 * number("minute") + number("second"),
            "zone": found["zone"].str.strip(),
        }
    )


def _local_times(parts: pd.DataFrame, order: str | None, zone: str, *, months: bool) -> pd.Series:
    since_midnight = pd.to_timedelta(parts["seconds"], unit="s").dt.as_unit("us")
    written = _only_days(parts["day"], order, months=months) + since_midnight
    offsets = parts["zone"].map({name: _offset(name) for name in parts["zone"].unique()})
    instants = written - pd.to_timedelta(offsets.astype(float), unit="min").dt.as_unit("us")
    # 9999-12-31 stands for "never" in databases, and the next day cannot be written.
    has_zone = (parts["zone"] != "") & (written.dt.year < 9999)
    converted = instants.where(has_zone).dt.tz_localize("UTC").dt.tz_convert(zone)
    return written.mask(has_zone, converted.dt.tz_localize(None))


def _offset(zone: str) -> float:
    """Minutes east of UTC for "z", "gmt+9" or "+09:00". NaN if the zone is unknown."""
    if match := _OFFSET.search(zone):
        minutes = 60 * int(match[2]) + int(match[3] or 0)
        return -minutes if match[1] == "-" else minutes
    return 60 * _ZONES.get(zone, np.nan)


def _only_days(texts: pd.Series, order: str | None, *, months: bool) -> pd.Series:
    """The day of each text that has exactly one reading, and otherwise NaT."""
    codes, distinct = texts.factorize()
    days = np.full(len(distinct), "NaT", dtype="datetime64[us]")
    for code, text in enumerate(distinct):
        possible = _possible_days(text, order, months=months)
        if len(possible) == 1:
            days[code] = possible.pop()
    return pd.Series(days[codes], index=texts.index)


def _possible_days(cell: str, order: str | None, *, months: bool) -> set[dt.date]:
    text = " ".join(_WEEKDAY.sub(" ", cell).split()).translate(_KANJI_DIGITS)
    text = _TENS.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), text)
    days = set()
    for year, month, day in _readings(text, order, months=months):
        if year >= 1900:
            with suppress(ValueError):
                days.add(dt.date(year, month, day))
    return days


def _readings(text: str, order: str | None, *, months: bool) -> Iterator[_YearMonthDay]:
    """Each year, month and day that the text could mean, whether or not there is such a day."""
    if match := _YEAR_FIRST.fullmatch(text) or (months and _MONTH_ONLY.fullmatch(text)):
        if int(match["year"]) > 0:
            year = _ERAS.get(match["era"], 0) + int(match["year"])
            yield year, int(match["month"]), int(match.groupdict().get("day", 1))
    elif match := _COMPACT.fullmatch(text):
        if match[3] or months:
            yield int(match[1]), int(match[2]), int(match[3] or 1)
    elif match := _SERIAL.fullmatch(text):
        day = _SERIAL_ZERO + dt.timedelta(days=int(match[1]))
        yield day.year, day.month, day.day
    elif match := _THREE_PARTS.fullmatch(text) or (order == "ymd" and _SHORT_YEAR.fullmatch(text)):
        yield from _in_any_order(match.groups(), order)


def _in_any_order(parts: tuple[str, ...], given_order: str | None) -> Iterator[_YearMonthDay]:
    """The readings of three parts, such as 04/05/26 or "apr 1, 2026"."""
    has_named_month = any(part in _MONTHS for part in parts)
    has_full_year = any(len(part) == 4 and part.isdigit() for part in parts)
    orders = ["ymd", "dmy", "mdy"]
    if given_order and not (has_named_month and has_full_year):
        orders = [given_order]
    for order in orders:
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        if not year.isdigit() or not day.isdigit() or len(day) > 2:
            continue
        years = []
        if len(year) == 4:
            years.append(int(year))
        elif len(year) == 2:
            years.append(int(year) + (2000 if int(year) < 69 else 1900))
        if len(year) <= 2 and order == "ymd" and not given_order and not has_named_month:
            years += [
                _ERAS["令和"] + int(year),
                _ERAS["平成"] + int(year),
            ]  # 8.4.1 may lack its era.
        for full_year in years:
            yield full_year, int(month) if month.isdigit() else _MONTHS.get(month, 0), int(day)
