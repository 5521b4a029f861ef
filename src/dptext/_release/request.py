"""From a file and a config to a published bundle, by way of the ledger."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import sha256
from dptext._input.fitness import check_japanese
from dptext._input.reviews import read_reviews
from dptext._ledger.commands import ledger_path
from dptext._ledger.transaction import Outcome, Request, Totals, publish, validate
from dptext._progress import log
from dptext._release.recipe import Recipe, make_recipe

_SMALLEST_EPSILON, _LARGEST_EPSILON, _SMALLEST_DELTA = 1e-6, 1e9, 1e-12
_ROWS_AT_ONCE = 50_000


def _digest(*columns: pd.Series) -> str:
    """Ledgers store these, so the recipe is fixed."""
    digest = hashlib.sha256()
    for column in columns:
        for start in range(0, len(column), _ROWS_AT_ONCE):
            part = column.iloc[start : start + _ROWS_AT_ONCE].tolist()
            digest.update(json.dumps([column.name, part], ensure_ascii=False).encode())
    return digest.hexdigest()


def _request(
    file: Path, dataset: str, reviews: pd.DataFrame, recipe: Recipe, epsilon: float, delta: float
) -> Request:
    used = ["text", "label"] + ["author"] * (recipe.unit == "author")
    used += ["value"] * (recipe.mean_column is not None)
    return Request(
        dataset=dataset,
        # The second survives re-saving, re-sorting and relabelling.
        fingerprints=(sha256(file), _digest(reviews["text"].sort_values())),
        content=_digest(*(reviews[name] for name in used)),
        settings=asdict(recipe),
        epsilon=epsilon,
        delta=delta,
    )


def _check_costs(costs: dict[str, tuple[float, float]]) -> None:
    for part, (epsilon, delta) in costs.items():
        if not _SMALLEST_EPSILON <= epsilon <= _LARGEST_EPSILON or 0 < delta < _SMALLEST_DELTA:
            raise DptextError(
                f"The {part} would get ε = {epsilon:g} and δ = {delta:g}. Each part needs an ε "
                f"from {_SMALLEST_EPSILON:g} to {_LARGEST_EPSILON:g}, and a δ of at least "
                f"{_SMALLEST_DELTA:g}. Nothing was spent."
            )


def release_file(file: Path, dataset: str, config: Config, out: Path, workers: int) -> dict:
    """Write the bundle to `out`, and return its privacy label."""
    release, settings = config.release, config.dataset_settings(dataset)
    if "corrected" not in config.methods:
        raise DptextError(
            "Method `article` cannot release: it is not differentially private. "
            "Add `corrected` to `methods`."
        )
    if release.epsilon is None:
        raise DptextError("A release needs an ε: give --epsilon (config: release.epsilon).")
    epsilon, delta = release.epsilon, release.delta
    validate(epsilon, delta, release.budget, release.delta_budget)
    value_column = release.mean.column if release.mean else None
    reviews = read_reviews(file, settings, value_column=value_column)
    reviews.log_notes()
    check_japanese(reviews, file.name)
    recipe = make_recipe(config, dataset, "author" in reviews.table)
    costs = recipe.costs(epsilon, delta)
    _check_costs(costs)
    _announce(recipe, delta, reviews.table)

    def prepare() -> Callable[[Totals], dict[str, bytes]]:
        # A repeated request needs none of this.
        from dptext._privacy.noise import SecureNoise
        from dptext._release.bundle import bundle_files
        from dptext._release.measure import prepare_measurements

        measure = prepare_measurements(reviews.table, recipe, costs, workers)
        return lambda totals: bundle_files(measure(SecureNoise()), recipe, epsilon, delta, totals)

    ledger = ledger_path(release.ledger)
    outcome = publish(
        ledger,
        _request(file, dataset, reviews.table, recipe, epsilon, delta),
        budget=release.budget,
        delta_budget=release.delta_budget,
        out=out,
        prepare=prepare,
    )
    label = json.loads((out / "privacy.json").read_bytes())
    _report(outcome, label, out, ledger)
    return label


def _announce(recipe: Recipe, delta: float, reviews: pd.DataFrame) -> None:
    if recipe.unit == "author":
        log.info("The privacy unit is the author, with all their reviews.")
    else:
        log.warning("The privacy unit is the review: people who wrote several are protected less.")
    units = reviews["author"].nunique() if recipe.unit == "author" else len(reviews)
    if delta * units >= 1:
        log.warning("δ = %g is not small against one over the number of %ss.", delta, recipe.unit)


def _report(outcome: Outcome, label: dict[str, Any], out: Path, ledger: Path) -> None:
    if outcome.replayed:
        log.info(
            "This request was made before: %s holds its stored bundle. Nothing was spent.", out
        )
    else:
        log.info("Wrote %s, for ε = %g and δ = %g.", out, label["epsilon"], label["delta"])
    totals = outcome.totals
    log.info(
        "The dataset has spent ε = %g of %g, and %g remains. The ledger is %s",
        *(totals.epsilon, totals.budget, totals.epsilon_remaining, ledger),
    )
    if label["labels_without_words"]:
        log.warning(
            "No word could be released for %s: a word needs about %d %ss. More data, a larger ε "
            "or fewer labels would help; see PRIVACY.md.",
            ", ".join(label["labels_without_words"]),
            *(label["selection_threshold"], label["unit"]),
        )
