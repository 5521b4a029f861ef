"""A real person in the synthetic table is a risk, held out or not. A match by chance is none."""

import re

import numpy as np
import pandas as pd
import pytest

from dptext._audit import copied_rows
from dptext._audit.chance import chance_of_equal_rows

ROWS = 600


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def split(table):
    """Training, held-out and fresh rows."""
    rows = len(table) // 3
    return [table[part * rows :][:rows].reset_index(drop=True).copy() for part in range(3)]


def customers(rng, **more):
    size = 3 * ROWS
    ages, incomes = rng.integers(18, 91, size), rng.integers(200, 901, size)
    areas = rng.choice([*"甲乙丙丁"], size)
    return split(pd.DataFrame({"age": ages, "area": areas, "income": incomes, **more}))


def sentences(rng, length=60):
    return ["".join(row) + "。" for row in rng.choice([*"あいうえお山川海空"], (3 * ROWS, length))]


def found(audit):
    return {(copies.kind, copies.people) for copies in audit.copies}


MAIL = [f"p{number}@example.com" for number in range(3 * ROWS)]


def test_all_the_real_rows_do_not_cancel_out(rng, audited):
    train, holdout, _ = customers(rng)
    everyone = pd.concat([train, holdout]).sample(frac=1, random_state=0)
    jittered = everyone.assign(income=everyone["income"] + rng.choice([-1, 1], len(everyone)))
    rescaled = everyone.assign(income=everyone["income"] * 1.1)
    kinds = ["table", "rows", "near", "near"]
    for kind, table in zip(kinds, [everyone, everyone[:300], jittered, rescaled], strict=True):
        audit = audited(train, holdout, table)
        assert audit.decision.verdict == "risk"
        assert kind in dict(found(audit))


@pytest.mark.parametrize("side", [0, 1])
def test_five_whole_rows_make_the_headline(side, rng, audited):
    tables = customers(rng, mail=MAIL)
    audit = audited(*tables[:2], pd.concat([tables[side][:5], tables[2][5:]]))
    assert audit.decision.headline.en == "Do not share this table"
    assert "whole rows of 5 real people" in audit.decision.reason.en
    assert "実在する5人" in audit.decision.reason.ja
    assert audit.copies[0].rows.tolist() == [0, 1, 2, 3, 4]
    assert audit.measures.set_index("measure").loc["exact_match", "verdict"] == "risk"


def test_one_telling_row_is_enough_though_some_people_were_entered_twice(people, rng, audited):
    train, holdout, fresh = split(people(3 * ROWS, rng).assign(x=rng.integers(99, size=3 * ROWS)))
    train = pd.concat([train, train[:6]])
    assert ("rows", 1) in found(audited(train, holdout, pd.concat([fresh, holdout[:1]])))


@pytest.mark.parametrize(
    ("kind", "rework"),
    [
        ("mail", lambda cells: "連絡先：" + cells.str.upper()),
        ("id", lambda cells: "+81 " + cells.str[1:].str.replace("-", "")),
        ("passage", lambda cells: "曰く" + cells.str[:25] + "ね、" + cells.str[26:]),
    ],
)
def test_three_ids_or_texts_are_enough_without_their_rows(kind, rework, rng, audited):
    phones = [f"090-{a}-{b}" for a, b in rng.integers(1000, 10000, (3 * ROWS, 2))]
    train, holdout, fresh = customers(rng, mail=MAIL, id=phones, passage=sentences(rng))
    assert audited(train, holdout, fresh).decision.verdict == "ok"
    fresh.loc[10:12, kind] = rework(holdout[kind][:3]).to_numpy()
    audit = audited(train, holdout, fresh)
    assert found(audit) == {(kind, 3)}
    assert f"“{kind}”" in audit.decision.next_step.en


def test_an_address_that_few_people_gave_is_found_in_any_column(rng, audited):
    train, holdout, fresh = customers(rng, contact="", remark="なし")
    holdout.loc[:3, "contact"] = MAIL[:4]
    fresh.loc[7, "remark"] = f"{MAIL[2]}まで"
    assert found(audited(train, holdout, fresh)) == {("mail", 1)}


@pytest.mark.parametrize("form", ["{}", "C{:05}"])
def test_numbering_is_a_leak_only_with_its_rows(form, rng, audited):
    numbers = [form.format(n) for n in [*rng.permutation(2 * ROWS), *rng.permutation(ROWS)]]
    train, holdout, fresh = (t[["area", "number"]] for t in customers(rng, number=numbers))
    assert audited(train, holdout, fresh).decision.verdict == "ok"
    assert "rows" in dict(found(audited(train, holdout, pd.concat([train, holdout])[::2])))


def test_ids_drawn_from_few_forms_match_by_chance(rng, audited):
    draws = rng.integers(10**5, size=3 * ROWS)
    tables = customers(rng, mail=[f"u{n:05}@example.com" for n in draws], code=draws[::-1] + 10**8)
    assert tables[2]["mail"].isin(pd.concat(tables[:2])["mail"]).sum() > 2
    assert audited(*tables).decision.verdict == "ok"


def test_columns_that_repeat_each_other_are_one_coincidence(rng, audited):
    places = rng.integers(30_000, size=3 * ROWS)
    table = pd.DataFrame({f"level{n}": [f"a{p // 5**n}" for p in places] for n in range(5)})
    assert audited(*split(table.assign(sex=rng.choice([*"fm"], 3 * ROWS)))).copies == []


def test_a_few_edited_rows_are_found_outside_the_sample(rng, audited, monkeypatch):
    monkeypatch.setattr(copied_rows, "_CELLS_COMPARED", 0)
    table = pd.DataFrame(rng.integers(50, size=(6000, 10))).add_prefix("x")
    train, holdout, fresh = split(table)
    fresh[:4] = holdout[:4].assign(x3=fresh["x3"] + 50)
    (copies,) = audited(train, holdout, fresh).copies
    assert copies.kind == "near" and set(copies.rows) <= {0, 1, 2, 3}


def test_the_chance_of_equal_rows_is_right_where_none_is_seen(rng):
    cells = rng.integers(10, size=(1000, 8))
    assert 0.5e-8 < chance_of_equal_rows(cells) < 3e-8
    assert chance_of_equal_rows(cells[:, [0, 0, 1, 1]]) == pytest.approx(1e-2, rel=0.1)


def test_resampled_rare_values_are_named(rng, audited):
    train, holdout, _ = customers(rng)
    shuffled = train.apply(lambda cells: rng.choice(cells, ROWS))
    decision = audited(train, holdout, shuffled).decision
    assert decision.verdict == "risk"
    assert "exact values of “income”," in decision.reason.en


def test_the_rows_that_are_asked_for_are_enough(people, rng, audited):
    decision = audited(*split(people(3 * 120, rng))).decision
    assert decision.headline.en == "Do not share this table yet"
    needed = int(re.search(r"about ([\d,]+) rows", decision.next_step.en)[1].replace(",", ""))
    assert needed <= 2000
    assert audited(*split(people(3 * needed, rng))).decision.verdict == "ok"
