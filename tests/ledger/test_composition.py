"""What releases cost together, against formulas that are written out here."""

import json
import math
import re
import shutil
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from dptext._ledger.accounts import Accounts
from dptext._ledger.amounts import exact
from dptext._ledger.commands import merge, set_budget
from dptext._ledger.composition import Spend, composed, largest_next_epsilon
from dptext._privacy.budget import Budget, best_guess

RELEASED = Path(__file__).parents[1] / "released"
REVIEW = {"settings": {"unit": "review"}}


def spend(epsilon, delta=1e-6, selects=True, unit="author"):
    noise = Budget.within(epsilon, delta, selects=selects)
    return Spend(unit, exact(epsilon), exact(delta), noise)


def zcdp_delta(rho, epsilon):
    """Canonne, Kamath and Steinke's δ, at the best of many orders."""
    orders = 1 + np.geomspace(1e-3, 1e7, 50_000)
    logs = (orders - 1) * (orders * rho - epsilon + np.log1p(-1 / orders)) - np.log(orders)
    return math.exp(logs.min())


SPENDS = st.builds(
    spend,
    st.sampled_from([0.01, 0.3, 1, 3, 20]),
    st.sampled_from([1e-7, 1e-6]),
    st.booleans(),
    st.sampled_from(["author", "author", "review"]),
)


@pytest.mark.parametrize(("releases", "total"), [(1, 1), (3, 1.717), (10, 3.145)])
def test_releases_at_epsilon_1(desk, releases, total):
    for number in range(releases):
        totals = desk.release(1, data=number, budget=4).totals
    assert (totals.epsilon, totals.delta) == (total, float(f"{releases}e-6"))


@settings(max_examples=40)
@given(st.lists(SPENDS, min_size=2, max_size=6))
def test_a_total_lies_within_the_filter_of_its_own_epsilon_and_delta(spends):
    per_review = any(each.unit == "review" for each in spends)
    sizes = [2 if per_review and each.unit == "author" else 1 for each in spends]
    rho = sum(size**2 * each.noise.rho for size, each in zip(sizes, spends, strict=True))
    selection = sum(
        size * each.noise.selection_delta for size, each in zip(sizes, spends, strict=True)
    )
    loss = composed(spends, per_review)
    assert selection <= loss.delta / 2 * (1 + 1e-12)
    assert zcdp_delta(rho, float(loss.epsilon)) <= loss.delta / 2 * (1 + 1e-4)
    if len({each.delta for each in spends}) == 1:
        assert loss.epsilon >= composed(spends[:-1], per_review).epsilon


@pytest.mark.parametrize("selects", [False, True])
@pytest.mark.parametrize(
    "epsilons", [(0.1, 0.1, 0.1), (3, 0.01), (0.5, 8), (1e6, 1e6), (0.001, 0.001)]
)
def test_what_fits_by_plain_sums_still_fits(epsilons, selects):
    spends = [spend(epsilon, selects=selects) for epsilon in epsilons]
    assert max(map(exact, epsilons)) <= composed(spends, False).epsilon <= sum(map(exact, epsilons))


@pytest.mark.parametrize("selects", [False, True])
def test_one_release_can_take_both_budgets_whole_and_leaves_nothing(desk, selects):
    desk.release(3, delta=1e-5, budget=3, selects_words=selects)
    desk.refuse("does not fit", 1e-6, delta=1e-12, budget=None)


def test_a_spent_epsilon_leaves_nothing_though_delta_remains(desk):
    desk.release(3, budget=3)
    assert "at most" not in desk.refuse("does not fit", 0.01, budget=None)


@settings(max_examples=15)
@given(st.lists(SPENDS, max_size=3), st.sampled_from(["author", "review"]))
def test_the_next_epsilon_fits_any_parts_and_a_twentieth_more_does_not(spends, unit):
    per_review = "review" in [unit, *(each.unit for each in spends)]
    budget = composed(spends, per_review).epsilon + 2
    epsilon = float(largest_next_epsilon(spends, per_review, budget, unit, 1e-6))
    for selects in (False, True):
        fitting, larger = (spend(epsilon * more, 1e-6, selects, unit) for more in (1, 1.05))
        assert composed([*spends, fitting], per_review).epsilon <= budget
    assert composed([*spends, larger], per_review).epsilon > budget


def test_the_balance_and_a_refusal_name_an_epsilon_that_fits(desk):
    desk.release(0.7)
    room = re.search(r"at most --epsilon (\S+),", desk.refuse("0.7 is spent", 0.9))[1]
    assert 0.65 < float(room) == desk.datasets()[0]["epsilon_remaining"]
    assert 0.97 < desk.release(float(room)).totals.epsilon <= 1


def test_per_review_a_release_per_author_has_four_times_its_rho(desk):
    alone = desk.release(0.4).totals
    desk.refuse("both per author and per review", 0.7, **REVIEW)
    mixed = desk.release(0.4, **REVIEW).totals
    assert (mixed.rho, mixed.selection_delta) == pytest.approx((5 * alone.rho, 1.5e-6))
    assert (mixed.delta, mixed.unit) == (3e-6, "review")
    desk.refuse("at most --delta 3.5e-06", 0.01, delta=4e-6)


