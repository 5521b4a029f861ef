import datetime as dt

import pandas as pd
import pytest

from dptext._errors import DptextError
from dptext._input.dates import parse_dates
from dptext._input.periods import day_after, period_keys, period_kind, periods_of


def dated(*cells):
    return [["text", "label", "日"], *(["良い宿", "positive", cell] for cell in cells)]


def days(files, source, dates=("日",), **settings):
    column = files.read(source, dates=dates, **settings).table["date:日"]
    return list(column.dt.strftime("%Y-%m-%d").fillna(""))


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-04-01", "2026/4/1", "2026.4.1", "20260401", "２０２６年４月１日", "2026年 4月 1日"),
        *("令和8年4月1日", "令和八年四月一日", "㋿8年4月1日", "R8.4.1", "R08/04/01", "令8.4.1"),
        *("2026年4月1日(水)", "2026年4月1日 水曜日 午後11時30分", "2026年4月1日（水）23:59"),
        *("2026/04/01 0:00:00", "2026/04/01 11:59:59 午後 GMT+9", "2026-04-01 23:59:59 +0900"),
        *("2026-04-01T00:10:00+09:00", "2026-04-01T14:10:00.123Z", "2026/4/1 25:30"),
        *("46113", "46113.99", "Apr 1, 2026", "1 April 2026", "01-Apr-2026", "20260401235959"),
        *("Wed, 01 Apr 2026 10:00:00 +0900", "Wed Apr 01 10:00:00 +0000 2026"),
    ],
)
def test_dates_as_people_write_them(files, cell):
    assert days(files, files.csv(dated(cell, "", "NA"))) == ["2026-04-01", "", ""]


def test_eras(files):
    cells = dated("令和元年5月1日", "H31.4.30", "昭和64年1月7日", "平成二十三年十二月三十一日")
    assert days(files, files.csv(cells)) == ["2019-05-01", "2019-04-30", "1989-01-07", "2011-12-31"]


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "frame"])
def test_typed_dates(files, kind):
    cells = dated(dt.datetime(2026, 4, 1, 23, 30), dt.datetime(2026, 4, 2), None)
    assert days(files, getattr(files, kind)(cells)) == ["2026-04-01", "2026-04-02", ""]


@pytest.mark.parametrize("kind", ["parquet", "frame"])
@pytest.mark.parametrize("zone", ["Asia/Tokyo", "UTC", "America/New_York"])
def test_a_typed_instant_falls_on_its_day_in_japan(files, kind, zone):
    cells = dated(pd.Timestamp("2026-04-01 00:00", tz="Asia/Tokyo").tz_convert(zone))
    assert days(files, getattr(files, kind)(cells)) == ["2026-04-01"]


def test_one_instant_has_one_day_however_it_is_written(files):
    cells = [
        *("2026-03-31T16:00:00Z", "2026-04-01T01:00:00+09:00", "2026-03-31 16:00:00 UTC"),
        *("2026/03/31 4:00:00 午後 GMT", "2026/04/01 1:00:00 午前 GMT+9", "20260331T160000Z"),
        *("3/31/2026 9:00 AM PDT", "2026-03-31 21:30+0530", "Tue Mar 31 16:00:00 +0000 2026"),
        *("1774972800", "1774972800000", "1774972800.0", "2026-03-31 13:00:00-03"),
    ]
    path = files.csv(dated(*cells))
    assert set(days(files, path)) == {"2026-04-01"}
    assert set(days(files, path, time_zone="UTC")) == {"2026-03-31"}
    assert set(parse_dates(pd.Series(cells))) == {pd.Timestamp("2026-04-01 01:00")}


def test_a_time_without_a_zone_is_not_moved(files):
    path = files.csv(dated("2026-04-01 00:10", "2026-04-01 23:50", "9999-12-31T23:59:59Z"))
    assert days(files, path, time_zone="UTC") == ["2026-04-01", "2026-04-01", "9999-12-31"]


def test_an_unknown_zone_is_refused(files):
    assert "time zone" in files.refusal(files.csv(dated("2026-04-01 10:00 CST")), dates=["日"])
    with pytest.raises(ValueError, match="such as Asia/Tokyo"):
        files.read(files.csv(dated("")), time_zone="Tokyo")


