"""Contribution bounds: how much one unit (an author, or else a review) can put into a statistic.

Units are integer codes. What a unit contributes depends on its own rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from pandas.util import hash_array

# Sums of multiples of this are exact in floating point, so rounding cannot add sensitivity.
_GRAIN = 2.0**-24


@dataclass(frozen=True)
class BoundedCounts:
    words: list[str]  # sorted, so that their order says nothing about the rows
    counts: np.ndarray  # words × labels; a unit adds 1 to at most `limit` cells
    totals: np.ndarray  # per label; a unit adds at most 1 in all
    limit: int


def round_toward_zero(values: np.ndarray) -> np.ndarray:
    return np.trunc(values / _GRAIN) * _GRAIN


def row_weights(units: np.ndarray) -> np.ndarray:
    """Weights that sum to at most 1 over each unit's rows."""
    return round_toward_zero(1 / np.bincount(units)[units])


def _lots(word_hashes: np.ndarray, labels: np.ndarray, units: np.ndarray) -> np.ndarray:
    """An order for each unit's pairs that favours no word, drawn from that unit's pairs alone."""
    pairs = hash_array(word_hashes + labels.astype(np.uint64))
    per_unit = np.zeros(units.max(initial=0) + 1, np.uint64)
    np.add.at(per_unit, units, pairs)
    return hash_array(pairs ^ hash_array(per_unit)[units])


def bound_words(
    words: Sequence[Sequence[str]],
    labels: np.ndarray,
    units: np.ndarray,
    n_labels: int,
    limit: int,
) -> BoundedCounts:
    """Count the units behind each (word, label), keeping each unit's `limit` most used pairs."""
    lengths = np.fromiter(map(len, words), dtype=np.int64, count=len(words))
    rows = np.repeat(np.arange(len(words)), lengths)
    codes, vocabulary = pd.factorize(np.fromiter(chain.from_iterable(words), object), sort=True)
    cells = codes * n_labels + labels[rows]
    n_cells = len(vocabulary) * n_labels

    pairs = units[rows].astype(np.int64) * n_cells + cells
    _, first, uses = np.unique(pairs, return_index=True, return_counts=True)
    lots = _lots(hash_array(vocabulary)[codes[first]], labels[rows[first]], units[rows[first]])
    order = first[np.lexsort((lots, -uses, units[rows[first]]))]
    owners = units[rows[order]]
    rank_in_unit = np.arange(len(order)) - np.searchsorted(owners, owners)
    counts = np.bincount(cells[order[rank_in_unit < limit]], minlength=n_cells)
    counts = counts.reshape(-1, n_labels)

    # A word that the bound cut must go altogether, or it would get a chance at selection.
    kept = counts.any(axis=1)
    totals = np.bincount(labels, weights=row_weights(units), minlength=n_labels)
    return BoundedCounts(list(vocabulary[kept]), counts[kept], totals, limit)


def first_row_of_each_unit(units: np.ndarray) -> np.ndarray:
    return np.sort(np.unique(units, return_index=True)[1])
