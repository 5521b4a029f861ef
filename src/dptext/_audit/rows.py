"""Rows in the form that the measures compare, whatever kind of table they came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

# Small enough for the processor's cache; a whole matrix of distances is never held.
_CELLS_IN_A_BLOCK = 2**18
# Adding a whole row is quicker than adding at scattered places, if more than this share are hit.
_DENSE_SHARE = 1 / 20
# Scaled numbers are kept within -2..2, so this is at least one whole range from all of them.
MISSING_NUMBER = 4.0

Features: TypeAlias = np.ndarray | sparse.csr_array


def blocks(queries: int, references: int) -> Iterator[slice]:
    step = max(1, _CELLS_IN_A_BLOCK // max(1, references))
    return (slice(start, start + step) for start in range(0, queries, step))


def row_identities(tokens: sparse.csr_array) -> np.ndarray:
    """A 64-bit hash that is equal for rows with the same tokens."""
    keys = np.random.default_rng(0).integers(2**64, size=tokens.shape[1], dtype=np.uint64)
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(keys[tokens.indices])])
    return np.diff(running[tokens.indptr])


@dataclass(frozen=True)
class TokenRows:
    """Rows as sets of tokens (words, or the values of cells), at the Jaccard distance."""

    tokens: sparse.csr_array  # rows × tokens, float32 ones

    def __len__(self) -> int:
        return self.tokens.shape[0]

    def take(self, index: np.ndarray) -> Self:
        return replace(
            self, **{part.name: getattr(self, part.name)[index] for part in fields(self)}
        )

    def distinct(self) -> tuple[Self, np.ndarray]:
        """Each different row once, and where among those each of these rows is."""
        _, first, place = np.unique(
            row_identities(self.tokens), return_index=True, return_inverse=True
        )
        return self.take(first), place

    def token_surprisal(self) -> np.ndarray:
        """Minus the log of the share of these rows that hold each token."""
        uses = np.bincount(self.tokens.indices, minlength=self.tokens.shape[1])
        return np.log(len(self) / np.maximum(uses, 1)).astype(np.float32)

    def overlaps(self, references: Self, weights: np.ndarray) -> Iterator[np.ndarray]:
        """The total weight of shared tokens, in blocks of these rows × all references."""
        by_token = references.tokens.tocsc()

        @cache
        def addition(token: int) -> tuple[slice | np.ndarray, np.ndarray]:
            holders = by_token.indices[by_token.indptr[token] : by_token.indptr[token + 1]]
            if len(holders) < _DENSE_SHARE * len(references):
                return holders.astype(np.intp), weights[token]
            spread = np.zeros(len(references), np.float32)
            spread[holders] = weights[token]
            return slice(None), spread

        tokens, bounds = self.tokens.indices.tolist(), self.tokens.indptr.tolist()
        for block in blocks(len(self), len(references)):
            rows = range(len(self))[block]
            shared = np.zeros((len(rows), len(references)), np.float32)
            for row, total in zip(rows, shared, strict=True):
                for where, amount in map(addition, tokens[bounds[row] : bounds[row + 1]]):
                    total[where] += amount
            yield shared

    def distances(self, references: Self) -> Iterator[np.ndarray]:
        """Distances from 0 to 1, in blocks of these rows × all references."""
        sizes = np.diff(self.tokens.indptr).astype(np.float32)[:, None]
        reference_sizes = np.diff(references.tokens.indptr).astype(np.float32)
        done = 0
        for shared in self.overlaps(references, np.ones(self.tokens.shape[1], np.float32)):
            union = sizes[done : done + len(shared)] + reference_sizes
            union -= shared
            shared /= union
            done += len(shared)
            yield np.subtract(1, shared, out=shared)


@dataclass(frozen=True)
class TableRows(TokenRows):
    """Rows of numbers and categories, at Gower's distance: the mean of the columns' differences."""

    numbers: np.ndarray  # rows × columns, float32, in units of the real range
    categories: np.ndarray  # rows × columns, integer codes

    def distances(self, references: Self) -> Iterator[np.ndarray]:
        numbers = np.ascontiguousarray(references.numbers.T)
        categories = np.ascontiguousarray(references.categories.T)
        columns = len(numbers) + len(categories)
        ceiling = np.ones(len(references), np.float32)
        for block in blocks(len(self), len(references)):
            shape = (len(self.numbers[block]), len(references))
            unequal = np.zeros(shape, np.min_scalar_type(columns))
            for ours, theirs in zip(self.categories[block].T, categories, strict=True):
                unequal += (ours[:, None] != theirs).view(np.uint8)
            total, gap = unequal.astype(np.float32), np.empty(shape, np.float32)
            for ours, theirs in zip(self.numbers[block].T, numbers, strict=True):
                np.abs(np.subtract(ours[:, None], theirs, out=gap), out=gap)
                total += np.minimum(gap, ceiling, out=gap)
            total /= columns
            yield total


@dataclass(frozen=True)
class Records:
    """Everything that the measures read from one table. Codes agree between tables."""

    rows: TokenRows
    # What an attacker is assumed to know: a code per distinct combination, and the forest's input.
    known: np.ndarray
    known_features: Features | None = None
    secret: np.ndarray | None = None  # class codes, -1 if empty
    # Of a synthetic table, by column of ids or texts: real rows × the ways in which they reappear.
    reused: dict[str, np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)
