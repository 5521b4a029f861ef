"""The sentences that open the page say nothing that noise could explain."""

import re

import numpy as np
import pandas as pd
import pytest

from dptext._pages.findings import cards as gathered
from dptext._pages.findings import overview
from dptext._pages.results import as_published
from dptext._pages.wording import Wording


@pytest.fixture(scope="module")
def told(made_up):
    release = made_up(branches=(), months=0)

    def tell(labels=("positive", "negative"), groups=(), margin=10, size=1000, **rows):
        columns = {"phrases": ["target", "opinion"], "aspects": ["aspect"], "top_words": ["word"]}
        tables = {"label_totals": pd.DataFrame({"label": labels, "count": size})}
        tables |= {
            name: pd.DataFrame(rows[name], columns=["label", *names, "count"])
            for name, names in columns.items()
            if name in rows
        }
        tables = {
            name: table.assign(low=table["count"] - margin, high=table["count"] + margin)
            for name, table in tables.items()
        }
        if groups:
            names = ["by", "group", "kind", "subject", "pattern", "direction", "value", "rest"]
            tables["groups"] = pd.DataFrame(columns=["by"])
            tables["differences"] = pd.DataFrame(rows["differences"], columns=names)
        release.tables = tables
        release.label["treated_as_public"] |= {"labels": labels, "groups": groups}
        bundle, say = as_published(tables, release.label), Wording()
        findings = [each for part in release.parts for each in part.findings(bundle, say)]
        cards = {card.title: " ".join(card.sentences) for card in gathered(findings, bundle, say)}
        cards["overview"] = overview(bundle, say)
        return {title: re.sub("<.*?>", "", text) for title, text in cards.items()}

    return tell


@pytest.mark.parametrize(("second", "is_commonest"), [(79, True), (80, False), (99, False)])
def test_the_commonest_needs_intervals_that_do_not_overlap(told, second, is_commonest):
    phrases = [("negative", "部屋", "狭い", 100), ("negative", "壁", "薄い", second)]
    said = told(phrases=phrases)["The words of negative reviews"]
    assert "部屋 – 狭い" in said and "壁 – 薄い" in said
    assert ("commonest" in said) == is_commonest


def test_a_lone_phrase_is_not_called_the_commonest(told):
    assert (
        "commonest"
        not in told(phrases=[("negative", "壁", "薄い", 90)])["The words of negative reviews"]
    )


def test_rows_whose_interval_reaches_zero_are_not_named(told):
    cards = told(phrases=[("negative", "壁", "薄い", 10)], top_words=[("positive", "朝食", 9)])
    assert list(cards) == ["overview"]


def test_praise_in_passing_is_no_complaint(told):
    phrases = [
        ("positive", "朝食", "美味しい", 400),
        ("negative", "朝食", "美味しい", 200),
        ("negative", "壁", "薄い", 50),
    ]
    cards = told(phrases=phrases)
    assert cards["The words of negative reviews"] == "Phrases include “壁 – 薄い”."
    assert "朝食 – 美味しい" in cards["The words of positive reviews"]


def test_labels_of_unknown_meaning_are_neither_praise_nor_complaint(told):
    cards = told(tuple("12345"), top_words=[("1", "最悪", 90), ("5", "最高", 90)])
    assert set(cards) == {"overview", *(f"The words of reviews labelled “{n}”" for n in "15")}


def test_the_overview_needs_a_clear_size_and_a_clear_leader(told):
    assert "too few" in told(size=10)["overview"]
    assert told()["overview"] == "This report sums up the reviews of about 2,000 authors."
    assert "about 75%, is negative reviews" in told(size=[500, 1500])["overview"]


def aspects_with_noise(seed, sizes):
    noise = np.random.default_rng(seed).normal(0, 10 / 1.96, (2, 12))
    counts = (np.broadcast_to(sizes, noise.shape) + noise).round()
    return [
        (label, f"a{number}", count)
        for label, own in zip(("positive", "negative"), counts, strict=True)
        for number, count in enumerate(own)
    ]


