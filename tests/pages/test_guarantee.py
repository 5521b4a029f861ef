"""The words of the privacy label."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from dptext._pages.guarantee import Guarantee, bound_sentence, guess_bound
from dptext._pages.wording import Text, Wording
from dptext._parts import PARTS
from dptext._privacy.budget import Budget

STORED = sorted((Path(__file__).parents[1] / "released").glob("*/ledger.json.bundles/*.zip"))
AT_3 = Budget.within(3, 1e-6, selects=True)


def total(releases=1, epsilon=3, rho=AT_3.rho, **changes):
    """`total_spent` after this many releases."""
    return {
        "epsilon": epsilon,
        "delta": releases * 1e-6,
        "releases": releases,
        "unit": "author",
        "budget": 20,
        "delta_budget": 1e-5,
        "rho": releases * rho,
        "selection_delta": releases * 5e-7,
        "plain_epsilon": 0,
        "plain_delta": 0,
    } | changes


@pytest.fixture(scope="module")
def guarantee(made_up):
    label = made_up(branches=(), months=0).label | {"total_spent": total()}
    return lambda language="en", **changes: Guarantee(label | changes, language, PARTS.values())


@pytest.fixture(scope="module")
def worded(guarantee):
    return lambda *language, **changes: guarantee(*language, **changes).markdown()


def outline(guarantee):
    passages = guarantee.for_everyone() + guarantee.for_specialists()
    return [
        (len(each.paragraphs), len(each.points), len(each.table), bool(each.warning))
        for each in passages
    ]


def test_the_bound_comes_from_rho():
    assert [guess_bound(epsilon, 1e-6) for epsilon in (1, 3)] == ["55.36%", "64.83%"]
    assert guess_bound(3, 1e-6, selects=False) > "64.83%"
    said = [bound_sentence(epsilon, 1e-6, Text("a", "b"), Wording()) for epsilon in (8, 10)]
    assert ["promises little" in each for each in said] == [False, True]


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["ε = 3 and δ = 0.000001 for each author", "20.1 times", "no claim that any law"]),
        ("ja", ["投稿者単位で ε = 3、δ = 0.000001", "最大20.1倍", "法令への適合"]),
    ],
)
def test_both_languages_state_the_same_facts(worded, language, phrases):
    assert all(phrase in worded(language) for phrase in [*phrases, "64.83%", "会員番号"])


@pytest.mark.parametrize("archive", STORED, ids=lambda path: path.stem[:6])
def test_every_stored_label_can_be_told_in_both_languages(archive):
    with zipfile.ZipFile(archive) as bundle:
        label = json.loads(bundle.read("privacy.json"))
        stated = re.search(r"([\d.]+)% of the time\. That", bundle.read("PRIVACY.md").decode())
    english, japanese = (Guarantee(label, each, PARTS.values()) for each in ("en", "ja"))
    assert outline(english) == outline(japanese)
    assert all(f"ε = {label['epsilon']:g}" in each.markdown() for each in (english, japanese))
    if label["format_version"] == 1:  # Its noise is not all Gaussian, so ρ proves nothing.
        assert float(english.bound[:-1]) > 99.9 and "Pinsker" not in english.markdown()
    else:
        assert float(english.bound[:-1]) <= float(stated[1])
        assert float(english.bound[:-1]) <= float(english.total_bound[:-1])


def test_the_warning_and_the_badge_follow_the_total(guarantee):
    alone, after_many = guarantee(), guarantee(total_spent=total(10, 10.2))
    assert alone.badge == "Differentially private: ε = 3 for each author"
    assert after_many.badge == (
        "Weak privacy protection: ε = 10.2 for each author, over all 10 releases"
    )
    assert (alone.bound, alone.total_bound) == ("64.83%", "64.83%")
    assert (after_many.bound, after_many.total_bound) == ("64.83%", "95.49%")
    assert ["promises little" in each.markdown() for each in (alone, after_many)] == [False, True]
    assert outline(after_many) == outline(guarantee("ja", total_spent=total(10, 10.2)))


def test_older_releases_in_the_total_count_by_their_epsilon(guarantee):
    spent = total(2, 6, AT_3.rho / 2, plain_epsilon=3, plain_delta=1e-6)
    assert guarantee(total_spent=spent).total_bound == "96.67%"


def test_a_huge_epsilon_is_called_weak(worded):
    text = worded(epsilon=1e6)
    assert all(each in text for each in ("at most 100% of", "promises little", "no limit"))


@pytest.mark.parametrize(("delta", "said"), [(1e-6, "100万"), (4e-9, "2.5億"), (1e-3, "1,000")])
def test_delta_is_given_as_odds(worded, delta, said):
    assert f"約{said}分の1" in worded("ja", delta=delta)


def test_reviews_are_not_called_people(worded):
    assert "not people" not in worded()
    text = worded(unit="review", unit_column=None, total_spent=total(unit="review"))
    assert "single reviews, not people" in text and "author" not in text


def test_the_total_has_its_own_bound_and_its_conditions(worded):
    mixed = worded(total_spent=total(2, 4.3, unit="review"))
    assert "about one review is 70.97%" in mixed and "single reviews only" in mixed
    assert "unit and parts of each, were not chosen from earlier results" in mixed
    assumed = worded(total_spent=total(2, 4.3, assumed_releases=1))
    assert "only if the same people" in assumed and "single reviews only" not in assumed


@pytest.mark.parametrize(
    ("language", "claim"), [("en", "the guarantee is the budget"), ("ja", "保証されるのは")]
)
def test_only_a_budget_that_capped_every_release_is_called_a_guarantee(worded, language, claim):
    assert claim in worded(language, total_spent=total(2, 4.3, budget_held_throughout=True))
    assert claim not in worded(language, total_spent=total(2, 4.3, budget_held_throughout=False))
    assert claim not in worded(language, total_spent=total(2, 4.3, budget=3))


@pytest.mark.parametrize("disjoint", [False, True])
def test_a_series_is_explained(worded, disjoint):
    text = worded(series={"name": "月報", "editions": 12, "number": 4, "disjoint": disjoint})
    assert "edition 4 of at most 12 in the series “月報”" in text
    assert ("a period of its own" in text) == disjoint != ("this edition's alone" in text)


def test_an_example_claims_no_spend(worded):
    assert "No budget was spent" in worded(example=True)
    assert "has spent" in worded() and "has spent" not in worded(example=True)


def test_themes_are_named_as_public_and_an_author_may_be_under_several_labels(worded):
    assert "The lists of themes" in worded(themes={"bank": "own"})
    assert "The lists of themes" not in worded(themes=None)
    assert "at most once under each label" in worded(format_version=3)
    assert "weight of 1 in the label totals" in worded(format_version=2)


def test_a_part_that_this_version_does_not_know_is_shown_as_stored(worded):
    split = {"moods": {"share": 1, "mechanism": "Noise | more noise"}}
    assert r"| moods | 100.0% | Noise \| more noise |" in worded("ja", split=split)


def test_free_text_is_no_markdown_and_starts_no_block(worded):
    about = {"publisher": "A\n\n## B\u202e", "purpose": "<b>|[x](y)", "contact": "{{ 20~$5 }}"}
    assert (
        "- Publisher: A \\#\\# B\n- Purpose: \\<b\\>\\|\\[x\\](y)\n- Contact: {{ 20\\~\\$5 }}\n\n"
        in worded(about=about | {"settings_chosen": None})
    )


@pytest.mark.parametrize("page", ["page.md", "tutorial.md", "tutorial.ja.md"])
def test_the_manual_gives_the_same_bounds(page, checkout):
    text = (checkout / "docs" / page).read_text("utf-8")
    epsilons, bounds = re.search(r"\| ε \|(.*)\|\n.*\n\|[^|]*\|(.*%) \|", text).groups()
    expected = [guess_bound(float(epsilon), 1e-6) for epsilon in epsilons.split("|")]
    assert [bound.strip() for bound in bounds.split("|")] == expected