@pytest.mark.parametrize(
    ("change", "has_held"),
    [
        (lambda desk: set_budget(desk.ledger, "hotel", 2, 1e-4), True),
        (lambda desk: set_budget(desk.ledger, "hotel", 0.9, None), False),
        (lambda desk: set_budget(desk.ledger, "hotel", None, 9e-6), False),
        (lambda desk: merge(desk.ledger, "hotel", "a new name"), True),
        (lambda desk: merge(desk.ledger, "hotel", "shop"), False),
        (lambda desk: desk.release(**REVIEW), False),
    ],
    ids=["raised", "ε lowered", "δ lowered", "renamed", "merged", "now per review"],
)
def test_a_label_says_whether_its_budget_capped_every_release(desk, change, has_held):
    desk.release(name="shop", data="z")
    assert desk.release().totals.budget_held_throughout
    change(desk)
    desk.release(data="b", budget=None)
    assert desk.label()["budget_held_throughout"] == has_held


def test_a_budget_that_began_per_review_caps_releases_per_author_too(desk):
    desk.release(**REVIEW)
    assert desk.release().totals.budget_held_throughout


def test_plain_sums_stand_in_front():
    older = Spend("author", Fraction(2), exact(1e-6))
    loss = composed([older, spend(1), spend(1), spend(1)], False)
    assert (loss.epsilon, loss.delta) == (Fraction("3.717"), exact(4e-6))
    per_review = composed([older], True)
    assert (per_review.epsilon, per_review.delta) == (4, exact(9e-6))


@pytest.mark.parametrize(
    "folder", sorted(RELEASED.glob("*/ledger.json")), ids=lambda p: p.parent.name
)
def test_a_stored_ledger_is_charged_what_its_labels_drew_and_no_more_than_before(folder):
    for account in Accounts(json.loads(folder.read_bytes())["events"]).datasets:
        rho = selection = plain = nominal = 0
        for release in (each for each in account.releases if each.charged):
            with zipfile.ZipFile(folder.parent / f"ledger.json.bundles/{release.id}.zip") as bundle:
                label = json.loads(bundle.read("privacy.json"))
            per_review = account.totals().unit != release.unit
            size = 2 if per_review else 1
            nominal += size * label["epsilon"]
            if label["format_version"] == 1:
                plain += size * label["epsilon"]
                continue
            series = label["series"]
            editions = series["editions"] if series and not series["disjoint"] else 1
            # Fractions, since a running sum of floats can round above the true one.
            rho += size**2 * editions * Fraction(label["accounting"]["rho"])
            selection += size * editions * Fraction(label["accounting"]["selection_delta"])
        totals = account.totals()
        assert totals.rho == pytest.approx(float(rho), rel=1e-6) and totals.rho >= float(rho)
        assert totals.selection_delta >= float(selection)
        assert plain == totals.plain_epsilon <= totals.epsilon <= nominal


def test_stored_links_hold(desk):
    shutil.copytree(RELEASED / "a233f36", desk.ledger.parent)
    merged, _ = desk.datasets()
    assert (merged["names"], merged["budget"]) == (["branch", "shop"], 50)
    assert desk.release(name="branch", budget=None, unit_column="author").totals.releases == 6


def test_stored_releases_keep_their_plain_sums_where_zcdp_would_pass_their_budget():
    events = [{"event": "open", "dataset": "a", "budget": "3.01", "delta_budget": "1e-5"}]
    for epsilon, delta in (("3", "1e-6"), ("0.01", "1e-9")):
        stored = {"key_version": 2, "unit": "author", "choices": {"parts": ["mean"]}}
        release = {"event": "spend", "release": epsilon, "time": "", "dataset": "a", "content": ""}
        events.append(release | {"settings": stored, "epsilon": epsilon, "delta": delta})
    (account,) = Accounts(events).datasets
    assert composed([each.spend for each in account.releases], False).epsilon > account.budget
    assert account.spent().epsilon == account.budget


@pytest.mark.parametrize(("epsilon", "bound"), [(1, 0.554), (3, 0.648)])
def test_the_bound_on_a_guess(epsilon, bound):
    assert best_guess(spend(epsilon).noise) == pytest.approx(bound, abs=5e-4)


@pytest.mark.parametrize("rho", [1e-4, 0.1, 1, 2, 5, 30])
def test_no_guess_beats_the_bound(rho):
    # Against Gaussian noise, and against the randomised response that is ρ-zCDP.
    against_gaussian = norm.cdf(math.sqrt(2 * rho) / 2)
    against_response = 1 / (1 + math.exp(-math.sqrt(2 * rho)))
    assert max(against_gaussian, against_response) <= best_guess(Budget(rho)) <= 1
    # With chance δ the unit is given away outright.
    assert best_guess(Budget(rho, 0.1)) >= 0.1 + 0.9 * against_gaussian


def test_without_zcdp_the_bound_is_that_of_epsilon_and_delta():
    assert best_guess(Budget(0), 1, 0.01) == pytest.approx((math.e + 0.01) / (1 + math.e))
    assert best_guess(Budget(0.1), 1, 0.01) > max(best_guess(Budget(0.1)), 0.74)
