"""What parts share when a plan scores their simulated tables against the truth."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.recipe import Recipe

Tables = Mapping[str, pd.DataFrame]
Rankings = Mapping[str, list[tuple]]
_Result = TypeVar("_Result")

# The measure that any part can give, with its own name as the label.
RELATIVE_ERROR = "relative_error"
GOOD_ERROR, USELESS_ERROR = 0.15, 0.45


class Score(NamedTuple):
    """One value of a simulated release."""

    measure: str
    label: str  # what it is about, such as a label or a column; "" for the whole
    value: float


@dataclass(frozen=True)
class Truth:
    """The secret side of a plan: the tables that the parts give without noise, and the corpus."""

    tables: Tables
    corpus: Corpus
    recipe: Recipe
    target_k: int  # how many of the top complaints, or words, the advice asks to be found
    _results: dict[Callable, Any] = field(default_factory=dict)

    def once(self, work: Callable[["Truth"], _Result]) -> _Result:
        """`work(self)`, worked out for the first simulated release and kept for the others."""
        if work not in self._results:
            self._results[work] = work(self)
        return self._results[work]


def rankings(table: pd.DataFrame, columns: Sequence[str]) -> Rankings:
    """For each label, what the table lists under it, in order, as tuples of these columns."""
    if "question" in table:
        table = table.sort_values("count", ascending=False, kind="stable")
        columns = [*columns, "question"]
    ranked = defaultdict(list)
    items = zip(*(table[column].tolist() for column in columns), strict=True)
    for label, item in zip(table["label"].tolist(), items, strict=True):
        ranked[label].append(item)
    return ranked


def share_found(true: Sequence[tuple], listed: Sequence[tuple]) -> float:
    return len(set(true) & set(listed)) / len(true) if true else math.nan


def count_errors(released: pd.DataFrame, true: pd.DataFrame) -> pd.Series:
    """The distance of each `count` from the truth, for two tables with the same rows."""
    return (released["count"] - true["count"]).abs()


def relative_error(released: pd.DataFrame, true: pd.DataFrame) -> float:
    """The mean error of a count, against the mean count."""
    return count_errors(released, true).sum() / max(true["count"].sum(), 1)


def summed(means: pd.Series, measure: str) -> float:
    """A measure's mean scores, added up over the labels. Infinite if it could not be scored."""
    return means.groupby("measure").sum().get(measure, math.inf)
