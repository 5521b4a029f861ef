"""Corpora and simulated releases, for the benchmarks of accuracy."""

import argparse
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import pandas as pd

from dptext._config.loading import load_config
from dptext._corpus.jalan_labels import build_corpus, fit_labeller, held_apart_sentences
from dptext._plan.forecast import Forecast
from dptext._privacy.budget import Budget
from dptext._release.preparation import corpus_of
from dptext._release.recipes import budget_of, make_recipe
from dptext._study.published import REVIEWS
from dptext._text.extract import feature_blocks

sys.path.append(str(Path(__file__).parents[1] / "tools"))

DRAWS = 20


@dataclass(frozen=True)
class Jalan:
    folder: Path
    # The sentences outside the study, with ρ raised so that the noise matters as much as there.
    tuning: bool

    @classmethod
    def from_arguments(cls, description: str) -> "Jalan":
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("folder", type=Path, help="the Jalan corpus")
        parser.add_argument("--tuning", action="store_true", help="use sentences outside the study")
        return cls(**vars(parser.parse_args()))

    @property
    def reviews(self) -> pd.DataFrame:
        return _reviews(self)

    def forecast(self, epsilons: tuple[float, ...], **release: object) -> Forecast:
        boost = (REVIEWS / len(self.reviews)) ** 2
        return forecast_of(self.reviews, epsilons, release, boost=boost)


@cache
def _reviews(jalan: Jalan) -> pd.DataFrame:
    if not jalan.tuning:
        return build_corpus(jalan.folder)[0]
    texts = held_apart_sentences(jalan.folder)
    return pd.DataFrame({"text": texts, "label": fit_labeller(jalan.folder).predict(texts)})


def made_up(kind: str, reviews: int, seed: int, **options: object) -> pd.DataFrame:
    """Short `hotel` reviews, or long `product` reviews."""
    return import_module(f"{kind}_reviews").generate(reviews, seed, **options)


def forecast_of(
    reviews: pd.DataFrame,
    epsilons: tuple[float, ...],
    release: dict,
    boost: float = 1,
    leaving: tuple[str, ...] = (),
) -> Forecast:
    config = load_config({"keywords": {"tagger": "dictionary"}, "release": release})
    recipe = make_recipe(config, "reviews", "author" if "author" in reviews else "review")
    corpus = corpus_of(reviews, recipe, feature_blocks(reviews["text"], recipe.features))
    budgets = {epsilon: budget_of(config.release, recipe, epsilon) for epsilon in epsilons}
    boosted = {key: Budget(each.rho * boost, each.selection_delta) for key, each in budgets.items()}
    return Forecast(corpus, recipe, boosted, seed=0, leaving=leaving)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.3f}'.format)}", flush=True)
