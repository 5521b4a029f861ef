"""Noisy values, and the 95% intervals that are published with them."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtri

Z_95 = float(ndtri(0.975))
# How the 2.5% below a listed value is divided; see `margins_below`.
_GIVEN_THE_CUT, _OVER_ALL_CANDIDATES = 0.02, 0.005
_BISECTIONS = 12


@dataclass(frozen=True)
class Interval:
    """Counts as they are published: whole numbers, each with a 95% interval."""

    count: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __getitem__(self, index: Any) -> "Interval":
        return Interval(self.count[index], self.low[index], self.high[index])

    def within(self, whole: "Interval") -> "Interval":
        """These counts, cut down to that of the `whole` whose people they count some of."""
        count = np.minimum(self.count, np.maximum(whole.count, 0))
        # The whole's own interval misses now and then, so half as much again is allowed for.
        highest = whole.high + (whole.high - whole.count) // 2
        high = np.minimum(self.high, np.maximum(highest, 0))
        return Interval(count, np.minimum(self.low, count), np.maximum(high, count))

    def columns(self, name: str | None = None) -> dict[str, np.ndarray]:
        """The columns `count, low, high`, or else `NAME, NAME_low, NAME_high`."""
        names = (name, f"{name}_low", f"{name}_high") if name else ("count", "low", "high")
        ends = (self.count.ravel(), self.low.ravel(), self.high.ravel())
        return dict(zip(names, ends, strict=True))


@dataclass(frozen=True)
class Noisy:
    """Estimates with Gaussian noise. Every field is one number, or one for each value.

    The fields after `scale` say what a bound on wordy units did. Their defaults say: nothing.
    """

    values: np.ndarray
    scale: np.ndarray | float
    # The estimated share that the bound left. `values` and `scale` have been divided by it.
    kept: np.ndarray | float = 1.0
    # The standard error that this estimate adds, where one label or group is set against another.
    doubt: np.ndarray | float = 0.0
    # At worst the truth is `values + headroom`, a sum whose noise has the scale `worst_scale`.
    headroom: np.ndarray | float = 0.0
    worst_scale: np.ndarray | float = 0.0

    @property
    def scales(self) -> np.ndarray:
        return np.broadcast_to(self.scale, self.values.shape)

    @property
    def errors(self) -> np.ndarray:
        """Standard errors, for comparing one label or group with another."""
        return np.hypot(self.scales, self.doubt)

    def _arrays(self) -> list[np.ndarray]:
        shape = self.values.shape
        return [np.broadcast_to(getattr(self, field.name), shape) for field in fields(self)]

    def __getitem__(self, index: Any) -> "Noisy":
        return Noisy(*(array[index] for array in self._arrays()))

    def reshaped(self, *shape: int) -> "Noisy":
        return Noisy(*(array.reshape(shape) for array in self._arrays()))

    def transposed(self) -> "Noisy":
        return Noisy(*(array.T for array in self._arrays()))

    def summed(self) -> "Noisy":
        """The sums along the last axis, of values that no bound has touched."""
        return Noisy(self.values.sum(axis=-1), np.linalg.norm(self.scales, axis=-1))

    def short_by(self, most: "Noisy") -> "Noisy":
        """The same values, of which any may fall short of its truth by as much as `most`."""
        worst_scale = np.hypot(self.scale, most.scale)
        return Noisy(self.values, self.scale, headroom=most.values, worst_scale=worst_scale)

    def replaced(self, index: Any, other: "Noisy") -> "Noisy":
        """A copy that has the estimates of `other` at `index`."""
        arrays = [array.astype(float) for array in self._arrays()]
        for array, new in zip(arrays, other._arrays(), strict=True):
            array[index] = new
        return Noisy(*arrays)

    def followed_by(self, other: "Noisy") -> "Noisy":
        """These estimates and then those of `other`, along the first axis."""
        pairs = zip(self._arrays(), other._arrays(), strict=True)
        return Noisy(*(np.concatenate(pair) for pair in pairs))

    def pooled(self, other: "Noisy") -> "Noisy":
        """The weighted mean of two independent measurements of the same counts."""
        size = np.abs(self.values + other.values) / 2
        # Cells differ in what they lose to a bound, by about half of the usual loss.
        own_error = np.hypot(self.scale, size * (1 - self.kept) / 2)
        other_error = np.hypot(other.scale, size * (1 - other.kept) / 2)
        weight = other_error**2 / (own_error**2 + other_error**2)

        def mean(name: str) -> np.ndarray:
            return weight * getattr(self, name) + (1 - weight) * getattr(other, name)

        def error_of_mean(name: str) -> np.ndarray:
            return np.hypot(weight * getattr(self, name), (1 - weight) * getattr(other, name))

        return Noisy(
            values=mean("values"),
            scale=error_of_mean("scale"),
            kept=mean("kept"),
            doubt=error_of_mean("doubt"),
            headroom=mean("headroom"),
            worst_scale=error_of_mean("worst_scale"),
        )

    def ends(self, below: np.ndarray | float = Z_95) -> tuple[np.ndarray, np.ndarray]:
        """The ends of a 95% interval, of which the lower lies `below` scales under the value.

        The lower end holds if the bound took nothing, and the upper if it took all that it could.
        """
        low = (self.values - below * self.scales) * self.kept
        usual = self.values + Z_95 * self.scales * self.kept
        worst = self.values + self.headroom + Z_95 * self.worst_scale
        return np.minimum(low, self.values), np.maximum(usual, worst)

    def interval(self, below: np.ndarray | float = Z_95) -> Interval:
        """The values and their `ends`, as whole numbers."""
        low, high = self.ends(below)
        # Rounding first keeps an exact count, such as 199.99999, from widening its interval.
        low, high = np.floor(low.round(2)), np.ceil(high.round(2))
        return Interval(np.rint(self.values).astype(int), low.astype(int), high.astype(int))

    def columns(self) -> dict[str, np.ndarray]:
        """The columns `count, low, high`."""
        return self.interval().columns()


def margins_below(leads: np.ndarray, candidates: int) -> np.ndarray:
    """How many scales the truth may lie below values that were listed for passing a cut.

    `leads` are the values' distances above the cut, in scales. Given that it passed, a value is a
    truncated Gaussian, which is inverted by bisection. Right at the cut that gives no limit, so
    the margin that holds for all the `candidates` at once caps it.
    """
    short = np.zeros(leads.shape)
    enough = np.full(leads.shape, -ndtri(_OVER_ALL_CANDIDATES / max(candidates, 1)))
    for _ in range(_BISECTIONS):
        middle = (short + enough) / 2
        holds = log_ndtr(-middle) - log_ndtr(leads - middle) <= np.log(_GIVEN_THE_CUT)
        short, enough = np.where(holds, short, middle), np.where(holds, middle, enough)
    return enough


def ratio(part: Interval, whole: Interval) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`part / whole` and the ends of its 95% interval, all from 0 to 1.

    The interval is Fieller's, with each end taken from the margins on its own side. A whole that
    could be 0 gives the interval from 0 to 1.
    """
    size = np.maximum(whole.count, 1).astype(float)
    hits = np.clip(part.count, 0, size)

    def end(margin: np.ndarray, size_margin: np.ndarray, side: int) -> np.ndarray:
        # A root r of (hits - r * size)² = margin² + (r * size_margin)².
        # It is written so that a size margin larger than the size does no harm.
        root = np.sqrt(
            np.maximum((hits * size_margin) ** 2 + (size**2 - size_margin**2) * margin**2, 0)
        )
        if side < 0:
            return (hits**2 - margin**2) / np.maximum(hits * size + root, 1e-9)
        return (hits * size + root) / np.maximum(size**2 - size_margin**2, 1e-9)

    below, above = np.maximum(hits - part.low, 0), np.maximum(part.high - hits, 0)
    low = end(below, whole.high - size, side=-1)
    high = end(above, size - whole.low, side=1)
    is_known = whole.low > 0
    return (
        hits / size,
        np.where(is_known, np.clip(low, 0, hits / size), 0),
        np.where(is_known, np.minimum(high, 1), 1),
    )
