"""A linear classifier: on public word vectors, or for nothing from the released word counts."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dptext._errors import DptextError
from dptext._files import json_text
from dptext._input.reviews import Reviews
from dptext._measure.classifier_file import classifier_record
from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import Game, Run, whole_allowance
from dptext._measure.leaning import LeaningEmbedding, starting_weights
from dptext._measure.metrics import macro_f1, metrics
from dptext._measure.naive_bayes import naive_bayes
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import Score, summed
from dptext._messages import message
from dptext._pages.forecasts import Measure
from dptext._pages.wording import Text
from dptext._parts.base import Part
from dptext._parts.counts import count_own_words, measure_words
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.logistic import Linear, Schedule, private_logistic
from dptext._settings import Settings

_MOST_CLASSES = 50


def target_of(recipe: Recipe) -> str | None:
    """The label that is told from the rest, or None if every label is told apart."""
    return recipe.target if recipe.settings.classes == "two" else None


def _target_code(recipe: Recipe) -> int | None:
    target = target_of(recipe)
    return None if target is None else recipe.labels.index(target)


def targets_of(labels: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Rows × outputs, true for each row's class: one output for the target, or one a label."""
    code = _target_code(recipe)
    return labels[:, None] == (np.arange(len(recipe.labels)) if code is None else [code])


def _reads_counts(settings: Any) -> bool:
    return settings.classifier == "count_nb"


def features_of(corpus: Corpus, precision: type) -> LeaningEmbedding:
    return LeaningEmbedding(corpus.lists["leaning"].codes, corpus.vector_rows, precision)


def _fitted(
    corpus: Corpus, recipe: Recipe, allowances: Sequence[Allowance], precision: type
) -> list[Linear]:
    """A model for each allowance, starting from what the public stance model says."""
    return private_logistic(
        features_of(corpus, precision),
        targets_of(corpus.labels, recipe),
        corpus.units,
        allowances,
        first_weights=starting_weights(recipe.labels, _target_code(recipe)),
    )


def _count_nb_scores(
    train: Corpus, test: Corpus, recipe: Recipe, accountants: Sequence[Accountant]
) -> Iterator[np.ndarray]:
    """For each accountant, test rows × outputs."""
    for accountant in accountants:
        found = Findings()
        measure_words(train, recipe, accountant.allowances(recipe.shares)["counts"], found)
        model = naive_bayes(found, _target_code(recipe))
        yield test.weighed(found.words.words, model.weights) + model.intercepts


def _logistic_scores(
    train: Corpus, test: Corpus, recipe: Recipe, accountants: Sequence[Accountant]
) -> Iterator[np.ndarray]:
    """For each accountant, test rows × outputs."""
    held_out = features_of(test, np.float32)
    allowances = [each.allowances(recipe.shares)["classifier"] for each in accountants]
    for model in _fitted(train, recipe, allowances, np.float32):
        yield held_out.times(model.weights) + model.intercepts


def classifier_quality(labels: np.ndarray, scores: np.ndarray, recipe: Recipe) -> Iterator[Score]:
    """With many classes, the two-class metrics are means of each class against the rest."""
    targets = targets_of(labels, recipe)
    if scores.shape[1] > 1:
        yield Score("macro_f1", "", macro_f1(labels, scores.argmax(axis=1)))
        ordered = np.sort(scores, axis=1)
        best, second_best = ordered[:, -1:], ordered[:, -2:-1]
        scores = scores - np.where(scores == best, second_best, best)
    each_class = pd.DataFrame(map(metrics, targets.T, scores.T))
    for name, value in each_class.mean().items():
        yield Score(str(name), "", value)


class Matrix:
    """Plain features, which unlike an embedding can hold a row far outside the unit ball."""

    def __init__(self, rows: "np.ndarray | sparse.csr_array", centred_dimensions: int) -> None:
        self._rows, self.centred_dimensions = rows, centred_dimensions
        self.squared_norms = (rows * rows).sum(axis=1)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self._rows @ weights

    def weighted_sum(self, factors: np.ndarray) -> np.ndarray:
        return self._rows.T @ factors


def logistic_game(planted: np.ndarray, _: Budget, outputs: int = 1) -> Run:
    """Each planted unit has a feature to itself. Tiny steps keep its gradient at the bound."""
    units = np.repeat(np.flatnonzero(planted), 4)
    features = Matrix(100 * sparse.eye_array(len(planted), format="csr")[units], 0)
    targets = np.tile(np.arange(outputs) == 0, (len(units), 1))
    schedule = Schedule(momentum=0, largest_step=1e-6, most_steps=12)

    def run(accountant: Accountant) -> np.ndarray:
        allowances = [whole_allowance(accountant)]
        return private_logistic(features, targets, units, allowances, schedule)[0].weights

    return run


