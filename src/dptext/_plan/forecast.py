"""What releases would give: the real parts, with simulated noise, against the truth.

`dptext plan` and the study's advice both come from here.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._measure.scoring import Score, Tables, Truth
from dptext._pages.forecasts import measures_of
from dptext._parts import PARTS, measure, parts_of
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget
from dptext._privacy.noise import SeededNoise
from dptext._progress import progress
from dptext._seeds import derive_seed
from dptext._workers import ALONE, Workers

MEASURES = measures_of(PARTS.values())

_MOST_SPLITS, _TEST_SHARE = 5, 0.2
_TRUE_LIST_LENGTH = 1000
_COLUMNS = ["epsilon", "repetition", *Score._fields]


class Forecast:
    """Simulated releases of one corpus.

    `budgets` maps each ε to what a bundle may then spend. `leaving` names parts not to run, and
    `target_k` is how many of the top complaints, or words, the advice asks to be found.
    """

    def __init__(
        self,
        corpus: Corpus,
        recipe: Recipe,
        budgets: Mapping[float, Budget],
        seed: int,
        leaving: Collection[str] = (),
        target_k: int = 5,
    ) -> None:
        self.corpus, self.recipe = corpus, recipe
        self._budgets, self._seed, self._target_k = budgets, seed, target_k
        parts = [part for part in parts_of(recipe) if part.name not in leaving]
        self._models = [part for part in parts if part.is_scored_on_held_out]
        self._tabled = [part for part in parts if not part.is_scored_on_held_out]
        self._leaving = {*leaving, *(part.name for part in self._models)}

    def _accountant(self, epsilon: float, *cell: str | int) -> Accountant:
        noise = SeededNoise(derive_seed(self._seed, "forecast", float(epsilon), *cell))
        return Accountant(self._budgets[epsilon], noise)

    def simulated(self, epsilon: float, repetition: int = 0) -> tuple[Findings, Accountant]:
        """One release's findings, without its models, and the record of its draws."""
        accountant = self._accountant(epsilon, repetition)
        return measure(self.corpus, self.recipe, accountant, self._leaving), accountant

    @cached_property
    def truth(self) -> Tables:
        """The tables without noise, with no unit and no list cut short."""
        every_cell = max(len(self.corpus.vocabulary), 1) * len(self.recipe.labels)
        corpus = replace(self.corpus, limit=every_cell)
        recipe = replace(self.recipe, top_k=max(self.recipe.top_k, _TRUE_LIST_LENGTH))
        accountant = Accountant(Budget(math.inf), SeededNoise(0))
        return measure(corpus, recipe, accountant, self._leaving).tables

    @cached_property
    def _secret_side(self) -> Truth:
        return Truth(self.truth, self.corpus, self.recipe, self._target_k)

    def quality(self, tables: Tables) -> Iterator[Score]:
        """How near the tables of a release, simulated or real, are to the truth."""
        for part in self._tabled:
            yield from part.score(tables, self._secret_side)

    def trials(self, repetitions: int, workers: Workers = ALONE) -> pd.DataFrame:
        """`epsilon, repetition, measure, label, value`: a row for each score of each draw."""
        _ = self._secret_side  # Worked out here, so that other processes are handed it.
        numbers = progress(range(repetitions), "Simulating releases")
        records = list(chain.from_iterable(workers.map(self._release_trial, numbers)))
        records += self.model_trials(self.recipe, repetitions, workers).itertuples(index=False)
        return pd.DataFrame(records, columns=_COLUMNS).dropna().reset_index(drop=True)

    def _release_trial(self, repetition: int) -> list[tuple]:
        return [
            (epsilon, repetition, *score)
            for epsilon in self._budgets
            for score in self.quality(self.simulated(epsilon, repetition)[0].tables)
        ]

    def model_trials(
        self, recipe: Recipe, repetitions: int, workers: Workers = ALONE
    ) -> pd.DataFrame:
        """The same for models. Each repetition trains on four fifths of the units."""
        splits = progress(range(min(repetitions, _MOST_SPLITS)), "Simulating models")
        trials = workers.map(partial(self._model_trial, recipe), splits)
        return pd.DataFrame(chain.from_iterable(trials), columns=_COLUMNS)

    def _model_trial(self, recipe: Recipe, split: int) -> list[tuple]:
        rng = np.random.default_rng(derive_seed(self._seed, "forecast split", split))
        units = rng.permutation(self.corpus.n_units)
        held_out, records = math.ceil(len(units) * _TEST_SHARE), []
        for part in self._models:
            train = self.corpus.of_units(np.sort(units[held_out:]))
            test = self.corpus.of_units(np.sort(units[:held_out]))
            accountants = [self._accountant(epsilon, part.name, split) for epsilon in self._budgets]
            scored = part.score_held_out(train, test, recipe, accountants)
            for epsilon, scores in zip(self._budgets, scored, strict=True):
                records += [(epsilon, split, *score) for score in scores]
        return records


def plan_table(trials: pd.DataFrame, top_k: int) -> pd.DataFrame:
    """`epsilon, measure, label, mean, low, high`: where at least 9 releases in 10 should fall."""
    values = trials.groupby(["epsilon", "measure", "label"], sort=False)["value"]
    table = values.agg(["mean", "std", "size", "min", "max"]).reset_index()
    # A prediction interval, and a wide one, since few of these measures are bell-shaped.
    spread = table["std"] * np.sqrt(1 + 1 / table["size"])
    margin = (stdtrit(table["size"] - 1, 0.98) * spread).fillna(0)
    kinds = table["measure"].map(lambda name: MEASURES[name].kind)
    ceiling = kinds.map({"count": top_k, "share": 1, "error": np.inf})
    low = np.minimum(table["mean"] - margin, table["min"]).clip(lower=0)
    high = np.minimum(np.maximum(table["mean"] + margin, table["max"]), ceiling)
    table["low"] = low.mask(kinds == "count", np.floor(low))
    table["high"] = high.mask(kinds == "count", np.ceil(high))
    table = table.sort_values(["epsilon", "measure"], kind="stable")
    rounded = table.round({"mean": 4, "low": 4, "high": 4})
    return rounded[["epsilon", "measure", "label", "mean", "low", "high"]]
