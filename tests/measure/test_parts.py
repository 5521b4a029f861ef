import math

import numpy as np
import pandas as pd
import product_reviews
import pytest

from dptext import DptextError
from dptext._input.groupings import parse_groupings
from dptext._measure.listing import clearance
from dptext._measure.synthetic.generator import generator_of
from dptext._privacy.noisy import Noisy

SAID = [
    ("部屋が狭い。朝食は美味しい。", "negative", 30),
    ("壁が薄くて眠れない。", "negative", 20),
    ("朝食が美味しい。", "positive", 100),
    ("部屋が広い。", "positive", 50),
]
KEYS = {
    "top_words": ["label", "word"],
    "phrases": ["label", "target", "opinion"],
    "pairs": ["word", "other"],
    "aspects": ["label", "aspect"],
}


def frame(said, times=1):
    return pd.DataFrame(
        [(text, label) for text, label, n in said for _ in range(n * times)],
        columns=["text", "label"],
    )


def counts(tables, name):
    return tables[name].set_index(KEYS[name])["count"].to_dict()


def test_without_noise_the_tables_hold_the_true_counts(forecast_of):
    tables = forecast_of(frame(SAID), aspects="hotel").truth
    assert counts(tables, "phrases") == {
        ("positive", "朝食", "美味しい"): 100,
        ("positive", "部屋", "広い"): 50,
        ("negative", "部屋", "狭い"): 30,
        ("negative", "朝食", "美味しい"): 30,
        ("negative", "壁", "薄い"): 20,
    }
    assert counts(tables, "top_words")["negative", "眠れない"] == 20
    assert counts(tables, "pairs")["朝食", "美味しい"] == 130
    assert counts(tables, "aspects")["negative", "食事"] == 30
    assert counts(tables, "aspects")["neutral", "食事"] == 0
    distinctive = tables["distinctive_words"].groupby("label")["word"].agg(set)
    assert distinctive.to_dict() == {
        "negative": {"狭い", "壁", "薄い", "眠れない", "部屋"},
        "positive": {"広い"},
    }


def test_at_a_huge_epsilon_no_unit_is_turned_down(forecast_of):
    forecast = forecast_of(frame(SAID), 1e6)
    tables = forecast.simulated(1e6)[0].tables
    for name in ("top_words", "phrases", "pairs"):
        assert counts(tables, name) == pytest.approx(counts(forecast.truth, name), abs=1)


def test_a_small_wordy_label_or_group_is_counted_in_full(forecast_of):
    things = [
        "朝食",
        "風呂",
        "接客",
        "立地",
        "景色",
        "料金",
        "夕食",
        "温泉",
        "枕",
        "布団",
        "廊下",
        "窓",
        "庭",
        "駅",
        "海",
        "山",
        "川",
        "魚",
        "肉",
        "酒",
    ]
    said = [
        (f"{'、'.join(words)}{room}です。", label, n)
        for words, label, n in [(things, "negative", 300), (things[:3], "positive", 2700)]
        for room in ("", "、部屋")
    ]
    table = frame(said).assign(shop=lambda rows: rows["label"].map({"negative": "A"}).fillna("B"))
    forecast = forecast_of(table, 3, groups=["shop=A,B"], parts="counts,groups")
    draws = [forecast.simulated(3, draw)[0].tables for draw in range(30)]
    for name, wordy in {"top_words": "label == 'negative'", "group_words": "group == 'A'"}.items():
        rows = pd.concat(tables[name] for tables in draws).query(f"{wordy} and word != '部屋'")
        assert rows["count"].mean() == pytest.approx(600, rel=0.12)
        assert ((rows["low"] <= 600) & (rows["high"] >= 600)).mean() > 0.93
    for tables in draws:
        assert "部屋" not in {
            *tables["distinctive_words"]["word"],
            *tables["differences"]["subject"],
        }


