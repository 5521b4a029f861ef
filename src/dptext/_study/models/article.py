"""The article's classifiers, as its code has them. docs/privacy.md lists their faults."""

import math
from collections import Counter
from functools import lru_cache
from typing import Any

import diffprivlib.models as private
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from dptext._errors import DptextError
from dptext._study.models.estimators import Factory, fit_and_score
from dptext._study.models.split import Fit, Split, bag_of_words
from dptext._study.rows import Rows

_MIN_SHARE_OF_REVIEWS = 0.01


@lru_cache(maxsize=1)
def features(rows: Rows) -> np.ndarray:
    """Counts of the words in at least 1% of all reviews, test rows included."""
    reviews_using = Counter(word for review in rows.words for word in set(review))
    least = _MIN_SHARE_OF_REVIEWS * len(rows)
    vocabulary = sorted(word for word, count in reviews_using.items() if count >= least)
    if not vocabulary:
        raise DptextError(
            "Empty vocabulary: no word occurs in 1% of the reviews, as method `article` needs. "
            "Use `methods: [corrected]`."
        )
    return bag_of_words(rows.words, vocabulary).astype(np.uint8).toarray()


def from_factory(split: Split, factory: Factory) -> Fit:
    table = features(split.rows)
    train, test = table[~split.in_test], table[split.in_test].astype(float)
    # With equal rows side by side, the processor predicts the fit's branches.
    word_patterns = np.packbits(train > 0, axis=1)
    order = np.lexsort(np.vstack([word_patterns.T, split.train_is_target]))
    train, is_target = train[order].astype(float), split.train_is_target[order]
    return lambda epsilon, seed: fit_and_score(factory, epsilon, seed, train, is_target, test)


def gaussian_nb(split: Split) -> Fit:
    def factory(epsilon: float, n_features: int, seed: int) -> Any:
        if math.isinf(epsilon):
            return GaussianNB()
        bounds = np.zeros(n_features), np.ones(n_features)
        return private.GaussianNB(epsilon=epsilon, bounds=bounds, random_state=seed)

    return from_factory(split, factory)


def logistic_regression(split: Split) -> Fit:
    def factory(epsilon: float, n_features: int, seed: int) -> Any:
        if math.isinf(epsilon):
            return LogisticRegression()
        norm = math.sqrt(n_features)
        return private.LogisticRegression(epsilon=epsilon, data_norm=norm, random_state=seed)

    return from_factory(split, factory)
