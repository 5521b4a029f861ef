"""Fitting anything shaped like a scikit-learn classifier."""

import pkgutil
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from diffprivlib.utils import PrivacyLeakWarning
from sklearn.exceptions import ConvergenceWarning

from dptext._errors import DptextError

# Called with the keywords epsilon, n_features and seed.
Factory = Callable[..., Any]


def load_factory(path: str, options: dict[str, Any]) -> Factory:
    try:
        return partial(pkgutil.resolve_name(path), **options)
    except (ImportError, AttributeError, TypeError) as error:
        raise DptextError(f"classification.models: cannot use {path}: {error}") from None


def fit_and_score(
    factory: Factory,
    epsilon: float,
    seed: int,
    train: np.ndarray,
    is_target: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    """Fit the factory's estimator and score the test rows. Above 0 means the target."""
    with warnings.catch_warnings():
        # diffprivlib only warns when it reads a bound off the data, which voids its guarantee.
        warnings.simplefilter("error", PrivacyLeakWarning)
        # The article's logistic regression often stops at its iteration limit.
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            estimator = factory(epsilon=epsilon, n_features=train.shape[1], seed=seed)
            estimator.fit(train, is_target)
        except PrivacyLeakWarning as leak:
            raise DptextError(f"The model would not be private: {leak}") from None
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(test)
    # Naive Bayes probabilities round to 0 or 1, and the ties would understate its AUC.
    if hasattr(estimator, "predict_joint_log_proba"):
        return np.diff(estimator.predict_joint_log_proba(test)).ravel()
    return estimator.predict_proba(test)[:, 1] - 0.5
