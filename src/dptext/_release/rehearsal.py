"""A release of nobody, made before paying, so that a part cannot fail for an undeclared need."""

import numpy as np
import pyarrow as pa

from dptext._errors import DptextError
from dptext._input.groupings import MultiSelect
from dptext._measure.corpus import Corpus, Ratings, coded
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._parts import PARTS
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget
from dptext._privacy.noise import SeededNoise


def rehearse(recipe: Recipe, budget: Budget) -> None:
    """Run each part on an empty corpus that holds just what the recipe's parts say they need."""
    corpus, found = _empty_corpus(recipe), Findings()
    allowances = Accountant(budget, SeededNoise(0)).allowances(recipe.shares)
    for name, part in PARTS.items():
        if name not in allowances:
            continue
        try:
            part.measure(corpus, recipe, allowances[name], found)
        except (LookupError, AttributeError) as error:
            raise DptextError(
                f"The part `{name}` reads something that this release does not have ({error!r}). "
                "Its `needs` or `builds_on` should declare it. Nothing was spent."
            ) from error


def _empty_corpus(recipe: Recipe) -> Corpus:
    nothing = np.zeros(0, int)
    groups = [
        np.zeros((0, len(grouping.names)), bool) if isinstance(grouping, MultiSelect) else nothing
        for grouping in recipe.needs.groupings
    ]
    ratings = Ratings(np.zeros(0), nothing, groups) if recipe.needs.rating else None
    features: pa.Table = recipe.features.schema.empty_table()
    vocabulary, lists, vector_rows = coded([features], recipe.word_column)
    answers = [lists] * recipe.n_questions
    return Corpus(
        nothing, nothing, recipe.limit, vocabulary, lists, vector_rows, groups, ratings, answers
    )
