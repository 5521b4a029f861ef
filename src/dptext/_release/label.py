"""The privacy label, privacy.json, written from the accountant's record of what was drawn."""

from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from typing import Any

from dptext._config.schema import About, Release
from dptext._ledger.accounts import Totals
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._parts import PARTS, parts_of
from dptext._privacy.accountant import SENSITIVITY, Accountant
from dptext._privacy.budget import Budget
from dptext._release.recipes import has_disjoint_editions
from dptext._text.terms.aspects import BUILT_IN, AspectList
from dptext._text.tokens.vectors import vectors_id

FORMAT_VERSION = 3
ABOUT = tuple(About.model_fields)


def _split(accountant: Accountant) -> dict[str, Any]:
    """For each part that drew noise: how, its ρ, and the scale of every draw."""
    split = {}
    for part in dict.fromkeys(charge.part for charge in accountant.charges):
        spent = accountant.spent(part)
        scales: dict[str, list[float]] = {}
        for charge in accountant.charges:
            if charge.part == part and charge.rho:
                scales.setdefault(charge.statistic, []).append(charge.scale)
        split[part] = {
            "mechanism": PARTS[part].mechanism.en,
            "rho": spent.rho,
            "share": spent.rho / accountant.budget.rho,
            "noise_scales": scales,
        }
    return split


def spent_alone(release: Release, recipe: Recipe, unit_column: str | None) -> Totals:
    """`total_spent` for a label that no ledger stands behind: an example's, or a preview's."""
    assert release.epsilon is not None
    noise = Budget.within(release.epsilon, release.delta, selects=recipe.needs.selection)
    return Totals(
        epsilon=release.epsilon,
        delta=release.delta,
        releases=1,
        unit=recipe.unit,
        budget=release.epsilon,
        delta_budget=release.delta,
        unit_column=unit_column,
        assumed_releases=0,
        rho=noise.rho,
        selection_delta=noise.selection_delta,
    )


def privacy_label(
    found: Findings,
    accountant: Accountant,
    recipe: Recipe,
    release: Release,
    total_spent: Totals,
    unit_column: str | None,
    edition_number: int | None,
    day: date | None = None,
) -> dict[str, Any]:
    spent, needs = accountant.spent(), recipe.needs
    if spent.rho > accountant.budget.rho:
        raise RuntimeError("the parts drew less noise than the budget needs")
    conversion_delta = release.delta / 2 if accountant.budget.selection_delta else release.delta
    series = release.series and {
        "name": release.series,
        "editions": release.editions,
        "number": edition_number,
        "disjoint": has_disjoint_editions(release, recipe.unit),
    }
    label: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "dptext_version": version("dptext"),
        "date": day and day.isoformat(),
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
            # Noisy answers can leave a share undrawn. Only the cap, fixed before, is a guarantee.
            "rho": accountant.budget.rho,
            "selection_delta": spent.selection_delta,
            "conversion_delta": conversion_delta,
            "l2_sensitivity": SENSITIVITY,
        },
        "split": _split(accountant),
        "noise": "OpenDP's secure samplers",
        "contribution_bounds": {
            "word_label_pairs_per_unit": recipe.limit,
            "count_per_pair": 1,
            "weight_per_unit": 1,
            "value_bounds": needs.rating and needs.rating.bounds,
        },
        "treated_as_public": {
            "labels": recipe.labels,
            "target_label": recipe.target,
            "mean_column": needs.rating and needs.rating.column,
            "whether_there_is_an_author_column": True,
            "language_model_and_vectors": vectors_id(),
            "dictionary": f"sudachidict-core-{version('sudachidict-core')}",
            "tagger": recipe.tagger,
            "words": recipe.words,
            # Only their sizes: a list may hold the very names that it is meant to keep out.
            "term_list_sizes": recipe.rules
            and {name: len(entries) for name, entries in recipe.rules.record().items()},
            "aspects": needs.aspects and needs.aspects.names,
            "aspect_words": _built_in_words(needs.aspects, release.aspects),
            "groups": [asdict(grouping) for grouping in needs.groupings],
            "period_column": release.period_column,
        },
        "total_spent": asdict(total_spent),
        # Readers can count on these keys, though only a part can fill them.
        "derived_from_counts": [],
        "classifier": None,
        "selection_threshold": None,
        "labels_without_words": [],
    }
    if recipe.n_questions > 1:
        label["treated_as_public"]["questions"] = list(map(asdict, recipe.questions))
    if needs.rating and needs.rating.nps:
        label["treated_as_public"]["mean_is_nps"] = True
    for part in parts_of(recipe):
        for key, entry in part.label_entries(found, recipe).items():
            label[key] = [*label.get(key, ()), *entry] if isinstance(entry, list) else entry
    return label


def _built_in_words(aspects: AspectList | None, source: object) -> dict[str, list[str]] | None:
    """A user's own list is never published, since it may hold names."""
    return aspects.record() if aspects and source in BUILT_IN else None
