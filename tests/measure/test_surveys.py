"""Several questions, cells with several choices, and the Net Promoter Score."""

import json
import math
from html import unescape

import pandas as pd
import pytest

import dptext
from dptext._cli.main import main
from dptext._config.flags import config_with_flags
from dptext._errors import DptextError
from dptext._input.groupings import parse_groupings
from dptext._measure.recipe import Rating
from dptext._parts import measure
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget
from dptext._privacy.noise import SeededNoise
from dptext._release.key import request_keys
from dptext._release.preparation import read_source, tagged_corpus
from dptext._release.recipes import make_recipe
from dptext._text.extract import all_features
from dptext._text.features import FeatureSpec
from dptext._text.meaning.bank import STANCES

BY = "施設=any:図書館,プール,体育館"
SETTINGS = {
    "text_column": ["良かった点=praise", "困った点=complaint", "その他"],
    "no_labels": True,
    "ignore_author": True,
    "by": [BY],
    "mean": "おすすめ度=nps",
    "themes": "town",
    "aspects": "town",
}


def form():
    """400 answer. 40 more give a score alone."""
    rows = [
        {
            "おすすめ度": [10, 9, 8, 7, 6, 0, 10, 10][number % 8],
            "施設": ["図書館;プール", "プール", "体育館, 図書館, プール", "体育館"][number % 4],
            "良かった点": "職員が親切でした" if number < 300 else "",
            "困った点": ["駐車場", "更衣室が汚い", "特になし", "駐車場"][number % 4],
            "その他": "更衣室が汚い" if number % 8 == 1 else "",
        }
        for number in range(400)
    ]
    return pd.DataFrame([*rows, *[{"おすすめ度": 0, "施設": "体育館"}] * 40])


def prepared(frame, **changes):
    config = config_with_flags(None, [], SETTINGS | {"dataset": "form"} | changes)
    return read_source(frame, "form", config), config, make_recipe(config, "form", "review")


@pytest.fixture(scope="module")
def exact():
    reviews, _, recipe = prepared(form())
    budget = Budget(math.inf)
    corpus = tagged_corpus(reviews, recipe, budget)
    return measure(corpus, recipe, Accountant(budget, SeededNoise(0)))


def counts(table, **equal):
    for column, value in equal.items():
        table = table[table[column] == value]
    return dict(table.query("count > 0")[["question", "count"]].values)


def test_what_people_wrote_is_counted_by_question(exact):
    tables, by_question = exact.tables, {"困った点": 100, "その他": 50}
    assert counts(tables["top_words"], word="更衣室") == by_question
    assert counts(tables["phrases"], target="更衣室", opinion="汚い") == by_question
    assert counts(tables["subjects"], subject="更衣室", stance="complaint") == by_question
    assert counts(tables["subject_words"], subject="更衣室", word="汚い") == by_question
    assert counts(tables["themes"], theme="公共施設が古い・汚い") == by_question
    assert counts(tables["aspects"], aspect="行政・窓口") == {"良かった点": 300}
    assert counts(tables["group_words"], group="プール", word="更衣室") == by_question
    assert counts(tables["subjects"], subject="駐車場", stance="complaint") == {"困った点": 200}
    assert {table.columns[-1] for table in tables.values() if "question" in table} == {"question"}


def test_a_row_is_one_review_whatever_it_answers(exact):
    assert exact.tables["label_totals"]["people"].tolist() == [400]
    assert exact.repeats == "never"
    pairs = exact.tables["pairs"]
    assert set(map(frozenset, pairs[["word", "other"]].values)) == {
        frozenset(["職員", "親切"]),
        frozenset(["更衣室", "汚い"]),
    }


def test_a_person_counts_in_full_under_each_choice(exact):
    sizes = dict(exact.tables["groups"][["group", "people"]].values)
    assert sizes == {"図書館": 200, "プール": 300, "体育館": 200, "other": 0}


def test_nps_is_promoters_less_detractors_overall_and_for_each_choice(exact):
    def score(rows):
        return 100 * ((rows["おすすめ度"] >= 9).mean() - (rows["おすすめ度"] <= 6).mean())

    frame, means = form(), exact.tables["group_means"].set_index("group")["mean"]
    assert exact.tables["mean"]["mean"][0] == pytest.approx(score(frame), abs=0.01)
    for group in ("図書館", "プール", "体育館"):
        chose = frame[frame["施設"].str.contains(group)]
        assert means[group] == pytest.approx(score(chose), abs=0.01)