def test_parsing_gives_no_date_where_reading_would_refuse():
    cells = pd.Series(["大正15年1月2日 12時半", "46113", "04/05/2026", "宿", ""], index=[5] * 5)
    assert list(parse_dates(cells).notna()) == [True, True, False, False, False]
    found = parse_dates(cells, order="dmy", numbers=False).dropna()
    assert list(found.astype(str)) == ["1926-01-02 12:30:00", "2026-05-04 00:00:00"]
    assert parse_dates(cells[:0]).empty


@pytest.mark.parametrize(
    "cell", ["04/05/2026", "26/4/1", "4/5/26 10:00", "01-Apr-26", "8.4.1", "8/8/15"]
)
def test_an_ambiguous_date_is_refused_whatever_the_other_rows_say(files, cell):
    message = files.refusal(files.csv(dated("25/12/2026", cell)), dates=["日"])
    assert "row 3: the date in '日' is ambiguous" in message and "--date-order" in message


@pytest.mark.parametrize(
    ("order", "day"), [("ymd", "2004-05-06"), ("mdy", "2006-04-05"), ("dmy", "2006-05-04")]
)
def test_a_given_order(files, order, day):
    path = files.csv(dated("04/05/06", "2026/4/1"))
    assert days(files, path, date_order=order) == [day, "2026-04-01"]


@pytest.mark.parametrize(
    "cell",
    ["2026/2/30", "2026/13/1", "4月1日", "令和0年1月1日", "2026", "177500160", "部屋が汚い"],
)
def test_what_is_no_date_is_refused_unquoted(files, cell):
    message = files.refusal(files.csv(dated(cell)), dates=["日"])
    assert "row 2: the date in '日' cannot be read" in message and "汚" not in message


def test_a_month_will_do_unless_weeks_are_asked_for(files):
    path = files.csv(dated("2026年4月", "202605", "令和8年6月"))
    assert days(files, path, {"日": "month"}) == ["2026-04-01", "2026-05-01", "2026-06-01"]
    assert "a month without a day" in files.refusal(path, dates={"日": "week"})


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("week", ["2026-W52", "2026-W53", "2027-W01"]),
        ("month", ["2025-12", "2026-01", "2026-02", "2026-03"]),
        ("quarter", ["2025-Q4", "2026-Q1"]),
        ("year", ["2026"]),
        ("fiscal quarter", ["FY2025-Q3", "FY2025-Q4", "FY2026-Q1"]),
        ("fiscal year", ["FY2025", "FY2026"]),
    ],
)
def test_ranges_of_periods(kind, keys):
    assert period_keys(kind, keys[0], keys[-1]) == keys
    assert {period_kind(key) for key in keys} == {kind}


def test_the_period_of_a_date():
    dates = pd.Series(pd.to_datetime(["2027-01-01", None]), index=[7, 3])
    assert periods_of(dates, "week").to_dict() == {7: "2026-W53", 3: ""}
    assert periods_of(dates, "quarter")[7] == "2027-Q1"
    assert periods_of(dates, "fiscal quarter")[7] == "FY2026-Q4"
    assert periods_of(dates, "fiscal year")[7] == "FY2026"


@pytest.mark.parametrize(
    ("key", "day"),
    [
        *(("2026-W53", "2027-01-04"), ("2028-02", "2028-03-01"), ("2026", "2027-01-01")),
        *(("FY2026-Q1", "2026-07-01"), ("FY2026-Q4", "2027-04-01"), ("FY2026", "2027-04-01")),
    ],
)
def test_the_day_after_a_period(key, day):
    assert str(day_after(key)) == day


@pytest.mark.parametrize(
    "key", ["2026-4", "2026-13", "2025-W53", "２０２６", "2026\n", "2026-q1", "FY2026-04"]
)
def test_a_period_has_one_spelling(key):
    with pytest.raises(DptextError, match="is not a period"):
        period_kind(key)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("month", "2026-05", "2026-04"), "backwards"),
        (("month", "2026", "2027"), "not a month"),
        (("fiscal year", "FY2026", "2027"), "not a fiscal year"),
    ],
)
def test_bad_ranges(arguments, cause):
    with pytest.raises(DptextError, match=cause):
        period_keys(*arguments)
