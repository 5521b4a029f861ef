"""Synthetic Japanese hotel reviews. No real guest, author or hotel is behind any row."""

import argparse
import random
from pathlib import Path
from typing import NamedTuple, TypeVar

import pandas as pd

from dptext._corpus.phrases.grammar import Uniform, Weights, zipf
from dptext._corpus.phrases.sentences import PASTIMES
from dptext._corpus.phrases.writer import ASPECTS, Habits, write_review
from dptext._errors import DptextError
from dptext._tables import write_csv

# The tuples below are all in this order.
_LABELS = ("positive", "neutral", "negative")
_SENTIMENT = Weights([67, 14, 19])
_TEMPERAMENTS = (_SENTIMENT, Weights([88, 8, 4]), Weights([35, 20, 45]))
_STARS = (Weights([0, 1, 7, 40, 52]), Weights([1, 12, 65, 20, 2]), Weights([38, 44, 15, 3, 0]))
_MISLABELLED_SHARE = 0.03
# A shorter review is often a stock sentence that some real guest has also written.
_MIN_CHARACTERS = 20

# The k-th most prolific author writes one review in 25k.
_REVIEWS_PER_TOP_AUTHOR_REVIEW = 25
_FURTHER_REVIEWS = Weights([70, 22, 6, 1.5, 0.5])
_FAVOURITE_ASPECT = zipf(len(ASPECTS), offset=3)

_T = TypeVar("_T")


class _Author(NamedTuple):
    reviews: int
    sentiment: Weights
    habits: Habits


def _habits(uniform: Uniform, pastime: str | None = None) -> Habits:
    return Habits(
        casual=uniform() < 0.2,
        emoji=uniform() < 0.08,
        half_width=uniform() < 0.02,
        favourite_aspect=_FAVOURITE_ASPECT.at(uniform()),
        pastime=pastime,
    )


def _authors(reviews: int, uniform: Uniform) -> list[_Author]:
    authors = [
        _Author(
            reviews // (_REVIEWS_PER_TOP_AUTHOR_REVIEW * (rank + 1)),
            _TEMPERAMENTS[rank % len(_TEMPERAMENTS)],
            _habits(uniform, pastime),
        )
        for rank, pastime in enumerate(PASTIMES.split())
    ]
    left = reviews - sum(author.reviews for author in authors)
    while left:
        written = min(left, 1 + _FURTHER_REVIEWS.at(uniform()))
        authors.append(_Author(written, _SENTIMENT, _habits(uniform)))
        left -= written
    return authors


def _shuffled(items: list[_T], uniform: Uniform) -> list[_T]:
    # `random.shuffle` may change between Python versions.
    return sorted(items, key=lambda _: uniform())


def generate(reviews: int = 6000, seed: int = 0) -> pd.DataFrame:
    """Synthetic reviews, all distinct, as `text`, `label`, `rating` and `author`."""
    if reviews < 0:
        raise DptextError(f"Cannot generate {reviews} synthetic reviews. Ask for 0 or more.")
    uniform = random.Random(seed).random
    rows = []
    seen: set[str] = set()
    for number, author in enumerate(_shuffled(_authors(reviews, uniform), uniform), start=1):
        for _ in range(author.reviews):
            label = sentiment = author.sentiment.at(uniform())
            text = ""
            while len(text) < _MIN_CHARACTERS or text in seen:
                text = write_review(sentiment, author.habits, uniform)
            seen.add(text)
            if uniform() < _MISLABELLED_SHARE:
                label = (sentiment + (1 if uniform() < 0.5 else 2)) % len(_LABELS)
            rows.append((text, _LABELS[label], 1 + _STARS[label].at(uniform()), f"{number:07d}"))
    return pd.DataFrame(_shuffled(rows, uniform), columns=["text", "label", "rating", "author"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Write synthetic Japanese hotel reviews as CSV.")
    parser.add_argument("path", type=Path)
    parser.add_argument("--reviews", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        write_csv(arguments.path, generate(arguments.reviews, arguments.seed))
    except DptextError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
