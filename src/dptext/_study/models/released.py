"""The two classifiers that a release can hold, as models of the study."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from dptext._measure.leaning import LeaningEmbedding, starting_weights
from dptext._measure.naive_bayes import naive_bayes
from dptext._privacy.accountant import sole_allowance
from dptext._privacy.budget import Budget
from dptext._privacy.logistic import private_logistic
from dptext._privacy.noise import SeededNoise
from dptext._study.models.split import Fit, Split
from dptext._study.rows import Rows
from dptext._study.word_counts import noisy_words

_ROWS_TIMES_MODELS_AT_ONCE = 4_000_000


def count_nb(split: Split) -> Fit:
    def fit(epsilon: float, seed: int) -> np.ndarray:
        budget = Budget.within(epsilon, split.delta, selects=True)
        found = noisy_words(split.train, budget, SeededNoise(seed))
        model = naive_bayes(found, split.target)
        return split.test.corpus.weighed(found.words.words, model.weights)[:, 0] + model.intercepts

    return fit


def _features(rows: Rows) -> LeaningEmbedding:
    leanings = pc.list_flatten(rows.table["leaning"]).to_numpy()
    return LeaningEmbedding(leanings, rows.table["vector_rows"], np.float32)


class VectorFits:
    """A Fit that can also do many ε at once, which is several times faster."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._train = _features(split.train)
        self._test = _features(split.test)

    def __call__(self, epsilon: float, seed: int) -> np.ndarray:
        return self.together([(epsilon, seed)])[0]

    def together(self, cells: Sequence[tuple[float, int]]) -> list[np.ndarray]:
        """The scores of the test rows, for each pair of ε and seed."""
        split = self._split
        targets = split.train_is_target[:, None] > 0
        allowances = [
            sole_allowance(Budget.within(epsilon, split.delta, selects=False), SeededNoise(seed))
            for epsilon, seed in cells
        ]
        at_once = max(_ROWS_TIMES_MODELS_AT_ONCE // len(targets), 1)
        start_from = starting_weights(split.rows.label_names, split.target)
        scores = []
        for start in range(0, len(cells), at_once):
            batch = allowances[start : start + at_once]
            for model in private_logistic(
                self._train, targets, split.train.units, batch, first_weights=start_from
            ):
                scores.append(self._test.times(model.weights)[:, 0] + model.intercepts)
        return scores
