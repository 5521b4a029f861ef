"""The numbers that bars, trends and heat maps are drawn from, and their axes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import pandas as pd

from dptext._pages.published import Published
from dptext._pages.wording import Wording

# Not ▲, which means minus in Japanese business writing.
HIGHER, LOWER, FROM_THEN_ON = "↑", "↓", "→"


class Estimate(NamedTuple):
    """A released number with its 95% interval. It is NaN where it is not known."""

    name: str
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    reference: float = math.nan  # a value to compare it with
    mark: str = ""

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)

    def withheld(self) -> "Estimate":
        """The same row without its numbers, for when they are mostly noise."""
        return Estimate(self.name, mark=self.mark)


@dataclass(frozen=True)
class Panel:
    """Estimates of one kind, in one colour, on the axis that `ticks` gives."""

    title: str
    colour: str
    rows: Sequence[Estimate]
    kind: Literal["count", "share", "mean"] = "count"
    ticks: tuple[float, ...] = (0, 1)

    @property
    def is_empty(self) -> bool:
        return not any(row.is_known for row in self.rows)

    @property
    def has_references(self) -> bool:
        return not all(math.isnan(row.reference) for row in self.rows)

    def written(self, value: float) -> str:
        """The value as text. Noise may take a count below zero, or a share over 100%."""
        if math.isnan(value):
            return "–"
        if self.kind == "mean":
            return f"{value:,.2f}"
        if self.kind == "share":
            return f"{min(max(value, 0), 1):.0%}"
        return f"{max(value, 0):,.0f}"

    def interval(self, row: Estimate) -> str:
        if math.isnan(row.high):
            return ""
        return f"{self.written(row.low).rstrip('%')}–{self.written(row.high)}"

    def tick(self, value: float) -> str:
        return f"{100 * value:g}%" if self.kind == "share" else f"{value:,.10g}"

    def place(self, value: float) -> float:
        """Where the value lies along the axis, from 0 to 1."""
        first, last = self.ticks[0], self.ticks[-1]
        return min(max((value - first) / (last - first), 0), 1)


def round_ticks(least: float, largest: float) -> tuple[float, ...]:
    """About five round numbers, evenly spaced, that take in both values."""
    span = largest - least
    scale = 10.0 ** math.floor(math.log10(span / 4))
    step = next(size * scale for size in (1, 2, 5, 10) if span <= 4 * size * scale)
    steps = range(math.floor(least / step + 1e-9), math.ceil(largest / step - 1e-9) + 1)
    return tuple(step * index for index in steps)


def on_one_axis(panels: Sequence[Panel]) -> list[Panel]:
    """The panels with the same ticks, from zero to past the highest interval."""
    ends = [end for panel in panels for row in panel.rows for end in (row.value, row.high)]
    shortest = 0.04 if panels and panels[0].kind == "share" else 4
    ticks = round_ticks(0, max([shortest, *filter(math.isfinite, ends)]))
    return [replace(panel, ticks=ticks) for panel in panels]


def estimates(rows: pd.DataFrame, name: str, value: str = "count") -> list[Estimate]:
    """An estimate for each row, from the two named columns, `low`, `high` and any `reference`."""
    absent = [math.nan] * len(rows)
    fields = [
        rows[column].tolist() if column in rows else absent
        for column in (value, "low", "high", "reference")
    ]
    return list(map(Estimate, rows[name].tolist(), *fields))


def label_panels(
    bundle: Published,
    rows: Mapping[str, Sequence[Estimate]],
    say: Wording,
    kind: Literal["count", "share"] = "count",
) -> list[Panel]:
    """A panel for each label in `rows`, with the label's name and colour, on one axis."""
    looks = [(bundle.looks[label], own) for label, own in rows.items()]
    return on_one_axis([Panel(say(look.name), look.colour, own, kind) for look, own in looks])
