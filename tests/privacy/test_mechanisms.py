import math

import numpy as np
import pytest
from scipy import sparse, stats

from dptext._privacy.accountant import Accountant, sole_allowance, thresholds
from dptext._privacy.budget import Budget
from dptext._privacy.clipping import Clip
from dptext._privacy.contributions import first_row_of_each_unit, most_used
from dptext._privacy.counts import private_counts, private_members
from dptext._privacy.mean import mean_columns, private_sums
from dptext._privacy.noise import SeededNoise
from dptext._privacy.noisy import Interval, Noisy, margins_below, ratio
from dptext._privacy.selection import Selection, last_threshold


def allowance(rho, delta=0.0, seed=0):
    return sole_allowance(Budget(rho, delta), SeededNoise(seed))


ROUNDS = np.arange(1, 7)


def selected_of(words, limit, whole):
    rounds = whole.split(*ROUNDS)
    selection = Selection([words], np.ones(words.shape[1], bool), limit, rounds)
    for each in rounds:
        selection.close(each.gaussian("selection", selection.votes()).values)
    return selection.selected


@pytest.mark.parametrize("epsilon", [0.01, 1, 100])
@pytest.mark.parametrize("delta", [1e-12, 1e-6, 0.01])
def test_the_budget_meets_the_exact_gaussian_condition(epsilon, delta):
    def exact_delta(scale):  # Balle and Wang, 2018
        near, far = (sign / (2 * scale) - epsilon * scale for sign in (1, -1))
        return stats.norm.cdf(near) - math.exp(epsilon + stats.norm.logcdf(far))

    scale = allowance(Budget.within(epsilon, delta, selects=False).rho).scale
    assert exact_delta(scale) <= delta < exact_delta(scale / 1.7)


@pytest.mark.parametrize("epsilon", [1e-6, 1e9])
@pytest.mark.parametrize("delta", [1e-12, 0.49])
def test_a_budget_exists_for_all_that_a_release_accepts(epsilon, delta):
    assert 0 < Budget.within(epsilon, delta, selects=True).rho < math.inf


def test_nothing_can_be_spent_twice():
    accountant = Accountant(Budget(1, 1e-6), SeededNoise(0))
    first, second = accountant.allowances({"a": 1, "b": 3}).values()
    first.gaussian("x", np.zeros(1))
    second.thresholds([1], [1], 5)
    second.split(1, 1)
    for again in (
        lambda: accountant.allowances({"c": 1}),
        lambda: first.gaussian("x", np.zeros(1)),
        lambda: second.gaussian("x", np.zeros(1)),
        lambda: first.thresholds([1], [1], 5),
    ):
        with pytest.raises(RuntimeError):
            again()
    assert vars(accountant.spent()) == pytest.approx({"rho": 0.25, "selection_delta": 1e-6})


@pytest.mark.parametrize("delta", [1e-12, 1e-6, 0.3])
def test_the_thresholds_share_delta(delta):
    scales = np.array([30, 2, 0.01])
    chance = 100 * stats.norm(1, scales).sf(thresholds(scales, [1, 1, 8], 100, delta)).sum()
    assert 0.99 * delta < chance <= delta


def test_a_lone_word_is_selected_as_rarely_as_delta_allows():
    # With limit 1, each of these words stands for one trial.
    words = sparse.eye_array(100_000, format="csr", dtype=bool)
    selected = selected_of(words, 1, allowance(0.5, 0.03))
    assert 0.015 < selected.mean() < 0.03


def test_a_word_that_no_unit_holds_has_no_chance():
    held = sparse.csr_array(([True], ([0], [0])), (1, 5000))
    assert not selected_of(held, 1, allowance(0.01, 0.49))[1:].any()


def test_rounds_move_a_units_weight_to_its_rarer_words():
    """Each rare word has too little weight to pass while the common ones take their share."""
    threshold = last_threshold([each.scale for each in allowance(0.02).split(*ROUNDS)], 10, 1e-6)
    users, rare = round(1.5 * threshold), 200
    common = np.ones((users * rare, 9), bool)
    words = sparse.hstack([common, sparse.kron(sparse.eye(rare), np.ones((users, 1)))], "csr")
    selected = selected_of(sparse.csr_array(words) > 0, 10, allowance(0.02, 1e-6))
    assert users / math.sqrt(10) < threshold / 2
    assert selected.mean() > 0.75


def test_the_limit_keeps_most_used_words_and_favours_none_in_a_tie():
    uses = sparse.csr_array(sparse.hstack([np.tile([2, 1, 1, 1, 1], (2000, 1)), sparse.eye(2000)]))
    hashes = np.random.default_rng(0).integers(2**63, size=2005).astype(np.uint64)
    kept = most_used(uses, 3, hashes)
    assert set(kept.sum(axis=1)) == {3}
    assert kept.sum(axis=0)[:5] == pytest.approx([2000, 800, 800, 800, 800], abs=100)


