"""What the coder sees of a piece: its characters, words, pairs of words and word vectors.

Stored classifiers depend on all of this by way of the stance model. See `STANCE_MODEL`.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse

from dptext._text.meaning.clauses import Clauses
from dptext._text.tokens.lexicon import find_rows
from dptext._text.tokens.table import NO_VECTOR
from dptext._text.tokens.vectors import whitened_vectors

# The vector table lists the commonest words first. About this many of them are turned down.
_COMMON_WORDS = 100
_MIXING = 0x9E3779B1


class Bag(NamedTuple):
    """Pieces × features, held as (pieces × items) @ (items × features), since items repeat.

    A feature is known by a 32-bit hash. `keys` holds that of each column.
    """

    uses: sparse.csr_array
    features: sparse.csr_array
    keys: np.ndarray


@lru_cache(maxsize=2**17)
def _keys_of(surface: str, normal: str, is_content: bool, is_negated: bool) -> tuple[int, ...]:
    """The features of one word. The first names the word itself, negated or not."""
    names = [f"letter {letter}" for letter in surface]
    names += [f"letters {surface[at : at + 2]}" for at in range(len(surface) - 1)]
    if is_content:
        names.append(f"content {normal}")
    if is_negated:
        names = [f"not {name}" for name in names]
    return tuple(crc32(name.encode()) for name in [f"word {normal}", *names])


class PieceEvidence:
    """The features of every piece of a batch. An item is a distinct word, negated or not."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses
        words, surface, normal = clauses.words, clauses.surface, clauses.normal
        is_content = clauses.is_content
        described = (
            surface.codes[words],
            normal.codes[words],
            is_content,
            is_content & clauses.is_negated,
        )
        shape = max(len(surface.distinct), 1), max(len(normal.distinct), 1), 2, 2
        self._item_of_word, items = pd.factorize(np.ravel_multi_index(described, shape))
        surfaces, normals, content, negated = np.unravel_index(items, shape)
        self._surfaces = [surface.distinct[code] for code in surfaces]
        self._normals = [normal.distinct[code] for code in normals]
        self._is_content, self._is_negated = content == 1, negated == 1

    def _uses(self, item_of_word: np.ndarray, n_items: int) -> sparse.csr_array:
        ones = np.ones(len(item_of_word), np.float32)
        starts = np.searchsorted(self.clauses.piece_of_word, np.arange(self.clauses.n_pieces + 1))
        return sparse.csr_array((ones, item_of_word, starts), (self.clauses.n_pieces, n_items))

    @cached_property
    def _keys_of_items(self) -> list[tuple[int, ...]]:
        flags = self._is_content.tolist(), self._is_negated.tolist()
        return list(map(_keys_of, self._surfaces, self._normals, *flags))

    @cached_property
    def words(self) -> Bag:
        """Each word's letters, its dictionary form, and whether it is denied."""
        listed = self._keys_of_items
        columns, keys = pd.factorize(np.array([key for own in listed for key in own], np.int64))
        starts = np.cumsum([0, *map(len, listed)])
        ones = np.ones(len(columns), np.float32)
        features = sparse.csr_array((ones, columns, starts), (len(listed), len(keys)))
        return Bag(self._uses(self._item_of_word, len(listed)), features, keys)

    @cached_property
    def neighbours(self) -> Bag:
        """Each word with the next, or with the end of its piece. These show the grammar."""
        own = np.array([keys[0] for keys in self._keys_of_items], np.uint32)[self._item_of_word]
        following = np.roll(own, -1)
        following[np.diff(self.clauses.piece_of_word, append=-1) != 0] = 0
        pairs, keys = pd.factorize(own * np.uint32(_MIXING) + following)
        features = sparse.eye_array(len(keys), dtype=np.float32, format="csr")
        return Bag(self._uses(pairs, len(keys)), features, keys.astype(np.int64))

    @cached_property
    def vectors(self) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """For the content words that have a vector: pieces × words, their vectors, and which of
        them are negated."""
        rows = find_rows(self._normals)
        rows = np.where(rows == NO_VECTOR, find_rows(self._surfaces), rows)
        items = np.flatnonzero(self._is_content & (rows != NO_VECTOR))
        emphasis = (rows[items] + 2) / (rows[items] + 2 + _COMMON_WORDS)
        vectors = whitened_vectors(rows[items]) * emphasis[:, None]
        return self.words.uses[:, items], vectors, self._is_negated[items]
