"""The privacy label, privacy.json, written from the accountant's record of what was drawn."""

import math
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from dptext._config.schema import Release
from dptext._measure.findings import Findings
from dptext._measure.parts import PARTS
from dptext._measure.recipe import Recipe, has_disjoint_editions
from dptext._privacy.accountant import SENSITIVITY, Accountant
from dptext._privacy.budget import epsilon_of
from dptext._text.tokens.vectors import vectors_id

FORMAT_VERSION = 2
ABOUT = ("publisher", "purpose", "contact", "settings_chosen")


def _split(accountant: Accountant, conversion_delta: float) -> dict[str, Any]:
    split = {}
    for part in dict.fromkeys(charge.part for charge in accountant.charges):
        spent = accountant.spent(part)
        scales: dict[str, list[float]] = {}
        for charge in accountant.charges:
            if charge.part == part and charge.rho:
                scales.setdefault(charge.statistic, []).append(charge.scale)
        split[part] = {
            "epsilon": epsilon_of(spent.rho, conversion_delta),
            "delta": conversion_delta + spent.selection_delta,
            "mechanism": PARTS[part].MECHANISM,
            "rho": spent.rho,
            "share": spent.rho / accountant.budget.rho,
            "noise_scales": scales,
        }
    return split


def spent_alone(release: Release, unit: str, unit_column: str | None) -> dict[str, Any]:
    """`total_spent` for a label that no ledger stands behind: an example's, or a preview's."""
    return {
        "epsilon": release.epsilon,
        "delta": release.delta,
        "releases": 1,
        "unit": unit,
        "budget": release.epsilon,
        "delta_budget": release.delta,
        "unit_column": unit_column,
        "assumed_releases": 0,
    }


def privacy_label(
    found: Findings,
    accountant: Accountant,
    recipe: Recipe,
    release: Release,
    total_spent: dict[str, Any],
    unit_column: str | None,
    edition_number: int | None,
) -> dict[str, Any]:
    spent, has_words = accountant.spent(), "counts" in recipe.shares
    if spent.rho > accountant.budget.rho:
        raise RuntimeError("the parts drew less noise than the budget needs")
    sets_aside = has_words or release.series is not None
    conversion_delta = release.delta / 2 if sets_aside else release.delta
    free = ["synthetic.csv"] * (release.synthetic_rows != 0) + ["distinctive_words.csv"]
    free += ["classifier.json"] * (recipe.classifier == "count_nb")
    listed = set(found.tables["top_words"]["label"]) if has_words else set(recipe.labels)
    series = release.series and {
        "name": release.series,
        "editions": release.editions,
        "number": edition_number,
        "disjoint": has_disjoint_editions(release, recipe.unit),
    }
    classes = [recipe.target] if recipe.target else recipe.labels
    return {
        "format_version": FORMAT_VERSION,
        "dptext_version": version("dptext"),
        "edition": release.edition,
        "series": series,
        "example": False,
        "about": {name: getattr(release, name) for name in ABOUT},
        "method": "corrected",
        "unit": recipe.unit,
        "unit_column": unit_column,
        "neighbouring_relation": "add or remove one "
        + ("author, with all their reviews" if recipe.by_author else "review"),
        "epsilon": release.epsilon,
        "delta": release.delta,
        "accounting": {
            "rho": spent.rho,
            "selection_delta": spent.selection_delta,
            "conversion_delta": conversion_delta,
            "l2_sensitivity": SENSITIVITY,
            "note": "The parts' rho add up. A part's epsilon and delta are what it would cost "
            "alone, and these do not add up to the whole.",
        },
        "split": _split(accountant, conversion_delta),
        "derived_from_counts": free if has_words else [],
        "noise": "OpenDP's secure samplers",
        "classifier": recipe.classifier
        and {"model": recipe.classifier, "classes": list(classes), "target": recipe.target},
        "contribution_bounds": {
            "keywords_per_review": recipe.max_per_review
            if recipe.words == "keywords"
            else recipe.limit,
            "word_label_pairs_per_unit": recipe.limit,
            "count_per_pair": 1,
            "weight_per_unit": 1,
            "value_bounds": recipe.mean and recipe.mean.bounds,
        },
        "treated_as_public": {
            "labels": recipe.labels,
            "target_label": recipe.target,
            "mean_column": recipe.mean and recipe.mean.column,
            "whether_there_is_an_author_column": True,
            "language_model_and_vectors": vectors_id(),
            "dictionary": f"sudachidict-core-{version('sudachidict-core')}",
            "tagger": recipe.tagger,
            "words": recipe.words,
            # Only their sizes: a list may hold the very names that it is meant to keep out.
            "term_list_sizes": recipe.rules
            and {name: len(entries) for name, entries in recipe.rules.record().items()},
            "aspects": recipe.aspects and recipe.aspects.names,
            "groups": [asdict(grouping) for grouping in recipe.groupings],
            "period_column": release.period_column,
        },
        "selection_threshold": math.ceil(found.words.threshold) if has_words else None,
        "labels_without_words": [label for label in recipe.labels if label not in listed],
        "total_spent": total_spent,
    }
