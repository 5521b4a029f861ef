import io
import json
import math
import re
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import dptext
from dptext._cli.main import main
from dptext._files import sha256
from dptext._tables import read_csv

pytestmark = pytest.mark.slow

FAST = {"release": {"classifier": "count_nb"}}
TEXT_PARTS = {"counts", "phrases", "pairs", "themes", "subjects"}
BUNDLE = {
    *("top_words.csv", "top_words.png", "label_totals.csv", "classifier.json", "synthetic.csv"),
    *("privacy.json", "PRIVACY.md", "PRIVACY.ja.md", "report.html", "report.ja.html"),
    *("phrases.csv", "pairs.csv", "distinctive_words.csv", "top_words.svg", "tables.xlsx"),
    *("themes.csv", "subjects.csv", "subject_words.csv"),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def release(tmp_path, sample):
    def run(table=None, name="reviews", out="bundle", **options):
        path = tmp_path / f"{name}.csv"
        (sample.head(400) if table is None else table).to_csv(path, index=False)
        defaults = {"epsilon": 5, "budget": 50, "config": FAST}
        ledger = tmp_path / "ledger.json"
        return dptext.release(path, out=tmp_path / out, ledger=ledger, **defaults | options)

    return run


@pytest.fixture(scope="module")
def published(tmp_path_factory, sample, dptext_command):
    """Made by the command, with one author who wrote 10,000 reviews."""
    folder = tmp_path_factory.mktemp("公開 用")
    flood = {"text": "秘湯が最悪でした。", "label": "negative", "rating": "-900", "author": "x"}
    table = pd.concat([sample.head(3000), pd.DataFrame([flood] * 10_000)])
    table.to_csv(folder / "口コミ.csv", index=False)
    (folder / "c.yaml").write_text("release: {mean: {column: rating, bounds: [1, 5]}}")
    arguments = "release 口コミ.csv --epsilon 8 --budget 8 --out bundle --ledger l.json"
    arguments += " --tagger dictionary --configfile c.yaml --out-of-bounds clip"
    result = dptext_command(*arguments.split(), cwd=folder)
    assert "The privacy unit is the author" in result.stderr
    return folder, arguments.split()


def test_the_bundle_holds_its_files_and_no_trace_of_the_input(published):
    folder, _ = published
    files = contents(folder / "bundle")
    figures = {name for name in files if name.endswith((".png", ".svg"))} - BUNDLE
    assert set(files) - figures == BUNDLE | {"mean.csv", "unthemed.csv"}
    text = b"".join(content for name, content in files.items() if not name.endswith("png"))
    text = re.sub(rb"base64,[^\"]*", b"", text)
    for trace in ("秘湯", "口コミ", sha256(folder / "口コミ.csv")[:12], "seed"):
        assert trace.encode() not in text
    assert b"13000" not in files["privacy.json"] + files["PRIVACY.md"].replace(b",", b"")


def test_the_label_accounts_for_everything(published):
    label = json.loads((published[0] / "bundle/privacy.json").read_bytes())
    assert (label["unit"], label["epsilon"], label["total_spent"]["epsilon"]) == ("author", 8, 8)
    assert set(label["split"]) == TEXT_PARTS | {"classifier", "mean"}
    assert math.fsum(part["share"] for part in label["split"].values()) == pytest.approx(1)


def test_one_prolific_author_does_not_sway_the_numbers(published, sample):
    bundle, others = published[0] / "bundle", sample.head(3000)
    top_words = read_csv(bundle / "top_words.csv")
    assert list(top_words) == ["label", "word", "count", "low", "high", "part_of_speech"]
    assert top_words.iloc[0]["word"] in ("朝食", "美味しい", "部屋")
    people = read_csv(bundle / "label_totals.csv")["people"][0]
    assert people == pytest.approx(others["author"].nunique(), abs=100)
    truth = others["rating"].astype(float).groupby(others["author"]).mean().mean()
    assert read_csv(bundle / "mean.csv")["mean"][0] == pytest.approx(truth, abs=0.2)
    synthetic = read_csv(bundle / "synthetic.csv")
    assert len(synthetic) == pytest.approx(people, abs=2)


def test_predict_classifies_reviews_that_it_never_saw(published, sample, dptext_command, tmp_path):
    unseen = sample.tail(500)
    unseen[["text"]].to_csv(tmp_path / "new.csv", index=False)
    printed = dptext_command("predict", published[0] / "bundle", tmp_path / "new.csv").stdout
    table = pd.read_csv(io.StringIO(printed))
    assert table["row"].tolist() == list(range(1, 501))
    assert set(table["label"]) == {"positive", "not positive"}
    assert roc_auc_score(unseen["label"] == "positive", table["score"]) > 0.75


def test_a_repeat_is_free_and_a_new_request_is_refused(published, dptext_command):
    folder, arguments = published
    first = contents(folder / "bundle")
    shutil.rmtree(folder / "bundle")
    assert "Nothing was spent" in dptext_command(*arguments, cwd=folder).stderr
    assert contents(folder / "bundle") == first
    shutil.copy(folder / "口コミ.csv", folder / "copy.csv")
    again = ["release", "copy.csv", *arguments[2:], "--epsilon", "0.1"]
    assert "--dataset '口コミ'" in dptext_command(*again, cwd=folder, ok=False).stderr
    assert contents(folder / "bundle") == first
    assert "口コミ" in dptext_command("ledger", "--ledger", "l.json", cwd=folder).stdout


def test_three_tenths_fit_and_a_label_without_words_is_explained(release, sample, tmp_path):
    for rows in (100, 101, 102):
        label = release(sample.head(rows), epsilon=0.1, budget=0.3)
    assert 0.16 < label["total_spent"]["epsilon"] < 0.18
    assert label["labels_without_words"] == ["positive", "neutral", "negative"]
    assert "would help" in (tmp_path / "bundle/PRIVACY.md").read_text(encoding="utf-8")
    assert len(dptext.predict(tmp_path / "bundle", ["良い宿でした"])) == 1
    with pytest.raises(dptext.DptextError, match="does not fit"):
        release(sample.head(103), epsilon=0.3, budget=0.3)


def test_each_edition_is_drawn_and_paid_for(release, tmp_path):
    for edition, spent in (("4月", 1e-6), ("5月", 2e-6), ("4月", 1e-6)):
        label = release(edition=edition)
        assert (label["edition"], label["total_spent"]["delta"]) == (edition, spent)
    assert "4月" in (tmp_path / "bundle/PRIVACY.ja.md").read_text(encoding="utf-8")


def test_without_authors_the_unit_is_the_review(release, sample, tmp_path, caplog):
    assert release(sample.head(400)[["text", "label"]])["unit"] == "review"
    assert "unit is the review" in caplog.text
    assert "not people" in (tmp_path / "bundle/PRIVACY.md").read_text(encoding="utf-8")


def test_the_labels_come_from_the_config_even_if_the_data_has_one(release, sample, tmp_path):
    release(sample[sample["label"] == "neutral"].head(50))
    totals = read_csv(tmp_path / "bundle/label_totals.csv")
    assert totals["label"].tolist() == ["positive", "neutral", "negative"]


def test_the_seed_does_not_reach_the_noise(release, tmp_path):
    release(out="first", epsilon=0.01)
    for path in tmp_path.glob("ledger.json*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    release(out="second", epsilon=0.01)
    first, second = (read_csv(tmp_path / out / "label_totals.csv") for out in ("first", "second"))
    assert not first.equals(second)


@pytest.mark.parametrize(
    "options",
    [
        *({"epsilon": value} for value in (0, -1, math.inf, math.nan, 1e-9)),
        *({"delta": value} for value in (0, 1, -1e-6, math.nan, 1e-30)),
        {"budget": None},
        *({"parts": parts} for parts in ("count", "aspects", "groups", "mean", "")),
        {"parts": "classifier", "no_labels": True},
        {"aspects": "spaceship"},
        {"by": "店舗"},
        {"by": "地域=東,西"},
        {"by": "投稿日=week:2000-W01..2026-W52"},
        {"series": "s", "edition": "1"},
        {"series": "s", "editions": 3},
        {"period_column": "投稿日", "edition": "春"},
        {"editon": "1"},
        {"config": {"methods": ["article"]}},
        {"config": {"privacy": {"unit": "author"}}, "ignore_author": True},
        {"config": {"release": {"mean": {"column": "price", "bounds": [0, 1]}}}},
    ],
    ids=str,
)
def test_a_bad_request_spends_nothing(release, tmp_path, options):
    with pytest.raises(dptext.DptextError):
        release(**options)
    assert not (tmp_path / "ledger.json").exists()
    assert not (tmp_path / "bundle").exists()


@pytest.mark.parametrize("model", ["count_nb", "vector_logistic"])
def test_a_format_1_classifier_keeps_its_scores(model):
    folder = Path(__file__).with_name("format1")
    expected = json.loads((folder / "scores.json").read_bytes())
    scores = dptext.predict(folder / f"{model}.json", expected["texts"])["score"]
    assert np.allclose(scores, expected[model], atol=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "newer format"),
        ({"weights": [1.0]}, "damaged"),
        ({"intercept": None}, "not a dptext classifier"),
        ({"features": "other"}, "needs the features"),
    ],
)
def test_a_changed_classifier_is_refused(published, tmp_path, change, message):
    classifier = json.loads((published[0] / "bundle/classifier.json").read_bytes())
    (tmp_path / "classifier.json").write_text(json.dumps(classifier | change))
    with pytest.raises(dptext.DptextError, match=message):
        dptext.predict(tmp_path, ["良い"])


