"""The study's sweep of whole releases, by the plan's own code."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from dptext._config.schema import Config
from dptext._measure.recipe import privacy_unit
from dptext._parts import parts_of, shares_of
from dptext._plan.forecast import Forecast
from dptext._release.preparation import corpus_of
from dptext._release.recipes import budget_of, make_recipe
from dptext._text.extract import feature_blocks


def sweep(reviews: pd.DataFrame, tokens: Path, config: Config) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials, and `label, epsilon, rank, word, count` of the truth and of a draw at each ε.

    The study reads no groups and no ratings. If the release has them, their shares go unspent.
    """
    unit = privacy_unit(config.privacy.unit, "author" in reviews)
    recipe = make_recipe(config, config.dataset, unit)
    recipe = replace(recipe, needs=replace(recipe.needs, groupings=(), rating=None))
    corpus = corpus_of(
        reviews, recipe, feature_blocks(reviews["text"], recipe.features, store=tokens)
    )
    budgets = {
        epsilon: budget_of(config.release, recipe, epsilon) for epsilon in config.counts.grid()
    }
    forecast = Forecast(
        corpus, recipe, budgets, config.seed, ("groups", "mean"), config.advice.top_k
    )
    trials = forecast.trials(config.counts.repetitions)
    if config.release.classes == "two" and len(recipe.labels) > 2:
        # A release with `--classes all` gives its classifier a larger share.
        settings = config.release.model_copy(update={"classes": "all"})
        shares = shares_of(parts_of(recipe), settings, recipe.labels)
        every_label = replace(recipe, settings=settings, shares=shares)
        of_all = forecast.model_trials(every_label, config.counts.repetitions)
        trials = pd.concat([trials, of_all[of_all["measure"] == "macro_f1"]], ignore_index=True)

    columns = ["label", "epsilon", "rank", "word", "count"]
    if "counts" not in recipe.shares:
        return trials, pd.DataFrame(columns=columns)
    draws = {float("inf"): forecast.truth} | {
        each: forecast.simulated(each)[0].tables for each in budgets
    }
    words = pd.concat(
        tables["top_words"].assign(epsilon=epsilon) for epsilon, tables in draws.items()
    )
    words = words.assign(rank=words.groupby(["label", "epsilon"]).cumcount() + 1)
    return trials, words.loc[words["rank"] <= recipe.top_k, columns]
