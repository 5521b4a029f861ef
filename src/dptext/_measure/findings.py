"""What the parts have found so far. All of it is released, so later parts may use it freely."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dptext._measure.people import ItemsOf
from dptext._privacy.accountant import Allowance
from dptext._privacy.clipping import Repeats
from dptext._privacy.logistic import Linear
from dptext._privacy.noisy import Interval, Noisy

_REPEATERS_CLEAR = 2.5  # scales


@dataclass(frozen=True)
class WordCounts:
    words: list[str]  # sorted
    counts: Noisy  # words × labels
    threshold: float

    def leading(self, per_label: int, overall: int = 0) -> np.ndarray:
        """The places of each label's commonest words, and of the commonest of all."""
        values = self.counts.values
        of_labels = np.argsort(-values, axis=0, kind="stable")[:per_label]
        return np.union1d(of_labels, np.argsort(-values.sum(axis=1), kind="stable")[:overall])


@dataclass(frozen=True)
class Topics:
    """Things that people say with a stance, such as themes, for later parts to count by group."""

    rows: pd.DataFrame  # each topic's name and `stance`, and anything else that names it
    items_of: ItemsOf  # the topics that rows of the corpus mention; it is no finding, and secret
    counts: Interval
    is_clear: np.ndarray  # whether noise cannot explain the count


@dataclass
class Findings:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    repeaters: Noisy | None = None  # the authors of several reviews; None if the unit is the review
    totals: Noisy = field(init=False)  # by label, with an author divided among their reviews
    writers: Noisy = field(init=False)  # by label, with an author counted once under each
    # As label_totals.csv has them. No published count of people exceeds these.
    label_sizes: Interval = field(init=False)
    everyone: Interval = field(init=False)
    words: WordCounts = field(init=False)
    classifier: Linear = field(init=False)
    bank: str | None = None  # whose themes were counted
    topics: dict[str, Topics] = field(default_factory=dict)  # by their kind
    detectable: dict[str, float] = field(default_factory=dict)  # see `differences.detectable`
    unspent: list[Allowance] = field(default_factory=list)  # for a later part to take

    @property
    def repeats(self) -> Repeats:
        """`often` if some authors clearly wrote several reviews, and `seldom` if a few may have."""
        if self.repeaters is None:
            return "never"
        is_clear = self.repeaters.values > _REPEATERS_CLEAR * self.repeaters.scale
        return "often" if is_clear else "seldom"
