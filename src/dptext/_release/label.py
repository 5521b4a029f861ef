"""The privacy label: privacy.json, and the same facts for people in two languages."""

import math
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dptext._keywords.vectors import vectors_id
from dptext._ledger.transaction import Totals
from dptext._release.recipe import Recipe
from dptext._tables import markdown_text

FORMAT_VERSION = 1

_PARTS = {
    "counts": "Laplace noise on word counts (90% of this ε) and label totals (10%), with a "
    "threshold for selecting words",
    "classifier": "Gaussian noise on clipped gradients, accounted with zCDP",
    "mean": "Laplace noise on a bounded sum and a count",
}


def privacy_record(
    recipe: Recipe,
    epsilon: float,
    delta: float,
    totals: Totals,
    threshold: float,
    wordless_labels: list[str],
) -> dict[str, Any]:
    free = ["synthetic.csv"] * (recipe.synthetic_rows != 0)
    free += ["classifier.json"] * (recipe.classifier == "count_nb")
    return {
        "format_version": FORMAT_VERSION,
        "dptext_version": version("dptext"),
        "edition": recipe.edition,
        "method": "corrected",
        "unit": recipe.unit,
        "neighbouring_relation": "add or remove one "
        + ("author, with all their reviews" if recipe.unit == "author" else "review"),
        "epsilon": epsilon,
        "delta": delta,
        "split": {
            part: {"epsilon": cost[0], "delta": cost[1], "mechanism": _PARTS[part]}
            for part, cost in recipe.costs(epsilon, delta).items()
        },
        "derived_from_counts": free,
        "noise": "OpenDP's secure samplers",
        "contribution_bounds": {
            "keywords_per_review": recipe.max_per_review,
            "word_label_pairs_per_unit": recipe.max_words_per_unit,
            "count_per_pair": 1,
            "weight_per_unit": 1,
            "value_bounds": recipe.mean_bounds,
        },
        "treated_as_public": {
            "labels": recipe.labels,
            "target_label": recipe.target,
            "mean_column": recipe.mean_column,
            "whether_there_is_an_author_column": True,
            "language_model_and_vectors": vectors_id(),
            "dictionary": f"sudachidict-core-{version('sudachidict-core')}",
            "tagger": recipe.tagger,
        },
        "selection_threshold": math.ceil(threshold),
        "labels_without_words": wordless_labels,
        "total_spent": {
            "epsilon": totals.epsilon,
            "delta": totals.delta,
            "releases": totals.releases,
            # A release per review gives no bound for a person with many reviews.
            "unit": "author" if set(totals.units) == {"author"} else "review",
            "budget": totals.budget,
            "delta_budget": totals.delta_budget,
        },
    }


def label_pages(record: dict[str, Any]) -> dict[str, str]:
    templates = Environment(
        loader=PackageLoader("dptext._release"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["number"] = "{:.6g}".format
    templates.filters["plain"] = markdown_text
    return {
        name: templates.get_template(name).render(record)
        for name in ("PRIVACY.md", "PRIVACY.ja.md")
    }
