"""Noise scales and thresholds for a given (ε, δ). OpenDP's privacy maps approve each one."""

import math
from collections.abc import Callable
from functools import cache

from opendp import combinators, domains, measurements, metrics
from opendp.mod import Measurement, enable_features
from scipy.optimize import brentq

from dptext._errors import DptextError

enable_features("contrib")

_FLOAT = domains.atom_domain(T=float, nan=False)


def laplace_measurement(scale: float) -> Measurement:
    space = domains.vector_domain(_FLOAT), metrics.l1_distance(T=float)
    return measurements.make_laplace(*space, scale=scale)


def gaussian_measurement(scale: float) -> Measurement:
    space = domains.vector_domain(_FLOAT), metrics.l2_distance(T=float)
    return measurements.make_gaussian(*space, scale=scale)


def _approved(estimate: float, is_private: Callable[[float], bool]) -> float:
    """Raise an estimate past any rounding error, until the privacy map accepts it."""
    if math.isfinite(estimate):
        for margin in (0, 1e-12, 1e-9, 1e-6, 1e-3, 1e-2, 1e-1):
            if is_private(estimate * (1 + margin)):
                return estimate * (1 + margin)
    raise DptextError("δ is too small, or ε too extreme, to account for. Choose a larger δ.")


@cache
def laplace_scale(sensitivity: float, epsilon: float) -> float:
    """The scale at which a query of this L1 sensitivity is ε-DP."""
    return _approved(
        sensitivity / epsilon,
        lambda scale: laplace_measurement(scale).map(float(sensitivity)) <= epsilon,
    )


@cache
def selection_threshold(scale: float, cells: int, delta: float) -> float:
    """A level that any of `cells` counts of at most 1 reaches with probability at most δ."""
    space = (
        domains.map_domain(domains.atom_domain(T=str), _FLOAT),
        metrics.l01inf_distance(metrics.absolute_distance(T=float)),
    )

    def is_private(threshold: float) -> bool:
        selection = measurements.make_laplace_threshold(*space, scale=scale, threshold=threshold)
        return selection.map((cells, float(cells), 1.0))[1] <= delta

    return _approved(1 + scale * math.log(max(cells / (2 * delta), 2)), is_private)


@cache
def gaussian_scale(epsilon: float, delta: float) -> float:
    """The scale at which one query of L2 sensitivity 1 is (ε, δ)-DP, by way of zCDP.

    zCDP adds up, so queries with scale `gaussian_scale / √share` are (ε, δ)-DP together when their
    shares sum to 1.
    """
    # OpenDP's conversion overflows at a huge ε. Spending less than allowed is always safe.
    epsilon = min(epsilon, 1000.0)

    def spent(scale: float) -> float:
        converted = combinators.make_zCDP_to_approxDP(gaussian_measurement(scale))
        return converted.map(1.0).epsilon(delta)

    # The textbook conversion is looser than OpenDP's, so it bounds the search from above.
    log_term = math.log(1 / delta)
    ample = (math.sqrt(log_term + epsilon) + math.sqrt(log_term)) / (math.sqrt(2) * epsilon)
    too_small = ample / 2
    while spent(too_small) <= epsilon:
        too_small /= 2
    estimate = brentq(lambda scale: spent(scale) - epsilon, too_small, 1.01 * ample, rtol=1e-6)
    return _approved(estimate, lambda scale: spent(scale) <= epsilon)
