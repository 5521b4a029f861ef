import pandas as pd
import pytest

from dptext._errors import DptextError
from dptext._input.groupings import as_typed, parse_groupings


def test_a_mapping_is_the_same_request_as_the_flags():
    groups = {"店舗": ["渋谷", "新宿"], "階": range(1, 3), "投稿日": "month:2026-01..2026-12"}
    typed = ["店舗=渋谷,新宿", "階=1,2", "投稿日=month:2026-01..2026-12"]
    assert as_typed(groups) == typed
    assert parse_groupings(groups) == parse_groupings(typed)


@pytest.mark.parametrize(
    "keys", [("1,000円未満", "海、山", 'テレビ32"', '"A"'), ("month",), ("year:1", "a:1..2")]
)
def test_names_in_a_mapping_may_hold_any_separator(keys):
    (grouping,) = parse_groupings({"満足度(1=不満)": keys})
    assert (grouping.column, grouping.period, grouping.keys) == ("満足度(1=不満)", None, keys)


@pytest.mark.parametrize("listed", [[], None, ["A", "a"], ["other"], "month"])
def test_a_mapping_without_usable_groups_is_refused(listed):
    with pytest.raises(DptextError, match="--by '店="):
        parse_groupings({"店": listed})


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("year:FY2025..FY2026", ["FY2025", "FY2026"]),
        ("year:2025年度..２０２６年度", ["FY2025", "FY2026"]),
        ("quarter:2025年度第4四半期..FY2026-Q1", ["FY2025-Q4", "FY2026-Q1"]),
    ],
)
def test_a_fiscal_year_starts_in_april(typed, keys):
    (grouping,) = parse_groupings({"日": typed})
    table = pd.DataFrame({"date:日": pd.to_datetime(["2026-03-31", "2026-04-01", "2027-04-01"])})
    assert [grouping.names[code] for code in grouping.codes(table)] == [*keys, "other"]
