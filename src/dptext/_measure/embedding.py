"""Reviews as unit vectors, made from ja_ginza's public word vectors and nothing else.

Published classifiers name this recipe by RECIPE. A change needs a new name, with this one kept.

A review is the sum of its words' whitened vectors and hashed word indicators, scaled to length 1.
The whitening uses the public table alone, and lets equal noise do equal harm in every direction.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy import sparse

from dptext._text.tokens.vectors import load_vectors, whitened_vectors

RECIPE = "whitened-sum-1"
# Similar words can have opposite sentiment, so each row of the table also gets a coordinate that
# only a few others share.
_BUCKETS = 2048
_BUCKET_WEIGHT = 0.6
# The table lists the commonest words first; about this many of them are turned down.
_COMMON_WORDS = 10
_REVIEWS_AT_ONCE = 10_000
# Products are faster without repeated and unused words, but leaving them out takes memory.
_TOKENS_WORTH_A_COPY = 5_000_000


def dimensions() -> int:
    return load_vectors().shape[1] + _BUCKETS


class Embedding:
    """The matrix of review vectors, held as (reviews × words) times (words × dimensions).

    The study, whose models are never published, may trade precision for speed.
    """

    def __init__(self, vector_rows: pa.ChunkedArray, precision: type = np.float64) -> None:
        lists = [chunk for chunk in vector_rows.chunks if len(chunk)]
        tokens = [chunk.flatten().to_numpy() for chunk in lists]
        is_used = np.zeros(len(load_vectors()), bool)
        for rows in tokens:
            is_used[rows] = True
        used = self._used = np.flatnonzero(is_used)
        emphasis = (used + 2) / (used + 2 + _COMMON_WORDS)
        self._vectors = (whitened_vectors(used) * emphasis[:, None]).astype(precision)
        self._buckets = sparse.csr_array(
            (_BUCKET_WEIGHT * emphasis, (np.arange(len(used)), used % _BUCKETS)),
            (len(used), _BUCKETS),
            dtype=precision,
        )
        self.centred_dimensions = self._vectors.shape[1]

        # The blocks share Arrow's memory, and one array of ones.
        ones: np.ndarray = np.ones(max(map(len, tokens), default=0), precision)
        self._blocks = []
        for chunk, rows in zip(lists, tokens, strict=True):
            block = sparse.csr_array((len(chunk), len(is_used)), dtype=precision)
            offsets = chunk.offsets.to_numpy()
            block.data, block.indices, block.indptr = ones[: len(rows)], rows, offsets - offsets[0]
            self._blocks.append(block)
        self._starts = np.cumsum([0, *map(len, lists)])
        self._width = len(is_used)
        if sum(map(len, tokens)) < _TOKENS_WORTH_A_COPY:
            self._blocks = [block[:, used] for block in self._blocks]
            self._used, self._width = np.arange(len(used)), len(used)
            for block in self._blocks:
                block.sum_duplicates()

        squared = np.concatenate([np.zeros(0, precision), *self._squared_lengths()])
        # A review without a known word stays the zero vector.
        self.squared_norms: np.ndarray = (squared > 0).astype(precision)
        self._scaling = (np.where(squared > 0, squared, 1) ** -0.5)[:, None]

    def _squared_lengths(self) -> Iterator[np.ndarray]:
        for block in self._blocks:
            for start in range(0, block.shape[0], _REVIEWS_AT_ONCE):
                reviews = block[start : start + _REVIEWS_AT_ONCE][:, self._used]
                dense, hashed = reviews @ self._vectors, reviews @ self._buckets
                yield np.einsum("ij,ij->i", dense, dense) + hashed.power(2).sum(axis=1)

    def times(self, weights: np.ndarray) -> np.ndarray:
        """From dimensions × columns to reviews × columns."""
        dense, hashed = np.split(weights.astype(self._vectors.dtype), [self.centred_dimensions])
        per_word = np.zeros((self._width, weights.shape[1]), dense.dtype)
        per_word[self._used] = self._vectors @ dense + self._buckets @ hashed
        sums = np.concatenate([per_word[:0], *(block @ per_word for block in self._blocks)])
        sums *= self._scaling
        return sums

    def weighted_sum(self, factors: np.ndarray) -> np.ndarray:
        """From reviews × columns to dimensions × columns."""
        scaled = factors * self._scaling
        per_word = np.zeros((self._width, factors.shape[1]), scaled.dtype)
        for block, start in zip(self._blocks, self._starts, strict=False):
            per_word += block.T @ scaled[start : start + block.shape[0]]
        per_word = per_word[self._used]
        return np.concatenate([self._vectors.T @ per_word, self._buckets.T @ per_word])
