"""A release's tables and label, as the pages and figures read them. Nothing else reaches them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dptext._pages.labels import UNLABELLED, label_looks
from dptext._pages.wording import Text
from dptext._text.terms.aspects import AspectList

OTHER = "other"
_TEXT_COLUMNS = ("label", "word", "other", "target", "opinion", "aspect", "by", "group", "subject")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_PERIODS = {"week": "週", "month": "月", "quarter": "四半期", "year": "年"}


@dataclass(frozen=True)
class Breakdown:
    column: str
    period: str | None
    keys: tuple[str, ...]

    def heading(self, english: str, japanese: str) -> Text:
        if not self.period:
            return Text(f"{english} by {self.column}", f"{self.column}別の{japanese}")
        return Text(
            f"{english} by {self.period} ({self.column})",
            f"{_PERIODS[self.period]}別の{japanese}（{self.column}）",
        )

    @property
    def title(self) -> Text:
        return self.heading("Trends", "推移") if self.period else self.heading("Results", "比較")

    def name(self, key: str) -> Text:
        if key == OTHER and self.period:
            return Text("Other dates", "その他の期間")
        if key == OTHER:
            return Text("All others", f"その他の{self.column}")
        year, _, part = key.partition("-")
        if self.period == "year":
            return Text(key, f"{key}年")
        if self.period == "quarter":
            last = 3 * int(part[1:])  # in months, since a Japanese 第1四半期 starts in April
            return Text(f"{part} {year}", f"{year}年{last - 2}〜{last}月")
        if self.period == "month":
            return Text(f"{_MONTHS[int(part) - 1]} {year}", f"{year}年{int(part)}月")
        if self.period == "week":
            return Text(key, f"{year}年第{int(part[1:])}週")
        return Text(key, key)


def clear(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["low"] > 0]


def beyond_doubt(cells: pd.DataFrame) -> pd.DataFrame:
    """For tables of every cell, where noise alone lifts 1 interval in 40 above zero.

    The cells share a scale, so the narrowest interval is at least two margins of the noise wide.
    """
    return clear(cells[cells["count"] > (cells["high"] - cells["low"]).min()])


def summed(rows: pd.DataFrame) -> tuple[float, float]:
    """The sum of counts whose noise is independent, and its 95% margin."""
    margins = np.maximum(rows["high"] - rows["count"], rows["count"] - rows["low"])
    return float(rows["count"].sum()), float(np.linalg.norm(margins.to_numpy(float)))


class Published:
    def __init__(self, tables: Mapping[str, pd.DataFrame], label: Mapping[str, Any]) -> None:
        self.label, self.unit = label, label["unit"]
        public = label["treated_as_public"]
        self.looks = label_looks(public["labels"])
        self.groupings = [
            Breakdown(group["column"], group["period"], tuple(group["keys"]))
            for group in (public["groups"] if "groups" in tables else None) or ()
        ]
        self.tables = {
            name: table.assign(
                **{key: table[key].fillna("").astype(str) for key in _TEXT_COLUMNS if key in table}
            )
            for name, table in tables.items()
        }
        if "phrases" in tables:
            phrases = self.tables["phrases"]
            phrases["phrase"] = phrases["target"] + " – " + phrases["opinion"]

    def rows(self, table: str, **equal: str) -> pd.DataFrame:
        """The rows with these values. A part that was not released has none."""
        rows = self.tables.get(table)
        if rows is None:
            return pd.DataFrame(columns=[*_TEXT_COLUMNS, "phrase", "count", "low", "high", "kind"])
        for column, value in equal.items():
            rows = rows[rows[column] == value]
        return rows

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each label's share of the units, or nothing if the noise would make it a guess."""
        totals = self.rows("label_totals")
        total, margin = summed(totals)
        if len(self.looks) < 2 or total <= 10 * margin:
            return {}
        counts = totals["count"].clip(lower=0)
        return dict(zip(totals["label"], counts / counts.sum(), strict=True))

    @cached_property
    def _english_aspects(self) -> dict[str, str]:
        """A user's own list keeps its names, even where a few match built-in ones."""
        names = self.label["treated_as_public"]["aspects"] or ()
        english = {name: AspectList.title(name, "en") for name in names}
        return english if all(title.isascii() for title in english.values()) else {}

    def aspect_name(self, aspect: str) -> Text:
        return Text(self._english_aspects.get(aspect, aspect), aspect)

    def word_colour(self, word: str) -> str:
        label = next(iter(self.looks)) if len(self.looks) == 1 else self.leanings.get(word)
        return self.looks[label].colour if label else UNLABELLED

    @cached_property
    def leanings(self) -> dict[str, str]:
        """The label that each distinctive word is most distinctive of."""
        if "distinctive_words" not in self.tables:
            return {}
        rising = self.rows("distinctive_words").sort_values("score", kind="stable")
        return dict(zip(rising["word"], rising["label"], strict=True))
