"""From a file to the corpus that the parts read. No noise is drawn here."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._input.fitness import check_japanese
from dptext._input.periods import period_kind, periods_of, unless_ended
from dptext._input.questions import answer_keys
from dptext._input.reviews import Reviews, read_reviews
from dptext._input.table import Source
from dptext._measure.corpus import Corpus, Lists, Ratings, coded
from dptext._measure.recipe import Recipe
from dptext._privacy.budget import Budget
from dptext._release.recipes import needs_of
from dptext._workers import ALONE, Workers


def _check_shown_text(dataset: str, config: Config) -> None:
    """Typed bytes that are not UTF-8 would fail when the bundle is written, after the spend."""
    shown = config.release.model_dump(exclude={"ledger"})
    shown["labels"] = config.dataset_settings(dataset).labels
    shown["text_column"] = config.dataset_settings(dataset).text_column
    for name, value in shown.items():
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise DptextError(
                f"The setting `{name}` is not UTF-8 text. Type it again, or save the script that "
                "gives it as UTF-8. Nothing was spent."
            ) from None


def read_source(source: Source, dataset: str, config: Config) -> Reviews:
    """All the reviews, with the columns that the release's parts need.

    Whoever makes something new from them first calls `Reviews.require_decisions`.
    """
    _check_shown_text(dataset, config)
    release, needs = config.release, needs_of(config, dataset)
    groupings = needs.groupings
    periods = [(each.column, each.period) for each in groupings if each.period]
    undecided = []
    settings = config.dataset_settings(dataset)
    if release.period_column:
        if release.edition is None:
            raise DptextError("--period-column needs the period as --edition, such as 2026-04.")
        periods.append((release.period_column, period_kind(release.edition)))
        undecided += unless_ended(release.edition, settings.time_zone)
    if config.privacy.unit == "review":
        settings = settings.model_copy(update={"ignore_author": True})
    reviews = read_reviews(
        source,
        settings,
        for_release=True,
        value_column=needs.rating.column if needs.rating else None,
        value_bounds=needs.rating.cell_bounds if needs.rating else None,
        group_columns=[each.column for each in groupings if not each.period],
        # A column that is asked for twice keeps its last kind, so weeks come last.
        date_columns=dict(sorted(periods, key=lambda each: each[1] == "week")),
    )
    check_japanese(reviews, reviews.name)
    for grouping in groupings:
        undecided += grouping.unless_matched(reviews.table)
    return replace(reviews, undecided=(*reviews.undecided, *undecided))


def within_edition(reviews: Reviews, config: Config) -> Reviews:
    """The rows of the edition's period, if it is one."""
    column, period = config.release.period_column, config.release.edition
    if column is None or period is None:
        return reviews

    def within(table: pd.DataFrame) -> pd.DataFrame:
        if table.empty:
            return table
        is_within = periods_of(table[f"date:{column}"], period_kind(period)) == period
        return table[np.asarray(is_within)].reset_index(drop=True)

    return replace(reviews, table=within(reviews.table), value_only=within(reviews.value_only))


def tagged_corpus(
    reviews: Reviews,
    recipe: Recipe,
    budget: Budget,
    workers: Workers = ALONE,
    tokens: Path | None = None,
) -> Corpus:
    """Tag the reviews, once a rehearsal with `budget` has shown that the parts can be measured.

    `text` is taken out of their table, so that it is freed once tagged.
    """
    # A repeated request needs none of these.
    from dptext._release.rehearsal import rehearse
    from dptext._text.extract import feature_blocks, start_workers

    start_workers(workers, reviews.table["text"], recipe.features)
    rehearse(recipe, budget)

    def features_of_answers() -> Iterator[pa.Table]:
        for key, question in zip(answer_keys(recipe.n_questions), recipe.questions, strict=True):
            answers, spec = reviews.table[key], replace(recipe.features, asks_for=question.asks_for)
            yield from feature_blocks(answers[answers != ""], spec, workers)

    if recipe.n_questions > 1:
        features = features_of_answers()
    else:
        features = feature_blocks(reviews.table.pop("text"), recipe.features, workers, tokens)
    return corpus_of(reviews.table, recipe, features, reviews.value_only)


def _with_answers_gathered(corpus: Corpus, answers: pd.DataFrame) -> Corpus:
    """From lists for each filled cell of `answers`, column by column, to lists for each row."""
    questions, rows = np.nonzero((answers != "").to_numpy(bool).T)

    def gathered(owners: np.ndarray) -> dict[str, Lists]:
        return {name: own.gathered(owners, len(answers)) for name, own in corpus.lists.items()}

    together = gathered(rows)
    if "words" in together:
        together["words"] = together["words"].without_repeats()
    apart = [gathered(np.where(questions == each, rows, -1)) for each in range(answers.shape[1])]
    return replace(corpus, lists=together, answers=apart)


def corpus_of(
    table: pd.DataFrame,
    recipe: Recipe,
    features: Iterable[pa.Table],
    value_only: pd.DataFrame | None = None,
) -> Corpus:
    """`features` are the blocks that `recipe.features` gives for the texts.

    With several questions, those are the answers to the first, then to the second, and so on.
    """
    n = len(table)
    every = table.drop(columns="text", errors="ignore")
    if recipe.needs.rating and value_only is not None and len(value_only):
        every = pd.concat([every, value_only[every.columns]], ignore_index=True)
    units = every["author"].factorize()[0] if recipe.by_author else np.arange(len(every))
    groups = [grouping.codes(every) for grouping in recipe.needs.groupings]
    ratings = None
    if recipe.needs.rating:
        rated = np.flatnonzero(every["value"].notna())
        values = recipe.needs.rating.values_of(every["value"].to_numpy()[rated])
        ratings = Ratings(values, units[rated], [of[rated] for of in groups])
    labels = pd.Index(recipe.labels).get_indexer(table["label"])
    # The empty block gives a period without reviews its columns.
    blocks = chain([recipe.features.schema.empty_table()], features)
    vocabulary, lists, vector_rows = coded(blocks, recipe.word_column)
    corpus = Corpus(
        labels,
        units[:n],
        recipe.limit,
        vocabulary,
        lists,
        vector_rows,
        [of[:n] for of in groups],
        ratings,
    )
    if recipe.n_questions == 1:
        return corpus
    return _with_answers_gathered(corpus, table[answer_keys(recipe.n_questions)])
