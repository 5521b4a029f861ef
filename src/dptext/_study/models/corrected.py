"""diffprivlib's classifiers, used soundly. Neighbours replace one unit."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from dptext._privacy.budget import Budget
from dptext._privacy.contributions import first_row_of_each_unit
from dptext._privacy.noise import SeededNoise
from dptext._seeds import derive_seed
from dptext._study.models import sparse
from dptext._study.models.estimators import Factory, fit_and_score
from dptext._study.models.split import Fit, Split, bag_of_words
from dptext._study.word_counts import noisy_words

_SELECTION_SHARE = 0.5
_MOST_FEATURES = 60
# Past this many rows the penalty keeps its weight per row.
_ROWS_AT_LIGHTEST_PENALTY = 40_000


class _Task(NamedTuple):
    train: csc_array
    is_target: np.ndarray
    test: csc_array


def _most_telling(counts: np.ndarray, scale: float, how_many: int) -> np.ndarray:
    """Positions of the words whose counts differ most between the two classes."""
    smoothed = np.maximum(counts, 0) + scale + 1
    expected = np.outer(smoothed.sum(axis=1), smoothed.sum(axis=0)) / max(smoothed.sum(), 1)
    chi_square = ((smoothed - expected) ** 2 / expected).sum(axis=1)
    return np.argsort(-chi_square, kind="stable")[:how_many]


def _chooser(split: Split) -> tuple[list[str], Callable[[float, int, int], list[int]]]:
    """The training words, and a function that privately picks the positions of a few."""
    table = split.train.table
    classes = table.set_column(
        table.schema.get_field_index("label"), "label", [split.train_is_target]
    )
    train = replace(split.train, table=classes, label_names=("rest", "target"))

    def choose(epsilon: float, seed: int, how_many: int) -> list[int]:
        # Contributions are never negative, so replacing a unit moves a sum by √2 at most. That
        # doubles ρ, and either unit may bring new words.
        budget = Budget.within(epsilon, split.delta, selects=True) / 2
        found = noisy_words(train, budget, SeededNoise(seed)).words
        telling = _most_telling(found.counts.values, found.counts.scales.max(initial=0), how_many)
        return train.corpus.codes_of(found.words[index] for index in telling).tolist()

    return train.corpus.vocabulary.tolist(), choose


def _on_selected_words(split: Split, learn: Callable[[float, int, _Task], np.ndarray]) -> Fit:
    """Select features with half of ε and all of δ, and give the learner the other half."""
    words, choose = _chooser(split)
    # diffprivlib protects one row, so each unit gives one.
    kept = first_row_of_each_unit(split.train.units)
    # It also reads the classes off the data. Two fixed, empty rows make them public.
    is_target = np.append(split.train_is_target[kept], [0, 1])
    train = bag_of_words(split.train.words, words)[kept].minimum(1).tocsc()
    test = bag_of_words(split.test.words, words).minimum(1).tocsc()
    # With no word selected, a last column of zeros lets the learner find the prior.
    train.resize(len(is_target), len(words) + 1)
    test.resize(test.shape[0], len(words) + 1)

    def fit(epsilon: float, seed: int) -> np.ndarray:
        # Each feature thins out the budget. Under replace-one, the number of units is public.
        how_many = int(np.clip(math.sqrt(len(kept) * epsilon) / 8, 1, _MOST_FEATURES))
        chosen = choose(epsilon * _SELECTION_SHARE, derive_seed(seed, "features"), how_many)
        columns = chosen or [len(words)]
        task = _Task(train[:, columns], is_target, test[:, columns])
        return learn(epsilon * (1 - _SELECTION_SHARE), seed, task)

    return fit


def from_factory(split: Split, factory: Factory) -> Fit:
    return _on_selected_words(split, partial(_by_factory, factory))


def gaussian_nb(split: Split) -> Fit:
    return _on_selected_words(split, _naive_bayes)


def logistic_regression(split: Split) -> Fit:
    return _on_selected_words(split, _logistic)


def _by_factory(factory: Factory, epsilon: float, seed: int, task: _Task) -> np.ndarray:
    train, test = task.train.toarray("C"), task.test.toarray("C")
    return fit_and_score(factory, epsilon, seed, train, task.is_target, test)


def _naive_bayes(epsilon: float, seed: int, task: _Task) -> np.ndarray:
    if math.isinf(epsilon):
        rows, classes, times = sparse.distinct_rows(task.train, task.is_target)
        plain = GaussianNB().fit(rows.toarray(), classes, times)
        return np.diff(plain.predict_joint_log_proba(task.test.toarray())).ravel()
    # diffprivlib pays for a change to one class; a replaced row can change two.
    model = sparse.naive_bayes(task.train, task.is_target, epsilon / 2, seed)
    return task.test @ model.weights + model.intercepts


def _logistic(epsilon: float, seed: int, task: _Task) -> np.ndarray:
    test = sparse.unit_rows(task.test)
    if math.isinf(epsilon):
        rows, classes, times = sparse.distinct_rows(task.train, task.is_target)
        plain = LogisticRegression(fit_intercept=False).fit(sparse.unit_rows(rows), classes, times)
        return plain.decision_function(test)
    # The curvature term 2·ln(1 + C/4) then takes at most half of ε.
    largest_c = 4 * math.expm1(min(epsilon, 1) / 4)
    units = len(task.is_target) - 2  # without the two fixed rows
    c = min(1, _ROWS_AT_LIGHTEST_PENALTY / units, largest_c)
    return test @ sparse.logistic_weights(task.train, task.is_target, epsilon, seed, c)
