"""The audit of synthetic rows over the ε grid."""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import Any

import pandas as pd

from dptext._progress import progress
from dptext._study.cells import CellStore
from dptext._study.rows import Rows
from dptext._study.synthetic.study import SyntheticStudy

_LEADING = ["measure", "value", "low", "high", "verdict"]


def sweep(
    rows: Rows, store: CellStore, epsilons: Sequence[float], repetitions: int, **settings: Any
) -> pd.DataFrame:
    """The study's audit.csv: the controls, at ε = inf, and then the generator at each ε."""

    @cache
    def study() -> SyntheticStudy:
        labels = [rows.label_names[code] for code in rows.labels]
        reviews = pd.DataFrame({"label": labels, "words": rows.words, "unit": rows.units})
        return SyntheticStudy(
            reviews, labels=rows.label_names, limit=rows.limit, unit=rows.unit, **settings
        )

    def cell(epsilon: float, repetition: int) -> pd.DataFrame:
        if math.isinf(epsilon):
            return study().audit_controls()
        return study().audit_generator(epsilon, repetition)

    cells = [(math.inf, 0), *product(epsilons, range(repetitions))]
    table = pd.concat(
        store.table(epsilon, repetition, partial(cell, epsilon, repetition))
        for epsilon, repetition in progress(cells, "Auditing synthetic rows")
    )
    table = table.assign(delta=settings["delta"], neighbours="add/remove", unit=rows.unit)
    return table[[*_LEADING, *table.columns.drop(_LEADING)]]
