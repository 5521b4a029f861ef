"""Noisy word counts over the ε grid."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from dptext._parts.counts import top_words
from dptext._privacy.article import noisy_counts
from dptext._privacy.budget import Budget
from dptext._privacy.noise import GaussianNoise, PyDPNoise, SecureNoise, SeededNoise
from dptext._progress import progress
from dptext._seeds import derive_seed
from dptext._study.cells import CellStore
from dptext._study.rows import Rows
from dptext._study.true_counts import true_counts
from dptext._study.word_counts import noisy_words, recipe_of

# From ε and a source of noise to the table `label, word, count`. The noise is Laplace for method
# `article`, and Gaussian for `corrected`.
Draw = Callable[[float, Any], pd.DataFrame]


def article_draw(rows: Rows) -> Draw:
    truth = true_counts(rows, "article")
    counts = truth["count"].to_numpy()
    return lambda epsilon, noise: truth.assign(
        count=noisy_counts(counts, rows.limit, epsilon, noise)
    )


def corrected_draw(rows: Rows, delta: float) -> Draw:
    recipe = recipe_of(rows, top_k=sys.maxsize // 2)  # every word that is selected

    def draw(epsilon: float, noise: GaussianNoise) -> pd.DataFrame:
        found = noisy_words(rows, Budget.within(epsilon, delta, selects=True), noise)
        return top_words(found, recipe)[["label", "word", "count"]]

    return draw


def sweep(
    rows: Rows,
    store: CellStore,
    epsilons: Sequence[float],
    repetitions: int,
    *,
    method: str,
    noise: str,
    seed: int | None,
    delta: float,
) -> pa.Table:
    """Every draw: `label, word, count, rank, epsilon, repetition`."""
    draw = article_draw(rows) if method == "article" else corrected_draw(rows, delta)

    def cell(epsilon: float, repetition: int) -> pd.DataFrame:
        cell_seed = derive_seed(seed or 0, "counts", method, epsilon, repetition)
        source = _noise_source(noise, method, cell_seed)
        table = draw(epsilon, source).astype({"label": "str", "word": "str", "count": "int64"})
        table = table.sort_values(["count", "word"], ascending=[False, True])
        rank = table.groupby("label").cumcount() + 1
        return table.assign(rank=rank, epsilon=epsilon, repetition=repetition)

    cells = [(epsilon, repetition) for epsilon in epsilons for repetition in range(repetitions)]
    tables = []
    for epsilon, repetition in progress(cells, f"Drawing noisy counts ({method})"):
        table = store.table(epsilon, repetition, partial(cell, epsilon, repetition))
        tables.append(pa.Table.from_pandas(table, preserve_index=False))
    return pa.concat_tables(tables)


def _noise_source(noise: str, method: str, seed: int) -> PyDPNoise | SecureNoise | SeededNoise:
    """The source that `counts.noise` stands for under this method."""
    if noise == "opendp":
        return SecureNoise()
    # Method `corrected` needs Gaussian noise of a given scale, which PyDP lacks.
    if noise == "pydp" and method == "article":
        return PyDPNoise()
    return SeededNoise(seed)
