"""Logistic regression by noisy gradient descent, for two classes or for many.

The data is read in three kinds of sums, each of which one unit moves by at most 1 in L2 norm.
Models with different allowances are trained side by side, to share their matrix products.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dptext._privacy.accountant import Allowance
from dptext._privacy.contributions import row_weights

_SHARES = 0.01, 0.04, 0.95  # of the classes' sizes, the centre and the gradients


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
    # Clipping favours the largest of many classes. This much of the log prior is taken back out.
    balance: float = 0.5

    def steps_and_size(self, signal: float) -> tuple[int, float]:
        """`signal` is the noisy number of units over the noise scale. More bears more steps."""
        steps = int(np.clip(1.3 * math.sqrt(signal), 12, self.most_steps))
        return steps, min(self.distance_per_signal * signal / steps, self.largest_step)


@dataclass(frozen=True)
class Linear:
    """One output for a target against the rest, and otherwise one a class."""

    weights: np.ndarray  # dimensions × outputs
    intercepts: np.ndarray


class _Descent:
    """One model's training. It sees the data through its allowance alone."""

    def __init__(
        self,
        sizes: np.ndarray,
        sums: np.ndarray,
        centred: int,
        allowance: Allowance,
        plan: Schedule,
        first_weights: np.ndarray | float,
    ) -> None:
        self._schedule, scale = plan, allowance.scale
        for_sizes, for_centre, for_gradients = allowance.split(*_SHARES)
        noisy_sizes = for_sizes.gaussian("sizes", sizes)
        self._size = max(noisy_sizes.values.sum(), 1.0)
        self._log_prior = np.log(np.maximum(noisy_sizes.values, noisy_sizes.scale + 1))

        centre = for_centre.gaussian("centre", sums[:centred])
        self.centre = np.zeros(len(sums))
        self.centre[:centred] = centre.values / self._size
        self.centre *= _shrinkage(self.centre, centred * float(centre.scale / self._size) ** 2)

        self.steps, self._step_size = plan.steps_and_size(self._size / scale if scale else 1e9)
        self._allowances = for_gradients.split(*[1] * self.steps)
        self._velocity = self._late_sum = np.zeros((len(sums) + 1, len(sizes)))
        self._point = self._velocity.copy()
        self._point[0] = first_weights

    def _linear(self, point: np.ndarray) -> Linear:
        return Linear(point[:-1], self._schedule.constant * point[-1] - self.centre @ point[:-1])

    def ahead(self) -> Linear:
        return self._linear(self._point + self._schedule.momentum * self._velocity)

    def step(self, number: int, sums: np.ndarray, total: np.ndarray) -> None:
        """A row is (x − centre, constant), and its gradient is that times its residuals."""
        centred = sums - np.outer(self.centre, total)
        gradient = np.vstack([centred, total * self._schedule.constant])
        noisy = self._allowances[number].gaussian("gradient", gradient).values
        step = noisy * (self._step_size / self._size)
        self._velocity = self._schedule.momentum * self._velocity - step
        self._point = self._point + self._velocity
        if number >= self.steps - self.steps // 3:
            self._late_sum = self._late_sum + self._point

    def result(self) -> Linear:
        model = self._linear(self._late_sum / (self.steps // 3))
        balance = self._schedule.balance * (self._log_prior - self._log_prior.mean())
        return Linear(model.weights, model.intercepts - balance)


def private_logistic(
    features: Features,
    targets: np.ndarray,
    units: np.ndarray,
    allowances: Sequence[Allowance],
    schedule: Schedule = Schedule(),
    first_weights: np.ndarray | float = 0,
) -> list[Linear]:
    """A model for each allowance. `targets` is rows × outputs, true for each row's class.

    Training starts from `first_weights` for the first feature, which must be public, and else 0.
    """
    precision = features.squared_norms.dtype
    weight, outputs = row_weights(units).astype(precision), targets.shape[1]
    sizes = weight @ targets if outputs > 1 else weight.sum(keepdims=True)
    sums = features.weighted_sum((weight / np.sqrt(np.maximum(features.squared_norms, 1)))[:, None])
    descents = [
        _Descent(sizes, sums[:, 0], features.centred_dimensions, allowance, schedule, first_weights)
        for allowance in allowances
    ]
    centres = np.column_stack([descent.centre for descent in descents]).astype(precision)
    squared = features.squared_norms[:, None] - 2 * features.times(centres) + (centres**2).sum(0)
    lengths = np.sqrt(np.maximum(squared, 0) + schedule.constant**2)

    active = descents
    for number in range(max(descent.steps for descent in descents)):
        if not all(goes_on := [number < descent.steps for descent in active]):
            active, lengths = [d for d in active if number < d.steps], lengths[:, goes_on]
        models = [descent.ahead() for descent in active]
        # Columns run by output, and within an output by model.
        weights = np.stack([model.weights for model in models], axis=2, dtype=precision)
        scores = features.times(weights.reshape(len(weights), -1)).reshape(-1, outputs, len(active))
        scores += np.stack([model.intercepts for model in models], axis=1, dtype=precision)
        factors = _clipped_residuals(scores, targets, lengths, schedule.clip, weight)
        totals = factors.sum(axis=0)
        sums = features.weighted_sum(factors.reshape(-1, totals.size)).reshape(weights.shape)
        for index, descent in enumerate(active):
            descent.step(number, sums[:, :, index], totals[:, index])
    return [descent.result() for descent in descents]


def _clipped_residuals(
    scores: np.ndarray, targets: np.ndarray, lengths: np.ndarray, clip: float, weight: np.ndarray
) -> np.ndarray:
    """Rows × outputs × models, so that a row's whole gradient is no longer than its weight."""
    if scores.shape[1] == 1:
        residuals = (
            np.tanh(scores / 2) / 2 + np.where(targets, -0.5, 0.5).astype(scores.dtype)[:, None]
        )
        norms = np.abs(residuals[:, 0])
    else:
        residuals = np.exp(scores - scores.max(axis=1, keepdims=True))
        residuals /= residuals.sum(axis=1, keepdims=True)
        residuals -= targets[:, :, None]
        norms = np.sqrt(np.einsum("rom,rom->rm", residuals, residuals))
    norms *= lengths
    residuals *= (weight[:, None] / np.maximum(norms, clip, out=norms))[:, None]
    return residuals


def _shrinkage(centre: np.ndarray, expected_noise: float) -> float:
    """Scale a centre back by the part of it that is noise, and into the unit ball."""
    squared = max(float(centre @ centre), 1e-12)
    return min(max(0.0, 1 - expected_noise / squared), 1 / math.sqrt(squared))
