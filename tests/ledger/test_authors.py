import json
import shlex
import shutil
from pathlib import Path

import pytest

from dptext._cli.main import main
from dptext._errors import DptextError
from dptext._input.spelling import column_key
from dptext._ledger.commands import describe, merge, set_author_column

# As format 1 recorded a release: with these among its settings, and no column.
OLD = {"unit": "author", "labels": ["good", "bad"], "mean_column": None}
NEW = {"unit": "author", "key_version": 2}


def follow(advice):
    assert main(shlex.split(advice[advice.index("dptext ledger") :])[1:]) == 0


def test_another_column_of_the_same_file_is_refused_and_the_ways_on_work(desk):
    desk.release(unit_column="user_id")
    by_company = {"data": "b", "other_columns": {column_key("user_id")}, "unit_column": "company"}
    refusal = desk.refuse("--author-column user_id or .*--ignore-author", **by_company)
    assert "--set-author-column" not in refusal
    assert desk.release(0.2, unit_column="user_id").totals.unit == "author"
    totals = desk.release(**by_company, settings={"unit": "review"}).totals
    assert (totals.unit, totals.unit_column) == ("review", None)


def test_a_file_without_authors_cannot_end_the_protection_of_people_by_itself(desk):
    desk.release(unit_column="user_id")
    per_review = {"data": "b", "settings": {"unit": "review"}}
    desk.refuse("--author-column.*--ignore-author", **per_review, ignores_authors=False)
    desk.release(**per_review)
    assert desk.release(0.2, **per_review, ignores_authors=False).charged


@pytest.mark.parametrize("data", ["a", "b"], ids=["equal rows", "other rows"])
def test_a_renamed_column_takes_the_owners_word_whatever_the_rows(desk, data):
    desk.release(unit_column="user_id")
    follow(desk.refuse("same people under a new header", 0.2, data=data, unit_column="会員番号"))
    assert desk.release(0.2, data=data, unit_column="会員番号").totals.unit_column == "会員番号"


def test_the_spelling_of_a_header_does_not_matter(desk):
    desk.release(unit_column="user_id")
    totals = desk.release(data="b", unit_column="Ｕser ID").totals
    assert (totals.unit, totals.unit_column, totals.assumed_releases) == ("author", "Ｕser ID", 0)


def test_after_a_declaration_both_headers_work(desk):
    desk.release(unit_column="user_id")
    follow(desk.refuse("same people under a new header", data="b", unit_column="member's id"))
    for data, column in (("b", "member's id"), ("c", "user_id"), ("d", "member's id")):
        assert desk.release(data=data, unit_column=column).totals.unit == "author"
    desk.refuse("No total per author", data="e", unit_column="company")
    shown = " ".join(describe(desk.ledger).split())
    assert "author user_id - stored" in shown
    assert "declared to be those of 'member's id'" in shown


def test_datasets_that_merge_with_different_columns_hold_per_review(desk):
    desk.release(unit_column="user_id")
    desk.release(name="shop", data="b", unit_column="company")
    merge(desk.ledger, "hotel", "shop")
    totals = desk.replay(data="b", unit_column="company").totals
    assert (totals.delta, totals.unit, totals.unit_column) == (4e-6, "review", None)
    assert "The author columns differ" in describe(desk.ledger)
    for column in ("user_id", "company"):
        assert "--author-column" not in desk.refuse("--ignore-author", data="c", unit_column=column)
    set_author_column(desk.ledger, "shop", "user_id")
    totals = desk.release(data="c", unit_column="user_id").totals
    assert (totals.delta, totals.unit) == (3e-6, "author")


def test_an_unknown_column_makes_the_total_conditional_until_it_is_declared(desk, caplog):
    desk.release(settings=OLD)
    desk.release(data="b", settings=NEW, earlier_keys=[("content-b", OLD)], unit_column="user_id")
    assert desk.label()["assumed_releases"] == 1
    assert "unknown: not recorded" in describe(desk.ledger)
    (warning,) = [message for message in caplog.messages if "does not know" in message]
    follow(warning)
    assert desk.release(data="c", unit_column="user_id").totals.assumed_releases == 0


def test_a_declaration_needs_something_to_declare(desk):
    desk.release(settings={"unit": "review"})
    before = desk.ledger.read_bytes()
    for dataset, column in (("hotel", "id"), ("hotel", " "), ("shop", "id")):
        with pytest.raises(DptextError):
            set_author_column(desk.ledger, dataset, column)
    assert main(["ledger", "--ledger", str(desk.ledger), "--set-author-column", "id"]) == 1
    assert desk.ledger.read_bytes() == before


def test_format_1s_file_read_to_other_rows_is_refused_and_equal_rows_settle_nothing(desk):
    shutil.copytree(Path(__file__).parents[1] / "released/aae05c6", desk.ledger.parent)
    opened, spend, *_ = json.loads(desk.ledger.read_bytes())["events"]
    same_file = {"name": "reviews", "budget": None, "unit_column": "user_id", "settings": NEW}
    same_file["fingerprints"] = set(opened["fingerprints"]) - {spend["content"]}
    old = {key: spend["settings"][key] for key in ("labels", "mean_column")}
    desk.refuse("this very file", **same_file, earlier_keys=[("other rows", old)])
    for data, earlier_key in (("a", (spend["content"], old)), ("b", ("x", {"mean_column": "y"}))):
        totals = desk.release(**same_file, data=data, earlier_keys=[earlier_key]).totals
        assert totals.assumed_releases == 3
