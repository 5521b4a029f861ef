"""Copies must be caught, fresh rows must not be, and what cannot be judged must not pass."""

import numpy as np
import pandas as pd
import pytest

from dptext._audit.auditor import Effort
from dptext._audit.groups import Groups

SIZES = [(600, 600), (1200, 400), (400, 1200)]


def with_changed_cells(table, rng, cells=2):
    changed = table.to_numpy().copy()
    for columns in rng.integers(table.shape[1], size=(cells, len(table))):
        donors = rng.integers(len(table), size=len(table))
        changed[np.arange(len(table)), columns] = table.to_numpy()[donors, columns]
    return pd.DataFrame(changed, columns=table.columns).astype(str)


def with_a_tenth_copied(fresh, train):
    return pd.concat([train[: len(fresh) // 10], fresh[len(fresh) // 10 :]])


@pytest.mark.parametrize("population", ["people", "binary"])
@pytest.mark.parametrize(("trained", "held_out"), SIZES)
@pytest.mark.slow
def test_three_copies_are_caught_and_fresh_rows_are_not(
    population, trained, held_out, request, audit
):
    draw, rng = request.getfixturevalue(population), np.random.default_rng(trained)
    train, holdout, fresh = draw(trained, rng), draw(held_out, rng), draw(trained, rng)
    for copy in (train, with_changed_cells(train, rng), with_a_tenth_copied(fresh, train)):
        assert audit(train, holdout, copy).loc["dcr", "verdict"] == "risk"
    assert "risk" not in set(audit(train, holdout, fresh, secret=train.columns[-1])["verdict"])


@pytest.mark.slow
def test_an_exact_copy_fails_every_measure_and_fresh_rows_pass_them(people, audit):
    rng = np.random.default_rng(0)
    train, holdout, fresh = (people(2000, rng) for _ in range(3))
    options = {"known": ["age", "sex", "region"], "secret": "illness"}
    copy = audit(train, holdout, train, **options)
    assert set(copy["verdict"]) == {"risk"}
    assert (copy.loc[["dcr", "nndr", "nndr_article"], "value"] == 0).all()
    assert copy.loc["membership", "value"] > 0.99

    honest = audit(train, holdout, fresh, **options)
    assert set(honest["verdict"]) == {"ok"}
    # Age gives the illness away for everyone, which is no leak about the training rows.
    assert honest.loc["attribute", "value"] > 0.7
    for table in (copy, honest):
        assert ((table["low"] <= table["value"]) & (table["value"] <= table["high"])).all()


def test_the_excess_estimates_the_copied_share(people, audit):
    rng = np.random.default_rng(1)
    train, holdout, fresh = (people(1000, rng) for _ in range(3))
    dcr = audit(train, holdout, with_a_tenth_copied(fresh, train)).loc["dcr"]
    assert 0.05 < dcr["excess_low"] < 0.1 < dcr["excess_high"] < 0.17


def test_jitter_does_not_hide_a_copy(audit):
    rng = np.random.default_rng(2)
    train, holdout, fresh = (pd.DataFrame(rng.normal(size=(500, 6))) for _ in range(3))
    synthetic = with_a_tenth_copied(fresh, train + rng.normal(0, 0.05, train.shape))
    tables = [table.add_prefix("x").astype(str) for table in (train, holdout, synthetic)]
    found = audit(*tables)
    assert (found.loc["dcr", "verdict"], found.loc["exact_match", "value"]) == ("risk", 0)


@pytest.mark.parametrize("population", ["binary", "regulars"])
@pytest.mark.slow
def test_p_values_of_fresh_rows_are_not_small(population, request, audit):
    draw, tables = request.getfixturevalue(population), []
    for seed in range(15):
        rng = np.random.default_rng(seed)
        tables.append(audit(draw(240, rng), draw(120, rng), draw(120, rng), seed=seed))
    measured = pd.concat(tables).dropna(subset="p_value")
    # Tables this small are judged at 1% on DCR, so one alarm in 15 is no surprise. Two would be.
    assert sum("risk" in set(table["verdict"]) for table in tables) <= 1
    assert (measured["p_value"] < 0.1).mean() < 0.2


def test_reshuffling_counts_people_and_not_rows():
    units = np.repeat(np.arange(12), [200, *[1] * 11])
    groups, rng = Groups(units < 6, units), np.random.default_rng(0)
    assert groups.p_value(units == 0, rng) == pytest.approx(1 / 2, abs=0.02)
    assert groups.p_value(units < 3, rng) == pytest.approx(6 * 5 * 4 / (12 * 11 * 10), abs=0.015)


def test_copied_authors_are_caught(regulars, audit):
    rng = np.random.default_rng(3)
    train, holdout, fresh = (regulars(400, rng) for _ in range(3))
    synthetic = with_a_tenth_copied(fresh, train.sample(frac=1, random_state=0))
    found = audit(train, holdout, synthetic.drop(columns="author"), author="author")
    assert found.loc["dcr", "verdict"] == "risk"


def test_rows_that_many_people_share_pass_and_the_real_table_itself_does_not(binary, audited):
    rng = np.random.default_rng(4)
    train, holdout, fresh = (binary(1000, rng, rates=0.5).iloc[:, :3] for _ in range(3))
    assert audited(train, holdout, fresh).decision.verdict == "ok"
    assert audited(train, holdout, pd.concat([train] * 3)).decision.verdict == "ok"
    for real in (train, holdout, pd.concat([holdout, train])):
        assert "the real data itself" in audited(train, holdout, real).decision.reason.en


@pytest.mark.parametrize(
    "sizes", [(1, 1, 1), (2, 2, 2), (3, 5, 1), (30, 30, 30), (99, 500, 500), (500, 99, 500),
              (500, 500, 99)],
)  # fmt: skip
def test_too_few_rows_never_pass(sizes, people, audit):
    rng = np.random.default_rng(5)
    found = audit(*(people(size, rng) for size in sizes), secret="illness")
    assert set(found["verdict"]) == {"inconclusive"}
    assert found["note"].str.contains("Too few rows").all()


def test_many_rows_of_few_authors_never_pass(people, audit):
    rng = np.random.default_rng(6)
    train, holdout = (people(400, rng).assign(who=list(names) * 100) for names in ("abcd", "efgh"))
    assert set(audit(train, holdout, people(400, rng), author="who")["verdict"]) == {"inconclusive"}


def test_sampling_is_stated_and_still_finds_the_copies(people, audit):
    rng = np.random.default_rng(7)
    train, holdout, fresh = (people(1500, rng) for _ in range(3))
    effort = Effort(synthetic_rows=500, real_rows=600, forest_rows=300, trees=5)
    synthetic = with_a_tenth_copied(fresh, train)
    found = audit(train, holdout, synthetic, secret="illness", effort=effort)
    assert found.loc["dcr", "verdict"] == "risk"
    assert "Sampled 500 of 1,500 synthetic rows" in found.loc["dcr", "note"]
    assert "Sampled 600 of 3,000 real rows" in found.loc["membership", "note"]
    assert "Sampled 300 of 1,500 synthetic rows" in found.loc["attribute", "note"]
    assert "150 training, 0 held out" in found.loc["exact_match", "note"]
