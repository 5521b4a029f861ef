"""How useful synthetic keyword rows are, beside what the training rows themselves achieve."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from dptext._audit.groups import Z
from dptext._audit.verdicts import COLUMNS, Bracketed
from dptext._pages.wording import Language, Wording
from dptext._study.synthetic.keyword_rows import KeywordRows, Vocabulary

_RESAMPLES = 50


def _pairs(rows: KeywordRows, vocabulary_size: int) -> np.ndarray:
    """Rows × pairs of places: a code for each pair of words, -1 where a place is empty."""
    words = np.sort(rows.words, axis=1).astype(np.int64)
    first, second = np.triu_indices(words.shape[1], 1)
    return np.where(words[:, first] >= 0, words[:, first] * vocabulary_size + words[:, second], -1)


def _estimate(values: np.ndarray) -> Bracketed:
    """From the value on the held-out rows, followed by its values on resampled people."""
    half = Z * np.nanstd(values[1:])
    return Bracketed(values[0], values[0] - half, values[0] + half).clipped(0, 1)


class _Distribution:
    """The held-out rows' distribution of some item, once for each weighting of those rows."""

    def __init__(self, items: np.ndarray, weights: np.ndarray) -> None:
        rows, places = np.nonzero(items >= 0)
        self._items, position = np.unique(items[rows, places], return_inverse=True)
        uses = sparse.csr_array(
            (np.ones(len(rows), np.float32), (position, rows)), (len(self._items), len(items))
        )
        self._shares = uses @ weights
        self._shares /= np.maximum(self._shares.sum(axis=0), 1)

    def distances(self, items: np.ndarray) -> np.ndarray:
        """Total variation: 1 less the mass that both distributions have in common."""
        if not len(self._items):
            return np.full(self._shares.shape[1], np.nan)
        theirs, counts = np.unique(items[items >= 0], return_counts=True)
        _, here, there = np.intersect1d(self._items, theirs, True, return_indices=True)
        return 1 - np.minimum(self._shares[here], counts[there, None] / counts.sum()).sum(axis=0)


class Utility:
    """Scores against the held-out rows, with intervals from resampling their people."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        train: KeywordRows,
        holdout: KeywordRows,
        holdout_units: np.ndarray,
        target: int,
        rng: np.random.Generator,
    ) -> None:
        self._vocabulary, self._target = vocabulary, target
        people, person = np.unique(holdout_units, return_inverse=True)
        draws = rng.poisson(1, (len(people), _RESAMPLES)).astype(np.float32)
        self._weights = np.insert(draws, 0, 1, axis=1)[person]
        self._bag, self._truth = vocabulary.bag_of_words(holdout), holdout.labels == target
        self._words = _Distribution(holdout.words, self._weights)
        self._pairs = _Distribution(_pairs(holdout, len(vocabulary.words)), self._weights)
        self._baselines = {name: values[0] for name, values in self._scores(train).items()}

    def table(self, synthetic: KeywordRows, language: Language) -> pd.DataFrame:
        rows = []
        for name, values in self._scores(synthetic).items():
            if np.isnan(values[0]):
                reason = "one_class" if name == "utility_auc" else "nothing_held_out"
                result = {"note": Wording(language)(f"audit.notes.{reason}")}
            else:
                result = {**_estimate(values)._asdict(), "note": ""}
            rows.append(
                {"measure": name, "verdict": "", "baseline": self._baselines[name], **result}
            )
        return pd.DataFrame(rows, columns=COLUMNS)

    def _scores(self, rows: KeywordRows) -> dict[str, np.ndarray]:
        return {
            "utility_auc": self._aucs(rows),
            "word_distance": self._words.distances(rows.words),
            "pair_distance": self._pairs.distances(_pairs(rows, len(self._vocabulary.words))),
        }

    def _aucs(self, rows: KeywordRows) -> np.ndarray:
        is_target = rows.labels == self._target
        scores = np.zeros(len(self._truth))
        if 0 < is_target.sum() < len(rows) and len(scores):
            model = LogisticRegression(solver="liblinear", random_state=0)
            model.fit(self._vocabulary.bag_of_words(rows), is_target)
            scores = model.decision_function(self._bag)
        levels, level = np.unique(scores, return_inverse=True)
        targets, others = (
            sparse.csr_array((side, (level, np.arange(len(level)))), (len(levels), len(level)))
            @ self._weights.astype(float)
            for side in (self._truth, ~self._truth)
        )
        wins = (targets * (np.cumsum(others, axis=0) - others / 2)).sum(axis=0)
        pairs = targets.sum(axis=0) * others.sum(axis=0)
        return wins / np.where(pairs > 0, pairs, np.nan)
