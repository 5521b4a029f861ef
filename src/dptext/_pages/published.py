"""A bundle as its pages read it: the stored tables and privacy.json. Nothing else reaches them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dptext._pages.labels import label_looks
from dptext._pages.wording import Wording


def clear(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows whose interval lies above zero."""
    return rows[rows["low"] > 0]


def beyond_doubt(cells: pd.DataFrame) -> pd.DataFrame:
    """Like `clear`, for tables of every cell, where noise alone lifts 1 interval in 40 above zero.

    A count has to lie two of its margins above zero.
    """
    return clear(cells[cells["low"] > cells["count"] / 2])


def largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("count", ascending=False, kind="stable")


def size_of(totals: pd.DataFrame) -> tuple[float, float]:
    """How many units some rows of totals by label are of, and the 95% margin of that number."""
    if "people" not in totals:  # Older bundles divide an author among the labels.
        return summed(totals)
    first = totals.iloc[0]
    return float(first["people"]), float(first["people"] - first["people_low"])


def summed(rows: pd.DataFrame) -> tuple[float, float]:
    """The sum of counts whose noise is independent, and its 95% margin."""
    count, low, high = (rows[column].to_numpy(float) for column in ("count", "low", "high"))
    return float(count.sum()), float(np.linalg.norm(np.maximum(high - count, count - low)))


class Published:
    """`tables` holds the bundle's tables by the stems of their files. `privacy` is privacy.json."""

    def __init__(
        self, tables: Mapping[str, pd.DataFrame], privacy: Mapping[str, Any], question: str = ""
    ) -> None:
        self.tables, self.privacy = tables, privacy
        self.question = question  # if the tables hold the rows of one question among several
        self.unit = privacy["unit"]  # "author" or "review"
        self.public = privacy["treated_as_public"]
        self.looks = label_looks(self.public["labels"])

    @cached_property
    def by_question(self) -> list["Published"]:
        """The bundle with each question's rows alone. With one question, the bundle itself."""
        bundles = []
        for question in self.public.get("questions", ()):
            tables = {
                name: rows[rows["question"] == question["column"]] if "question" in rows else rows
                for name, rows in self.tables.items()
            }
            bundles.append(Published(tables, self.privacy, question["column"]))
        return bundles or [self]

    def rows(self, table: str, **equal: str | int) -> pd.DataFrame:
        """The rows of a table that have these values, as in `rows("phrases", label="negative")`.

        A table that the bundle lacks has none.
        """
        if table not in self.tables:
            return pd.DataFrame()
        rows = self.tables[table]
        for column, value in equal.items():
            rows = rows[rows[column] == value]
        return rows

    def measure(self, say: Wording) -> str:
        """What a count is of, as a heading: "Authors" or "Reviews"."""
        return say(f"unit.{self.unit}.number_of")

    @property
    def counts_authors_once(self) -> bool:
        """Whether an author counts in full under each of their labels and groups."""
        return self.unit == "author" and "people" in self.tables["label_totals"]

    @cached_property
    def everyone(self) -> tuple[float, float]:
        """The number of units, and its 95% margin."""
        return size_of(self.tables["label_totals"])

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each label's share of the units, or nothing if the noise would make it a guess."""
        totals, (total, margin) = self.tables["label_totals"], self.everyone
        if len(self.looks) < 2 or total <= 10 * margin:
            return {}
        return dict(zip(totals["label"], (totals["count"] / total).clip(0, 1), strict=True))

    @cached_property
    def told_labels(self) -> list[str]:
        """The labels that the findings speak of: praise, complaints, then any others."""

        def meaning(*meanings: str | None) -> list[str]:
            return [label for label, look in self.looks.items() if look.meaning in meanings]

        sides = meaning("positive") + meaning("negative")
        # Beside praise and complaints, the neutral reviews are no finding.
        return sides + meaning(None) if sides else meaning("neutral", None)
