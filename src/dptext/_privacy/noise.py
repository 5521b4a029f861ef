"""Where noise comes from. All sources draw from the same distributions.

Only the accountant asks for Gaussian noise, and only method `article` for Laplace noise.
"""

import os
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

from dptext._workers import ALONE, Workers

if TYPE_CHECKING:
    from opendp.mod import Measurement

# Sums of multiples of this are exact in floating point, and secure noise is drawn on this grid.
GRAIN = 2.0**-24
_VALUES_WORTH_A_PROCESS = 250  # OpenDP takes 5 ms for them


class GaussianNoise(Protocol):
    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray: ...


class LaplaceNoise(Protocol):
    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray: ...


def gaussian_measurement(scale: float) -> "Measurement":
    from opendp import domains, measurements, metrics, mod

    mod.enable_features("contrib")
    integers = domains.vector_domain(domains.atom_domain(T="i64"))
    return measurements.make_gaussian(integers, metrics.l2_distance(T=float), scale=scale)


def _with_gaussian_noise(integers: np.ndarray, scale: float) -> np.ndarray:
    return np.array(gaussian_measurement(scale)(integers.tolist()), np.int64)


class SecureNoise:
    """OpenDP's exact samplers: unseedable, and safe across forks. Releases use nothing else."""

    def __init__(self, workers: Workers = ALONE) -> None:
        self._workers = workers

    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray:
        """Each value's noise is independent, so a long draw can be shared among processes."""
        grains = np.rint(values / GRAIN).astype(np.int64).ravel()
        n_shares = min(self._workers.count, len(grains) // _VALUES_WORTH_A_PROCESS)
        add_noise = partial(_with_gaussian_noise, scale=scale / GRAIN)
        if n_shares > 1:
            shares = self._workers.map(add_noise, np.array_split(grains, n_shares), queued=1)
            noisy = np.concatenate(list(shares))
        else:
            noisy = add_noise(grains)
        return noisy.reshape(values.shape) * GRAIN

    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray:
        from opendp import domains, measurements, metrics, mod

        mod.enable_features("contrib")
        floats = domains.vector_domain(domains.atom_domain(T=float, nan=False))
        add_noise = measurements.make_laplace(floats, metrics.l1_distance(T=float), scale=scale)
        return np.reshape(add_noise(values.astype(float).ravel().tolist()), values.shape)


class PyDPNoise:
    """The Laplace mechanism behind the article's `Count`. It cannot be seeded."""

    _drawing_process: ClassVar[int | None] = None

    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray:
        from pydp.algorithms.numerical_mechanisms import LaplaceMechanism

        if PyDPNoise._drawing_process not in (None, os.getpid()):
            raise RuntimeError("PyDP repeats its noise in forked processes; spawn them instead")
        PyDPNoise._drawing_process = os.getpid()
        add_noise = LaplaceMechanism(epsilon=1 / scale, sensitivity=1.0).add_noise
        noisy = [add_noise(value) for value in values.astype(float).ravel().tolist()]
        return np.reshape(noisy, values.shape)


class SeededNoise:
    """Repeatable noise for experiments. Whoever knows the seed can subtract it."""

    def __init__(self, seed: int) -> None:
        self._generator = np.random.default_rng(seed)

    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray:
        return values + self._generator.laplace(scale=scale, size=values.shape)

    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray:
        return values + self._generator.normal(scale=scale, size=values.shape)
