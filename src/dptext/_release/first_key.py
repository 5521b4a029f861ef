"""Version 1 of the request key, which stored ledgers hold. Its names and shares are history."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from dptext._config.schema import Config
from dptext._measure.recipe import Recipe

_SHARES = {"counts": 0.65, "classifier": 0.3, "mean": 0.05}
_CHOICES = {
    "tagger",
    "max_per_review",
    "max_words_per_author",
    "top_k",
    "classifier",
    "mean",
    "synthetic_rows",
    *(f"share of {part}" for part in _SHARES),
}


def first_settings(
    config: Config, recipe: Recipe, choices: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The settings that version 1 may have stored for a request with today's `choices`.

    There are none if the request asks for anything that could not be asked for then.
    """
    if not choices.keys() <= _CHOICES:
        return
    release, rating, per_review = recipe.settings, recipe.needs.rating, recipe.max_per_review
    parts = ["counts"]
    if release.classifier == "vector_logistic":
        parts.append("classifier")
    if rating:
        parts.append("mean")
    # A share at today's default was either left out, or typed with that very value.
    candidates = [
        (choices.get(f"share of {part}", _SHARES[part]), getattr(release.shares, part))
        for part in parts
    ]
    for shares in dict.fromkeys(product(*candidates)):
        yield {
            "unit": recipe.unit,
            "labels": recipe.labels,
            "target": recipe.target,
            "tagger": recipe.tagger,
            "max_per_review": per_review,
            "max_words_per_unit": config.privacy.keywords_per_author
            if recipe.by_author
            else per_review,
            "top_k": release.top_k,
            "classifier": release.classifier,
            "mean_column": rating and rating.column,
            "mean_bounds": rating and rating.bounds,
            "synthetic_rows": release.synthetic_rows,
            "shares": {part: s / sum(shares) for part, s in zip(parts, shares, strict=True)},
            "edition": release.edition,
        }
