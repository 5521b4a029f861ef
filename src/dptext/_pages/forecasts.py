"""The measures of a plan's table: what each is called, and how its values are written."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol

import pandas as pd

from dptext._measure.scoring import RELATIVE_ERROR
from dptext._pages.labels import NAVY, label_looks, spare_colour
from dptext._pages.wording import Text


@dataclass(frozen=True)
class Measure:
    """A kind of score. A `count` ends at top_k, a `share` at 1, and an `error` has no upper end."""

    kind: Literal["count", "share", "error"]
    title: Text
    summary: str | None = None  # its line in the printed summary of a plan, if it has one
    is_by_label: bool = False  # whether there is a score for each label of the reviews
    pattern: str | None = None  # how a value is written, if not as its kind usually is
    is_drawn: bool = True  # One that would repeat another's curve is in the table only.

    def written(self, value: float) -> str:
        usual = {"count": "{:,.0f}", "share": "{:.0%}", "error": "{:,.1f}"}
        return (self.pattern or usual[self.kind]).format(value)


class ScoredPart(Protocol):
    """What a forecast needs of a part. `_parts/base.py` explains each."""

    name: ClassVar[str]
    title: ClassVar[Text]
    measures: ClassVar[Mapping[str, Measure]]


# A label's or column's name (None for the release as a whole), its colour and its row for each ε.
Line = tuple[Text | None, str, pd.DataFrame]


def measures_of(parts: Collection[ScoredPart]) -> dict[str, Measure]:
    """The parts' own measures by name, and the one that any part can give."""
    own = {name: measure for part in parts for name, measure in part.measures.items()}
    title = Text.of("forecast.relative_error")
    return own | {RELATIVE_ERROR: Measure("error", title, pattern="{:.0%}", is_drawn=False)}


def forecasts(
    plan: pd.DataFrame, parts: Collection[ScoredPart]
) -> Iterator[tuple[Measure, list[Line]]]:
    """Each measure that the table of plan.csv holds, with a line for each thing that it scores."""
    plan = plan.dropna(subset="mean").sort_values("epsilon", kind="stable")
    plan = plan.assign(label=plan["label"].fillna("").astype(str))
    measures, titles = measures_of(parts), {part.name: part.title for part in parts}
    by_label = [name for name, measure in measures.items() if measure.is_by_label]
    looks = label_looks(list(plan.loc[plan["measure"].isin(by_label), "label"].unique()))
    for name, measure in measures.items():
        lines: list[Line] = []
        for label, rows in plan[plan["measure"] == name].groupby("label", sort=False):
            if not label:
                lines.append((None, NAVY, rows))
            elif measure.is_by_label:
                lines.append((looks[label].name, looks[label].colour, rows))
            elif name == RELATIVE_ERROR:
                lines.append((titles[label], NAVY, rows))
            else:
                lines.append((Text(label, label), spare_colour(len(lines)), rows))
        if lines:
            yield measure, lines
