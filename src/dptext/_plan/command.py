"""`dptext plan`: what a release would give at each ε, and the one to make. It touches no ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dptext._config.flags import config_with_flags
from dptext._config.loading import Layer
from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import PathLike, refuse_bundle, write_text
from dptext._input.table import Source
from dptext._measure.corpus import Corpus
from dptext._measure.recipe import privacy_unit
from dptext._messages import message, messages_in
from dptext._pages.guarantee import guess_bound
from dptext._pages.plan import plan_page
from dptext._parts import PARTS, parts_of
from dptext._plan.advice import MOST_REPETITIONS, Recommendation, advisable, recommend
from dptext._plan.forecast import MEASURES, Forecast, plan_table
from dptext._plan.typed import release_command
from dptext._progress import log
from dptext._release import warnings
from dptext._release.label import privacy_label, spent_alone
from dptext._release.preparation import read_source, tagged_corpus, within_edition
from dptext._release.recipes import budget_of, check_amounts, make_recipe
from dptext._settings import flag_keys
from dptext._tables import aligned_text, write_csv
from dptext._workers import ALONE, Workers

MAX_PEOPLE = 5_000_000

# Large data varies less from one draw to the next, and takes longer.
_REPETITIONS, _ROWS_SIMULATED = (3, MOST_REPETITIONS), 4_000_000
_MOST_ROWS_COPIED = 100_000  # Each process that simulates holds a copy of the corpus.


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
    with messages_in(config.language), Workers(workers) as processes:
        return _plan(source, file, config, layers, flags, out, people, processes)


def _plan(
    source: Source,
    file: PathLike | None,
    config: Config,
    layers: Sequence[Layer],
    flags: Mapping[str, Any],
    out: Path,
    people: int | None,
    workers: Workers,
) -> pd.DataFrame:
    epsilons = advisable(config.counts.grid())
    if config.release.epsilon:
        epsilons = sorted({*epsilons, config.release.epsilon})
    if flags.get("epsilon") and config.release.epsilon:
        epsilons = [config.release.epsilon]
    forecast, unit_column = _forecast(source, config, epsilons, people, workers)
    recipe, corpus = forecast.recipe, forecast.corpus
    repetitions = np.clip(
        _ROWS_SIMULATED // (len(epsilons) * len(corpus.labels) + 1), *_REPETITIONS
    )
    is_small = len(corpus.labels) <= _MOST_ROWS_COPIED
    trials = forecast.trials(int(repetitions), workers if is_small else ALONE)
    advised = recommend(trials, recipe, config.advice)
    shown = advised.shown_epsilon
    advised_flags = _advised_flags(flags, advised, config)
    reads_columns = recipe.needs.rating or recipe.needs.groupings
    if advised.dropped and reads_columns and not recipe.by_author and not people:
        # A column that only a dropped part read would otherwise pass for a possible author.
        advised_flags["ignore_author"] = True
    advice = {
        **asdict(advised),
        "command": release_command(None if people else file, layers, advised_flags, out),
        "units": corpus.n_units,
        "unit": recipe.unit,
        "resampled": people is not None,
        # Words take half of δ, which changes the bound on a guess.
        "selects_words": any(PARTS[name].needs(config.release).selection for name in advised.parts),
        "targets": config.advice.model_dump(),
    }

    found, accountant = forecast.simulated(shown)
    release = config.release.model_copy(update={"epsilon": shown})
    spent = spent_alone(release, recipe, unit_column)
    label = privacy_label(found, accountant, recipe, release, spent, unit_column, 1)
    table = plan_table(trials, recipe.top_k).reset_index(drop=True)
    write_csv(out / "plan.csv", table, secret=True)
    page = plan_page(table, advice, found.tables, label, parts_of(recipe), PARTS, config.language)
    write_text(out / "plan.html", page, secret=True)
    bound = guess_bound(shown, release.delta, selects=advice["selects_words"])
    _announce(table, advice, bound, out, config.language)
    table.attrs.update(advice)
    return table


def _forecast(
    source: Source, config: Config, epsilons: Sequence[float], people: int | None, workers: Workers
) -> tuple[Forecast, str | None]:
    for epsilon in epsilons:
        check_amounts(config.release, epsilon)
    reviews = within_edition(read_source(source, config.dataset, config), config)
    reviews.log_notes()
    # With --people the file only stands in for the one to release, whose choices may differ.
    (replace(reviews, undecided=()) if people else reviews).require_decisions()
    if reviews.table.empty:
        raise DptextError(f"{reviews.name} has no review in {config.release.edition} to plan on.")
    unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
    recipe = make_recipe(config, config.dataset, unit)
    warnings.warn_of_parts(reviews, recipe, None)
    budgets = {epsilon: budget_of(config.release, recipe, epsilon) for epsilon in epsilons}
    corpus = tagged_corpus(reviews, recipe, budgets[epsilons[0]], workers)
    corpus.check_vocabulary()
    corpus = _resampled(corpus, people, config.seed) if people else corpus
    forecast = Forecast(corpus, recipe, budgets, config.seed, target_k=config.advice.top_k)
    return forecast, reviews.author_column if recipe.by_author else None


def _resampled(corpus: Corpus, people: int, seed: int) -> Corpus:
    """Everyone equally often, as far as that goes."""
    if people > 2 * corpus.n_units:
        log.warning(message("planning.resampled", people=corpus.n_units))
    return corpus.of_units(
        np.resize(np.random.default_rng(seed).permutation(corpus.n_units), people)
    )


def _advised_flags(
    flags: Mapping[str, Any], advised: Recommendation, config: Config
) -> dict[str, Any]:
    """The user's flags, with the advised ε and parts, and without those of the parts left out."""
    epsilon = advised.shown_epsilon
    budget = config.release.budget or epsilon
    if epsilon > budget:
        log.warning(message("planning.over_budget", epsilon=epsilon))
    typed = {**flags, "epsilon": epsilon, "budget": budget}
    if advised.dropped:
        typed["parts"] = advised.parts
    for name in PARTS.keys() - set(advised.parts):
        typed |= dict.fromkeys(flag_keys(PARTS[name].settings))
    return typed


def _announce(
    table: pd.DataFrame, advice: Mapping[str, Any], bound: str, out: Path, language: str
) -> None:
    means = table.groupby(["measure", "epsilon"])["mean"].mean().unstack()
    lines = {
        name: each.title.ja if language == "ja" else each.summary
        for name, each in MEASURES.items()
        if each.summary
    }
    shown = means.loc[[name for name in lines if name in means.index]].rename(lines)
    summary = aligned_text(shown.rename_axis(index=None, columns="ε"), decimals=2)
    log.info(message("planning.means", summary=summary))
    log.info(message("planning.guess", epsilon=advice["shown_epsilon"], bound=bound))
    if advice["dropped"]:
        log.info(message("planning.dropped", parts=", ".join(advice["dropped"])))
    log.info(message("planning.written", page=out / "plan.html"))
    if advice["epsilon"] is None:
        log.warning(message("planning.none_meets", epsilon=advice["shown_epsilon"]))
    else:
        log.info(message("planning.advised", epsilon=advice["epsilon"]))
