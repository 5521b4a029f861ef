"""One model over the ε grid and a share of the repetitions."""

import math
import pkgutil
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from dptext._errors import DptextError
from dptext._measure.metrics import metrics
from dptext._progress import progress
from dptext._seeds import derive_seed
from dptext._study.cells import CellStore
from dptext._study.models.split import Fit, Split, split_rows
from dptext._study.rows import Rows


def sweep(
    rows: Rows,
    store: CellStore,
    epsilons: Sequence[float],
    repetitions: Sequence[int],
    *,
    model: dict[str, Any],
    target: str,
    test_size: float,
    delta: float,
    seed: int,
) -> pd.DataFrame:
    """The model's metrics: a line for each repetition and ε, with ε = inf for no noise.

    `model` joins its config entry and its catalogue entry. Cells in `store` are not fitted again.
    """
    grid = [*epsilons, math.inf] if model["neighbours"] else [math.inf]
    cells = [(epsilon, repetition) for repetition in repetitions for epsilon in grid]
    missing = [cell for cell in cells if not store.has_record(*cell)]

    def new_records() -> Iterator[dict[str, Any]]:
        for repetition, group in groupby(missing, key=lambda cell: cell[1]):
            due = [epsilon for epsilon, _ in group]
            seeds = [derive_seed(seed, model["name"], float(each), repetition) for each in due]
            split = split_rows(rows, target, test_size, delta, seed, repetition)
            scores = _test_scores(_prepared(model, split), list(zip(due, seeds, strict=True)))
            for epsilon, of_epsilon in zip(due, scores, strict=True):
                yield _record(model, split, epsilon, repetition, of_epsilon)

    fitted = new_records()  # One at a time, so that an interruption keeps the finished ones.
    for epsilon, repetition in progress(missing, f"Fitting {model['name']}"):
        store.write_record(epsilon, repetition, next(fitted))
    return pd.DataFrame(store.read_record(epsilon, repetition) for epsilon, repetition in cells)


def _prepared(model: dict[str, Any], split: Split) -> Fit:
    fitter = pkgutil.resolve_name(model["fitter"])
    if not model["factory"]:
        return fitter(split)
    # It loads diffprivlib and scikit-learn, which some models do without.
    from dptext._study.models.estimators import load_factory

    return fitter(split, load_factory(model["factory"], model["options"]))


def _test_scores(fit: Fit, epsilons_and_seeds: list[tuple[float, int]]) -> Iterator[np.ndarray]:
    if hasattr(fit, "together"):
        yield from fit.together(epsilons_and_seeds)
    else:
        for epsilon, seed in epsilons_and_seeds:
            yield fit(epsilon, seed)


def _record(
    model: dict[str, Any], split: Split, epsilon: float, repetition: int, scores: np.ndarray
) -> dict[str, Any]:
    """A line of classification.csv, from the scores of the test rows."""
    if np.isnan(scores).any():
        raise DptextError(f"Model {model['name']} gave NaN scores at ε = {epsilon}.")
    is_target = split.test.labels == split.target
    record = {"model": model["name"], "epsilon": epsilon, "repetition": repetition}
    record |= metrics(is_target, scores)
    if "crowd" in split.test.table.column_names:
        crowd = split.test.table["crowd"].to_numpy()
        for name, value in metrics(is_target[crowd], scores[crowd]).items():
            record[f"crowd_{name}"] = value
    is_noisy = math.isfinite(epsilon)
    record["delta"] = split.delta if is_noisy else 0.0
    record["neighbours"] = model["neighbours"] if is_noisy else "none"
    record["unit"] = split.rows.unit
    return record
