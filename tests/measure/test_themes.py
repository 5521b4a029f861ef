"""Themes and subjects in a release, from made-up reviews."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dptext
from dptext._pages.points import Point, Whereabouts, point_lists
from dptext._pages.results import Results, as_published
from dptext._pages.wording import Wording
from dptext._parts import parts_of
from dptext._release.label import privacy_label, spent_alone

DIRTY = ["浴槽にカビがあった。", "風呂場がぬるぬるして不衛生。", "大浴場に髪の毛が浮いていた。"]
USUAL = [
    "朝食が美味しかったです。",
    "スタッフが親切でした。",
    "出張で泊まりました。",
    "部屋が狭かった。",
]
BATH = "風呂や水回りが汚い"


def branches(people, planted=True):
    """Every review has five stars. A fifth of branch A's complain of the bath all the same."""
    rng, branch = np.random.default_rng(0), np.resize(list("ABC"), people)
    is_dirty = planted & (branch == "A") & (rng.random(people) < 0.2)
    texts = np.char.add(
        rng.choice(USUAL, people), np.where(is_dirty, rng.choice(DIRTY, people), "")
    )
    return pd.DataFrame({"text": texts, "label": "positive", "店舗": branch}), is_dirty.sum()


def results_of(forecast, epsilon, language="ja"):
    found, accountant = forecast.simulated(epsilon)
    recipe = forecast.recipe
    release = recipe.settings.model_copy(update={"epsilon": epsilon})
    label = privacy_label(
        found, accountant, recipe, release, spent_alone(release, recipe, None), None, 1
    )
    parts = [part for part in parts_of(recipe) if not part.is_scored_on_held_out]
    return Results(as_published(found.tables, label), parts, Wording(language)), label


@pytest.fixture(scope="module")
def hotels(forecast_of):
    return forecast_of(branches(1500)[0], 3, groups="店舗=A,B,C")


def test_many_wordings_are_one_complaint_even_under_five_stars(hotels):
    true = hotels.truth["themes"].set_index("theme")["count"]
    assert true[BATH] == branches(1500)[1]
    for draw in range(10):
        tables = hotels.simulated(3, draw)[0].tables
        listed = tables["themes"].query("clear == 1 and stance == 'complaint'")
        assert list(listed["theme"][:2]) == ["部屋が狭い", BATH]
        marked = tables["differences"].query("kind == 'theme' and direction == 'higher'")
        assert ("A", BATH) in zip(marked["group"], marked["subject"], strict=True)


def test_the_page_opens_with_complaints_and_says_where(hotels):
    results, label = results_of(hotels, 3)
    assert label["themes"]["bank"] == "hotel" and label["themes"]["by_vote"]
    complaints, praise = results.point_lists[0], results.point_lists[-1]
    assert (complaints.title, praise.title) == ("不満", "好評")
    bath = next(point for point in complaints.points if point.statement == BATH)
    assert bath.places == ["Aで多い"]
    assert "引用ではありません" in bath.details[-1]
    assert all("ポジティブ" not in card.title for card in results.cards)


def test_where_nothing_differs_the_page_says_how_much_could_be_missed(forecast_of):
    forecast = forecast_of(
        branches(900, planted=False)[0], 1, 8, groups="店舗=A,B,C", themes="hotel"
    )
    (tight, loose) = (results_of(forecast, epsilon, "en") for epsilon in (1, 8))
    assert "could have been missed" in tight[0].cards[0].sentences[0]
    assert (
        0 < loose[1]["detectable_differences"]["店舗"] < tight[1]["detectable_differences"]["店舗"]
    )


