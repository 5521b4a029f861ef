"""The release's part `counts` on the study's rows, with a whole budget to itself."""

from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._parts.counts import measure_words
from dptext._privacy.accountant import sole_allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noise import GaussianNoise
from dptext._study.rows import Rows


def recipe_of(rows: Rows, top_k: int = 20) -> Recipe:
    return Recipe(rows.label_names, {"counts": 1}, rows.unit, top_k, "keywords", limit=rows.limit)


def noisy_words(rows: Rows, budget: Budget, noise: GaussianNoise) -> Findings:
    """The totals and the words, without any table of words."""
    found = Findings()
    measure_words(rows.corpus, recipe_of(rows), sole_allowance(budget, noise), found)
    return found
