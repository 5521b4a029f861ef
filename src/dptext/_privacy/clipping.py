"""Turning wordy units down, and keeping count of what that takes.

A unit that fills more cells than its bound allows has the weight w < 1 in each. The rest of its
vector of length 1 goes to spare cells, which sum max(0, 1 - w/f) for a few floors f. Since
1 ≤ w/f + max(0, 1 - w/f), no true count exceeds its weighted count / f + that sum. A unit within
its bound has nothing in the spare cells, so they cost the others nothing.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from dptext._privacy.contributions import round_toward_zero
from dptext._privacy.noisy import Z_95, Noisy

# Whether units have several reviews, and so can lie in several strata, such as labels or groups.
Repeats = Literal["never", "seldom", "often"]

_FLOORS = np.array([1, 0.75, 0.5])
_MOST_OWN_STRATA = 4


def _shortfalls(weights: np.ndarray) -> np.ndarray:
    """Weights × floors: by what share each weight falls short of each floor."""
    return np.maximum(1 - weights[:, None] / _FLOORS, 0)


# The weights that a unit can get, and for each the largest load with which its length is 1.
_WEIGHTS = np.arange(1024, 0, -1) / 1024
_LARGEST_LOADS = (1 - np.mean(_shortfalls(_WEIGHTS) ** 2, axis=1)) / _WEIGHTS**2


def weights_of(loads: np.ndarray) -> np.ndarray:
    """The weight of units whose squared length is `loads` times their bound: near 1/√load."""
    # The tolerance is for sums such as 6 × (1/√6)². The accountant's margin covers it.
    return np.append(_WEIGHTS, 0)[np.searchsorted(_LARGEST_LOADS, loads - 1e-12)]


def owners_of(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


@dataclass(frozen=True)
class Clip:
    """A bound for each stratum, on the sum of a unit's squared values.

    Each stratum has spare cells of its own. A unit that lies in too many strata to afford all of
    theirs uses a shared set, which then counts against every stratum.
    """

    bounds: np.ndarray
    kept: np.ndarray  # the share of a usual count that each bound is thought to leave
    doubt: np.ndarray  # the standard error of that share, beside those of the other strata
    repeats: Repeats
    # Items × strata. A cell with the emphasis 2 has half the noise, and uses the room of 4 cells.
    emphasis: np.ndarray

    @property
    def _divisors(self) -> np.ndarray:
        return np.sqrt(self.bounds) / self.emphasis

    @property
    def _own_strata(self) -> int:
        """The most strata in which one unit fills spare cells."""
        return min(len(self.bounds), _MOST_OWN_STRATA) if self.repeats == "often" else 1

    @property
    def _spare_divisors(self) -> np.ndarray:
        """For each stratum's spare cells, and then the shared ones."""
        sets = np.append(np.full(len(self.bounds), self._own_strata), 1)
        return np.sqrt(sets * len(_FLOORS))[:, None]

    def sums(self, matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The sums over a block of units × cells, followed by those of the spare cells.

        The stratum varies fastest among the cells. No unit adds a vector longer than 1. The
        second result is the squared length that each unit leaves unused.
        """
        n_units, n_strata = matrix.shape[0], len(self.bounds)
        owners, strata = owners_of(matrix), matrix.indices % n_strata
        values = matrix.data / self._divisors.ravel()[matrix.indices]
        loads = np.bincount(owners, values**2, n_units)
        weights = weights_of(loads)
        weighted = round_toward_zero(values * weights[owners])
        counts = np.bincount(matrix.indices, weighted, matrix.shape[1])

        is_cut = (weights < 1)[owners]
        unit, stratum = np.divmod(np.unique(owners[is_cut] * n_strata + strata[is_cut]), n_strata)
        is_spread = np.bincount(unit, minlength=n_units) > self._own_strata
        spread, has_own = np.flatnonzero(is_spread), ~is_spread[unit]
        unit = np.append(unit[has_own], spread)
        stratum = np.append(stratum[has_own], np.full(len(spread), n_strata))
        shortfalls = _shortfalls(weights[unit]) / self._spare_divisors[stratum]
        spare = np.zeros((n_strata + 1, len(_FLOORS)))
        np.add.at(spare, stratum, round_toward_zero(shortfalls))
        return np.append(counts, spare), np.maximum(1 - loads, 0)

    def estimates(self, sums: Noisy) -> Noisy:
        """Items × strata, from the noisy `sums`."""
        n_strata = len(self.bounds)
        cells, spare = np.split(sums.values, [-(n_strata + 1) * len(_FLOORS)])
        counts = cells.reshape(-1, n_strata) * self._divisors
        scale = sums.scale * self._divisors
        # No unit can fill more cells than there are.
        if self.bounds.min() >= np.sum(self.emphasis**2):
            return Noisy(counts, scale)

        spare = spare.reshape(n_strata + 1, -1) * self._spare_divisors
        spare_scale = sums.scale * self._spare_divisors
        lost, lost_scale = spare[:-1], spare_scale[:-1]  # strata × floors
        if self.repeats != "never" and n_strata > self._own_strata:
            lost, lost_scale = lost + spare[-1], np.hypot(lost_scale, spare_scale[-1])

        # Each floor gives a limit, as items × strata × floors. The lowest is used.
        worst = counts[..., None] / _FLOORS + lost
        worst_scale = np.hypot(scale[..., None] / _FLOORS, lost_scale)
        best = np.argmin(worst + Z_95 * worst_scale, axis=-1, keepdims=True)
        worst = np.take_along_axis(worst, best, -1)[..., 0]
        worst_scale = np.take_along_axis(worst_scale, best, -1)[..., 0]

        # No count is raised by more than all the units together have lost.
        usual = counts / self.kept
        values = np.minimum(usual, counts + np.maximum(lost[:, 0], 0))
        cell_kept = np.divide(
            counts, values, out=np.tile(self.kept, (len(counts), 1)), where=counts > 0
        )
        return Noisy(
            values=values,
            scale=scale / cell_kept,
            kept=cell_kept,
            doubt=np.hypot(values * self.doubt / self.kept, usual - values),
            headroom=worst - values,
            worst_scale=worst_scale,
        )
