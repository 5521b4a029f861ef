"""Synthetic Japanese hotel reviews. No real guest, author or hotel is behind any row."""

# What the bundled 6,000 are like, beyond the patterns in docs/data.md:
# - A review remarks on some of 16 aspects. Most have 1 to 3 sentences, and about 6% run to
#   150-320 characters. Some hold emoji, kaomoji or half-width kana.
# - Many mix praise and complaint, and about 3% are mislabelled. The rating goes with the label.
# - They hold negations (満足できない, 未清掃, 丁寧とは言えない) and several spellings of a word
#   (きれい, 綺麗, キレイ).
# - Of about 1,600 content words, with Zipf-like frequencies, over 100 occur once.
# - Over 90% of authors write one or two reviews, and the most prolific 240, 120 and 80. Each
#   mostly keeps to one branch, a register, a set of spellings and a favourite aspect.
# The phrase banks were written for this project. A short stock sentence can coincide with one
# in the Jalan corpus, but a test checks that the sample shares no run of 20 characters with it.
# `generate(100_000)` takes 2.3 CPU seconds on one AMD EPYC core.

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import pandas as pd
import writing
from grammar import Uniform, Weights, zipf
from hotel_bank import themes
from hotel_bank.sentences import PASTIMES
from hotel_bank.themes import NEGATIVE, POSITIVE
from hotel_bank.writer import ASPECTS, Habits, Remark, commonplace, write_review

# The tuples below are all in this order.
_LABELS = ("positive", "neutral", "negative")
_SENTIMENT = Weights([69, 15, 16])
_TEMPERAMENTS = (_SENTIMENT, Weights([88, 8, 4]), Weights([35, 20, 45]))
_STARS = (Weights([0, 1, 7, 40, 52]), Weights([1, 12, 65, 20, 2]), Weights([38, 44, 15, 3, 0]))
_MISLABELLED_SHARE = 0.03
# A shorter review is often a stock sentence that some real guest has also written.
_MIN_CHARACTERS = 20

# The k-th most prolific author writes one review in 25k.
_REVIEWS_PER_TOP_AUTHOR_REVIEW = 25
_FURTHER_REVIEWS = Weights([70, 22, 6, 1.5, 0.5])
_FAVOURITE_ASPECT = zipf(len(ASPECTS), offset=3)
_SPELLING = Weights([55, 20, 15, 10])

_DAYS = list(pd.date_range("2026-01-01", "2026-12-31").strftime("%Y-%m-%d"))
_BRANCHES = list(themes.BRANCHES)
_USUAL_BRANCH_SHARE = 0.8
# How often a review takes up one of its branch's themes, by whether their tones agree.
_THEME_SHARE = {True: 0.5, False: 0.15}
_WON_OVER_SHARE = 0.35
_INCIDENT = Remark(themes.INCIDENT_ASPECT, NEGATIVE, themes.INCIDENT)
_INCIDENT_SHARE = 0.4
_SOURED_SHARE = 0.7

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
        spelling=themes.SPELLINGS[_SPELLING.at(uniform())],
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


def _any(items: Sequence[_T], uniform: Uniform) -> _T:
    return items[int(uniform() * len(items))]


def _at_branch(branch: str, sentiment: int, uniform: Uniform) -> tuple[int, Remark | None]:
    """A guest's sentiment after a stay at this branch, and what they say of it."""
    if branch == themes.BEST_BRANCH and uniform() < _WON_OVER_SHARE:
        sentiment = POSITIVE
    aspect, tone = _any(themes.BRANCHES[branch], uniform)
    raised = uniform() < _THEME_SHARE[tone == sentiment]
    return sentiment, commonplace(aspect, tone) if raised else None


def generate(
    reviews: int = 6000, seed: int = 0, incident: float = _INCIDENT_SHARE, alike: bool = False
) -> pd.DataFrame:
    """Synthetic reviews, all distinct.

    `incident` is the share of one branch's reviews that complain of building work from July on.
    With `alike`, the branches differ in nothing else.
    """
    uniform = random.Random(seed).random
    rows = []
    seen: set[str] = set()
    for number, author in enumerate(_shuffled(_authors(reviews, uniform), uniform), start=1):
        usual = _any(_BRANCHES, uniform)
        for _ in range(author.reviews):
            branch = usual if uniform() < _USUAL_BRANCH_SHARE else _any(_BRANCHES, uniform)
            day = _any(_DAYS, uniform)
            sentiment, theme = author.sentiment.at(uniform()), None
            if not alike:
                sentiment, theme = _at_branch(branch, sentiment, uniform)
            disturbed = branch == themes.INCIDENT_BRANCH and day >= themes.INCIDENT_START
            if disturbed and uniform() < incident:
                sentiment, theme = NEGATIVE if uniform() < _SOURED_SHARE else sentiment, _INCIDENT
            text = ""
            while len(text) < _MIN_CHARACTERS or text in seen:
                text = write_review(sentiment, author.habits, theme, uniform)
            seen.add(text)
            label = sentiment
            if uniform() < _MISLABELLED_SHARE:
                label = (sentiment + (1 if uniform() < 0.5 else 2)) % len(_LABELS)
            stars = 1 + _STARS[label].at(uniform())
            rows.append((text, _LABELS[label], stars, f"{number:07d}", branch, day))
    columns = ["text", "label", "rating", "author", "店舗", "投稿日"]
    return pd.DataFrame(_shuffled(rows, uniform), columns=columns)


if __name__ == "__main__":
    parser = writing.arguments(__doc__)
    parser.add_argument(
        "--incident",
        type=float,
        default=_INCIDENT_SHARE,
        help=f"the share of {themes.INCIDENT_BRANCH}'s reviews with a new complaint from July on",
    )
    parser.add_argument("--alike", action="store_true", help="no other difference by branch")
    writing.write(generate, parser)
