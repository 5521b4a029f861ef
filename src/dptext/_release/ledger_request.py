"""A release in the ledger's terms."""

from functools import partial
from pathlib import Path

import pandas as pd

from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import sha256
from dptext._input.reviews import Reviews
from dptext._input.table import Source
from dptext._ledger.admission import dry_run
from dptext._ledger.commands import ledger_path
from dptext._ledger.request import Request, Series
from dptext._measure.recipe import Recipe
from dptext._release.key import is_same_request, request_keys, texts_digest
from dptext._release.preparation import within_edition
from dptext._release.recipes import budget_of, has_disjoint_editions


def ledger_request(
    source: Source, reviews: Reviews, recipe: Recipe, config: Config, epsilon: float
) -> Request:
    """What the release asks of the ledger. `reviews` are all those of `source`, in any period."""
    release, settings = config.release, config.dataset_settings(config.dataset)
    fingerprints = [texts_digest(reviews)]
    if not isinstance(source, pd.DataFrame):
        fingerprints.append(sha256(Path(source)))
    series = None
    if release.series and release.editions:
        series = Series(release.series, release.editions)
        if has_disjoint_editions(release, recipe.unit):
            dates = release.period_column, settings.date_order, settings.time_zone
            series = Series(release.series, release.editions, *dates)
    (content, key), *earlier_keys = request_keys(within_edition(reviews, config), config, recipe)
    content_as_written = None
    if as_written := reviews.with_days_as_written():
        content_as_written, _ = request_keys(within_edition(as_written, config), config, recipe)[0]
    return Request(
        dataset=config.dataset,
        fingerprints=tuple(fingerprints),
        content=content,
        settings=key,
        epsilon=epsilon,
        delta=release.delta,
        selects_words=budget_of(release, recipe, epsilon).selection_delta > 0,
        budget=release.budget,
        delta_budget=release.delta_budget,
        is_named=config.dataset_is_named,
        earlier_keys=tuple(earlier_keys),
        means_the_same=partial(is_same_request, config, recipe),
        unit_column=reviews.author_column if recipe.by_author else None,
        ignores_authors=settings.ignore_author or config.privacy.unit == "review",
        other_columns=reviews.other_columns,
        edition=release.edition,
        series=series,
        moves_days=f"written:{release.period_column}" in reviews.table,
        content_as_written=content_as_written,
    )


def ledger_refusal(source: Source, reviews: Reviews, recipe: Recipe, config: Config) -> str | None:
    """Why the ledger would refuse this release, if it would. Writes nothing.

    The budget is judged only if the config has an ε.
    """
    epsilon = config.release.epsilon
    request = ledger_request(source, reviews, recipe, config, epsilon or 1)
    try:
        dry_run(ledger_path(config.release.ledger), request, with_amounts=epsilon is not None)
    except DptextError as refusal:
        return str(refusal)
    return None
