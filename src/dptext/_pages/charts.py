"""What each chart of a release shows. The page and the figure files both draw from these."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import pandas as pd

from dptext._pages.labels import NAVY
from dptext._pages.published import (
    OTHER,
    Breakdown,
    Published,
    beyond_doubt,
    clear,
    summed,
)
from dptext._pages.wording import NUMBER_OF, Text, Wording

MOST_ROWS, _MOST_CHANGES, _MOST_GROUP_WORDS = 20, 3, 6
_WIDEST_SHARE = 0.35  # of an interval in a heat map, whose shades are otherwise mostly noise
_HEAT = "#3b3fb0"


class Estimate(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    mark: str = ""  # ▲ or ▼ for a row of the table `differences`, with → if it lasts
    reference: float = math.nan


@dataclass(frozen=True)
class Panel:
    title: str
    colour: str
    rows: list[Estimate]
    kind: Literal["count", "share", "mean"] = "count"
    ticks: tuple[float, ...] = (0, 1)

    def written(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if self.kind == "mean":
            return f"{value:,.2f}"
        return f"{max(value, 0):,.0f}" if self.kind == "count" else f"{min(max(value, 0), 1):.0%}"

    def tick(self, value: float) -> str:
        return f"{100 * value:g}%" if self.kind == "share" else f"{value:,.10g}"

    @property
    def named_periods(self) -> set[int]:
        """The rows whose names fit along a time axis."""
        last = len(self.rows) - 1
        return {0, last, len(self.rows) // 2 if last != 3 else 0}

    def place(self, value: float) -> float:
        """Where the value lies along the axis, from 0 to 1."""
        first, last = self.ticks[0], self.ticks[-1]
        return min(max((value - first) / (last - first), 0), 1)


@dataclass(frozen=True)
class Chart:
    title: str
    measure: str
    panels: list[Panel]

    @property
    def empty(self) -> bool:
        return all(math.isnan(row.value) for panel in self.panels for row in panel.rows)


def _ticks(least: float, largest: float) -> tuple[float, ...]:
    span = largest - least
    scale = 10.0 ** math.floor(math.log10(span / 4))
    step = next(size * scale for size in (1, 2, 5, 10) if span <= 4 * size * scale)
    steps = range(math.floor(least / step + 1e-9), math.ceil(largest / step - 1e-9) + 1)
    return tuple(step * index for index in steps)


def _on_one_axis(panels: list[Panel]) -> list[Panel]:
    ends = [end for panel in panels for row in panel.rows for end in (row.value, row.high)]
    least = 0.04 if panels and panels[0].kind == "share" else 4
    ticks = _ticks(0, max([least, *filter(math.isfinite, ends)]))
    return [replace(panel, ticks=ticks) for panel in panels]


def _unknown(row: Estimate) -> Estimate:
    return row._replace(value=math.nan, low=math.nan, high=math.nan)


def _estimates(rows: pd.DataFrame, name: str, value: str = "count") -> list[Estimate]:
    return [Estimate(*row) for row in rows[[name, value, "low", "high"]].to_numpy().tolist()]


class Charts:
    def __init__(self, published: Published, say: Wording) -> None:
        self.published, self.say = published, say
        self.counted = say(NUMBER_OF[published.unit])

    def _by_label(self, rows: dict[str, list[Estimate]]) -> list[Panel]:
        looks = self.published.looks.items()
        return [Panel(self.say(look.name), look.colour, rows[label]) for label, look in looks]

    def _ranking(self, table: str, name: str, title: str) -> Chart:
        rows = self.published.rows(table).sort_values("count", ascending=False, kind="stable")
        shown = {
            label: _estimates(rows[rows["label"] == label].head(MOST_ROWS), name)
            for label in self.published.looks
        }
        return Chart(title, self.counted, _on_one_axis(self._by_label(shown)))

    def top_words(self) -> Chart:
        return self._ranking("top_words", "word", self.say("Frequent words", "よく使われる語"))

    def phrases(self) -> Chart:
        return self._ranking(
            "phrases", "phrase", self.say("What is said of what", "何がどう言われているか")
        )

    def distinctive_words(self) -> Chart:
        shown = {}
        for label in self.published.looks:
            rows = self.published.rows("distinctive_words", label=label).head(MOST_ROWS // 2)
            values = rows.reindex(columns=["word", "rate", "low", "high", "other_rate"])
            shown[label] = [
                Estimate(word, rate, low, high, reference=other)
                for word, rate, low, high, other in values.to_numpy().tolist()
            ]
        panels = [replace(panel, kind="share") for panel in self._by_label(shown)]
        measure = self.say("Share using the word", "その語を使う割合")
        return Chart(self.say("Distinctive words", "特徴語"), measure, _on_one_axis(panels))

    def aspects(self) -> Chart:
        cells = self.published.rows("aspects")
        mentions = cells.groupby("aspect")["count"].transform("sum")
        cells = cells.assign(total=mentions).sort_values(
            ["total", "aspect"], ascending=[False, True]
        )
        cells["aspect"] = [
            self.say(self.published.aspect_name(aspect)) for aspect in cells["aspect"]
        ]
        shown = {
            label: _estimates(cells[cells["label"] == label], "aspect")
            for label in self.published.looks
        }
        title = self.say("Mentions by aspect", "観点別の言及")
        return Chart(title, self.counted, _on_one_axis(self._by_label(shown)))

    def pairs(self) -> Chart:
        rows = _estimates(clear(self.published.rows("pairs")), "word")
        title = self.say("Words used together", "共起ネットワーク")
        return Chart(title, self.counted, [Panel(title, NAVY, rows)])  # drawn by network.py

    def of_parts(self) -> dict[str, Chart]:
        """A chart for each released table that needs no grouping, in the order of the page."""
        makers = [self.phrases, self.distinctive_words, self.aspects, self.top_words, self.pairs]
        if len(self.published.looks) == 1:
            makers.remove(self.distinctive_words)
        return {make.__name__: make() for make in makers if make.__name__ in self.published.tables}

    def _marks(self, grouping: Breakdown, kind: str) -> dict[tuple[str, str], str]:
        rows = self.published.rows("differences", by=grouping.column, kind=kind)
        return {
            (row["group"], row["subject"]): "▼▲"[row["direction"] == "higher"]
            + "→" * (row["pattern"] == "from")
            for row in reversed(rows.to_dict("records"))
        }

    def _series(
        self,
        grouping: Breakdown,
        table: str,
        kind: str,
        subjects: Iterable[str],
        keys: Iterable[str],
    ) -> dict[str, list[Estimate]]:
        """For each subject, its value in every group. NaN where the table has no such row."""
        rows = self.published.rows(table, by=grouping.column)
        if kind == "mean":
            rows = rows.assign(count=rows["mean"], mean=next(iter(subjects)))
        cells = {
            (group, subject): values
            for group, subject, *values in rows[["group", kind, "count", "low", "high"]].to_numpy()
        }
        marks, missing = self._marks(grouping, kind), [math.nan] * 3
        names = {key: self.say(grouping.name(key)) for key in keys}
        return {
            subject: [
                Estimate(name, *cells.get((key, subject), missing))._replace(
                    mark=marks.get((key, subject), "")
                )
                for key, name in names.items()
            ]
            for subject in subjects
        }

    def _group_panels(self, grouping: Breakdown, keys: list[str]) -> list[Panel]:
        counts = self._series(grouping, "groups", "label", self.published.looks, keys)
        panels = _on_one_axis(self._by_label(counts))
        if "group_means" in self.published.tables:
            column = self.published.label["treated_as_public"]["mean_column"]
            low, high = self.published.label["contribution_bounds"]["value_bounds"]
            rows = self._series(grouping, "group_means", "mean", [column], keys)[column]
            # An interval over most of the scale says nothing of the mean.
            rows = [
                row if row.high - row.low < 0.8 * (high - low) else _unknown(row) for row in rows
            ]
            ends = [end for row in rows for end in (row.low, row.high) if math.isfinite(end)]
            room = (high - low) / 20
            ticks = _ticks(
                max(min(ends, default=low) - room, low), min(max(ends, default=high) + room, high)
            )
            panels.append(
                Panel(self.say("Mean of {}", "{}の平均", column), NAVY, rows, "mean", ticks)
            )
        return panels

    def groups(self, grouping: Breakdown) -> Chart:
        panels = self._group_panels(grouping, [*grouping.keys, OTHER])
        return Chart(self.say(grouping.title), self.counted, panels)

    def trends(self, grouping: Breakdown) -> Chart:
        """The labels and the mean over time, and the words and aspects that changed most."""
        keys = list(grouping.keys)
        changes = self.published.rows("differences", by=grouping.column)
        changes = changes[changes["kind"].isin(["word", "aspect"]) & (changes["group"] != OTHER)]
        titles = {
            "word": Text("The word “{}”", "語「{}」"),
            "aspect": Text("The aspect “{}”", "観点「{}」"),
        }
        changed = []
        for kind, subject in changes[["kind", "subject"]].drop_duplicates().to_numpy():
            rows = self._series(grouping, f"group_{kind}s", kind, [subject], keys)[subject]
            if not any(math.isnan(row.value) for row in rows):
                name = self.published.aspect_name(subject) if kind == "aspect" else subject
                changed.append(Panel(self.say(titles[kind], name), NAVY, rows))
            if len(changed) == _MOST_CHANGES:
                break
        panels = self._group_panels(grouping, keys) + _on_one_axis(changed)
        return Chart(self.say(grouping.title), self.counted, panels)

    def heat_map(self, grouping: Breakdown) -> Chart:
        """A panel for each aspect. A share is NaN where the group is too small for the noise."""
        keys = [*grouping.keys, OTHER]
        by_group = self.published.rows("groups", by=grouping.column).groupby("group")
        sizes = {key: summed(rows) for key, rows in by_group}
        cells = self.published.rows("group_aspects", by=grouping.column)
        aspects, narrowest = cells["aspect"].unique(), (cells["high"] - cells["low"]).min()

        def share(row: Estimate, size: float, margin: float) -> Estimate:
            if size <= 2 * margin or narrowest > _WIDEST_SHARE * size:
                return _unknown(row)
            low, high = row.low / (size + margin), min(row.high / (size - margin), 1)
            return row._replace(value=min(row.value / size, 1), low=min(low, 1), high=high)

        panels = [
            Panel(
                self.say(self.published.aspect_name(name)),
                _HEAT,
                [share(row, *sizes[key]) for key, row in zip(keys, rows, strict=True)],
                "share",
            )
            for name, rows in self._series(
                grouping, "group_aspects", "aspect", aspects, keys
            ).items()
        ]
        darkest = max([0.05, *(row.value for panel in panels for row in panel.rows if row.low > 0)])
        return Chart(
            self.say(grouping.heading("Aspects", "観点")),
            self.say(
                "Share of the group that mentions the aspect", "各グループでその観点に触れた割合"
            ),
            [replace(panel, ticks=(0, darkest)) for panel in panels],
        )

    def group_words(self, grouping: Breakdown) -> dict[str, list[Estimate]]:
        rows = self.published.rows("group_words", by=grouping.column)
        clear = beyond_doubt(rows)
        first = clear.sort_values("count", ascending=False, kind="stable").groupby("group")
        marks = self._marks(grouping, "word")
        words = {key: _estimates(own.head(_MOST_GROUP_WORDS), "word") for key, own in first}
        return {
            self.say(grouping.name(key)): [
                word._replace(mark=marks.get((key, word.name), "")) for word in words[key]
            ]
            for key in (*grouping.keys, OTHER)
            if key in words
        }
