"""The mean of a bounded column. Neighbours add or remove one unit."""

from dataclasses import dataclass

import numpy as np

from dptext._privacy.accounting import laplace_scale
from dptext._privacy.contributions import round_toward_zero
from dptext._privacy.noise import LaplaceNoise


@dataclass(frozen=True)
class NoisyMean:
    mean: float
    low: float
    high: float


def bounded_sum_and_count(
    values: np.ndarray, units: np.ndarray, lower: float, upper: float
) -> np.ndarray:
    """Each unit with a value adds its own mean, scaled to [-1, 1], and a count of 1."""
    present = ~np.isnan(values)
    scaled = (np.clip(values[present], lower, upper) - lower) / (upper - lower) * 2 - 1
    _, owners = np.unique(units[present], return_inverse=True)
    means = np.bincount(owners, weights=scaled) / np.bincount(owners)
    return np.array([round_toward_zero(np.clip(means, -1, 1)).sum(), len(means)])


def private_mean(
    values: np.ndarray,
    units: np.ndarray,
    bounds: tuple[float, float],
    epsilon: float,
    noise: LaplaceNoise,
) -> NoisyMean:
    """ε-DP mean over units, with an interval that covers it at least 95 times in 100."""
    scale = laplace_scale(2, epsilon)
    total, count = noise.laplace(bounded_sum_and_count(values, units, *bounds), scale)
    # Each of the two draws stays within this with probability 97.5%.
    margin = scale * np.log(40)
    ratios = [-1.0, 1.0]
    if count > margin:
        ratios = [(total + a) / (count + b) for a in (-margin, margin) for b in (-margin, margin)]
    scaled = [total / max(count, 1), min(ratios), max(ratios)]
    return NoisyMean(*np.interp(scaled, (-1, 1), bounds).tolist())
