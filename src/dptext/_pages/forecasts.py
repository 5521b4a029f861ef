"""The measures of a plan's table: what each is called, and how its values are written."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from dptext._pages.guarantee import part_name
from dptext._pages.labels import NAVY, label_looks, spare_colour
from dptext._pages.wording import Text


@dataclass(frozen=True)
class Outlook:
    measure: str
    pattern: str
    from_zero: bool = True
    is_drawn: bool = True  # the others would repeat a panel's shape, and are in the table only

    @property
    def title(self) -> Text:
        return Text.of(f"forecast.measure.{self.measure}")


_COUNT, _SHARE, _ERROR, _SCORE = "{:,.0f}", "{:.0%}", "{:,.1f}", "{:.3f}"
METRICS = ("auc", "balanced_accuracy", "accuracy", "macro_f1")
_OUTLOOKS = (
    Outlook("words", _COUNT),
    Outlook("target_overlap", _SHARE),
    Outlook("word_overlap", _SHARE),
    Outlook("phrases", _COUNT),
    Outlook("phrase_recall", _SHARE),
    Outlook("false_phrases", _SHARE),
    Outlook("pair_overlap", _SHARE),
    Outlook("aspect_error", _ERROR),
    Outlook("group_error", _ERROR),
    Outlook("mean_error", _SCORE),
    Outlook("relative_error", _SHARE, is_drawn=False),
    Outlook("auc", _SCORE, from_zero=False),
    Outlook("balanced_accuracy", _SCORE, from_zero=False, is_drawn=False),
    Outlook("accuracy", _SCORE, from_zero=False, is_drawn=False),
    Outlook("macro_f1", _SCORE, from_zero=False),
)

# A label's or column's name (None for the release as a whole), its colour and its row for each ε.
Line = tuple[Text | None, str, pd.DataFrame]


def forecasts(plan: pd.DataFrame) -> Iterator[tuple[Outlook, list[Line]]]:
    plan = plan.dropna(subset="mean").sort_values("epsilon", kind="stable")
    plan = plan.assign(label=plan["label"].fillna("").astype(str))
    looks = label_looks(list(plan.loc[plan["measure"] == "words", "label"].unique()))
    for forecast in _OUTLOOKS:
        measure = forecast.measure
        lines: list[Line] = []
        for label, rows in plan[plan["measure"] == measure].groupby("label", sort=False):
            if not label:
                lines.append((None, NAVY, rows))
            elif measure == "group_error":
                lines.append((Text(label, label), spare_colour(len(lines)), rows))
            elif measure == "relative_error":
                lines.append((part_name(label), NAVY, rows))
            else:
                lines.append((looks[label].name, looks[label].colour, rows))
        if lines:
            yield forecast, lines
