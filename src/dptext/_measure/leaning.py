"""The classifier's features: a review's vector, after the public stance model's score of it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dptext._input.labels import label_meanings
from dptext._measure.embedding import RECIPE, Embedding
from dptext._text.meaning.stances import STANCE_MODEL

# Published classifiers name their features. A change needs a new name, with this one kept.
LEANING_RECIPE = f"{STANCE_MODEL}+{RECIPE}"
_SCALE = 0.5  # of the leaning, beside a vector of length 1
_STARTING_WEIGHT = 5.0


class LeaningEmbedding:
    """The matrix of features, known through its products. The leaning is its first column."""

    def __init__(
        self, leanings: np.ndarray, vector_rows: pa.ChunkedArray, precision: type = np.float64
    ) -> None:
        self._embedding = Embedding(vector_rows, precision)
        self._column = (_SCALE * leanings).astype(precision)
        self.squared_norms = self._embedding.squared_norms + self._column**2
        self.centred_dimensions = 1 + self._embedding.centred_dimensions

    def times(self, weights: np.ndarray) -> np.ndarray:
        """From dimensions × columns to reviews × columns."""
        scores = self._embedding.times(weights[1:])
        scores += np.outer(self._column, weights[0])
        return scores

    def weighted_sum(self, factors: np.ndarray) -> np.ndarray:
        """From reviews × columns to dimensions × columns."""
        return np.vstack([self._column @ factors, self._embedding.weighted_sum(factors)])


def starting_weights(labels: Sequence[str], target: int | None) -> np.ndarray:
    """For each output, the weight of the leaning before any data is seen.

    It is 0 where the label's own words do not say that it is praise or a complaint.
    """
    signs = np.array(
        [{"positive": 1, "negative": -1}.get(str(each), 0) for each in label_meanings(labels)]
    )
    return _STARTING_WEIGHT * (signs / 2 if target is None else signs[[target]])