@pytest.mark.parametrize(("size", "bound"), [(1, 1), (3, 3), (40, 45)])
def test_the_bound_follows_how_much_units_write(size, bound):
    cells = sparse.csr_array(np.tile(np.arange(60) < size, (3000, 1)))
    counts = private_counts([cells], lambda block: block, np.array([3000]), allowance(0.5))
    assert counts.scales == pytest.approx(math.sqrt(bound / 0.96), rel=0.01)
    assert counts.values[:size, 0] == pytest.approx(3000, abs=6 * counts.scales.max())


@pytest.mark.parametrize("truth", [0.5, 2, 3, 8])
def test_intervals_cover_95_percent_of_the_values_that_pass_a_cut(truth):
    noisy = Noisy(np.random.default_rng(0).normal(20 * truth, 20, 400_000), 20.0)
    listed = noisy[noisy.values > 50]
    ends = listed.interval(margins_below((listed.values - 50) / 20, candidates=1000))
    assert 0.945 < np.mean((ends.low <= 20 * truth) & (20 * truth <= ends.high)) < 0.995


@pytest.mark.parametrize("repeats", ["never", "often"])
@pytest.mark.parametrize("size", [5, 8, 16, 60, 2000])
def test_intervals_hold_where_every_unit_is_over_its_bound(size, repeats):
    """The worst case: the cells are filled by wordy units alone, and `kept` knows nothing of it."""
    n_strata, units = 6, 80
    filled = np.zeros((size, n_strata), bool)
    filled[:, : 1 if repeats == "never" else None] = True
    clip = Clip(
        np.full(n_strata, 4), np.ones(n_strata), np.zeros(n_strata), repeats, np.ones(filled.shape)
    )
    sums, _ = clip.sums(sparse.csr_array(np.tile(filled.ravel(), (units, 1))))
    ends = [
        clip.estimates(allowance(0.05, seed=seed).gaussian("counts", sums))[0, 0].interval()
        for seed in range(300)
    ]
    assert np.mean([each.low <= units <= each.high for each in ends]) >= 0.93


def test_the_spare_cell_says_what_members_of_several_cells_miss():
    cells, units = np.array([0, 0, 0, 1, 2, 2]), np.array([0, 1, 1, 1, 2, 2])
    members, missed = private_members(cells, 3, units, allowance(math.inf))
    assert [*members.values, missed.values] == [1.5, 0.5, 1, 0.5]


@pytest.mark.parametrize(("part", "whole"), [(5, 1000), (500, 1000), (100, 150), (20, 30)])
def test_the_interval_of_a_ratio_covers_it(part, whole):
    noise = np.random.default_rng(0).normal(0, 20, (2, 20_000))
    _, low, high = ratio(
        Noisy(part + noise[0], 20).interval(), Noisy(whole + noise[1], 20).interval()
    )
    assert np.mean((low <= part / whole) & (part / whole <= high)) > 0.945


def test_a_count_is_cut_down_to_its_whole():
    counts = Interval(np.array([212, 90]), np.array([195, 70]), np.array([240, 110]))
    cut = counts.within(Interval(np.array(190), np.array(160), np.array(220)))
    assert np.array([cut.count, cut.low, cut.high]).T.tolist() == [[190, 190, 235], [90, 70, 110]]


def test_plain_intervals_cover_95_percent():
    ends = Noisy(np.random.default_rng(0).normal(7, 50, 100_000), 50.0).columns()
    assert np.mean((ends["low"] <= 7) & (ends["high"] >= 7)) == pytest.approx(0.952, abs=0.005)


def test_the_mean_is_over_authors_and_its_interval_covers_it():
    values = np.tile([4.0] * 99 + [-50.0] * 30, 4000)
    cells = np.repeat(np.arange(4000), 129)
    units = 100 * cells + np.tile(np.minimum(np.arange(129), 99), 4000)
    means = mean_columns(private_sums(values, (1, 5), cells, 4000, units, allowance(0.02)), (1, 5))
    assert np.mean((means["low"] <= 3.97) & (means["high"] >= 3.97)) == pytest.approx(
        0.95, abs=0.02
    )
    assert np.median(means["mean"]) == pytest.approx(3.97, abs=0.02)


def test_a_mean_of_nothing_stays_within_its_bounds():
    nothing = np.zeros(0, int)
    mean = mean_columns(private_sums(nothing, (1, 5), nothing, 1, nothing, allowance(1e-4)), (1, 5))
    assert 1 == mean["low"] <= mean["mean"] <= mean["high"] == 5


def test_each_unit_gives_its_first_row():
    assert first_row_of_each_unit(np.array([2, 2, 0, 1, 0])).tolist() == [0, 2, 3]
