"""The features that ja_ginza's network reads from a word: hashed spelling, shape and vector."""

from itertools import groupby

import numpy as np

from dptext._text.tokens.lexicon import find_rows, string_keys
from dptext._text.tokens.table import NO_VECTOR
from dptext._text.tokens.vectors import load_vectors

_LONG_WORD = 100
_LONGEST_SHAPE_RUN = 4


class WordFeatures:
    def __init__(self, tables: list[tuple[np.ndarray, int]], projection: np.ndarray) -> None:
        """`tables` holds the weights and hash seed for spellings, then for shapes."""
        self._spellings, self._shapes = tables
        self._projection = projection

    def __call__(self, words: list[str]) -> np.ndarray:
        rows = find_rows(words)
        vectors = load_vectors()[rows]
        vectors[rows == NO_VECTOR] = 0
        return np.hstack(
            [
                _hash_embed(words, *self._spellings),
                _hash_embed([word_shape(word) for word in words], *self._shapes),
                vectors @ self._projection.T,
            ]
        )


def word_shape(word: str) -> str:
    """spaCy's shape of a word: "Wi-Fi" is "Xx-Xx"."""
    if len(word) >= _LONG_WORD:
        return "LONG"
    runs = groupby(map(_character_shape, word))
    return "".join("".join(run)[:_LONGEST_SHAPE_RUN] for _, run in runs)


def _character_shape(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "d" if character.isdigit() else character


def _hash_embed(strings: list[str], table: np.ndarray, seed: int) -> np.ndarray:
    """The sum of the four table rows that a string's key hashes to."""
    from thinc.backends.numpy_ops import NumpyOps  # only the `ginza` tagger pays for this import

    return table[NumpyOps().hash(string_keys(strings), seed).T % len(table)].sum(axis=0)