def test_predict_keeps_the_index_and_refuses_a_frame(published, sample):
    bundle, shuffled = published[0] / "bundle", sample.tail(300).sort_values("text")
    scored = shuffled.assign(score=dptext.predict(bundle, shuffled["text"])["score"])
    assert roc_auc_score(scored["label"] == "positive", scored["score"]) > 0.75
    assert list(dptext.predict(bundle, [])) == ["label", "score"]
    with pytest.raises(dptext.DptextError, match="one column"):
        dptext.predict(bundle, shuffled)


@pytest.mark.parametrize("model", ["count_nb", "vector_logistic"])
def test_a_model_of_every_class_scores_each(release, sample, tmp_path, model, capsysbinary):
    release(sample.head(3000), epsilon=9, parts="classifier", classes="all", classifier=model)
    unseen = sample.tail(400).assign(id=[f"Ａ{number:03}" for number in range(400)])
    unseen.to_csv(tmp_path / "new.csv", index=False)
    assert (
        main(["predict", str(tmp_path / "bundle"), str(tmp_path / "new.csv"), "--keep", "id,label"])
        == 0
    )
    table = pd.read_csv(io.BytesIO(capsysbinary.readouterr().out))
    scores = ["score_positive", "score_neutral", "score_negative"]
    assert list(table) == ["row", "label", *scores, "id", "label_input"]
    assert table["id"].tolist() == unseen["id"].tolist()
    assert (table[scores].idxmax(axis=1) == "score_" + table["label"]).all()
    assert f1_score(table["label_input"], table["label"], average="macro") > 0.5


