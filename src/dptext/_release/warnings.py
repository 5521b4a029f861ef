"""What the curator should know before spending. These lines read the data: they stay private."""

from dptext._input.reviews import Reviews
from dptext._measure.recipe import Recipe
from dptext._parts import OPTIONAL_PARTS, parts_of
from dptext._privacy.budget import Budget
from dptext._progress import log
from dptext._settings import as_flag, flag_keys


def warn_of_parts(reviews: Reviews, recipe: Recipe, budget: Budget | None) -> None:
    """Each part's own cautions, and the flags that have no effect without their part."""
    for part in parts_of(recipe):
        for caution in part.cautions(reviews, recipe, budget):
            log.warning("Warning: %s", caution)
    for part in OPTIONAL_PARTS:
        for keyword, key in flag_keys(part.settings).items():
            is_set = getattr(recipe.settings, key) != part.settings.model_fields[key].default
            if is_set and part.name not in recipe.parts:
                log.warning(
                    "Warning: %s has no effect, since the part `%s` is left out.",
                    as_flag(keyword),
                    part.name,
                )


def warn_of_weak_protection(reviews: Reviews, recipe: Recipe, delta: float) -> None:
    if recipe.by_author:
        log.info("The privacy unit is the author, with all their reviews.")
    else:
        log.warning("The privacy unit is the review: people who wrote several are protected less.")
    if delta * recipe.count_units(reviews.table) >= 1:
        log.warning("δ = %g is not small against one over the number of %ss.", delta, recipe.unit)