@pytest.mark.slow
def test_aspects_of_pure_noise_give_no_finding(told):
    draws = [aspects_with_noise(seed, 0) for seed in range(30)]
    assert sum(any(count > 10 for *_, count in draw) for draw in draws) > 5  # low > 0 would fail
    assert sum(len(told(aspects=draw)) > 1 for draw in draws) <= 1


@pytest.mark.slow
def test_equal_aspects_have_no_leader_but_a_planted_one_has(told):
    alike = [" ".join(told(aspects=aspects_with_noise(seed, 60)).values()) for seed in range(8)]
    assert not re.search("more than any", " ".join(alike))
    sizes = np.full((2, 12), 60)
    sizes[1, 7] = 300
    said = told(aspects=aspects_with_noise(0, sizes))["The words of negative reviews"]
    assert "“a7” more than any other" in said


def with_people(release):
    """The made-up tables, with the columns of a bundle that counts each author once."""
    tables = release.tables
    for name, size in {
        "label_totals": 2000,
        "groups": 500,
        "mean": 2600,
        "group_means": 650,
    }.items():
        tables[name] = tables[name].assign(people=size, people_low=size - 30, people_high=size + 30)
    tables["label_totals"]["count"] = [1900, 450, 750]
    tables["differences"] = tables["differences"][:1].assign(
        value=1, rest=0.2, rate=0.5, rest_rate=0.1
    )
    return release


def test_the_page_counts_each_author_once(made_up):
    release = with_people(made_up(months=0))
    release.tables["aspects"]["leaning"] = 0.0
    release.tables["aspects"].loc[20, "leaning"] = 6.0
    page = re.sub("<[^>]+>", "", release.files()["report.html"].decode())
    assert "about 2,000 authors. Of these, about 95% wrote positive reviews" in page
    assert "Over about 2,600 authors, with or without a text" in page
    assert "The share of negative reviews is larger for “客室”" in page
    assert re.search(
        "authors mentioning the aspect “.+” is higher: about 100%, against about 20%", page
    )


@pytest.mark.parametrize(("value", "rest"), [(0.3, 0.4), (1, 0.2)])
def test_shares_of_people_that_distort_a_difference_are_not_told(made_up, value, rest):
    release = with_people(made_up(months=0))
    marked = release.tables["differences"]
    release.tables["differences"] = marked.assign(value=value, rest=rest, rate=0.25, rest_rate=0.2)
    said = " ".join(str(each) for card in release.results().cards for each in card.sentences)
    assert re.search("share of reviews mentioning .+ about 25%, against about 20%", said)


def test_differences_say_where_and_since_when(told):
    groups = [
        {"column": "店舗", "period": None, "keys": ["横浜", "池袋"]},
        {"column": "日付", "period": "month", "keys": ["2026-06", "2026-07"]},
    ]
    differences = [
        *(("店舗", "横浜", "word", f"語{n}", "only", "higher", 0.3, 0.1) for n in range(6)),
        ("店舗", "池袋", "label", "positive", "only", "lower", 0.5, 0.7),
        ("店舗", "池袋", "label", "negative", "only", "higher", 0.5, 0.3),
        ("日付", "2026-07", "word", "工事", "from", "higher", 0.127, 0.001),
    ]
    cards = told(groups=groups, differences=differences)
    assert cards["Where it differs"].startswith(
        "For 池袋 (店舗), the share of negative reviews is higher: about 50%, "
        "against about 30% elsewhere."
    )
    assert "横浜" in cards["Where it differs"] and "positive" not in cards["Where it differs"]
    assert cards["What changed"] == (
        "From Jul 2026 on, the share of reviews using the word “工事” is higher: about 13%, "
        "against about 0% before."
    )
    assert told(groups=groups, differences=[])["What changed"].startswith("No difference by month")