def test_without_labels_authors_are_protected_and_no_classifier_is_paid_for(
    release, sample, tmp_path
):
    label = release(
        sample.head(1500).drop(columns=["label", "rating"]), no_labels=True, config=None
    )
    assert (label["unit"], set(label["split"])) == ("author", TEXT_PARTS)
    assert set(read_csv(tmp_path / "bundle/top_words.csv")["label"]) == {"all"}
    assert not (tmp_path / "bundle/classifier.json").exists()


def test_ratings_without_text_count_in_the_mean(release, tmp_path):
    table = pd.DataFrame(
        {"text": ["良い宿", ""] * 300, "label": "positive", "rating": [1, 5] * 300}
    )
    mean = "rating=1..5"
    release(table, epsilon=9, parts="mean", mean=mean)
    assert read_csv(tmp_path / "bundle/mean.csv")["mean"][0] == pytest.approx(3, abs=0.1)
    table.loc[1, "rating"] = 4
    assert release(table, epsilon=9, parts="mean", mean=mean)["total_spent"]["releases"] == 2


def test_a_frame_needs_a_name_and_shares_the_budget_of_its_file(release, sample, tmp_path):
    flags = {
        "epsilon": 1,
        "parts": "counts",
        "out": tmp_path / "of_frame",
        "ledger": tmp_path / "ledger.json",
    }
    with pytest.raises(dptext.DptextError, match="dataset"):
        dptext.release(sample.head(400), budget=1, **flags)
    release(parts="counts")
    with pytest.raises(dptext.DptextError, match="--dataset reviews"):
        dptext.release(sample.head(400), dataset="other", budget=1, **flags)
    label = dptext.release(sample.head(400), dataset="reviews", **flags)
    assert label["total_spent"]["releases"] == 2


