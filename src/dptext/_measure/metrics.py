"""How good a classifier is."""

import math

import numpy as np


def metrics(is_target: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """scikit-learn's three metrics, without the input checks that cost as much as a fit."""
    if is_target.all() or not is_target.any():
        return dict.fromkeys(("accuracy", "balanced_accuracy", "auc"), math.nan)
    right = (scores > 0) == is_target
    others, targets = np.sort(scores[~is_target]), np.sort(scores[is_target])
    beaten = np.searchsorted(others, targets, "left") + np.searchsorted(others, targets, "right")
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(right[is_target].mean() + right[~is_target].mean()) / 2,
        "auc": float(beaten.mean()) / (2 * len(others)),
    }


def macro_f1(labels: np.ndarray, predicted: np.ndarray) -> float:
    """Over the classes that occur among either."""
    size = max(labels.max(initial=0), predicted.max(initial=0)) + 1
    hits, true, given = (
        np.bincount(each, minlength=size)
        for each in (labels[labels == predicted], labels, predicted)
    )
    occurs = true + given > 0
    return float(np.mean(2 * hits[occurs] / (true + given)[occurs])) if occurs.any() else math.nan
