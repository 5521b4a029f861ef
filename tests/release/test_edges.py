"""A failure after the spend forfeits it, so odd data must still give a whole bundle."""

import pandas as pd
import pytest

import dptext

pytestmark = pytest.mark.slow

EVERY_PART = {
    "aspects": "hotel",
    "by": ["店舗=渋谷", "投稿日=month:2026-01..2026-02"],
    "mean": {"column": "rating", "bounds": [1, 5]},
}
ROW = {
    "text": "部屋が狭い",
    "label": "negative",
    "rating": "",
    "author": "a",
    "店舗": "渋谷",
    "投稿日": "2026/1/5",
}


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        (1, {"epsilon": 1e-6}),
        (1, {"epsilon": 1e9, "classes": "all", "classifier": "count_nb", "words": "keywords"}),
        (50, {"epsilon": 1e9, "ignore_author": True, "no_labels": True}),
        (50, {"epsilon": 1, "period_column": "投稿日", "edition": "2020-01"}),
    ],
    ids=str,
)
def test_a_bundle_is_made_of_next_to_nothing(tmp_path, rows, flags):
    places = {"dataset": "d", "out": tmp_path / "out", "ledger": tmp_path / "ledger.json"}
    dptext.release(pd.DataFrame([ROW] * rows), budget=1e9, **places, **EVERY_PART, **flags)
    assert len(pd.read_csv(tmp_path / "out/groups.csv")["group"].unique()) == 4
    assert (tmp_path / "out/report.ja.html").stat().st_size > 1000
    assert (tmp_path / "out/synthetic.csv").stat().st_size < 20_000


SHIFT_JIS = "東京".encode("cp932").decode(errors="surrogateescape")


@pytest.mark.parametrize(
    "flags",
    [
        {"publisher": SHIFT_JIS},
        {"edition": SHIFT_JIS},
        {"series": SHIFT_JIS, "editions": 2, "edition": "1"},
        {"by": [f"店舗={SHIFT_JIS}"]},
        {"labels": {"negative": SHIFT_JIS, "positive": "良い"}},
    ],
    ids=lambda flags: next(iter(flags)),
)
def test_a_setting_typed_in_another_encoding_is_refused_before_the_spend(tmp_path, flags):
    places = {"dataset": "d", "out": tmp_path / "out", "ledger": tmp_path / "ledger.json"}
    with pytest.raises(dptext.DptextError, match="not UTF-8"):
        dptext.release(pd.DataFrame([ROW] * 50), epsilon=1, budget=1, **places, **flags)
    assert not list(tmp_path.iterdir())