def test_a_period_releases_its_own_rows_and_reuses_earlier_words(release, sample, tmp_path):
    flags = {
        "series": "月報",
        "editions": 12,
        "period_column": "投稿日",
        "ignore_author": True,
        "parts": "counts",
    }
    release(sample, edition="2026-04", **flags)
    total, words = (
        read_csv(tmp_path / f"bundle/{name}.csv") for name in ("label_totals", "vocabulary")
    )
    assert total["count"].sum() == pytest.approx(
        pd.to_datetime(sample["投稿日"]).dt.month.eq(4).sum(), abs=80
    )
    assert len(words) > 10
    assert release(sample, edition="2020-01", **flags)["total_spent"]["epsilon"] == 5
    assert read_csv(tmp_path / "bundle/vocabulary.csv").equals(words)
    with pytest.raises(dptext.DptextError, match="2026-04"):
        release(sample.head(3000), edition="2026-04", **flags)


def test_a_changed_word_list_is_a_new_request_and_a_moved_one_is_not(release, tmp_path):
    def spent(name, words):
        (tmp_path / name).write_text(f"食事: [{words}]", encoding="utf-8")
        return release(epsilon=1, parts="aspects", aspects=tmp_path / name)["total_spent"][
            "releases"
        ]

    assert [spent("a.yaml", "朝食"), spent("b.yaml", "朝食"), spent("b.yaml", "夕食")] == [1, 1, 2]


def test_warnings_come_before_the_spend(release, sample, caplog):
    with pytest.raises(dptext.DptextError, match="budget"):
        release(
            sample.head(50),
            epsilon=12,
            budget=1,
            by="店舗=渋屋",
            parts="counts,groups",
            aspects="hotel",
        )
    for warning in ("dptext plan", "渋屋", "--aspects has no effect"):
        assert warning in caplog.text


