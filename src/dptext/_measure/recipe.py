"""Everything that shapes the measurements apart from the data. All of it is public."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import field_validator, model_serializer, model_validator

from dptext._errors import DptextError
from dptext._input.groupings import Grouping
from dptext._input.questions import Question
from dptext._settings import Number, Settings
from dptext._text.features import FeatureSpec
from dptext._text.meaning.bank import Bank
from dptext._text.meaning.themes import coder_of
from dptext._text.tagging import Tagger
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.term_rules import TermRules

_NPS_ANSWERS, _NPS_BOUNDS = (0, 10), (-100, 100)
_LOWEST_PASSIVE, _LOWEST_PROMOTER = 7, 9


class Rating(Settings):
    """A column of numbers, and the public bounds of its values."""

    column: str
    bounds: tuple[Number, Number]
    # The Net Promoter Score: the mean of 100 for a promoter, 0 for a passive, -100 for a detractor.
    nps: bool = False

    @property
    def cell_bounds(self) -> tuple[float, float]:
        """The bounds of the numbers as the file has them."""
        return _NPS_ANSWERS if self.nps else self.bounds

    def values_of(self, cells: np.ndarray) -> np.ndarray:
        """What is averaged, from the file's numbers."""
        if not self.nps:
            return cells
        return np.select([cells >= _LOWEST_PROMOTER, cells >= _LOWEST_PASSIVE], [100.0, 0.0], -100)

    @model_serializer
    def _as_stored(self) -> dict[str, Any]:
        """Ledgers know a plain mean by its column and bounds alone."""
        stored = {"column": self.column, "bounds": self.bounds}
        return stored | {"nps": True} if self.nps else stored

    @model_validator(mode="after")
    def _nps_has_its_bounds(self) -> Self:
        if self.nps and self.bounds != _NPS_BOUNDS:
            raise ValueError("write the Net Promoter Score as 'COLUMN=nps'")
        return self

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, entry: Any) -> Any:
        if not isinstance(entry, str):
            return entry
        if score := re.fullmatch(r"(.+)[=＝]\s*nps\s*", entry, re.IGNORECASE):
            return {"column": score[1].strip(), "bounds": _NPS_BOUNDS, "nps": True}
        if not (typed := re.fullmatch(r"(.+)[=＝](.+?)\.\.(.+)", entry)):
            raise ValueError("name the column and its bounds, as in 'rating=1..5' or 'score=nps'")
        return {"column": typed[1].strip(), "bounds": typed.group(2, 3)}

    @field_validator("bounds")
    @classmethod
    def _ascending(cls, bounds: tuple[float, float]) -> tuple[float, float]:
        if not 0 < bounds[1] - bounds[0] < math.inf:
            raise ValueError("should be [lowest, highest]")
        return bounds


@dataclass(frozen=True)
class Needs:
    """What a part reads. A corpus holds only what some part of its release needs."""

    words: bool = False  # corpus.lists["words"]: terms or keywords, as the release says
    phrases: bool = False  # corpus.lists["phrase_targets"] and ["phrase_opinions"]
    aspects: AspectList | None = None  # corpus.lists["aspects"]
    subjects: bool = False  # corpus.lists, as in `SUBJECT_COLUMNS`
    banks: tuple[Bank, ...] = ()  # corpus.lists["stances"], ["themes"] and ["best_bank"]
    vectors: bool = False  # corpus.vector_rows, and corpus.lists["leaning"]
    groupings: tuple[Grouping, ...] = ()  # corpus.groups
    rating: Rating | None = None  # corpus.ratings
    selection: bool = False  # the δ that pays for naming words from the data

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(**{name: own or getattr(other, name) for name, own in vars(self).items()})


@dataclass(frozen=True)
class Recipe:
    """One release's settings, worked out. Only `labels` and `shares` are always needed."""

    labels: tuple[str, ...]
    shares: dict[str, float]  # the share of ρ of each part that draws noise
    unit: str = "review"  # who is protected: "author" or "review"
    top_k: int = 20
    words: str = "terms"  # or "keywords"
    tagger: Tagger = "dictionary"
    max_per_review: int = 5  # keywords
    limit: int = 100  # the most words that a unit may give to their selection
    rules: TermRules | None = None
    target: str | None = None  # the label that classifiers tell from the rest
    known_words: frozenset[str] = field(default_factory=frozenset)  # public already, so free
    parts: tuple[str, ...] = ()  # those chosen, whether or not they draw noise
    needs: Needs = field(default_factory=Needs)  # of all the parts together
    settings: Any = None  # the config's section `release`, with every part's own fields
    questions: tuple[Question, ...] = ()  # the text columns, if the settings name them

    @property
    def n_questions(self) -> int:
        return max(len(self.questions), 1)

    @property
    def features(self) -> FeatureSpec:
        """What has to be found in each review."""
        return FeatureSpec(
            tagger=self.tagger,
            max_keywords=self.max_per_review,
            keywords=self.needs.words and self.words == "keywords",
            vectors=self.needs.vectors,
            rules=self.rules,
            phrases=self.needs.phrases,
            aspects=self.needs.aspects,
            subjects=self.needs.subjects,
            coders=tuple(map(coder_of, self.needs.banks)),
            leaning=self.needs.vectors,
            asks_for=self.questions[0].asks_for if len(self.questions) == 1 else None,
        )

    @property
    def by_author(self) -> bool:
        return self.unit == "author"

    def count_units(self, reviews: pd.DataFrame) -> int:
        """The secret number of authors, or else of reviews."""
        return reviews["author"].nunique() if self.by_author else len(reviews)

    @property
    def word_column(self) -> str:
        """The column of features that holds the words to count."""
        return "terms" if self.words == "terms" else "corrected"


def privacy_unit(setting: str, has_authors: bool) -> str:
    if setting == "author" and not has_authors:
        raise DptextError(
            "privacy.unit is `author`, but the data has no author column. Name one with "
            "--author-column or datasets.<name>.author_column, or set privacy.unit to `review`."
        )
    return "author" if has_authors and setting != "review" else "review"
