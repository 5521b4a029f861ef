"""From a file and a config to a published bundle, by way of the ledger."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from dptext._config.loading import UNNAMED_DATASET
from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._input.reviews import Reviews, require_one_question
from dptext._input.table import Source
from dptext._ledger.accounts import Totals
from dptext._ledger.commands import ledger_path
from dptext._ledger.series import series_words
from dptext._ledger.transaction import Outcome, publish
from dptext._measure.recipe import Recipe, privacy_unit
from dptext._messages import message, messages_in
from dptext._progress import log
from dptext._release import warnings
from dptext._release.label import ABOUT, FORMAT_VERSION, privacy_label, spent_alone
from dptext._release.ledger_request import ledger_refusal, ledger_request
from dptext._release.older_words import report_command, warn_of_older_words
from dptext._release.preparation import read_source, tagged_corpus, within_edition
from dptext._release.recipes import budget_of, check_amounts, has_disjoint_editions, make_recipe
from dptext._settings import as_flag
from dptext._text.terms.writer import still_allowed
from dptext._workers import ALONE, Workers

# Noise for a part with less than this would not fit the sampler's integers.
_SMALLEST_RHO = 1e-16


def read_for_release(source: Source, dataset: str, config: Config) -> Reviews:
    """The reviews that a release tags, in its order."""
    _checked_epsilon(config)
    require_one_question(config.dataset_settings(dataset))
    make_recipe(config, dataset, "review")  # So that bad settings are refused before the tagging.
    return within_edition(read_source(source, dataset, config), config)


def release_file(
    source: Source,
    dataset: str,
    config: Config,
    out: Path,
    workers: int,
    tokens: Path | None = None,
) -> dict[str, Any]:
    """Write the bundle to `out`, and return its privacy label. `tokens` is a workflow's store."""
    config = config.model_copy(update={"dataset": dataset})
    with messages_in(config.language), Workers(workers) as processes:
        return _release(source, config, out, processes, tokens)


def _release(
    source: Source, config: Config, out: Path, workers: Workers, tokens: Path | None
) -> dict[str, Any]:
    dataset = config.dataset
    release, epsilon = config.release, _checked_epsilon(config)
    reviews = read_source(source, dataset, config)
    reviews.log_notes()
    unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
    recipe, ledger = make_recipe(config, dataset, unit), ledger_path(release.ledger)
    if release.series:
        known = still_allowed(series_words(ledger, dataset, release.series), recipe.rules)
        recipe = replace(recipe, known_words=frozenset(known))
    has_open_points = reviews.faults or reviews.undecided
    refusal = ledger_refusal(source, reviews, recipe, config) if has_open_points else None
    request = ledger_request(source, reviews, recipe, config, epsilon)
    reviews = within_edition(reviews, config)
    _check_and_warn(reviews, recipe, config, epsilon)
    if refusal:  # The ledger would refuse before the open points came up, so tell them together.
        replace(reviews, undecided=(*reviews.undecided, refusal)).require_decisions()
    prepare = partial(_prepare, reviews, recipe, config, workers, tokens)
    outcome = publish(ledger, request, out=out, prepare=prepare)
    label = _report(outcome, config)
    if outcome.replayed:
        warn_of_older_words(outcome.out, label, recipe.rules)
    return label


def example_files(file: Path, config: Config, tokens: Path | None = None) -> dict[str, bytes]:
    """A bundle of made-up reviews, marked as an example. No ledger hears of it."""
    reviews = read_for_release(file, config.dataset, config)
    unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
    draw = _prepare(reviews, make_recipe(config, config.dataset, unit), config, ALONE, tokens)
    return draw(None, None)


def _checked_epsilon(config: Config) -> float:
    release = config.release
    if "corrected" not in config.methods:
        raise DptextError(
            "Method `article` cannot release: it is not differentially private. "
            "Add `corrected` to `methods`."
        )
    if config.dataset == UNNAMED_DATASET:
        raise DptextError(message("releasing.refusals.no_dataset"))
    if release.epsilon is None:
        raise DptextError(message("releasing.refusals.no_epsilon"))
    check_amounts(release, release.epsilon)
    return release.epsilon


