"""Counts of units over public cells. Every cell gets noise, empty ones too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np
from scipy import sparse

from dptext._privacy.accountant import Allowance
from dptext._privacy.bounds import Bounds, choose_bounds
from dptext._privacy.clipping import Clip, Repeats, owners_of
from dptext._privacy.contributions import round_toward_zero, row_weights
from dptext._privacy.noisy import Noisy

_Block = TypeVar("_Block")

_ENTRIES_KEPT = 5_000_000  # between the two passes; further blocks are made again
_SIZES_SHARE = 0.04
_SIZES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 23, 32, 45, 64, 100, 150, 250, 400, 700, 1250])


def private_totals(
    cells: np.ndarray,
    n_cells: int,
    units: np.ndarray,
    allowance: Allowance,
    statistic: str = "totals",
) -> Noisy:
    """The units in each cell, given each row's cell. A unit is divided equally among its rows."""
    return allowance.gaussian(statistic, np.bincount(cells, row_weights(units), n_cells))


def private_members(
    cells: np.ndarray, n_cells: int, units: np.ndarray, allowance: Allowance
) -> tuple[Noisy, Noisy]:
    """The units in each cell, where few lie in several, and the most that any count falls short.

    A unit in t cells gives 1/t to each, and the 1 - 1/t that each misses to one spare cell.
    """
    unit, cell = np.divmod(np.unique(units.astype(np.int64) * n_cells + cells), n_cells)
    sizes = np.bincount(unit)
    missed = round_toward_zero(1 - 1 / sizes[sizes > 0]).sum()
    sums = np.append(np.bincount(cell, row_weights(unit), n_cells), missed)
    noisy = allowance.gaussian("totals", sums)
    return Noisy(noisy.values[:-1], noisy.scale), noisy[-1]


def private_counts(
    blocks: Sequence[_Block],
    cells_of: Callable[[_Block], sparse.csr_array],
    typical: np.ndarray,
    allowance: Allowance,
    most: int = _SIZES[-1],
    repeats: Repeats = "never",
    statistic: str = "counts",
) -> Noisy:
    """The sum over units of items × strata, with units that fill many cells turned down.

    `cells_of` gives a block's units × cells, with values from 0 to 1; the stratum, such as the
    label, varies fastest. There is at least one block. Each stratum gets a bound of its own, at
    most `most`: the smallest that harms a count of its `typical` size less than the noise does.
    `statistic` names the draw on the privacy label.
    """
    n_strata = len(typical)
    if not allowance.scale:
        exact = sum(cells_of(block).sum(axis=0, dtype=float) for block in blocks)
        return allowance.gaussian(statistic, np.reshape(exact, (-1, n_strata)))
    for_sizes = _SIZES_SHARE * min(n_strata, 2)
    for_bounds, for_counts = allowance.split(for_sizes, 1 - for_sizes)
    matrices = Remade(blocks, cells_of)
    bounds = private_bounds(matrices, typical, most, for_counts.scale, for_bounds)
    clip = Clip(*bounds, repeats, np.ones((matrices.n_cells // n_strata, n_strata)))
    sums = np.sum([clip.sums(matrix)[0] for matrix in matrices], axis=0)
    return clip.estimates(for_counts.gaussian(statistic, sums))


class Remade(Generic[_Block]):
    """The blocks' matrices, for several passes. Those that memory allows are made only once."""

    def __init__(
        self, blocks: Sequence[_Block], cells_of: Callable[[_Block], sparse.csr_array]
    ) -> None:
        self._blocks, self._cells_of = blocks, cells_of
        self._kept = [cells_of(blocks[0])]
        self.n_cells = self._kept[0].shape[1]

    def __iter__(self) -> Iterator[sparse.csr_array]:
        yield from self._kept
        for matrix in map(self._cells_of, self._blocks[len(self._kept) :]):
            if sum(each.nnz for each in self._kept) < _ENTRIES_KEPT:
                self._kept.append(matrix)
            yield matrix


def private_bounds(
    matrices: Iterable[sparse.csr_array],
    typical: np.ndarray,
    most: int,
    scale: float,
    allowance: Allowance,
    leaves_room: bool = False,
) -> Bounds:
    """Spend `allowance` on histograms of the units' sizes, and pass them to `choose_bounds`."""
    sizes = np.append(_SIZES[most > _SIZES], max(most, 1))
    overall, by_stratum = np.zeros(len(sizes)), np.zeros((len(typical), len(sizes)))
    for matrix in matrices:
        _add_sizes(matrix, sizes, overall, by_stratum)
    noisy_by_stratum = None
    if len(typical) > 1:
        allowance, for_strata = allowance.split(1, 1)
        noisy_by_stratum = for_strata.gaussian("sizes", by_stratum)
    noisy_overall = allowance.gaussian("sizes", overall)
    return choose_bounds(noisy_overall, noisy_by_stratum, sizes, typical, scale, leaves_room)


def _add_sizes(
    matrix: sparse.csr_array, sizes: np.ndarray, overall: np.ndarray, by_stratum: np.ndarray
) -> None:
    """Add the units to histograms of their squared lengths: one of all, and one for each stratum.

    In the second, a unit's 1 is divided among its strata.
    """
    owners, squares = owners_of(matrix), np.square(matrix.data, dtype=float)
    squared_lengths = np.bincount(owners, squares)
    bins = np.searchsorted(sizes[:-1], squared_lengths - 1e-9)
    overall += np.bincount(bins[squared_lengths > 0], minlength=len(sizes))
    if len(by_stratum) > 1:
        cells = matrix.indices % len(by_stratum) * len(sizes) + bins[owners]
        shares = squares / np.where(squared_lengths > 0, squared_lengths, 1)[owners]
        added = np.bincount(cells, round_toward_zero(shares), by_stratum.size)
        by_stratum += added.reshape(by_stratum.shape)
