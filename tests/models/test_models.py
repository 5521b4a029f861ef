import math
import pkgutil

import diffprivlib.models
import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics as reference

from dptext import DptextError
from dptext._measure.embedding import Embedding, dimensions
from dptext._measure.metrics import macro_f1, metrics
from dptext._study.models import corrected
from dptext._study.models.catalogue import BUILT_IN_NAMES, find_model
from dptext._study.models.split import Split, split_rows
from dptext._study.rows import Rows
from dptext.examples import random_forest

PRIVATE = [
    (method, name)
    for method in ("article", "corrected")
    for name in BUILT_IN_NAMES
    if (entry := find_model(method, name, None)) and entry.neighbours
]


def split_of(rows, repetition=0):
    return split_rows(rows, "positive", 0.2, 1e-6, 0, repetition)


def fitter(method, name):
    return pkgutil.resolve_name(find_model(method, name, None).fitter)


def auc(split, scores):
    return metrics(split.test.labels == split.target, scores)["auc"]


def test_metrics_equal_scikit_learns_with_ties():
    generator = np.random.default_rng(0)
    truth = generator.random(500) < 0.7
    scores = np.round(truth + generator.normal(size=500))
    assert metrics(truth, scores) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, scores > 0),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, scores > 0),
            "auc": reference.roc_auc_score(truth, scores),
        }
    )


def test_macro_f1_equals_scikit_learns():
    true, given = np.random.default_rng(0).choice([0, 1, 3], (2, 200), p=[0.7, 0.2, 0.1])
    assert macro_f1(true, given) == pytest.approx(reference.f1_score(true, given, average="macro"))


@pytest.mark.slow
def test_models_that_are_trained_side_by_side_equal_those_trained_alone(sample_rows):
    fit, cells = (
        fitter("corrected", "vector_logistic")(split_of(sample_rows())),
        [(0.1, 1), (30, 2)],
    )
    for together, cell in zip(fit.together(cells), cells, strict=True):
        assert together == pytest.approx(fit(*cell), abs=0.01)


def test_a_split_holds_out_whole_authors(sample_rows):
    first, second = split_of(sample_rows()), split_of(sample_rows(), 1)
    assert not set(first.train.units) & set(first.test.units)
    assert len(set(first.test.units)) == math.ceil(0.2 * len(set(first.rows.units)))
    assert (first.in_test != second.in_test).any()


@pytest.mark.parametrize(("method", "name"), PRIVATE)
def test_a_private_model_is_noisy_repeatable_and_learns(sample_rows, method, name):
    split = split_of(sample_rows(method))
    fit = fitter(method, name)(split)
    scores = fit(10, 1)
    assert np.array_equal(scores, fit(10, 1))
    assert not np.array_equal(scores, fit(10, 2))
    assert np.isfinite(fit(0.001, 1)).all()
    assert auc(split, fit(math.inf, 1)) > 0.7
    assert auc(split, fit(1000, 1)) > 0.7


@pytest.mark.parametrize("name", [name for method, name in PRIVATE if method == "corrected"])
def test_a_corrected_model_learns_nothing_from_test_rows(sample_rows, name):
    split = split_of(sample_rows(unit="review"))
    kept = np.flatnonzero(~split.in_test | (np.arange(len(split.rows)) < 500))
    fewer = Split(split.rows.take(kept), split.in_test[kept], split.target, split.delta)
    scores = fitter("corrected", name)(fewer)(5, 1)
    assert scores == pytest.approx(fitter("corrected", name)(split)(5, 1)[: len(scores)])


def test_vector_logistic_beats_the_articles_model_at_the_same_epsilon(sample_rows):
    ours, theirs = split_of(sample_rows(unit="review")), split_of(sample_rows("article", "review"))
    ours_auc = auc(ours, fitter("corrected", "vector_logistic")(ours)(1, 0))
    assert ours_auc > auc(theirs, fitter("article", "logistic_regression")(theirs)(1, 0)) + 0.15


def test_an_estimator_gets_half_of_epsilon_and_one_row_an_author(sample_rows):
    seen = {}

    class Spy(diffprivlib.models.GaussianNB):
        def fit(self, table, labels):
            seen.update(epsilon=self.epsilon, table=table)
            return super().fit(table, labels)

    split = split_of(sample_rows())
    corrected.from_factory(split, lambda epsilon, **_: Spy(epsilon=epsilon, bounds=(0, 1)))(8, 0)
    assert seen["epsilon"] == 4
    assert len(seen["table"]) == len(set(split.train.units)) + 2
    assert set(seen["table"].ravel()) == {0, 1}


def test_a_model_that_reads_its_bounds_off_the_data_is_refused_every_time(sample_rows):
    fit = corrected.from_factory(
        split_of(sample_rows()), lambda epsilon, **_: diffprivlib.models.GaussianNB(epsilon=epsilon)
    )
    for _ in range(2):
        with pytest.raises(DptextError, match="would not be private"):
            fit(1, 0)


def test_the_example_forest_is_repeatable_and_learns(sample_rows):
    split = split_of(sample_rows())
    fit = corrected.from_factory(split, random_forest)
    assert np.array_equal(fit(100, 3), fit(100, 3))
    assert min(auc(split, fit(100, 3)), auc(split, fit(math.inf, 3))) > 0.6


def test_embedded_reviews_have_the_length_they_declare():
    reviews = [[5, 5, 19_999, 2053], [], [0]]
    embedding = Embedding(pa.chunked_array([pa.array(reviews, pa.list_(pa.int32()))]))
    matrix = embedding.weighted_sum(np.eye(3)).T
    assert (matrix**2).sum(axis=1) == pytest.approx(embedding.squared_norms, abs=1e-12)
    assert embedding.squared_norms.tolist() == [1, 0, 1]
    weights = np.random.default_rng(0).normal(size=(dimensions(), 2))
    assert embedding.times(weights) == pytest.approx(matrix @ weights)


def test_a_label_too_rare_to_split_is_named():
    table = pa.table({"words": [["宿"]] * 20, "label": [0] + [1] * 19, "unit": range(20)})
    with pytest.raises(DptextError, match=r"Too few rows.*'positive'"):
        split_of(Rows(table, ("positive", "negative"), "review", 5))
