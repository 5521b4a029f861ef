"""`dptext plan`: what a release would give at each ε, and the one to make. It touches no ledger."""

import math
import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from dptext._config.flags import config_with_flags
from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import PathLike, refuse_bundle, write_text
from dptext._input.table import Source
from dptext._measure import warnings
from dptext._measure.corpus import Corpus
from dptext._measure.label import privacy_label, spent_alone
from dptext._measure.preparation import corpus_of, read_source, within_edition
from dptext._measure.recipe import budget_of, check_amounts, chosen_parts, make_recipe, privacy_unit
from dptext._pages.guarantee import guess_bound
from dptext._pages.plan import plan_page
from dptext._progress import log
from dptext._study.advice import parts_not_worth_it, release_advice
from dptext._study.forecast import Forecast, plan_table
from dptext._tables import write_csv
from dptext._text.extract import feature_blocks

EPSILONS = (0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 8.0)
MAX_PEOPLE = 5_000_000

_EPSILON_IF_NONE_IS_ENOUGH = 3.0
# Large data varies less from one draw to the next, and takes longer.
_REPETITIONS, _ROWS_SIMULATED = (3, 12), 4_000_000

_PRINTED = {
    "words": "words listed",
    "word_overlap": "true top words found",
    "phrases": "phrases listed",
    "phrase_recall": "true top phrases found",
    "pair_overlap": "true top pairs found",
    "aspect_error": "error of an aspect",
    "group_error": "error of a group",
    "mean_error": "error of the mean",
    "auc": "AUC",
    "macro_f1": "macro-F1",
}

Layer = PathLike | Mapping[str, Any]


def write_plan(
    source: Source,
    layers: Sequence[Layer],
    flags: Mapping[str, Any],
    out: Path,
    people: int | None,
    workers: int,
) -> pd.DataFrame:
    """Write plan.csv and plan.html. The table's `attrs` hold the advice."""
    out, file = out.expanduser(), None if isinstance(source, pd.DataFrame) else source
    if people is not None and not 1 <= people <= MAX_PEOPLE:
        raise DptextError(f"--people should be from 1 to {MAX_PEOPLE:,}.")
    if out.is_file():
        raise DptextError(f"--out {out} is a file. A plan needs a folder of its own.")
    refuse_bundle(out)
    config = config_with_flags(file, layers, flags)
    epsilons = (
        [flags["epsilon"]]
        if flags.get("epsilon")
        else sorted({*EPSILONS, config.release.epsilon or 1})
    )
    forecast, unit_column = _forecast(source, config, epsilons, people, workers)
    recipe, corpus = forecast.recipe, forecast.corpus
    repetitions = np.clip(
        _ROWS_SIMULATED // (len(epsilons) * len(corpus.labels) + 1), *_REPETITIONS
    )
    trials = forecast.trials(int(repetitions), config.advice.top_k)

    epsilon, without = release_advice(trials, config.advice)["epsilon"], []
    if math.isnan(epsilon) and recipe.classifier and len(recipe.shares) > 2:
        epsilon = release_advice(trials, config.advice, classifier=False)["epsilon"]
        without = ["classifier"] * math.isfinite(epsilon)
    shown = epsilon
    if math.isnan(epsilon):
        shown = epsilons[0] if len(epsilons) == 1 else _EPSILON_IF_NONE_IS_ENOUGH
    asked = chosen_parts(config, config.dataset)
    weak = {*without, *parts_not_worth_it(trials[trials["epsilon"] == shown])}
    parts = [part for part in asked if part not in weak] or asked
    typed = {**flags, "epsilon": shown, "budget": config.release.budget or shown}
    typed |= {flag: None for part, flag in warnings.FLAG_OF_PART.items() if part not in parts}
    if shown > typed["budget"]:
        log.warning(
            "Warning: ε = %g is over the budget given, so a release would be refused.", shown
        )
    typed |= {"parts": ",".join(parts)} if parts != asked else {}
    advice = {
        "epsilon": None if math.isnan(epsilon) else epsilon,
        "shown_epsilon": shown,
        "parts": parts,
        "dropped": [part for part in asked if part not in parts],
        "command": _command(None if people else file, _as_files(layers, out), typed),
        "units": corpus.n_units,
        "unit": recipe.unit,
        "resampled": people is not None,
        "targets": config.advice.model_dump(),
    }

    found, accountant = forecast.simulated(shown)
    release = config.release.model_copy(update={"epsilon": shown})
    spent = spent_alone(release, recipe.unit, unit_column)
    label = privacy_label(found, accountant, recipe, release, spent, unit_column, 1)
    table = plan_table(trials, recipe.top_k).reset_index(drop=True)
    write_csv(out / "plan.csv", table, secret=True)
    page = plan_page(table, advice, found.tables, label, config.language)
    write_text(out / "plan.html", page, secret=True)
    _announce(table, advice, release.delta, out)
    table.attrs.update(advice)
    return table


