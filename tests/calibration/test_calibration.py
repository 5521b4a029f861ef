"""Every part's numbers against truths that pandas works out. benchmarks/calibration.py has more."""

import os
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats
from trials import Releases, beside_truth, with_real_differences
from truths import TRUTHS, WITHOUT_NUMBERS
from writers import WRITERS, fukui

from dptext._parts import OPTIONAL_PARTS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("calibration")]

_BESIDE_THE_CHECKOUT = Path(__file__).parents[3] / "shared" / "fukui" / "survey_2024.csv"
SURVEY = Path(os.environ.get("DPTEXT_FUKUI_SURVEY") or _BESIDE_THE_CHECKOUT)
NAMES = [*WRITERS, "Fukui"]
DRAWS = 4


@cache
def releases_of(name):
    if name != "Fukui":
        return Releases(with_real_differences(WRITERS[name].table()))
    if not SURVEY.exists():
        pytest.skip("no local copy of the Fukui survey; set DPTEXT_FUKUI_SURVEY")
    return Releases(fukui(SURVEY))


@cache
def intervals_of(name):
    return releases_of(name).intervals((1, 3), DRAWS, seed=NAMES.index(name))


def assert_hold(intervals):
    """No kind may miss more often than one that holds 93 times in 100 does, luck allowed for."""
    holds = intervals.groupby("kind")["holds"]
    misses, allowed = holds.size() - holds.sum(), stats.binom.ppf(0.999, holds.size(), 0.07)
    assert holds.mean()[misses > allowed].to_dict() == {}


def test_every_part_and_every_table_has_a_truth():
    releases = releases_of("short, 3 each")
    names = [part.name for part in OPTIONAL_PARTS]
    assert list(releases.recipe.parts) == names, "add the part's settings to trials.SETTINGS"
    earlier = set()
    for place, name in enumerate(names):
        tables = set(releases.tables(3, 0, leaving=names[place + 1 :]))
        assert tables <= set(TRUTHS), "add a function for each new table to truths.TRUTHS"
        assert tables > earlier or name in WITHOUT_NUMBERS
        earlier = tables
    assert earlier == set(TRUTHS)


@pytest.mark.parametrize("name", NAMES)
def test_intervals_hold_the_truth(name):
    assert_hold(intervals_of(name))


def test_every_kind_of_interval_holds_over_all_the_writers_and_is_not_idly_wide():
    intervals = pd.concat(map(intervals_of, WRITERS))
    assert_hold(intervals)
    assert intervals["kind"].value_counts().min() >= DRAWS * len(WRITERS)
    sizes = intervals.assign(
        width=intervals["high"] - intervals["low"],
        error=(intervals["value"] - intervals["truth"]).abs(),
    )
    sizes = sizes.groupby("kind")[["width", "error"]].mean()
    # Under Gaussian noise alone, a 95% interval is 4.9 times the mean error.
    assert sizes.query("width > 10 * error").to_dict() == {"width": {}, "error": {}}


@pytest.mark.parametrize("name", ["some wordy", "a few very wordy"])
def test_intervals_hold_in_cells_that_wordy_authors_fill(name):
    releases = releases_of(name)
    for table in ("aspects", "group_aspects"):
        rows = pd.concat(
            [releases.tables(3, seed, {"phrases", "pairs"})[table] for seed in range(6)]
        )
        rows = rows[rows["aspect"].isin(["aspect 8", "aspect 9"])]
        true = beside_truth(rows, TRUTHS[table](releases.reviews))["count"].fillna(0)
        assert true.between(rows["low"], rows["high"]).mean() >= 0.93


def test_at_most_one_release_in_twenty_states_a_difference_among_random_labels_and_groups():
    stated = [
        releases_of(name).states_a_difference_at_random(epsilon, (number, draw))
        for number, name in enumerate(WRITERS)
        for draw, epsilon in enumerate((1, 3, 3, 3, 10, 10))
    ]
    assert sum(stated) <= len(stated) / 20


@pytest.mark.parametrize("name", ["short, 1 each", "short, 3 each", "short, heavy tail"])
def test_real_differences_are_stated_with_their_true_values(name):
    releases = releases_of(name)
    tables = releases.tables(10, 0)
    marked = tables["differences"]
    assert ("B", "aspect 2", "higher") in zip(
        marked["group"], marked["subject"], marked["direction"], strict=True
    )
    true = beside_truth(marked, TRUTHS["differences"](releases.reviews))
    for column in ("value", "rate"):
        assert (marked[column] - true[column]).abs().median() < 0.04
    assert tables["aspects"].nlargest(1, "leaning")[["label", "aspect"]].values.tolist() == [
        ["negative", "aspect 2"]
    ]
    assert "negative" in set(tables["distinctive_words"]["label"])


@pytest.mark.parametrize("name", ["short, 20 each", "long, 3 each"])
def test_without_noise_every_number_is_its_truth(name):
    releases = releases_of(name)
    for table, rows in releases.tables(float("inf"), 0).items():
        truth = TRUTHS[table](releases.reviews)
        true = beside_truth(rows, truth)
        for column in truth:
            known = true[column].notna()
            assert known.any() or rows.empty
            assert list(rows[column][known]) == pytest.approx(list(true[column][known]), abs=2e-3)


@pytest.mark.parametrize("name", ["short, 20 each", "long, 20 each", "a few very wordy"])
def test_no_count_exceeds_its_whole_and_nothing_listed_could_be_noise(name):
    for seed, epsilon in enumerate((0.3, 1, 3)):
        tables = releases_of(name).tables(epsilon, seed)
        everyone = max(tables["label_totals"]["people"][0], 0)
        assert not any(
            (rows["count"] > everyone).any() for rows in tables.values() if "count" in rows
        )
        assert (tables["phrases"]["low"] > 0).all() and (tables["pairs"]["low"] > 0).all()


def test_naming_the_authors_of_single_reviews_costs_no_accuracy():
    by_author = releases_of("short, 1 each")
    errors = []
    for releases in (by_author, Releases(by_author.reviews, unit="review")):
        rows = releases.intervals((3,), 8).query("kind.str.endswith('count')")
        errors.append((rows["value"] - rows["truth"]).abs().groupby(rows["kind"]).mean())
    assert (errors[0] / errors[1]).drop("label_totals: count").max() < 1.25
