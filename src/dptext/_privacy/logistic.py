"""Logistic regression by noisy gradient descent. Neighbours add or remove one unit.

The data is read in three kinds of sums. One unit moves each by at most 1 in L2 norm, and each gets
Gaussian noise; their shares of the zCDP budget add up to 1.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import expit

from dptext._privacy.accounting import gaussian_scale
from dptext._privacy.contributions import row_weights
from dptext._privacy.noise import Noise

_SIZE_SHARE, _CENTRE_SHARE, _GRADIENT_SHARE = 0.01, 0.04, 0.95
# Rounding in the sums is many orders of magnitude below this margin.
_SENSITIVITY = 1 + 1e-6


class Features(Protocol):
    """A matrix with a row for each review, known through its products to save memory."""

    @property
    def squared_norms(self) -> np.ndarray: ...
    @property
    def centred_dimensions(self) -> int: ...
    def times(self, weights: np.ndarray) -> np.ndarray: ...
    def weighted_sum(self, factors: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Schedule:
    """Chosen on text outside the study's corpus: see benchmarks/tune.py."""

    clip: float = 0.5
    constant: float = 0.3
    momentum: float = 0.9
    distance_per_signal: float = 0.2
    largest_step: float = 30.0
    most_steps: int = 60

    def steps_and_size(self, signal: float) -> tuple[int, float]:
        """`signal` is the noisy number of units over the noise scale. More bears more steps."""
        steps = int(np.clip(1.3 * math.sqrt(signal), 12, self.most_steps))
        return steps, min(self.distance_per_signal * signal / steps, self.largest_step)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    intercept: float


def private_logistic(
    features: Features,
    is_target: np.ndarray,
    units: np.ndarray,
    epsilon: float,
    delta: float,
    noise: Noise,
    schedule: Schedule = Schedule(),
) -> Linear:
    """(ε, δ)-DP. An infinite ε trains the same way without noise."""
    scale = gaussian_scale(epsilon, delta) * _SENSITIVITY if math.isfinite(epsilon) else 0.0

    def noisy(total: np.ndarray, share: float) -> np.ndarray:
        return noise.gaussian(total, scale / math.sqrt(share)) if scale else total

    weight = row_weights(units)
    size = max(noisy(weight.sum(keepdims=True), _SIZE_SHARE)[0], 1.0)

    centred = features.centred_dimensions
    centre = features.weighted_sum(weight / np.sqrt(np.maximum(features.squared_norms, 1)))
    centre[:centred] = noisy(centre[:centred], _CENTRE_SHARE) / size
    centre[centred:] = 0
    centre *= _shrinkage(centre, centred * (scale / size) ** 2 / _CENTRE_SHARE)

    # A row is (x - centre, constant), and its gradient is that times a residual.
    squared = features.squared_norms - 2 * features.times(centre) + centre @ centre
    largest_residual = 1 / np.sqrt(np.maximum(squared, 0) + schedule.constant**2)

    def as_linear(point: np.ndarray) -> Linear:
        return Linear(point[:-1], float(schedule.constant * point[-1] - centre @ point[:-1]))

    def clipped_gradient(point: np.ndarray) -> np.ndarray:
        model = as_linear(point)
        residual = (expit(features.times(model.weights) + model.intercept) - is_target) / (
            schedule.clip
        )
        factors = weight * np.clip(residual, -largest_residual, largest_residual)
        total = factors.sum()
        return np.append(features.weighted_sum(factors) - total * centre, total * schedule.constant)

    steps, step_size = schedule.steps_and_size(size / scale if scale else 1e9)
    point = velocity = np.zeros(len(centre) + 1)
    path = []
    for _ in range(steps):
        gradient = clipped_gradient(point + schedule.momentum * velocity)
        step = step_size * noisy(gradient, _GRADIENT_SHARE / steps) / size
        velocity = schedule.momentum * velocity - step
        point = point + velocity
        path.append(point)
    return as_linear(np.mean(path[-(steps // 3) :], axis=0))


def _shrinkage(centre: np.ndarray, expected_noise: float) -> float:
    """Scale a centre back by the part of it that is noise, and into the unit ball."""
    squared = max(float(centre @ centre), 1e-12)
    return min(max(0.0, 1 - expected_noise / squared), 1 / math.sqrt(squared))
