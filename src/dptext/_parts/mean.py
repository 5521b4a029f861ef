"""The mean of a bounded column, over units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import (
    RATING,
    Game,
    Run,
    planted_corpus,
    planted_ratings,
    whole_allowance,
)
from dptext._measure.recipe import Needs, Rating, Recipe
from dptext._measure.scoring import RELATIVE_ERROR, Score, Tables, Truth
from dptext._pages.findings import KeyFigure, rounded_count
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published
from dptext._pages.sections import Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.mean import mean_columns, private_sums
from dptext._settings import Flag, Settings

# The score is a survey's headline, and is read to a point or two of its 200.
WEIGHT_OF_NPS = 4


def mean_title(bundle: Published, say: Wording) -> str:
    key = "mean.nps" if bundle.public.get("mean_is_nps") else "mean.title"
    return say(key, column=bundle.public["mean_column"])


def mean_digits(bundle: Published) -> int:
    return 1 if bundle.public.get("mean_is_nps") else 2


def _mean_game(planted: np.ndarray, _: Budget) -> Run:
    ratings = planted_ratings(planted, others=200)
    ratings.values[-20:] = 5  # Keeps the noisy mean inside its bounds.
    corpus = replace(planted_corpus(planted, lambda _: [{}]), ratings=ratings)
    recipe = Recipe(("all",), {}, needs=Needs(rating=RATING))

    def run(accountant: Accountant) -> np.ndarray:
        found = Findings()
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        return found.tables["mean"][["mean"]].to_numpy()

    return run


class MeanSettings(Settings):
    mean: Annotated[Rating | None, Flag("COL=LOW..HIGH")] = Field(
        default=None,
        description="a column to average, such as 'rating=1..5'; 'COL=nps' gives the Net Promoter "
        "Score of answers from 0 to 10",
    )


class MeanPart(Part):
    name = "mean"
    title = Text.of("part.mean.title")
    mechanism = Text.of("part.mean.mechanism")
    share = 0.02
    settings = MeanSettings
    measures = {
        "mean_error": Measure(
            "error", Text.of("measure.mean_error"), "error of the mean", pattern="{:.3f}"
        )
    }
    games = {"mean": Game(_mean_game, "mean", units=1, cost=40)}

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        if settings.mean:
            return None
        return "a column and its bounds: give --mean (config: release.mean)"

    def needs(self, settings: Any) -> Needs:
        return Needs(rating=settings.mean)

    def weight(self, settings: Any, labels: Sequence[str]) -> float:
        weight = super().weight(settings, labels)
        return WEIGHT_OF_NPS * weight if settings.mean.nps else weight

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        assert recipe.needs.rating and corpus.ratings
        ratings, bounds = corpus.ratings, recipe.needs.rating.bounds
        sums = private_sums(
            ratings.values, bounds, np.zeros_like(ratings.units), 1, ratings.units, allowance
        )
        people = sums.summed().interval().columns("people")
        found.tables["mean"] = pd.DataFrame(
            {"column": recipe.needs.rating.column, **mean_columns(sums, bounds), **people}
        )

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        assert truth.recipe.needs.rating
        error = abs(released["mean"]["mean"][0] - truth.tables["mean"]["mean"][0])
        yield Score("mean_error", "", error)
        # Means that are worth telling apart lie about a fifth of the range from each other.
        yield Score(RELATIVE_ERROR, self.name, 5 * error / np.ptp(truth.recipe.needs.rating.bounds))

    def findings(self, bundle: Published, say: Wording) -> Iterator[KeyFigure]:
        for row in bundle.tables["mean"].dropna(subset="mean").to_dict("records"):
            note = ""
            if row.get("people_low", 0) > 0:  # Older bundles do not say.
                margin = row["people"] - row["people_low"]
                size = rounded_count(row["people"], margin, bundle.unit, say)
                note = say("mean.over", size=size)
            if bundle.public.get("mean_is_nps"):
                note = say.sentences([say("mean.nps_means"), note])
            ends = row["low"], row["high"]
            yield KeyFigure(mean_title(bundle, say), row["mean"], *ends, note, mean_digits(bundle))

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        yield from ()  # Its one number stands with the totals.


PART = MeanPart()