def _forecast(
    source: Source, config: Config, epsilons: Sequence[float], people: int | None, workers: int
) -> tuple[Forecast, str | None]:
    for epsilon in epsilons:
        check_amounts(config.release, epsilon)
    reviews = within_edition(read_source(source, config.dataset, config), config)
    reviews.log_notes()
    if reviews.table.empty:
        raise DptextError(f"{reviews.name} has no review in {config.release.edition} to plan on.")
    unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
    recipe = make_recipe(config, config.dataset, unit)
    warnings.warn_of_unmatched_groups(reviews, recipe)
    warnings.warn_of_unused_settings(config.release, recipe)
    features = feature_blocks(reviews.table.pop("text"), recipe.wanted, workers)
    corpus = corpus_of(reviews.table, recipe, features, reviews.value_only)
    corpus.check_vocabulary()
    budgets = {epsilon: budget_of(config.release, recipe, epsilon) for epsilon in epsilons}
    corpus = _resampled(corpus, people, config.seed) if people else corpus
    return Forecast(
        corpus, recipe, budgets, config.seed
    ), reviews.author_column if unit == "author" else None


def _resampled(corpus: Corpus, people: int, seed: int) -> Corpus:
    """Everyone equally often, as far as that goes."""
    if people > 2 * corpus.n_units:
        log.warning(
            "Warning: each of the file's %d people stands for several. Their rare words then look "
            "common, so the forecast is on the hopeful side.",
            corpus.n_units,
        )
    return corpus.of_units(
        np.resize(np.random.default_rng(seed).permutation(corpus.n_units), people)
    )


def _as_files(layers: Sequence[Layer], out: Path) -> list[PathLike]:
    """A command cannot name a mapping, so it is saved beside the plan."""
    files: list[PathLike] = []
    for layer in filter(None, layers):
        files.append(out / "settings.yaml" if isinstance(layer, Mapping) else layer)
        if isinstance(layer, Mapping):
            settings = yaml.safe_dump(dict(layer), allow_unicode=True, sort_keys=False)
            write_text(files[-1], settings, secret=True)
    return files


def _command(file: PathLike | None, configfiles: list[PathLike], flags: Mapping[str, Any]) -> str:
    words = ["dptext", "release", "YOUR_FILE" if file is None else os.fspath(file)]
    for name, value in {**flags, "configfile": configfiles, "out": "bundle"}.items():
        if name == "mean" and isinstance(value, Mapping):
            value = "{}={}..{}".format(value["column"], *value["bounds"])
        elif isinstance(value, Mapping):
            value = ",".join(f"{key}={meaning}" for key, meaning in value.items())
        elif name == "parts" and isinstance(value, list | tuple):
            value = ",".join(value)
        for each in value if isinstance(value, list | tuple) else [value]:
            flag, text = (
                f"--{name.replace('_', '-')}",
                str(each).removesuffix(".0") if isinstance(each, float) else str(each),
            )
            if each is True:
                words.append(flag)
            elif each is not None and each is not False:
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def _announce(table: pd.DataFrame, advice: Mapping[str, Any], delta: float, out: Path) -> None:
    means = table.groupby(["measure", "epsilon"])["mean"].mean().unstack()
    shown = means.loc[[name for name in _PRINTED if name in means.index]].rename(_PRINTED)
    summary = shown.rename_axis(index=None, columns="ε").to_string(float_format="{:.2f}".format)
    log.info("Means over the labels:\n%s", summary)
    bound = guess_bound(advice["shown_epsilon"], delta)
    log.info(
        "At ε = %g, a 50%% guess about a person can become at most %s.",
        advice["shown_epsilon"],
        bound,
    )
    if advice["dropped"]:
        log.info("Not worth their share: %s.", ", ".join(advice["dropped"]))
    log.info("The plan is %s. It holds true values: do not publish it.", out / "plan.html")
    if advice["epsilon"] is None:
        log.warning(
            "No ε that was tried meets the targets under `advice`. More data, fewer parts or "
            "--aspects would help. To release at ε = %g all the same:",
            advice["shown_epsilon"],
        )
    else:
        log.info(
            "The smallest ε tried that meets the targets is %g. To release:", advice["epsilon"]
        )
