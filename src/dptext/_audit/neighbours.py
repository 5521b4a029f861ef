"""Exact nearest neighbours among the real rows, with their ties."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dptext._audit.rows import TokenRows, row_identities

_NEIGHBOURHOOD = 20
_TIE_TOLERANCE = 1e-5
# A row that is equally close to more distinct rows than this points at nobody.
_MOST_TIES = 2_000


@dataclass(frozen=True)
class Nearest:
    """Per query: distances to the two closest distinct rows, and the number of the closest."""

    first: np.ndarray
    second: np.ndarray
    row: np.ndarray


@dataclass(frozen=True)
class Neighbours:
    train: Nearest
    real: Nearest  # training and held-out rows together
    radius: np.ndarray  # mean distance to the closest distinct real rows: large where rows are rare
    chance: np.ndarray  # of a real row being the query, if its cells were independent
    ties: sparse.csr_array  # queries × distinct real rows, marking all that are closest


def _smallest(distances: np.ndarray, count: int) -> np.ndarray:
    """Each row's `count` smallest distances in order. Rows that do not exist are 1 away."""
    lacking = count - distances.shape[1]
    if lacking > 0:
        distances = np.pad(distances, ((0, 0), (0, lacking)), constant_values=1)
    return np.sort(np.partition(distances, count - 1, axis=1)[:, :count], axis=1)


def _two_smallest(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's smallest distance, the next, and the place of the smallest, which is spoiled."""
    at = np.arange(len(distances)), distances.argmin(axis=1)
    first = distances[at]
    distances[at] = 1
    return first, distances.min(axis=1), at[1]


class RealIndex:
    """The distinct real rows. Those in the training table come first."""

    def __init__(self, rows: TokenRows, in_train: np.ndarray) -> None:
        self.identities = row_identities(rows.tokens)
        _, first, inverse = np.unique(self.identities, return_index=True, return_inverse=True)
        trained = np.bincount(inverse, in_train) > 0
        order = np.argsort(~trained, kind="stable")
        self.distinct_of_row = np.argsort(order)[inverse]
        self.copies = np.bincount(self.distinct_of_row)
        self._distinct = rows.take(first[order])
        self._surprisal = rows.token_surprisal().astype(float)
        self._train_rows = int(trained.sum())
        # Among rows that tie, the one with the lowest hash is "the closest", whichever its table.
        self._hash_rank = order
        self._gaps = np.full((len(first), 2), np.nan)

    def search(self, queries: TokenRows) -> Neighbours:
        distinct, place = queries.distinct()
        parts = []
        for distances in distinct.distances(self._distinct):
            real = _smallest(distances, _NEIGHBOURHOOD)
            real_row, ties, column = self._ties(distances <= real[:, :1] * (1 + _TIE_TOLERANCE))
            first, second, train_row = _two_smallest(distances[:, : self._train_rows])
            parts.append((real, real_row, ties, column, first, second, train_row))
        real, real_row, ties, column, first, second, train_row = map(
            np.concatenate, zip(*parts, strict=True)
        )
        real = real[place].astype(float)
        return Neighbours(
            train=Nearest(
                first[place].astype(float), second[place].astype(float), train_row[place]
            ),
            real=Nearest(real[:, 0], real[:, 1], real_row[place]),
            radius=real.mean(axis=1),
            chance=np.exp(-(queries.tokens @ self._surprisal)),
            ties=sparse.csr_array(
                (np.ones(len(column), bool), column, np.append(0, np.cumsum(ties))),
                shape=(len(distinct), len(self._distinct)),
            )[place],
        )

    def _ties(self, tied: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each query's closest row and number of ties, then the tied rows of all queries."""
        rows = [marks.nonzero()[0] for marks in tied]
        closest = np.array([row[self._hash_rank[row].argmin()] for row in rows])
        kept = [row if len(row) <= _MOST_TIES else row[:0] for row in rows]
        return closest, np.array([len(row) for row in kept]), np.concatenate(kept)

    def gaps(self, distinct_rows: np.ndarray, *, within_train: bool) -> np.ndarray:
        """The distance from each of these real rows to its own closest other row."""
        unseen = np.unique(distinct_rows[np.isnan(self._gaps[distinct_rows, 0])])
        done = 0
        for distances in self._distinct.take(unseen).distances(self._distinct):
            rows = unseen[done : done + len(distances)]
            distances[np.arange(len(rows)), rows] = 1
            self._gaps[rows, 0] = distances.min(axis=1)
            self._gaps[rows, 1] = distances[:, : self._train_rows].min(axis=1)
            done += len(rows)
        return self._gaps[distinct_rows, int(within_train)]
