"""A model factory to use or to copy; see docs/extending.md."""

import math
from typing import Any

import diffprivlib.models
import numpy as np
import sklearn.ensemble

__all__ = ["random_forest"]


def random_forest(
    epsilon: float, n_features: int, seed: int, n_estimators: int = 10, max_depth: int = 5
) -> Any:
    """diffprivlib's random forest, or scikit-learn's when ε is infinite.

    Take its guarantee with caution: removing a row changes every tree's share of the data.
    """
    if math.isinf(epsilon):
        return sklearn.ensemble.RandomForestClassifier(
            n_estimators, max_depth=max_depth, random_state=seed
        )
    return diffprivlib.models.RandomForestClassifier(
        n_estimators,
        max_depth=max_depth,
        epsilon=epsilon,
        # Left out, these two would be read from the private data.
        bounds=(np.zeros(n_features), np.ones(n_features)),
        classes=[0, 1],
        random_state=seed,
    )
