"""What the curator should know before spending. These lines read the data: they stay private."""

import numpy as np

from dptext._config.schema import Release
from dptext._input.groupings import OTHER
from dptext._input.reviews import Reviews
from dptext._measure.parts.counts import units_needed
from dptext._measure.recipe import Recipe
from dptext._privacy.budget import Budget
from dptext._progress import log

FLAG_OF_PART = {"aspects": "aspects", "groups": "by", "mean": "mean"}

_USELESS_EPSILON = 10
_ROOMY_LIMIT = 50
# Even the commonest words are used by about one unit in this many, with the weight of the rest.
_UNITS_PER_COMMON_WORD = 12


def count_units(reviews: Reviews, recipe: Recipe) -> int:
    return reviews.table["author"].nunique() if recipe.by_author else len(reviews.table)


def warn_if_too_small(reviews: Reviews, recipe: Recipe, budget: Budget, epsilon: float) -> None:
    if "counts" not in recipe.shares or recipe.known_words:
        return
    needed, units = units_needed(recipe, budget), count_units(reviews, recipe)
    if units < _UNITS_PER_COMMON_WORD * needed:
        log.warning(
            "Warning: the data is too small to give more than a few words at ε = %g: a word needs "
            "%.0f %ss or more, and there are %d in all. `dptext plan` shows what each ε would "
            "give, for nothing. Aspects (--aspects X --parts aspects) need only a few hundred.",
            *(epsilon, needed, recipe.unit, units),
        )


def warn_of_a_tight_limit(recipe: Recipe) -> None:
    if "counts" in recipe.shares and recipe.words == "terms" and recipe.limit < _ROOMY_LIMIT:
        log.warning(
            "Warning: only %d terms are counted from each %s, so word counts and their intervals "
            "will run below the true ones. To count more, leave privacy.max_words_per_author and "
            "privacy.max_terms_per_unit unset.",
            *(recipe.limit, recipe.unit),
        )


def warn_of_weak_protection(reviews: Reviews, recipe: Recipe, epsilon: float, delta: float) -> None:
    if recipe.by_author:
        log.info("The privacy unit is the author, with all their reviews.")
    else:
        log.warning("The privacy unit is the review: people who wrote several are protected less.")
    if epsilon >= _USELESS_EPSILON:
        log.warning(
            "Warning: ε = %g protects nobody in practice: an outsider's 50%% guess about a person "
            "could become over 99.99%% sure. Prefer more data, or fewer parts, to a large ε.",
            epsilon,
        )
    if delta * count_units(reviews, recipe) >= 1:
        log.warning("δ = %g is not small against one over the number of %ss.", delta, recipe.unit)


def warn_of_unmatched_groups(reviews: Reviews, recipe: Recipe) -> None:
    for grouping in recipe.groupings:
        *listed, others = np.bincount(grouping.codes(reviews.table), minlength=len(grouping.names))
        empty = [key for key, rows in zip(grouping.keys, listed, strict=True) if not rows]
        if others:
            log.warning(
                "%s: %d rows are in no listed group, and go to `%s`.",
                grouping.column,
                others,
                OTHER,
            )
        if empty and not grouping.period:
            log.warning(
                "Warning: %s: no row is in %s. Check the spelling.",
                grouping.column,
                ", ".join(empty),
            )


def warn_of_unused_settings(release: Release, recipe: Recipe) -> None:
    for part, flag in FLAG_OF_PART.items():
        if getattr(release, part) and part not in recipe.shares:
            log.warning("Warning: --%s has no effect, since --parts leaves out `%s`.", flag, part)