def _check_and_warn(reviews: Reviews, recipe: Recipe, config: Config, epsilon: float) -> None:
    release = config.release
    budget = budget_of(release, recipe, epsilon)
    if budget.rho * min(recipe.shares.values()) < _SMALLEST_RHO:
        raise DptextError("ε is too small to divide as release.shares asks. Nothing was spent.")
    warnings.warn_of_weak_protection(reviews, recipe, release.delta)
    warnings.warn_of_parts(reviews, recipe, budget)
    if release.period_column:
        log.info(message("releasing.in_edition", edition=release.edition, count=len(reviews.table)))
    if release.series and not has_disjoint_editions(release, recipe.unit):
        log.info(message("releasing.share_of_series", editions=release.editions))


def _prepare(
    reviews: Reviews,
    recipe: Recipe,
    config: Config,
    workers: Workers,
    tokens: Path | None,
) -> Callable[[Totals | None, int | None], dict[str, bytes]]:
    """Do the slow work that draws no noise. Calling the result spends the budget."""
    reviews.require_decisions()
    # A repeated request needs none of these.
    from dptext._parts import measure
    from dptext._privacy.accountant import Accountant
    from dptext._privacy.noise import SecureNoise
    from dptext._release.bundle import bundle_files

    release = config.release
    assert release.epsilon is not None
    budget = budget_of(release, recipe, release.epsilon)
    day = date.today()  # Before the tagging, whose length tells of the data.
    corpus = tagged_corpus(reviews, recipe, budget, workers, tokens)
    if release.period_column is None:  # A period's edition is due whatever the period holds.
        corpus.check_vocabulary()
    unit_column = reviews.author_column if recipe.by_author else None

    def draw(totals: Totals | None, number: int | None) -> dict[str, bytes]:
        spent = totals or spent_alone(release, recipe, unit_column)
        accountant = Accountant(budget, SecureNoise(workers))
        found = measure(corpus, recipe, accountant)
        label = privacy_label(found, accountant, recipe, release, spent, unit_column, number, day)
        shown = {"example": totals is None, "language": config.language}
        return bundle_files(found, label | shown, recipe, workers)

    return draw


def _flags_for_the_page(label: dict[str, Any], config: Config) -> list[str]:
    """The flags that would give a stored bundle the publisher, language and so on of a request."""
    stored = {**label.get("about", {}), "language": label.get("language", "en")}
    asked = {name: getattr(config.release, name) for name in ABOUT} | {"language": config.language}
    return [
        f"{as_flag(name)}={value or ''}"
        for name, value in asked.items()
        if value != stored.get(name)
    ]


def _report(outcome: Outcome, config: Config) -> dict[str, Any]:
    release, out = config.release, outcome.out
    cost = message("releasing.cost", epsilon=release.epsilon, delta=release.delta)
    try:
        label = json.loads((out / "privacy.json").read_bytes())
    except (OSError, ValueError) as error:
        spent = f"This spent {cost}" if outcome.charged else "Nothing more was spent"
        raise DptextError(
            f"{spent}, and the bundle was written to {out}, but cannot be read back ({error}). "
            "The ledger keeps a copy: repeat the request to get it for nothing."
        ) from None
    if not outcome.replayed:
        page = "report.ja.html" if config.language == "ja" else "report.html"
        paid = (
            message("releasing.paid_now", cost=cost)
            if outcome.charged
            else message("releasing.paid_before")
        )
        log.info(message("releasing.written", out=out, paid=paid, page=out / page))
    else:
        log.info(message("releasing.replayed", out=out))
        flags = _flags_for_the_page(label, config)
        if outcome.older or label["format_version"] < FORMAT_VERSION:
            log.warning(message("releasing.older", command=report_command(out, flags), cost=cost))
        elif flags:
            log.warning(message("releasing.keeps_its_page", command=report_command(out, flags)))
    if label["labels_without_words"]:
        log.warning(
            message(
                "releasing.no_words",
                labels=", ".join(label["labels_without_words"]),
                needed=label["selection_threshold"],
                unit=message(f"unit.{label['unit']}.one"),
            )
        )
    return label
