"""Totals, words, aspects and the mean for each public group or period.

A unit is divided equally among its reviews, so all of a column's groups cost what one does.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from dptext._input.groupings import Grouping
from dptext._measure.corpus import Corpus, Lists, UnitBlock
from dptext._measure.differences import Rates, differences
from dptext._measure.findings import Findings
from dptext._measure.recipe import GROUP_WORDS, Recipe
from dptext._privacy.accountant import Allowance
from dptext._privacy.contributions import row_weights
from dptext._privacy.counts import private_counts, private_totals
from dptext._privacy.mean import mean_columns, private_sums
from dptext._privacy.noisy import Noisy

MECHANISM = (
    "Gaussian noise on every cell of the public groups, with a unit divided among its reviews"
)

_WEIGHTS = {"label": 1, "word": 4, "aspect": 2, "mean": 1}
_TYPICAL_SHARES = {"word": 0.05, "aspect": 0.3}


def measure(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    subjects: dict[str, tuple[Sequence[str], Lists, np.ndarray]] = {}
    if "counts" in recipe.shares:
        leading = found.words.leading(GROUP_WORDS // len(recipe.labels))
        words = [found.words.words[place] for place in leading]
        subjects["word"] = words, corpus.lists["words"], corpus.places_among(words)
    if recipe.aspects:
        aspects = recipe.aspects.names
        subjects["aspect"] = aspects, corpus.lists["aspects"], np.arange(len(aspects))
    kinds = ["label", *subjects, *["mean"] * bool(recipe.mean)]

    tables: dict[str, list[pd.DataFrame]] = defaultdict(list)
    rates = []
    for number, share in enumerate(allowance.split(*[1] * len(recipe.groupings))):
        grouping, groups = recipe.groupings[number], corpus.groups[number]
        allowances = dict(zip(kinds, share.split(*(_WEIGHTS[kind] for kind in kinds)), strict=True))
        shape = len(grouping.names), len(recipe.labels)
        cells = groups * shape[1] + corpus.labels
        totals = private_totals(cells, shape[0] * shape[1], corpus.units, allowances["label"])
        totals = Noisy(totals.values.reshape(shape), totals.scale)
        tables["groups"].append(_table(grouping, "label", recipe.labels, totals))
        rates.append(Rates(grouping, "label", recipe.labels, totals, totals))

        for kind, (names, lists, places) in subjects.items():
            typical = _TYPICAL_SHARES[kind] * found.totals.values.sum() / len(grouping.keys)
            size = shape[0], len(names)
            counts = _counts(corpus, lists, places, groups, size, typical, allowances[kind])
            tables[f"group_{kind}s"].append(_table(grouping, kind, names, counts))
            rates.append(Rates(grouping, kind, names, counts, totals))

        if recipe.mean and (rated := corpus.ratings):
            bounds, of = recipe.mean.bounds, rated.groups[number]
            sums = private_sums(rated.values, bounds, of, shape[0], rated.units, allowances["mean"])
            means = {"by": grouping.column, "group": grouping.names, **mean_columns(sums, bounds)}
            tables["group_means"].append(pd.DataFrame(means))
            rates.append(Rates(grouping, "mean", [recipe.mean.column], sums[:, :1], sums, bounds))
    found.tables |= {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}
    found.tables["differences"] = differences(rates)


def _counts(
    corpus: Corpus,
    lists: Lists,
    places: np.ndarray,
    groups: np.ndarray,
    shape: tuple[int, int],
    typical: float,
    allowance: Allowance,
) -> Noisy:
    def cells_of(block: UnitBlock) -> sparse.csr_array:
        at, codes = lists.entries(block.rows)
        item = places[codes]
        cells = np.where(item >= 0, item * shape[0] + groups[block.rows][at], -1)
        return block.uses(at, cells, shape[0] * shape[1], row_weights(block.owners))

    most = max(shape[1], 1)
    counts = private_counts(corpus.blocks, cells_of, np.full(shape[0], typical), allowance, most)
    group, subject = np.indices(shape)
    return counts[subject, group]


def _table(grouping: Grouping, kind: str, names: Sequence[str], counts: Noisy) -> pd.DataFrame:
    group, subject = np.indices(counts.values.shape).reshape(2, -1)
    cells = {"group": pd.array(grouping.names, "str")[group], kind: pd.array(names, "str")[subject]}
    return pd.DataFrame({"by": grouping.column, **cells, **counts.columns()})
