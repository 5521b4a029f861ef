import math

import pandas as pd
import pyarrow as pa
import pytest

from dptext._config.schema import Advice
from dptext._study import published
from dptext._study.advice import advice_table
from dptext._study.faults import faults_table
from dptext._study.overlap import overlap_table
from dptext._study.replication import replication_table
from dptext._study.report.digests import missed_targets
from dptext._study.rows import Rows
from dptext._study.summary import summarise
from dptext._study.true_counts import true_counts
from dptext._tables import read_csv, write_csv

TARGETS = Advice(top_k=5, overlap=0.8, metric="auc", quality=0.85, reliability=0.9)


def rows(words, units=None):
    table = {"words": words, "label": [0] * len(words), "unit": units or range(len(words))}
    return Rows(pa.table(table), ("positive",), "author" if units else "review", 2)


def test_words_survive_a_csv_file_as_text(tmp_path):
    words = ["NA", "007", "=1+1", "'=x", "-", "@a", "null", "a,b"]
    write_csv(tmp_path / "t.csv", pd.DataFrame({"word": words, "count": -1}))
    content = (tmp_path / "t.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    assert b"\n'=1+1,-1\n" in content
    assert read_csv(tmp_path / "t.csv")["word"].tolist() == words


def test_true_counts_rank_by_authors_where_there_are_authors():
    truth = true_counts(rows([["宿"]] * 3 + [["湯"]] * 2, [0, 0, 0, 1, 2]), "corrected")
    assert truth.values.tolist() == [["positive", "湯", 2, 2], ["positive", "宿", 3, 1]]


def test_the_articles_faults_are_counted():
    faults = faults_table(rows([["あ", "い", "う"], ["あ", "あ"], ["い"]]))
    assert dict(faults.values) == {
        "reviews_over_word_limit": 1,
        "reviews_counting_a_word_twice": 1,
        "worst_epsilon_factor": 1.5,
        "words_in_vocabulary": 3,
        "words_of_a_single_review": 1,
        "reviews_with_such_a_word": 1,
    }


def test_overlap_ignores_order_and_counts_an_empty_draw_as_zero():
    truth = pd.DataFrame({"label": "a", "word": list("甲乙丙丁")})
    draw = {"label": "a", "epsilon": 1, "repetition": 0, "word": list("乙甲戊"), "rank": [1, 2, 3]}
    overlap = overlap_table(truth, pd.DataFrame(draw), [1], 2, [2, 3, 20])
    assert overlap["overlap"].tolist() == [1, 0, 2 / 3, 0, 0.5, 0]


def test_the_interval_is_students():
    runs = pd.DataFrame({"auc": [0.5, 0.6, 0.7], "model": "m", "epsilon": 1})
    line = summarise(runs.assign(delta=0, neighbours="none", unit="review")).iloc[0]
    assert line[["mean", "low", "high"]].tolist() == pytest.approx([0.6, 0.3516, 0.8484], abs=1e-4)


def advice(words_met, models_met):
    """The arguments say in how many of 10 repetitions each ε meets its target."""
    overlap = pd.DataFrame(
        {"label": label, "epsilon": epsilon, "repetition": n, "overlap": 0.8 if n < met else 0.6}
        for label, grid in words_met.items()
        for epsilon, met in grid.items()
        for n in range(10)
    )
    scores = pd.DataFrame(
        {
            "model": model,
            "neighbours": "unverified" if model == "own" else "add/remove",
            "epsilon": epsilon,
            "repetition": n,
            "auc": 0.9 if n < met else 0.7,
        }
        for model, grid in models_met.items()
        for epsilon, met in grid.items()
        for n in range(10)
    )
    # Whole releases need three times the ε of their parts.
    of_release = scores.query("model == 'm' and epsilon < inf")
    trials = pd.concat(
        [
            overlap.assign(measure="target_overlap", value=overlap["overlap"]),
            of_release.assign(measure="auc", value=of_release["auc"]),
        ]
    )
    table = advice_table(
        overlap, scores, trials.assign(epsilon=3 * trials["epsilon"]), TARGETS, "m"
    )
    return table.set_index("part")


def test_advice_is_the_smallest_epsilon_that_is_reliable_for_everything():
    found = advice(
        {"a": {0.1: 10, 0.5: 10, 1: 10, 3: 10}, "b": {0.1: 8, 0.5: 8, 1: 9, 3: 10}},
        {"m": {0.1: 8, 0.5: 9, 1: 10, 3: 10}, "own": {0.1: 10}},
    )
    assert found["epsilon"][["words", "classifier", "both"]].tolist() == [1, 0.5, 1]
    assert found["subject"]["classifier"] == "m"
    assert found["epsilon"]["release"] == 3


def test_the_release_is_never_advised_an_epsilon_that_passed_by_luck():
    found = advice({"a": {0.1: 9, 1: 7, 3: 10}}, {"m": {0.1: 10, 1: 10, 3: 10}})
    assert found["epsilon"]["release"] == 9
    missed = missed_targets(found.reset_index(), [0.01, 1.5, 3, 9])
    assert missed == {1.5: [], 3: ["target_overlap"], 9: []}


def test_a_model_without_noise_is_never_the_advice():
    found = advice({"a": {1: 10}}, {"m": {1: 8, math.inf: 10}})
    assert found["epsilon"][["classifier", "both", "release"]].isna().all()


def test_replication_verdicts_follow_the_measurements():
    labels = pd.DataFrame({"label": list(published.SHARES), "share": [0.85, 0.05, 0.1]})
    truth = pd.DataFrame(
        (label, word, count * (1.06 if word == "朝食" else 0.96))
        for label, words in published.TOP_WORDS.items()
        for word, count in words.items()
    ).set_axis(["label", "word", "count"], axis=1)
    overlap = pd.DataFrame({"label": labels["label"], "epsilon": 1, "k": 5, "overlap": 1.0})
    scores = pd.DataFrame({"model": ["gaussian_nb"], "epsilon": math.inf, "accuracy": 0.6})
    table = replication_table(labels.assign(reviews=1), truth, overlap, scores).set_index("claim")
    expected = {
        "Sentences": "differs",
        "Table 1: share of positive": "replicated",
        "Table 1: share of neutral": "differs",
        "Count of 良い, positive": "replicated",
        "Count of 朝食, positive": "differs",
        "Overlap is near 100% for every k from ε = 1": "replicated",
        "Non-private accuracy, gaussian_nb": "differs",
        "Non-private accuracy, logistic_regression": "not measured",
    }
    assert table["verdict"][list(expected)].to_dict() == expected
    assert ((table["verdict"] == "differs") == (table["explanation"] != "")).all()
