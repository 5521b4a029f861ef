"""diffprivlib's two classifiers for sparse rows of zeros and ones, many times as fast.

The noise comes from its mechanisms, in its order, so a seed gives the model that it would give.
"""

import numpy as np
from diffprivlib import mechanisms
from scipy import sparse
from scipy.special import expit

from dptext._errors import DptextError
from dptext._privacy.logistic import Linear

_VARIANCE_SMOOTHING = 1e-9


def _noisy_class_sizes(is_target: np.ndarray, epsilon: float, state: object) -> tuple[int, int]:
    """The rest's and the target's. They add up to the number of rows, which is public."""
    rows = len(is_target)
    mechanism = mechanisms.GeometricTruncated(
        epsilon=epsilon, sensitivity=1, lower=1, upper=rows, random_state=state
    )
    rest, target = map(mechanism.randomise, np.bincount(is_target))
    missing = rows - rest - target
    # diffprivlib moves both by equal steps, and an odd step leaves the larger class the larger.
    for_rest = (missing + 1) // 2 if rest > target else missing // 2
    rest = int(np.clip(rest + for_rest, 1, rows - 1))
    return rest, rows - rest


def naive_bayes(
    table: sparse.csc_array, is_target: np.ndarray, epsilon: float, seed: int
) -> Linear:
    """`GaussianNB(bounds=(0, 1))`. On zeros and ones, its log odds are linear.

    The class sizes, the means and the variances each take a third of ε.
    """
    state = np.random.RandomState(seed)
    weights, intercepts = [], []  # of the log of each class's joint density
    for label, size in enumerate(_noisy_class_sizes(is_target, epsilon / 3, state)):
        means, variances = _noisy_moments(table, is_target == label, size, epsilon / 3, state)
        at_zero = -(np.log(variances) + means**2 / variances) / 2
        at_one = -(np.log(variances) + (1 - means) ** 2 / variances) / 2
        weights.append(at_one - at_zero)
        intercepts.append(np.log(size) + at_zero.sum())
    return Linear(weights[1] - weights[0], np.array([intercepts[1] - intercepts[0]]))


def _noisy_moments(
    table: sparse.csc_array, in_class: np.ndarray, noisy_size: int, epsilon: float, state: object
) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's mean and variance within a class. Each of the two takes `epsilon`."""
    options = {
        "epsilon": epsilon / table.shape[1],
        "sensitivity": 1,
        "lower": 0,
        "upper": noisy_size,
        "random_state": state,
    }
    for_sum = mechanisms.LaplaceTruncated(**options)
    # In units of each feature's sensitivity, so that the slow search for a scale is made once.
    for_squares = mechanisms.LaplaceBoundedDomain(**options)
    rows, means, variances = in_class.sum(), [], []
    for ones in (in_class @ table).tolist():
        mean = for_sum.randomise(ones) / noisy_size
        sensitivity = max(mean, 1 - mean) ** 2
        squares = ones * (1 - mean) ** 2 + (rows - ones) * mean**2
        means.append(mean)
        variances.append(for_squares.randomise(squares / sensitivity) * sensitivity / noisy_size)
    return np.array(means), np.array(variances) + _VARIANCE_SMOOTHING


def unit_rows(table: sparse.sparray) -> sparse.csr_array:
    """Rows of norm 1, with a constant column as a regularised intercept."""
    table = table.tocsr()
    rows, width = table.shape
    columns = np.insert(table.indices, table.indptr[1:], width)
    lengths = np.diff(table.indptr) + 1
    values = np.repeat(lengths**-0.5, lengths)
    starts = table.indptr + np.arange(rows + 1)
    return sparse.csr_array((values, columns, starts), shape=(rows, width + 1))


def distinct_rows(
    table: sparse.csc_array, is_target: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """The distinct rows, with their classes and how often each occurs."""
    # A row becomes one integer, with its class in the lowest bit. There are at most 62 columns.
    width = table.shape[1]
    bit_of_column = 2 << np.arange(width, dtype=np.int64)
    keys, times = np.unique(table.astype(np.int64) @ bit_of_column + is_target, return_counts=True)
    classes = keys & 1
    # The other bits become sparse rows again, 64 places for each.
    bits = np.unpackbits((keys >> 1).astype("<i8").view(np.uint8), bitorder="little")
    places = np.flatnonzero(bits.view(bool))
    starts = np.searchsorted(places, 64 * np.arange(len(keys) + 1))
    rows = sparse.csr_array((np.ones(len(places)), places % 64, starts), shape=(len(keys), width))
    return rows, classes, times


def logistic_weights(
    table: sparse.csc_array, is_target: np.ndarray, epsilon: float, seed: int, c: float
) -> np.ndarray:
    """`LogisticRegression(C=c, data_norm=1, fit_intercept=False)` on the table's unit rows.

    The proof is about the exact minimum of the perturbed objective, which Newton's steps reach.
    """
    rows, classes, times = distinct_rows(table, is_target)
    rows = unit_rows(rows)
    columns, width = rows.T.tocsr(), rows.shape[1]
    perturb = mechanisms.Vector(
        epsilon=epsilon,
        dimension=width,
        alpha=1 / c,
        function_sensitivity=0.25,
        # diffprivlib's curvature term has R where the proof needs R²; they agree at 1.
        data_sensitivity=1,
        random_state=seed,
    )

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = rows @ weights
        # log(1 + exp(margin)) - class * margin, in a form that cannot overflow
        losses = np.log1p(np.exp(-abs(margins))) + (np.maximum(margins, 0) - classes * margins)
        value = times @ losses + weights @ weights / (2 * c)
        return value, columns @ (times * (expit(margins) - classes)) + weights / c

    objective, weights = perturb.randomise(loss), np.zeros(width)
    value, gradient = objective(weights)
    for _ in range(200):
        chance = expit(rows @ weights)
        weighted = columns.copy()
        weighted.data *= (times * chance * (1 - chance))[columns.indices]
        hessian = (weighted @ rows).toarray() + np.eye(width) / c
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-10 * (1 + abs(value)):
            return weights - step
        # Halve the step until the objective falls by a quarter of what the gradient promises.
        new_value, new_gradient = objective(weights - step)
        while new_value > value - gradient @ step / 4:
            step /= 2
            new_value, new_gradient = objective(weights - step)
        weights, value, gradient = weights - step, new_value, new_gradient
    raise DptextError(f"logistic_regression did not converge at ε = {epsilon:g}.")
