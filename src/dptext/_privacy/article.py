"""The article's count mechanism. It is not private, and no release can reach it."""

import numpy as np

from dptext._privacy.noise import LaplaceNoise


def noisy_counts(counts: np.ndarray, limit: int, epsilon: float, noise: LaplaceNoise) -> np.ndarray:
    """PyDP's `Count(ε, limit, 1)` on every word that occurs, whatever a review really added."""
    return np.rint(noise.laplace(counts, limit / epsilon)).astype(np.int64)
