"""What the curator should know before spending. These lines read the data: they stay private."""

from dptext._input.reviews import Reviews
from dptext._measure.recipe import Recipe
from dptext._messages import message
from dptext._parts import OPTIONAL_PARTS, parts_of
from dptext._privacy.budget import Budget
from dptext._progress import log
from dptext._settings import as_flag, flag_keys


def warn_of_parts(reviews: Reviews, recipe: Recipe, budget: Budget | None) -> None:
    """Each part's own cautions, and the flags that have no effect without their part."""
    for part in parts_of(recipe):
        for caution in part.cautions(reviews, recipe, budget):
            log.warning(message("input.warning", problem=caution))
    for part in OPTIONAL_PARTS:
        for keyword, key in flag_keys(part.settings).items():
            is_set = getattr(recipe.settings, key) != part.settings.model_fields[key].default
            if is_set and part.name not in recipe.parts:
                log.warning(message("releasing.no_effect", flag=as_flag(keyword), part=part.name))


def warn_of_weak_protection(reviews: Reviews, recipe: Recipe, delta: float) -> None:
    if recipe.by_author:
        log.info(message("releasing.per_author"))
    else:
        log.warning(message("releasing.per_review"))
    if delta * recipe.count_units(reviews.table) >= 1:
        log.warning(
            message("releasing.large_delta", delta=delta, unit=message(f"unit.{recipe.unit}.one"))
        )