def test_text_of_no_trade_gets_no_bank_and_its_share_goes_to_the_subjects(forecast_of):
    said = [
        "売上高は前期を下回りました。",
        "為替の影響で利益が減少しました。",
        "第3四半期の決算を発表しました。",
    ]
    forecast = forecast_of(pd.DataFrame({"text": said * 400, "label": "neutral"}), 3)
    found, accountant = forecast.simulated(3)
    assert found.bank is None and found.tables["themes"].empty
    shares, spent = forecast.recipe.shares, accountant.spent("subjects").rho / accountant.budget.rho
    assert (
        shares["subjects"] + 0.9 * shares["themes"] < spent < shares["subjects"] + shares["themes"]
    )
    assert "by subject" in results_of(forecast, 3, "en")[0].sections[1].pieces[0].words


def test_a_share_that_the_vote_leaves_undrawn_is_still_on_the_label(forecast_of):
    frame = pd.DataFrame({"text": ["第3四半期の決算を発表しました。"] * 20, "label": "neutral"})
    forecast = forecast_of(frame, 3, parts="themes")
    label = results_of(forecast, 3)[1]
    assert label["themes"]["bank"] is None and label["split"]["themes"]["share"] < 0.1
    assert label["accounting"]["rho"] == label["total_spent"]["rho"]


def test_no_example_of_a_users_bank_is_published(tmp_path):
    copied = ["302号室の苗がすぐに枯れた", "三日で苗がしおれました", "根付かずに枯れた"]
    bank, out = tmp_path / "plants.yaml", tmp_path / "out"
    bank.write_text(
        f"themes: [{{title: 苗の枯死, stance: complaint, examples: {copied}}}]", "utf-8"
    )
    frame = pd.DataFrame({"text": [copied[0], *["苗がすぐに枯れた"] * 99], "label": "negative"})
    places = {"out": out, "ledger": tmp_path / "ledger.json", "dataset": "d"}
    dptext.release(frame, epsilon=20, budget=20, parts="themes", themes=str(bank), **places)
    page = (out / "report.ja.html").read_text("utf-8")
    assert "苗の枯死" in page and "例：「" not in page
    for file in filter(Path.is_file, out.rglob("*")):
        assert not any(text.encode() in file.read_bytes() for text in copied), file.name


def test_a_subject_has_its_words(hotels):
    words = hotels.simulated(3)[0].tables["subject_words"]
    assert ["部屋", "complaint", "狭い"] in words[["subject", "stance", "word"]].to_numpy().tolist()


def test_a_subject_does_not_repeat_a_theme_and_a_placed_point_is_never_cut(hotels):
    def point(kind, name, count):
        return Point(
            (kind, name, "complaint"), name, count, count - 1, count + 1, is_vague=kind == "subject"
        )

    points = [point("theme", f"部屋が狭い{n}", 100 - n) for n in range(8)] + [
        point("subject", "部屋", 500)
    ]
    where = [Whereabouts(each.key, "here", "It is here.") for each in points[-2:]]
    (shown,) = point_lists(points, where, results_of(hotels, 3)[0].bundle, Wording("en"))
    assert [each.statement[-1] for each in shown.points] == list("012347")


def test_a_count_that_barely_stands_clear_does_not_open_the_page(hotels):
    bundle = results_of(hotels, 3)[0].bundle
    parts = [part for part in parts_of(hotels.recipe) if part.name in ("themes", "subjects")]

    def points():
        return [point for part in parts for point in part.findings(bundle, Wording("ja"))]

    assert {point.key[0] for point in points()} == {"theme", "subject"}
    for name in ("themes", "subjects"):
        bundle.tables[name][["count", "low", "high"]] = 15, 5, 25
    assert not [point for point in points() if isinstance(point, Point)]


def test_a_rounded_count_stays_inside_its_interval(hotels):
    points = [
        Point(("theme", "a", "complaint"), "a", 249, 220, 358),
        Point(("theme", "b", "complaint"), "b", 333, 224, 442),
    ]
    (shown,) = point_lists(points, [], results_of(hotels, 3)[0].bundle, Wording("ja"))
    assert [re.sub(r"\D", "", size) for size in shown.sizes] == ["330", "250"]