def test_a_score_outside_0_to_10_is_asked_about():
    reviews, *_ = prepared(form().replace({"おすすめ度": {6: 99}}))
    with pytest.raises(DptextError, match=r"0\.\.10"):
        reviews.require_decisions()


def test_a_plain_mean_is_stored_without_a_word_of_nps():
    assert Rating.model_validate("x=1..5").model_dump(mode="json") == {
        "column": "x",
        "bounds": [1, 5],
    }
    score = Rating.model_validate("x=NPS")
    assert Rating.model_validate(score.model_dump(mode="json")) == score


@pytest.mark.parametrize(
    ("cell", "chosen"),
    [
        ("図書館, プール", ["図書館", "プール"]),
        ("図書館;プール;", ["図書館", "プール"]),
        ("プール\n図書館", ["図書館", "プール"]),
        ("図書館、公園", ["図書館"]),
        ('["プール","図書館"]', ["図書館", "プール"]),
        ("プール, 屋外, 図書館", ["図書館", "プール, 屋外"]),
        ("温水プール", ["other"]),
        ("", ["other"]),
    ],
)
def test_choices_are_read_as_forms_write_them(cell, chosen):
    (grouping,) = parse_groupings(['施設=any:図書館,プール,"プール, 屋外"'])
    (flags,) = grouping.codes(pd.DataFrame({"group:施設": [cell]}))
    assert [name for name, flag in zip(grouping.names, flags, strict=True) if flag] == chosen


def test_several_choices_without_any_are_refused():
    reviews, *_ = prepared(form(), by=[BY.replace("any:", "")])
    with pytest.raises(DptextError, match=r"200 rows hold .* '施設=any:図書館"):
        reviews.require_decisions()


@pytest.mark.parametrize(
    ("asks_for", "text", "stance"),
    [
        (None, "駐車場", None),
        ("complaint", "駐車場", "complaint"),
        ("praise", "駐車場", "praise"),
        ("request", "駐車場", "request"),
        ("request", "美味しいランチのお店", "request"),
        ("complaint", "駐車場を増やしてほしい", "request"),
        ("complaint", "スタッフがとても親切でした", "praise"),
        ("praise", "トイレが汚くて残念でした", "complaint"),
        *[
            (asks_for, text, None)
            for asks_for in STANCES
            for text in ("特になし", "なし", "特にありません。", "今のところ思いつきません")
        ],
    ],
)
def test_an_answer_takes_the_stance_that_its_question_asks_for(asks_for, text, stance):
    _, _, recipe = prepared(form().head(8))
    spec = FeatureSpec("dictionary", 5, coders=recipe.features.coders, asks_for=asks_for)
    (codes,) = all_features([text], spec)["stances"].to_pylist()
    assert [STANCES[code] for code in codes] == ([stance] if stance else [])


def test_other_questions_or_stances_are_another_request():
    moved = form().assign(その他=form()["困った点"], 困った点=form()["その他"])
    requests = [
        prepared(form()),
        prepared(moved),
        prepared(form(), text_column=["良かった点", "困った点", "その他"]),
        prepared(form(), text_column="困った点"),
        prepared(form(), text_column="困った点=complaint"),
    ]
    assert len({json.dumps(request_keys(*request)[0]) for request in requests}) == len(requests)
    listed = prepared(form(), text_column=["困った点"])
    assert request_keys(*listed) == request_keys(*requests[3])


def test_the_page_names_a_theme_once_and_a_repeat_is_free(tmp_path):
    places = {"dataset": "form", "ledger": tmp_path / "ledger.json", "epsilon": 50, "budget": 50}
    first = dptext.release(form(), out=tmp_path / "a", **SETTINGS, **places)
    assert dptext.release(form(), out=tmp_path / "b", **SETTINGS, **places) == first
    page = unescape((tmp_path / "a" / "report.ja.html").read_text("utf-8"))
    assert page.count("<summary><span>公共施設が古い・汚い") == 1
    assert "設問「その他」でも約" in page and "ネット・プロモーター・スコア" in page


def test_what_reads_one_text_refuses_several(tmp_path, capsys):
    form().to_csv(tmp_path / "form.csv", index=False)
    questions = ["--text-column", "困った点", "--text-column", "その他"]
    assert main(["terms", str(tmp_path / "form.csv"), *questions]) != 0
    assert "reads one column of text" in capsys.readouterr().err
    labels = {"no_labels": False, "labels": "0..6=negative,7..10=positive"}
    with pytest.raises(DptextError, match="needs one --text-column"):
        prepared(form(), parts=["classifier"], **labels)
