"""Which of many noisy counts are listed, and the intervals of those that are."""

import numpy as np
from scipy.special import log_ndtr, ndtri

from dptext._privacy.noisy import Interval, Noisy, margins_below

# Among the counts that stand clear, the expected share that nobody wrote is below this.
_FALSE_SHARE = 0.02
_LARGEST_CHANCE = 0.01  # that any one cell which nobody wrote passes


def largest(counts: Noisy, cuts: np.ndarray, most: int) -> tuple[np.ndarray, Interval]:
    """The places of the `most` largest counts above their `cuts`, and those counts."""
    listed, margins = _ranked(counts, cuts, most)
    shown = counts[listed].interval(margins)
    return listed, Interval(shown.count, np.maximum(shown.low, 0), shown.high)


def clear_of_noise(
    counts: Noisy, plausibility: np.ndarray, most: int
) -> tuple[np.ndarray, Interval]:
    """The places of the `most` largest counts that noise cannot explain, and those counts.

    `plausibility` says, from earlier findings alone, how likely each cell is to be in use. Every
    listed count has an interval that starts above 0.
    """
    cuts = clearance(counts, plausibility)
    listed, margins = _ranked(counts, cuts, most)
    if counts.scales.all():
        # The cuts themselves are margins that fail for under `_FALSE_SHARE` of the listed counts
        # (Benjamini and Yekutieli, 2005).
        margins = np.minimum(margins, cuts[listed] / counts.scales[listed])
    shown = counts[listed].interval(margins)
    is_clear = shown.low > 0
    return listed[is_clear], shown[is_clear]


def stands_clear(counts: Noisy) -> np.ndarray:
    """For a table that lists every cell: whether noise cannot explain each count."""
    levels = np.maximum(clearance(counts, np.ones(len(counts.values))), 0.5)
    return (counts.values > levels) & (counts.interval().low > 0)


def clearance(counts: Noisy, plausibility: np.ndarray) -> np.ndarray:
    """The level that each count must pass, so that few of those that do are noise alone.

    This is Benjamini and Hochberg's rule, with more of its allowance for plausible cells.
    """
    if not counts.scales.all() or not len(plausibility):
        return np.zeros(len(plausibility))
    chances = _FALSE_SHARE * plausibility / plausibility.sum()
    needs = np.sort(log_ndtr(-counts.values / counts.scales) - np.log(chances))
    passing = np.flatnonzero(needs <= np.log(np.arange(len(needs)) + 1))
    tails = np.minimum(chances * (passing.max(initial=0) + 1), _LARGEST_CHANCE)
    return -ndtri(tails) * counts.scales


def _ranked(counts: Noisy, cuts: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of the largest counts above their cuts, and how many scales each may lean high."""
    cuts = np.maximum(cuts, 0.5)
    passing = np.flatnonzero(counts.values > cuts)
    ranked = passing[np.argsort(-counts.values[passing], kind="stable")]
    listed = ranked[:most]
    if not counts.scales.all():
        return listed, np.zeros(len(listed))
    next_best = counts.values[ranked[most]] if len(ranked) > most else 0
    leads = (counts.values - np.maximum(cuts, next_best)) / counts.scales
    return listed, margins_below(leads[listed], len(cuts))
