from functools import partial
from math import nan

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dptext._audit import cells
from dptext._audit.columns import read_column

SECONDS = partial(cells.seconds, order="mdy")


def read(parse, texts, lenient=False):
    return parse(cells.folded(pd.Series(texts, dtype="str")).tolist(), lenient=lenient).tolist()


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["３０歳", "30", "'30'", '="30"', "30 歳"], [30] * 5),
        (["1,200円", "￥1,200", "-$1,200.50", "1.2万円"], [1200, 1200, -1200.5, 12000]),
        (["3,5", "1,234", "1.234,5", "1 234,5"], [3.5, 1.234, 1234.5, 1234.5]),
        (["−.5", "1e3", "1e999", "2.", "55m²"], [-0.5, 1000, nan, 2, 55]),
        (["1a", "2a", "1b", "r1"], [1, 2, nan, nan]),
        (["30-39", "1.2.3", "2026年4月", "", "inf", "1,23,4"], [nan] * 6),
    ],
)
def test_numbers(texts, values):
    assert read(cells.numbers, texts) == pytest.approx(values, nan_ok=True)


def test_synthetic_numbers_may_carry_any_unit():
    assert read(cells.numbers, ["約30歳", "30才", "age 30"], lenient=True) == [30] * 3


@pytest.mark.parametrize(
    "text",
    ["2026/4/1", "2026.04.01", "2026年4月1日(水)", "令和8年4月1日", "04/01/2026", "20260401",
     "2026-04-01T00:00:00+09:00", "2026-04-01 0:00", "2026-03-31T15:00:00.000000000Z"],
)  # fmt: skip
def test_one_day_in_many_forms(text):
    assert read(SECONDS, [text], True) == [pd.Timestamp("2026-04-01").timestamp()]


def test_odd_dates():
    assert read(SECONDS, ["9999-12-31"]) == [2932896 * 86400]
    assert pd.isna(read(SECONDS, ["0000-00-00", "2026-02-30", "20260401"])).all()


def test_a_column_is_read_day_first_if_it_has_to_be():
    real, made = pd.Series(["01/04/2026", "13/04/2026"]), pd.Series(["2026-04-01", "2026-04-13"])
    assert read_column("day", real, real, made).codes.tolist() == [0, 1] * 3


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("0129.,-+/: etz万円元年月", max_size=14), max_size=8), st.booleans())
def test_any_text_is_a_value_or_not(texts, lenient):
    for parse in (cells.numbers, SECONDS):
        assert len(parse(texts, lenient=lenient)) == len(texts)
