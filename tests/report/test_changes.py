"""Marked changes, on made-up tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from dptext._pages.published import Published
from dptext._report.changes import changes_between, shares_of

LABEL = {
    "unit": "author",
    "format_version": 3,
    "dptext_version": "0.3.0",
    "contribution_bounds": {"value_bounds": [1, 5]},
    "themes": {"bank": "hotel"},
    "treated_as_public": {"labels": ["positive", "negative"], "dictionary": "", "words": "terms"},
}
RATES = np.geomspace(0.4, 0.001, 40)


def released(random, people, scale, rates=RATES, **label):
    """A bundle of `people` drawn at random, with Gaussian noise of this scale on every count."""

    def noisy(true, name="count", prefix=""):
        count, margin = np.rint(random.normal(true, scale)), np.ceil(1.96 * scale)
        return {name: count, f"{prefix}low": count - margin, f"{prefix}high": count + margin}

    negative = random.binomial(people, 0.3)
    totals = {"label": ["positive", "negative"], **noisy(np.array([people - negative, negative]))}
    everyone = noisy(people, "people", "people_")
    themes = {"theme": [f"t{number}" for number in range(len(rates))], "stance": "complaint"}
    mean, margin = 1 + 4 * random.binomial(people, 0.6) / people, 1.96 * 2 * scale / people
    mean += random.normal(0, margin / 1.96)
    means = {"column": ["stars"], "mean": mean, "low": mean - margin, "high": mean + margin}
    tables = {
        "label_totals": pd.DataFrame(totals | everyone),
        "themes": pd.DataFrame(themes | noisy(random.binomial(people, rates))),
        "mean": pd.DataFrame(means | everyone),
    }
    return Published(tables, LABEL | label)


def changes(*bundles):
    return changes_between(bundles, shares_of(bundles))


@pytest.mark.slow
def test_without_a_change_few_reports_mark_one():
    random = np.random.default_rng(1)
    cases = [((2000, 3000), 15), ((80, 20_000), 0.5), ((900, 1100, 4000), 5)] * 20
    reports = [changes(*(released(random, n, scale) for n in sizes)) for sizes, scale in cases]
    assert min(len(each.tests) for each in reports) >= 43
    # Were the rate 1 in 20, 9 or more of 60 would happen 3 times in 1,000.
    assert sum(len(each.marked) > 0 for each in reports) < 9


def test_a_real_rise_is_marked_and_its_interval_holds_it():
    random, risen = np.random.default_rng(2), RATES.copy()
    risen[-1] += 0.1
    found = changes(released(random, 2000, 10), released(random, 4000, 10, risen))
    (row,) = found.marked.itertuples()
    assert (row.item, row.rose) == ("t39", True)
    assert row.change_low < 0.1 < row.change_high < row.change_low + 0.04


@pytest.mark.parametrize(
    ("other", "untested"),
    [
        ({"unit": "review"}, {"themes", "label_totals", "mean"}),
        ({"dptext_version": "0.4.0"}, {"themes"}),
        ({"contribution_bounds": {"value_bounds": [0, 5]}}, {"mean"}),
    ],
)
def test_what_was_measured_differently_is_not_marked(other, untested):
    random = np.random.default_rng(3)
    found = changes(released(random, 2000, 10), released(random, 2000, 10, RATES / 2, **other))
    assert found.untested == untested
    assert ("themes" in set(found.marked["table"])) == ("themes" not in untested)
