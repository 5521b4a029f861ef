"""Ordinary tables: kinds of column, ids, authors and splits that would mislead."""

import numpy as np
import pandas as pd
import pytest

from dptext._errors import DptextError


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def tables(people, rng):
    return [people(300, rng) for _ in range(3)]


def addresses(numbers):
    return [f"user{number:06d}@example.com" for number in numbers]


def test_kinds_are_read_from_the_cells(tables, rng, audited):
    tables = [
        table.assign(
            row=np.arange(300).astype(str),
            mail=addresses(rng.choice(10**6, 300)),
            day=[f"2024-03-{day:02d}" for day in rng.integers(1, 29, 300)],
            empty="",
            constant="1",
        )
        for table in tables
    ]
    found = audited(*tables)
    expected = {"income": "number", "job": "category", "day": "date", "empty": "category"}
    assert found.kinds.items() >= (expected | {"row": "counter", "mail": "identifier"}).items()
    assert "risk" not in set(found.measures["verdict"])


def test_another_spelling_and_order_do_not_hide_a_copy(tables, audit):
    train, holdout, _ = tables
    copy = train.assign(
        age=train["age"] + ".0",
        income=[f"{float(cell):,.0f}" if cell else "NaN" for cell in train["income"]],
        sex=train["sex"].map({"f": "Ｆ", "m": "M"}),
    )
    found = audit(train, holdout, copy.rename(columns=str.upper).iloc[::-1, ::-1])
    assert found.loc[["dcr", "exact_match"], "value"].tolist() == [0, 1]


def test_fresh_ids_do_not_hide_a_copy(tables, rng, audit):
    named = [
        table.assign(mail=addresses(rng.choice(10**6, 300))) for table in (*tables[:2], tables[0])
    ]
    assert audit(*named).loc["dcr", ["value", "verdict"]].tolist() == [0, "risk"]


@pytest.mark.parametrize("distinct_names", [10**6, 2000])
def test_reused_names_are_caught_among_fresh_cells(distinct_names, tables, rng, audit):
    names = [addresses(rng.choice(distinct_names, 300)) for _ in range(2)]
    named = [table.assign(mail=names[side]) for table, side in zip(tables, (0, 1, 0), strict=True)]
    found = audit(*named).loc["exact_match"]
    assert found["verdict"] == "risk"
    assert "Training values of “mail”" in found["note"]


def test_reused_text_of_a_sorted_split_does_not_pass(tables, audit):
    def verdict(first_synthetic):
        starts = 0, 300, first_synthetic
        named = [
            table.assign(mail=addresses(range(start, start + 300)))
            for table, start in zip(tables, starts, strict=True)
        ]
        return audit(*named).loc["exact_match", "verdict"]

    assert (verdict(0), verdict(600)) == ("risk", "ok")


def test_authors_are_found_where_the_split_follows_them(regulars, rng, audited):
    found = audited(*(regulars(size, rng) for size in (150, 120, 100)))
    assert found.authors == (150, 120)
    assert "“author” was taken to say whose row it is" in found.remarks[0].en


def test_reused_authors_are_caught(regulars, rng, audit):
    train, holdout, fresh = (regulars(150, rng) for _ in range(3))
    synthetic = fresh.assign(author=rng.choice(train["author"], len(fresh)))
    found = audit(train, holdout, synthetic, author="author").loc["exact_match"]
    assert found["verdict"] == "risk"
    assert "“author”" in found["note"]


def test_authors_on_both_sides_are_pointed_out_or_set_aside(regulars, rng, audited):
    real, fresh = regulars(300, rng), regulars(100, rng)
    train, holdout = real[::2], real[1::2]
    holdout = pd.concat([holdout.assign(visits="99"), regulars(50, rng)])
    shared = holdout["author"].isin(train["author"])
    for author in (None, "author"):
        found = audited(train, holdout, fresh, author=author)
        assert found.authors[1] == holdout.loc[~shared, "author"].nunique()
        assert found.remarks[-1].en.startswith(f"{shared.sum()} held-out rows were only searched")
    assert "split_authors" in [each.key for each in audited(train, holdout[shared], fresh).cautions]
    with pytest.raises(DptextError, match="Hold out whole authors"):
        audited(train, holdout[shared], fresh, author="author")


@pytest.mark.parametrize("repeated", [300, 100])
def test_training_rows_among_the_held_out_ones_are_refused(repeated, tables, audited):
    train, holdout, _ = tables
    with pytest.raises(DptextError, match="repeats rows of the training table"):
        audited(train, pd.concat([train[:repeated], holdout[repeated:]]), train)


def test_a_split_that_is_not_random_is_pointed_out(tables, audited):
    assert audited(*tables).cautions == []
    train, holdout, fresh = tables
    decision = audited(train, holdout.assign(sex="f"), fresh).decision
    assert decision.verdict != "ok"
    assert decision.next_step.en.startswith("Split the real rows at random")


def test_cells_written_another_way_withhold_the_pass(tables, audited):
    train, holdout, fresh = tables
    assert audited(*tables).measures.loc[0, "verdict"] == "ok"
    found = audited(train, holdout, fresh.assign(age=fresh["age"] + "歳", sex="female"))
    assert found.decision.reason.en.startswith("Many synthetic cells of “sex” are")
    assert found.measures.loc[0, "verdict"] == "inconclusive"


def test_a_numeric_secret_is_disclosed_by_a_close_guess(tables, audit):
    train, holdout, _ = tables
    close = train.assign(height=(train["height"].astype(float) + 0.01).astype(str))
    found = audit(train, holdout, close, secret="height").loc["attribute"]
    assert found["verdict"] == "risk"
    assert found["value"] > 0.9 > 0.2 > found["baseline"]
    assert "tenths" in found["note"]


def test_a_table_of_free_text_alone_is_compared_whole(rng, audit):
    train, holdout = (pd.DataFrame({"text": addresses(rng.choice(10**6, 200))}) for _ in range(2))
    assert audit(train, holdout, train).loc["dcr", "verdict"] == "risk"
    edited = audit(train, holdout, train + " said so")
    assert edited.loc["exact_match", "verdict"] == "risk"


def test_copied_reviews_are_caught_by_their_text(rng, audit):
    train, holdout, fresh = (
        pd.DataFrame({"text": addresses(rng.choice(10**6, 400)), "label": rng.choice([*"ab"], 400)})
        for _ in range(3)
    )
    for copied, verdict in [(400, "risk"), (40, "risk"), (0, "ok")]:
        synthetic = pd.concat([train[:copied], fresh[copied:]])
        assert audit(train, holdout, synthetic).loc["dcr", "verdict"] == verdict


def test_renumbered_ids_do_not_hide_a_copy(tables, rng, audit):
    ids = np.array([f"U{number:04d}" for number in rng.permutation(600)])
    train, holdout = tables[0].assign(key=ids[:300]), tables[1].assign(key=ids[300:])
    found = audit(train, holdout, train.assign(key=np.sort(ids)[:300]))
    assert found.loc[["dcr", "exact_match"], "value"].tolist() == [0, 1]


def test_a_tenth_of_reused_phone_numbers_is_caught(tables, rng, audit):
    phones = np.char.add("090", rng.integers(10**7, 10**8, (3, 300)).astype(str))
    phones[2, :30] = phones[0, :30]
    named = (table.assign(phone=cells) for table, cells in zip(tables, phones, strict=True))
    found = audit(*named).loc["exact_match"]
    assert (found["verdict"], found["value"]) == ("risk", pytest.approx(0.1, abs=0.02))
    assert "“phone”" in found["note"]
