"""Lower bounds on ε and on μ, from how well a score tells planted units from absent ones.

A quarter of the trials choose a cut-off, and the rest give Clopper-Pearson limits on its rates
of hits and false alarms. Gaussian noise allows μ = Φ⁻¹(hits) − Φ⁻¹(false alarms) to be at most
√(2ρ), and a game's `lower_bound` is the ε that a label would have to state for the measured μ.
For the two vocabulary leaks it is ln((hits − δ) / false alarms).
"""

from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv, ndtri

CONFIDENCE = 0.99

# From the lowest hit rate and the highest false-alarm rate that are still likely, to a bound.
_Rule = Callable[[np.ndarray, np.ndarray], np.ndarray]


def epsilon_lower_bound(with_planted: np.ndarray, without: np.ndarray, delta: float) -> float:
    return _best(
        with_planted, without, lambda hit, alarm: np.log(np.maximum(hit - delta, 1e-300) / alarm)
    )


def mu_lower_bound(with_planted: np.ndarray, without: np.ndarray) -> float:
    """Gaussian noise at ρ leaves two datasets at most μ = √(2ρ) standard deviations apart."""
    return _best(with_planted, without, lambda hit, alarm: ndtri(hit) - ndtri(alarm))


def _rates(
    with_planted: np.ndarray, without: np.ndarray, cuts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Clopper-Pearson's limits for the test "score ≥ cut"."""
    n, tail = len(without), (1 - CONFIDENCE) / 2
    hits, false_alarms = (
        n - np.searchsorted(np.sort(scores), cuts) for scores in (with_planted, without)
    )
    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1), n - hits + 1, tail), 0)
    missed = np.maximum(n - false_alarms, 1)
    return low, np.where(false_alarms < n, betaincinv(false_alarms + 1, missed, 1 - tail), 1)


def _best(with_planted: np.ndarray, without: np.ndarray, rule: _Rule) -> float:
    """Holds with probability CONFIDENCE, as the test is chosen on trials that are not counted."""
    chosen_on = len(without) // 4
    best = []
    for likely, unlikely in ((with_planted, without), (-without, -with_planted)):
        cuts = np.unique(np.quantile(likely[:chosen_on], np.linspace(0, 1, 201), method="higher"))
        bounds = rule(*_rates(likely[:chosen_on], unlikely[:chosen_on], cuts))
        best.append((bounds.max(), cuts[[bounds.argmax()]], likely, unlikely))
    _, cut, likely, unlikely = max(best, key=lambda candidate: candidate[0])
    return max(0.0, float(rule(*_rates(likely[chosen_on:], unlikely[chosen_on:], cut))[0]))