def _count_nb_game(planted: np.ndarray, _: Budget) -> Run:
    count = count_own_words(planted)

    def run(accountant: Accountant) -> np.ndarray:
        weights = naive_bayes(count(accountant), 0).weights.ravel()[:-1]  # less the crowd's word
        # Ranks cancel the noise in the totals, which moves every weight alike.
        return weights.argsort().argsort().reshape(len(planted), -1)

    return run


class ClassifierSettings(Settings):
    classifier: Literal["vector_logistic", "count_nb"] = Field(
        default="vector_logistic",
        description="count_nb is weaker, but takes no share of the budget",
    )
    classes: Literal["two", "all"] = Field(
        default="two", description="the target against the rest, or every label"
    )


class ClassifierPart(Part):
    name = "classifier"
    title = Text.of("part.classifier.title")
    mechanism = Text.of("part.classifier.mechanism")
    share = 0.1
    settings = ClassifierSettings
    is_scored_on_held_out = True
    needs_one_question = True
    measures = {
        "accuracy": Measure("share", Text.of("measure.accuracy"), pattern="{:.3f}", is_drawn=False),
        "balanced_accuracy": Measure(
            "share", Text.of("measure.balanced_accuracy"), pattern="{:.3f}", is_drawn=False
        ),
        "auc": Measure("share", Text.of("measure.auc"), "AUC", pattern="{:.3f}"),
        "macro_f1": Measure("share", Text.of("measure.macro_f1"), "macro-F1", pattern="{:.3f}"),
    }
    games = {
        "count_nb": Game(_count_nb_game, "counts", cost=2),
        "vector_logistic": Game(logistic_game, "gradient"),
        "vector_logistic_all_classes": Game(partial(logistic_game, outputs=3), "gradient"),
    }

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        return "labels, so it cannot go with --no-labels" if len(labels) < 2 else None

    def builds_on(self, settings: Any) -> tuple[str, ...]:
        return ("counts",) if _reads_counts(settings) else ()

    def needs(self, settings: Any) -> Needs:
        return Needs(vectors=not _reads_counts(settings))

    def weight(self, settings: Any, labels: Sequence[str]) -> float:
        if _reads_counts(settings):
            return 0
        # A model of every label has more weights to learn.
        outputs = min(len(labels), 3) if settings.classes == "all" else 1
        return outputs * super().weight(settings, labels)

    def check(self, recipe: Recipe) -> None:
        if recipe.settings.classes == "all" and len(recipe.labels) > _MOST_CLASSES:
            raise DptextError(f"--classes all takes at most {_MOST_CLASSES} labels. Merge some.")

    def cautions(self, reviews: Reviews, recipe: Recipe, budget: Budget | None) -> Iterator[str]:
        rules = recipe.rules
        if _reads_counts(recipe.settings) and rules and (rules.keep_together or rules.synonyms):
            yield message("releasing.cautions.shown_rules")

    def choices(self, recipe: Recipe) -> dict[str, Any]:
        return super().choices(recipe) | {"target": target_of(recipe)}

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        (found.classifier,) = _fitted(corpus, recipe, [allowance], np.float64)

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        target = target_of(recipe)
        classes = [target] if target else list(recipe.labels)
        entries: dict[str, Any] = {
            "classifier": {
                "model": recipe.settings.classifier,
                "classes": classes,
                "target": target,
            }
        }
        if _reads_counts(recipe.settings):
            entries["derived_from_counts"] = ["classifier.json"]
        return entries

    def files(self, found: Findings, recipe: Recipe) -> dict[str, bytes]:
        if _reads_counts(recipe.settings):
            model, words = naive_bayes(found, _target_code(recipe)), found.words.words
        else:
            model, words = found.classifier, []
        record = classifier_record(
            recipe.settings.classifier, model, words, target_of(recipe), recipe
        )
        return {"classifier.json": json_text(record).encode()}

    def score_held_out(
        self, train: Corpus, test: Corpus, recipe: Recipe, accountants: Sequence[Accountant]
    ) -> Iterator[list[Score]]:
        predict = _count_nb_scores if _reads_counts(recipe.settings) else _logistic_scores
        for scores in predict(train, test, recipe, accountants):
            yield list(classifier_quality(test.labels, scores, recipe))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return summed(means, "auc") >= 0.65


PART = ClassifierPart()
