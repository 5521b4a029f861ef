"""Word selection, word counts and label totals. Neighbours add or remove one unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._privacy.accounting import laplace_scale, selection_threshold
from dptext._privacy.contributions import BoundedCounts
from dptext._privacy.noise import LaplaceNoise

TOTALS_SHARE = 0.1


@dataclass(frozen=True)
class NoisyWords:
    words: list[str]
    counts: np.ndarray  # selected words × labels
    scale: float
    threshold: float


@dataclass(frozen=True)
class NoisyStatistics(NoisyWords):
    totals: np.ndarray
    totals_scale: float


def private_words(
    bounded: BoundedCounts, epsilon: float, delta: float, noise: LaplaceNoise
) -> NoisyWords:
    """(ε, δ)-DP. A word is selected, with all its counts, if one of them reaches the threshold."""
    scale = laplace_scale(bounded.limit, epsilon)
    # A new unit brings at most `limit` new words, and each has one chance per label.
    threshold = selection_threshold(scale, bounded.limit * bounded.counts.shape[1], delta)
    noisy = noise.laplace(bounded.counts, scale)
    selected = np.flatnonzero((noisy > threshold).any(axis=1))
    words = [bounded.words[index] for index in selected]
    return NoisyWords(words, _whole(noisy[selected]), scale, threshold)


def private_totals(
    bounded: BoundedCounts, epsilon: float, noise: LaplaceNoise
) -> tuple[np.ndarray, float]:
    """ε-DP units per label, and the scale of their noise."""
    scale = laplace_scale(1, epsilon)
    return _whole(noise.laplace(bounded.totals, scale)), scale


def private_statistics(
    bounded: BoundedCounts, epsilon: float, delta: float, noise: LaplaceNoise
) -> NoisyStatistics:
    """Words and totals together, (ε, δ)-DP. An infinite ε gives the exact values."""
    if math.isinf(epsilon):
        return NoisyStatistics(bounded.words, bounded.counts, 0.0, 0.0, bounded.totals, 0.0)
    words = private_words(bounded, epsilon * (1 - TOTALS_SHARE), delta, noise)
    totals, totals_scale = private_totals(bounded, epsilon * TOTALS_SHARE, noise)
    return NoisyStatistics(**vars(words), totals=totals, totals_scale=totals_scale)


def _whole(noisy: np.ndarray) -> np.ndarray:
    return np.rint(noisy).astype(np.int64)


def margin_95(scale: float) -> int:
    """A rounded noisy count is within this of the true one with probability at least 95%."""
    return max(0, math.ceil(scale * math.log(20) - 0.5))


def listed_words(noisy: NoisyWords, labels: Sequence[str]) -> pd.DataFrame:
    """`label, word, count` for the counts that stand clear of the noise, largest first.

    A word selected for one label has a count for every label. In 95 draws of 100, noise alone lifts
    none of a label's zeros over the floor used here.
    """
    floor = min(noisy.threshold - 1, noisy.scale * math.log(10 * max(len(noisy.words), 1)) + 0.5)
    label, word = np.nonzero(floor < noisy.counts.T)
    order = np.lexsort((word, -noisy.counts[word, label], label))
    return pd.DataFrame(
        {
            "label": [labels[code] for code in label[order]],
            "word": [noisy.words[index] for index in word[order]],
            "count": noisy.counts[word, label][order],
        }
    )