def test_a_home_folder_in_out_is_expanded(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    sample.head(99).to_csv(tmp_path / "a.csv", index=False)
    flags = "--epsilon 1 --budget 1 --parts counts --out=~/bundle --ledger ~/ledger.json"
    assert main(["release", str(tmp_path / "a.csv"), *flags.split()]) == 0
    assert (tmp_path / "bundle/privacy.json").exists()


def test_a_name_among_the_stop_words_is_published_nowhere(release, tmp_path):
    release(config=FAST | {"terms": {"stop_words": ["猫田"]}})
    assert not any("猫田".encode() in content for content in contents(tmp_path / "bundle").values())


def test_another_date_order_cannot_put_a_review_in_two_periods(release):
    table = pd.DataFrame({"text": ["良い宿"] * 9, "label": "positive", "日": "04/05/2026"})
    flags = {"series": "s", "editions": 12, "period_column": "日", "parts": "counts"}
    release(table, edition="2026-04", date_order="mdy", **flags)
    with pytest.raises(dptext.DptextError, match="--date-order"):
        release(table, edition="2026-05", date_order="dmy", **flags)


def test_a_bound_on_an_authors_words_holds_for_terms_too(release, tmp_path):
    table = pd.DataFrame(
        {
            "text": "部屋と風呂と朝食と眺め。",
            "label": "positive",
            "author": [f"u{n}" for n in range(300)],
        }
    )
    label = release(
        table, epsilon=50, parts="counts", config={"privacy": {"max_words_per_author": 2}}
    )
    assert label["contribution_bounds"]["word_label_pairs_per_unit"] == 2
    assert read_csv(tmp_path / "bundle/top_words.csv")["count"].sum() == pytest.approx(600, abs=25)


def test_a_limit_that_hinders_selection_is_pointed_out(release, caplog):
    bounds = {"max_words_per_author": 50, "max_terms_per_unit": 10}
    release(parts="counts", config={"privacy": bounds})
    assert "only 10 terms of each author help to select words" in caplog.text


def test_stop_words_are_never_silently_ignored(release, tmp_path):
    table = pd.DataFrame({"text": ["女将が親切。こどもが喜んだ。"] * 400, "label": "positive"})
    stop = {"terms": {"stop_words": ["女将", "こども"]}}
    with pytest.raises(dptext.DptextError, match="stop_words"):
        release(table, words="keywords", config=stop)
    series = {"series": "s", "editions": 2, "parts": "counts"}
    release(table, edition="1", **series)
    assert {"女将", "子供"} <= set(read_csv(tmp_path / "bundle/vocabulary.csv")["word"])
    release(table, edition="2", config=stop, out="second", **series)
    assert set(read_csv(tmp_path / "second/vocabulary.csv")["word"]) == {"親切", "喜ぶ"}


def two_kinds_of_author(path, *header):
    rows = [f"u{n},c{n % 7},部屋が広い。,positive,2026-0{3 + n % 2}-05" for n in range(60)]
    path.write_text("\n".join([*header, *rows]), "utf-8")
    settings = {"epsilon": 1, "budget": 9, "aspects": "hotel", "parts": "aspects"}
    return partial(dptext.release, path, ledger=path.parent / "ledger.json", **settings)


def test_a_heading_over_two_columns_does_not_make_them_one(tmp_path):
    header = "投稿者,投稿者,内容,内容,その他", "会員番号,会社,text,label,date"
    release = partial(two_kinds_of_author(tmp_path / "a.csv", *header), header_row="1-2")
    assert release(author_column="会員番号", out=tmp_path / "1")["unit_column"] == "会員番号"
    with pytest.raises(dptext.DptextError, match="No total per author"):
        release(author_column="会社", out=tmp_path / "2")


def test_a_heading_over_one_column_does_not_stand_for_the_column_named(tmp_path):
    for month, columns in (("1", "ID,会社"), ("2", "会社,ID")):
        header = "投稿者,,,,", f"{columns},text,label,date"
        release = two_kinds_of_author(tmp_path / "a.csv", *header)
        release = partial(release, header_row="1-2", edition=month, out=tmp_path / month)
        if month == "1":
            assert release(author_column="ID")["unit_column"] == "ID"
    with pytest.raises(dptext.DptextError, match="No total per author"):
        release(author_column="会社")


@pytest.mark.parametrize("edition", [None, "April"])
def test_two_columns_that_agree_for_now_are_not_one_renamed(release, edition):
    ids = [f"u{n}" for n in range(60)]
    table = pd.DataFrame({"text": "部屋が広い。", "label": "positive", "user": ids, "home": ids})
    release = partial(release, table, parts="aspects", aspects="hotel", edition=edition)
    release(author_column="user", epsilon=1)
    with pytest.raises(dptext.DptextError, match="No total per author") as refusal:
        release(author_column="home", epsilon=2)
    assert "--set-author-column" not in str(refusal.value)


@pytest.mark.parametrize(
    "flags",
    [
        {"author_column": "UserID"},
        {"ignore_author": True, "period_column": "UserID", "edition": "2026-03"},
    ],
)
def test_columns_that_the_ledger_would_confuse_are_refused(flags, tmp_path):
    release = two_kinds_of_author(tmp_path / "a.csv", "user_id,UserID,text,label,date")
    with pytest.raises(dptext.DptextError, match="could not tell them apart"):
        release(out=tmp_path / "1", **flags)


def test_empty_periods_do_not_prove_two_author_columns_the_same(tmp_path):
    release = two_kinds_of_author(tmp_path / "a.csv", "user_id,company,text,label,date")
    series = {"series": "s", "editions": 4, "period_column": "date"}
    release(author_column="user_id", edition="2026-01", out=tmp_path / "1", **series)
    with pytest.raises(dptext.DptextError, match="No total per author"):
        release(author_column="company", edition="2026-02", out=tmp_path / "2", **series)


@pytest.mark.parametrize(
    ("aspects", "is_shown"), [("product", True), ({"窓口": ["アフターサービス"]}, False)]
)
def test_only_a_built_in_aspect_shows_its_words(release, tmp_path, aspects, is_shown):
    release(aspects=aspects, parts="aspects", epsilon=30)
    for name in ("privacy.json", "report.html", "report.ja.html"):
        assert ("アフターサービス" in (tmp_path / "bundle" / name).read_text("utf-8")) == is_shown
