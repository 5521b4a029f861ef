"""The words of the privacy label."""

import math

import pytest
from scipy.optimize import linprog

from dptext._pages.guarantee import Guarantee, best_guess, guess_bound


@pytest.fixture(scope="module")
def worded(made_up):
    label = made_up(branches=(), months=0).label
    return lambda language="en", **changes: Guarantee(label | changes, language).markdown()


@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0), (1, 1e-6), (3, 1e-6), (0.5, 0.05)])
def test_the_bound_is_the_best_guess_that_the_definition_allows(epsilon, delta):
    # The two error rates of any guess obey a + e^ε·b ≥ 1 − δ, both ways round.
    odds = math.exp(epsilon)
    least_error = linprog([0.5, 0.5], [[-1, -odds], [-odds, -1]], [delta - 1] * 2).fun
    assert best_guess(epsilon, delta) == pytest.approx(1 - least_error)
    assert 0 <= float(guess_bound(epsilon, delta)[:-1]) / 100 - (1 - least_error) < 1e-4


def test_a_huge_epsilon_is_called_weak(worded):
    assert "promises little" not in worded()
    assert "at most 100% of" in worded(epsilon=1000) and "promises little" in worded(epsilon=1000)


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["ε = 3 and δ = 1e-06 for each author", "no claim that any law"]),
        ("ja", ["投稿者ごとに ε = 3、δ = 1e-06", "法令への適合"]),
    ],
)
def test_both_languages_state_the_same_facts(worded, language, phrases):
    assert all(phrase in worded(language) for phrase in [*phrases, "95.26%", "会員番号"])


@pytest.mark.parametrize(("delta", "said"), [(1e-6, "100万"), (4e-9, "2.5億"), (1e-3, "1000")])
def test_delta_is_given_as_odds(worded, delta, said):
    assert f"約{said}分の1" in worded("ja", delta=delta)


def test_reviews_are_not_called_people(worded):
    assert "not people" not in worded()
    total = {"epsilon": 3, "delta": 1e-6, "releases": 1, "budget": 3, "delta_budget": 1e-5}
    text = worded(unit="review", unit_column=None, total_spent=total | {"unit": "review"})
    assert "single reviews, not people" in text and "author" not in text


def test_the_total_has_its_own_bound_and_its_conditions(worded):
    total = {"epsilon": 4, "delta": 2e-6, "releases": 2, "budget": 6, "delta_budget": 1e-5}
    mixed = worded(total_spent=total | {"unit": "review"})
    assert "about one review is 98.21%" in mixed and "single reviews only" in mixed
    assumed = worded(total_spent=total | {"unit": "author", "assumed_releases": 1})
    assert "only if the same people" in assumed and "single reviews only" not in assumed


@pytest.mark.parametrize("disjoint", [False, True])
def test_a_series_is_explained(worded, disjoint):
    text = worded(series={"name": "月報", "editions": 12, "number": 4, "disjoint": disjoint})
    assert "edition 4 of at most 12 in the series “月報”" in text
    assert ("a period of its own" in text) == disjoint != ("this edition's alone" in text)


def test_an_example_claims_no_spend(worded):
    assert "No budget was spent" in worded(example=True)
    assert "has spent" in worded() and "has spent" not in worded(example=True)


def test_ranges_and_prices_are_not_struck_out_or_set_as_formulas(worded):
    about = dict.fromkeys(["publisher", "purpose", "contact", "settings_chosen"], "20~29と$5")
    assert r"20\~29と\$5" in worded(about=about)


def test_free_text_is_no_markdown(worded):
    about = {"publisher": "A\n# B\u202e", "purpose": "<b>|[x](y)", "contact": "{0}"}
    text = worded(about=about | {"settings_chosen": None})
    assert "- Publisher: A \\# B\n- Purpose: \\<b\\>\\|\\[x\\](y)\n- Contact: {0}\n\n" in text