def test_groups_that_differ_in_a_last_zero_are_kept_apart():
    (grouping,) = parse_groupings(["版=1.1,1.10,2"])
    cells = pd.DataFrame({"group:版": ["1.1", "1.10", "1.100", "2.0"]})
    assert grouping.codes(cells).tolist() == [0, 1, 3, 2]


def test_an_authors_other_reviews_do_not_make_common_words_distinctive(forecast_of):
    said = [("部屋です。", "positive")] * 5 + [("部屋です。", "negative")]
    table = pd.DataFrame(
        [(*row, f"u{n}") for n in range(300) for row in said], columns=["text", "label", "author"]
    )
    table.loc[table["author"].str[-1] < "5", "text"] = "朝食です。"
    assert forecast_of(table).truth["distinctive_words"].empty


@pytest.fixture(scope="module")
def products(forecast_of):
    return forecast_of(
        product_reviews.generate(4000, 0), 3, aspects="product", parts="phrases,pairs,aspects"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", KEYS)
def test_intervals_hold_the_true_counts_of_long_reviews(products, name):
    truth = products.truth[name].set_index(KEYS[name])["count"].rename("true")
    listed = pd.concat(products.simulated(3, draw)[0].tables[name] for draw in range(8))
    listed = listed.join(truth, KEYS[name]).fillna({"true": 0})
    assert len(listed) > 150
    assert listed["true"].between(listed["low"], listed["high"]).mean() > 0.93
    assert listed["count"].sum() == pytest.approx(listed["true"].sum(), rel=0.1)


@pytest.mark.slow
def test_complaints_stand_out_in_long_reviews(products):
    tables = products.simulated(3)[0].tables
    assert "返品" in set(tables["distinctive_words"].query("label == 'negative'")["word"])
    assert not {"思う", "ある", "こと", "とても"} & set(tables["top_words"]["word"])


def test_noise_alone_seldom_stands_clear():
    rng = np.random.default_rng(0)
    draws = (Noisy(rng.normal(0, 9, 500), 9.0) for _ in range(1000))
    assert (
        np.mean([(each.values > clearance(each, rng.random(500))).any() for each in draws]) < 0.035
    )


@pytest.mark.slow
def test_synthetic_rows_keep_the_released_pairs(forecast_of):
    forecast = forecast_of(frame([*SAID, ("駅が近い。", "positive", 60)], 10), 10)
    found, rng = forecast.simulated(10)[0], np.random.default_rng(0)

    def share_together():
        rows = generator_of(found, forecast.recipe, rng).sample(5000, rng).filter(like="word_")
        return (rows.isin(["駅", "近い"]).sum(axis=1) == 2).mean()

    # The real share is 0.23. Synthetic rows are shorter, and reach about four fifths of it.
    assert 0.15 < share_together() < 0.26
    del found.tables["pairs"]
    assert share_together() < 0.1


def test_a_tiny_epsilon_gives_few_synthetic_rows(forecast_of):
    forecast = forecast_of(frame(SAID), 1e-5)
    found = (forecast.simulated(1e-5, draw)[0] for draw in range(5))
    assert all(generator_of(each, forecast.recipe, None).default_rows <= 100 for each in found)


BY = ["店舗=渋谷,新宿,池袋,横浜", "投稿日=month:2026-01..2026-12"]


def branches(planted, size=8000):
    rng = np.random.default_rng(planted)
    table = frame(SAID, size // 200).assign(
        店舗=rng.choice(["渋谷", "新宿", "池袋", "横浜", "秘密支店"], size),
        投稿日=[f"2026年{month}月3日" for month in rng.integers(1, 13, size)],
        rating=rng.integers(1, 6, size),
    )
    is_late = table["投稿日"].str.extract(r"(\d+)月")[0].astype(int) >= 7
    table.loc[(table["店舗"] == "新宿") & is_late & (rng.random(size) < 0.5 * planted), "text"] = (
        "工事がうるさい。"
    )
    return table


@pytest.mark.slow
def test_a_planted_complaint_is_marked_at_its_branch_and_month(forecast_of):
    tables = forecast_of(branches(1), 3, groups=BY).simulated(3)[0].tables
    marked = tables["differences"].query("subject == '工事' and kind == 'subject'")
    assert sorted(marked[["group", "pattern", "direction", "stance"]].values.tolist()) == [
        ["2026-07", "from", "higher", "complaint"],
        ["新宿", "only", "higher", "complaint"],
    ]
    assert "秘密支店" not in str({name: table.to_dict() for name, table in tables.items()})
    others = tables["groups"].query("group == 'other'").groupby("by")["count"].sum()
    assert others.to_dict() == pytest.approx({"店舗": 1600, "投稿日": 0}, abs=150)


@pytest.mark.slow
def test_groups_that_are_alike_are_seldom_marked(forecast_of):
    mean = {"column": "rating", "bounds": [1, 5]}
    forecast = forecast_of(branches(0), 1, math.inf, groups=BY, aspects="hotel", mean=mean)
    draws = [forecast.simulated(1, draw)[0].tables["differences"] for draw in range(20)]
    assert sum(not table.empty for table in draws) <= 2
    assert forecast.truth["differences"].empty


@pytest.mark.parametrize(
    ("asked", "keys"),
    [
        ("店舗＝渋谷、 新宿，ＡＢ", ("渋谷", "新宿", "AB")),
        ("日=Quarter: 2026-Q4 .. 2027-Q1", ("2026-Q4", "2027-Q1")),
        ("日=year:2026", ("2026",)),
    ],
)
def test_groups_are_read_as_people_type_them(asked, keys):
    assert parse_groupings([asked])[0].keys == keys


@pytest.mark.parametrize(
    "asked",
    [
        ["店舗"],
        ["店舗="],
        ["a=x,Ｘ"],
        ["a=other"],
        ["a=month"],
        ["a=day:1..2"],
        ["a=x", "A=y"],
        ["a=month:2026-05..2026-01"],
    ],
    ids=str,
)
def test_groups_that_are_not_listed_plainly_are_refused(asked):
    with pytest.raises(DptextError, match="--by"):
        parse_groupings(asked)


def test_an_interval_allows_for_an_authors_bound_under_another_label(forecast_of):
    said = [("朝食が美味しい。", "positive")] * 2000 + [
        ("部屋が狭くて壁が薄い。駅が遠い。", "negative")
    ] * 200
    table = pd.DataFrame(said, columns=["text", "label"]).assign(
        author=[f"u{n % 2000}" for n in range(2200)]
    )
    forecast = forecast_of(table, 30)
    for draw in range(5):
        top = forecast.simulated(30, draw)[0].tables["phrases"].iloc[0]
        assert top["low"] - 3 <= 2000 <= top["high"] + 3


def test_a_person_with_two_answers_counts_once_and_in_full(forecast_of):
    said = [
        (text, f"u{person}", department)
        for person, department in enumerate(["営業"] * 200 + ["開発"] * 200)
        for text in ("給料が安い。", "残業が多い。" if department == "営業" else "会議が長い。")
    ]
    table = pd.DataFrame(said, columns=["text", "author", "部署"]).assign(label="positive")
    forecast = forecast_of(table, 30, aspects="workplace", groups=["部署=営業,開発"])
    tables = forecast.simulated(30)[0].tables
    overtime = tables["group_aspects"].query("group == '営業' and aspect == '労働時間'").iloc[0]
    assert overtime["low"] <= 200 <= overtime["high"] < 225
    assert (overtime["count"], overtime["share"]) == pytest.approx((200, 1), rel=0.05)
    marked = tables["differences"].query("subject == '労働時間'").iloc[0]
    assert max(marked["value"], marked["rest"]) == pytest.approx(1, abs=0.05)
    assert max(marked["rate"], marked["rest_rate"]) == pytest.approx(0.5, abs=0.05)
