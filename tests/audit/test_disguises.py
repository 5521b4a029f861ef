"""A copy in other clothes is a risk, or the audit says why it could not tell. Never a pass."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from dptext._audit.settings import AuditSettings
from dptext._audit.tables import audit_tables

pytestmark = pytest.mark.slow
ROWS = 500
NUMBERS = ["age", "income", "height"]


def customers(rng):
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(300, size=ROWS), "D")
    return pd.DataFrame(
        {
            "age": rng.integers(20, 80, ROWS),
            "income": rng.integers(200, 1500, ROWS),
            "height": rng.normal(165, 9, ROWS).round(1),
            "region": rng.choice(["ヒガシ", "ニシ", "ミナミ", "キタ"], ROWS),
            "joined": days,
            "phone": [f"090-{a}-{b}" for a, b in rng.integers(1000, 10000, (ROWS, 2))],
            "code": [f"C{number:06}" for number in rng.integers(10**6, size=ROWS)],
            "remark": [
                "".join(row) + "。" for row in rng.choice([*"あいうえお山川海空"], (ROWS, 40))
            ],
        }
    )


def three_tables(seed=0):
    rng = np.random.default_rng(seed)
    return [customers(rng) for _ in range(3)]


def audited(*tables, **options):
    found = audit_tables(
        *(table.astype(str).fillna("") for table in tables), AuditSettings(**options)
    )
    return found, found.measures.set_index("measure")


def plain_tables():
    return [table.drop(columns=["phone", "code", "remark"]) for table in three_tables()]


@pytest.mark.parametrize(
    "rescale",
    [
        lambda x: (x - x.mean()) / x.std(),
        lambda x: (x - x.min()) / (x.max() - x.min()),
        np.log,
        lambda x: x * 10_000,
        lambda x: x * 1.3 + 7,
    ],
)
def test_a_rescaled_copy_is_a_risk_and_rescaled_fresh_rows_are_open(rescale):
    train, holdout, fresh = (table.drop(columns="joined") for table in plain_tables())
    for source, verdict in [(train, "risk"), (fresh, "inconclusive")]:
        found, measures = audited(train, holdout, source.assign(**rescale(source[NUMBERS])))
        assert found.decision.verdict == measures.loc["dcr", "verdict"] == verdict
        assert "ok" not in set(measures["verdict"])
        assert "another scale" in measures.loc["membership", "note"]


def test_a_few_rescaled_copies_among_fresh_rows_do_not_pass():
    train, holdout, fresh = plain_tables()
    copies = train[:75].assign(**train[NUMBERS] / 1000)
    assert "ok" not in set(audited(train, holdout, pd.concat([copies, fresh[75:]]))[1]["verdict"])


def test_shifted_dates_do_not_hide_a_copy():
    train, holdout, _ = plain_tables()
    found, _ = audited(
        train, holdout, train.assign(joined=train["joined"] + pd.Timedelta(days=900))
    )
    assert found.decision.verdict == "risk"


@pytest.mark.parametrize("dressed", [[2], [0, 1]])
def test_units_and_formats_are_read_through(dressed):
    tables = plain_tables()
    tables[2] = tables[0]
    for place in dressed:
        table = tables[place]
        tables[place] = table.assign(
            age=table["age"].map("{}歳".format),
            income=table["income"].map("{:,}円".format),
            height=table["height"].astype(str).str.replace(".", ",") + " cm",
            region="「" + table["region"].replace("ニシ", "にし") + "」",
            joined=table["joined"].dt.strftime("%Y年%m月%d日"),
        )
    assert audited(*tables)[1].loc[["dcr", "exact_match"], "value"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "rework"),
    [
        ("phone", lambda cells: cells.str.replace("-", "")),
        ("phone", lambda cells: cells.str.replace("-", "").astype(int)),
        ("phone", lambda cells: "TEL +81 " + cells.str[1:]),
        ("code", lambda cells: "id:" + cells + "/2"),
        ("code", lambda cells: cells.str[1:].astype(int)),
        ("remark", lambda cells: "お客様は「" + cells + "」と言った"),
        ("remark", lambda cells: cells.str[:20] + "…"),
        ("remark", lambda cells: cells.str[:15] + "ね、" + cells.str[16:]),
    ],
)
def test_a_tenth_of_reworked_ids_or_texts_is_a_risk(column, rework):
    train, holdout, fresh = three_tables()
    cells = [*rework(train[column][:50]), *fresh[column][50:]]
    match = audited(train, holdout, fresh.assign(**{column: cells}))[1].loc["exact_match"]
    assert (match["verdict"], match["value"]) == ("risk", pytest.approx(0.1, abs=0.02))
    assert f"Training values of “{column}”" in match["note"]


def test_rows_that_all_reappear_do_not_mask_quoted_texts():
    train, holdout, fresh = (table[["region", "remark"]] for table in three_tables())
    fresh.loc[:49, "remark"] = "曰く" + train["remark"]
    assert audited(train, holdout, fresh)[1].loc["exact_match", "excess"] == pytest.approx(0.1)


def test_an_id_quoted_in_another_column_is_a_risk():
    train, holdout, fresh = three_tables()
    _, measures = audited(train, holdout, fresh.assign(remark=fresh["remark"] + train["phone"]))
    assert "Training values of “phone”" in measures.loc["exact_match", "note"]


def test_quoted_texts_are_caught_among_stock_answers():
    tables = three_tables()
    for table in tables:
        table.loc[200:, "remark"] = "特になし"
    train, holdout, fresh = tables
    quoting = fresh.assign(remark=train["remark"].str.replace("。", "とのこと"))
    assert audited(train, holdout, quoting)[1].loc["exact_match", "verdict"] == "risk"


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (lambda cells: [hashlib.sha256(c.encode()).hexdigest() for c in cells], "inconclusive"),
        (lambda cells: cells.str[:4] + "****-****", "inconclusive"),
        (lambda cells: [f"person {number}" for number in range(len(cells))], "ok"),
    ],
)
def test_hidden_ids_are_open_but_plain_numbering_passes(change, verdict):
    train, holdout, fresh = three_tables()
    _, measures = audited(train, holdout, fresh.assign(phone=change(train["phone"])))
    assert measures.loc["exact_match", "verdict"] == verdict


@pytest.mark.parametrize(
    "change",
    [
        {"region": lambda table: pd.factorize(table["region"])[0]},
        {"age": lambda table: (table["age"] // 10).map("{0}0-{0}9".format)},
        {"income": ""},
    ],
)
def test_a_column_that_cannot_be_compared_withholds_every_pass(change):
    train, holdout, fresh = plain_tables()
    _, measures = audited(train, holdout, fresh.assign(**change), secret="height")
    assert set(measures["verdict"]) == {"inconclusive"}
    assert measures["note"].str.contains(f"cells of “{next(iter(change))}”").all()


@pytest.mark.parametrize("emptied", [[0, 1, 2], [2], [0, 1]])
@pytest.mark.parametrize("cell", ["", "same"])
def test_an_empty_secret_does_not_pass(emptied, cell):
    tables = plain_tables()
    for place in emptied:
        tables[place]["region"] = cell
    found, measures = audited(*tables, secret="region")
    assert found.decision.verdict == "inconclusive"
    for name in ("attribute", "l_diversity"):
        assert measures.loc[name, "verdict"] == "inconclusive"
        assert "--secret column is empty" in measures.loc[name, "note"]


def test_a_secret_that_few_rows_have_is_scored_on_those():
    tables = plain_tables()
    for table in tables:
        table.loc[20:, "region"] = ""
    attribute = audited(*tables[:2], tables[0], secret="region")[1].loc["attribute"]
    assert (attribute["verdict"], attribute["value"]) == ("risk", 1)
    assert attribute["baseline"] < 0.6


def test_empty_known_columns_do_not_pass():
    tables = [table.assign(town="") for table in plain_tables()]
    _, measures = audited(*tables, known=["town"], secret="region")
    assert set(measures.loc["attribute":, "verdict"]) == {"inconclusive"}


def test_a_far_date_does_not_flatten_its_column():
    tables = [table[["joined", "region"]].astype(str) for table in plain_tables()]
    usual = audited(*tables)[1].loc["dcr", "value"]
    for table in tables[:2]:
        table.loc[3, "joined"], table.loc[4, "joined"] = "9999-12-31", "0001-01-01"
    assert audited(*tables)[1].loc["dcr", "value"] == pytest.approx(usual, rel=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_fresh_rows_raise_no_caution(seed):
    found, _ = audited(*three_tables(seed), secret="region")
    assert (found.cautions, found.decision.verdict) == ([], "ok")
