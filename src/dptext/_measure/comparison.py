"""Whether a rate differs between two sets of reviews by more than noise and chance explain.

Pass divided sums (see people.py), so that writing more reviews on one side cannot bias the rates.
Comparing reads released values only, and so costs nothing.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from dptext._privacy.noisy import Noisy

# If labels and groups are all alike, the chance that each kind of finding is stated all the same.
# These add up to 1 release in 20, so a new kind has to take its share from the others.
FALSE_ALARMS = {"differences": 0.03, "distinctive_words": 0.015, "aspects": 0.005}
_SIZE_CLEAR = 3.0  # scales, below which the size of a side is itself unknown


@dataclass(frozen=True)
class Tally:
    """Hits out of a size, each with the variance of its noise. All four have one shape."""

    hits: np.ndarray
    hits_variance: np.ndarray
    size: np.ndarray
    size_variance: np.ndarray

    @classmethod
    def of(cls, hits: Noisy, size: Noisy) -> "Tally":
        arrays = np.broadcast_arrays(hits.values, hits.errors**2, size.values, size.errors**2)
        return cls(*arrays)

    def _stacked(self) -> np.ndarray:
        return np.stack([self.hits, self.hits_variance, self.size, self.size_variance])

    def __getitem__(self, index: Any) -> "Tally":
        return Tally(*(array[index] for array in self._stacked()))

    def pooled(self, members: np.ndarray) -> "Tally":
        """Of a tally of strata × items: the sums over each set in `members`, sets × strata."""
        return Tally(*(members.astype(float) @ self._stacked()))

    def others(self, axis: int) -> "Tally":
        """For each place along an axis, the sum over all the other places."""
        return Tally(*(array.sum(axis, keepdims=True) - array for array in self._stacked()))

    @property
    def rate(self) -> np.ndarray:
        return np.clip(self.hits / np.maximum(self.size, 1), 0, 1)

    @property
    def is_known(self) -> np.ndarray:
        return self.size > _SIZE_CLEAR * np.sqrt(np.abs(self.size_variance)) + 1

    def error(self, common_rate: np.ndarray) -> np.ndarray:
        """The standard error of `rate`, from the noise and from chance among people.

        A value from 0 to 1 varies no more than a coin does. The coin's rate is this side's or the
        `common_rate` of both, whichever varies more: that keeps rare words, whose counts are far
        from Gaussian, from passing by luck.
        """
        rate, size = self.rate, np.maximum(self.size, 1)
        noise = self.hits_variance + np.maximum(rate, common_rate) ** 2 * self.size_variance + 1
        chance = size * np.maximum(rate * (1 - rate), common_rate * (1 - common_rate))
        return np.sqrt(noise + chance) / size


def common_rate(one: Tally, other: Tally) -> np.ndarray:
    size = np.maximum(one.size, 1) + np.maximum(other.size, 1)
    return np.clip((one.hits + other.hits) / size, 0, 1)


def gap(one: Tally, other: Tally) -> np.ndarray:
    """How many standard errors the first rate lies above the second; 0 if a size is unknown."""
    common = common_rate(one, other)
    scores = (one.rate - other.rate) / np.hypot(one.error(common), other.error(common))
    return np.where(one.is_known & other.is_known, scores, 0)


def topic_gap(one: Tally, other: Tally) -> np.ndarray:
    """Like `gap`, but sharper, for the few common things that a reader can act on.

    If the sides are alike, the noise of a size matters by their common rate. Chance is taken on
    the scale of square roots, where a small count is close to Gaussian.
    """
    common = common_rate(one, other)

    def error(side: Tally) -> np.ndarray:
        size, between = np.maximum(side.size, 1), ((np.sqrt(side.rate) + np.sqrt(common)) / 2) ** 2
        noise = side.hits_variance + common**2 * side.size_variance + 1
        chance = size * np.maximum(between * (1 - between), common * (1 - common))
        return np.sqrt(noise + chance) / size

    scores = (one.rate - other.rate) / np.hypot(error(one), error(other))
    return np.where(one.is_known & other.is_known, scores, 0)


def needed_gap(gaps: np.ndarray, comparisons: int, false_alarm: float) -> float:
    """The gap above which a rate is stated to be higher, given the `gaps` of some `comparisons`.

    This is Benjamini and Hochberg's rule: if nothing differs, the chance that any gap passes is at
    most `false_alarm`, and the more that clearly differs, the less the next gap needs.
    """
    chances = np.sort(ndtr(-gaps), axis=None)
    step = false_alarm / max(comparisons, 1)
    passing = np.flatnonzero(chances <= step * np.arange(1, len(chances) + 1))
    return float(-ndtri(step * (passing.max(initial=0) + 1)))
