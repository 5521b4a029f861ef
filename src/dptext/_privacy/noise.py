"""Where noise comes from. All sources draw from the same distributions."""

import os
from typing import ClassVar, Protocol

import numpy as np


class LaplaceNoise(Protocol):
    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray: ...


class Noise(LaplaceNoise, Protocol):
    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray: ...


class SecureNoise:
    """OpenDP's exact samplers: unseedable, and safe across forks. Releases use nothing else."""

    def laplace(self, values: np.ndarray, scale: float) -> np.ndarray:
        from dptext._privacy.accounting import laplace_measurement

        noisy = laplace_measurement(scale)(values.astype(float).ravel().tolist())
        return np.reshape(noisy, values.shape)

    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray:
        from dptext._privacy.accounting import gaussian_measurement

        noisy = gaussian_measurement(scale)(values.astype(float).ravel().tolist())
        return np.reshape(noisy, values.shape)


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
