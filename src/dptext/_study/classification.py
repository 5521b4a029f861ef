"""One model over the ε grid and a share of the repetitions."""

import math
import pkgutil
from collections.abc import Sequence
from functools import lru_cache, partial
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


def _score(split: Split, scores: np.ndarray) -> dict[str, float]:
    is_target = split.test.labels == split.target
    result = metrics(is_target, scores)
    if "crowd" in split.test.table.column_names:
        crowd = split.test.table["crowd"].to_numpy()
        on_crowd = metrics(is_target[crowd], scores[crowd])
        result |= {f"crowd_{name}": value for name, value in on_crowd.items()}
    return result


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
    """`model` holds a config entry and its catalogue entry."""

    @lru_cache(maxsize=1)
    def prepared(repetition: int) -> tuple[Split, Fit]:
        split = split_rows(rows, target, test_size, delta, seed, repetition)
        fitter = pkgutil.resolve_name(model["fitter"])
        if not model["factory"]:
            return split, fitter(split)
        load_factory = pkgutil.resolve_name("dptext._study.models.estimators:load_factory")
        return split, fitter(split, load_factory(model["factory"], model["options"]))

    ready: dict[float, np.ndarray] = {}

    def cell(epsilon: float, repetition: int) -> dict[str, Any]:
        split, fit = prepared(repetition)

        def seeded(epsilon: float) -> tuple[float, int]:
            return epsilon, derive_seed(seed, model["name"], float(epsilon), repetition)

        if hasattr(fit, "together") and not ready:
            due = [each for each in grid if not store.has_record(each, repetition)]
            ready.update(zip(due, fit.together(list(map(seeded, due))), strict=True))
        scores = ready.pop(epsilon) if ready else fit(*seeded(epsilon))
        if np.isnan(scores).any():
            raise DptextError(f"Model {model['name']} gave NaN scores at ε = {epsilon}.")
        noisy = math.isfinite(epsilon)
        return {
            "model": model["name"],
            "epsilon": epsilon,
            "repetition": repetition,
            **_score(split, scores),
            "delta": delta if noisy else 0.0,
            "neighbours": model["neighbours"] if noisy else "none",
            "unit": rows.unit,
        }

    grid = [*epsilons, math.inf] if model["neighbours"] else [math.inf]
    cells = [(epsilon, repetition) for repetition in repetitions for epsilon in grid]
    return pd.DataFrame(
        store.record(*key, partial(cell, *key))
        for key in progress(cells, f"Fitting {model['name']}")
    )
