"""The measures of a plan's table: what each is called, and how its values are written."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from dptext._pages.figures.captions import METRICS
from dptext._pages.guarantee import part_name
from dptext._pages.labels import NAVY, label_looks, spare_colour
from dptext._pages.wording import Text


@dataclass(frozen=True)
class Outlook:
    title: Text
    pattern: str
    from_zero: bool = True
    is_drawn: bool = True  # the others would repeat a panel's shape, and are in the table only


_COUNT, _SHARE, _ERROR, _SCORE = "{:,.0f}", "{:.0%}", "{:,.1f}", "{:.3f}"
_OUTLOOKS = {
    "words": Outlook(Text("Words listed", "掲載される語の数"), _COUNT),
    "target_overlap": Outlook(
        Text("Very top words found (the target)", "最上位の語が載る割合（目標の対象）"), _SHARE
    ),
    "word_overlap": Outlook(
        Text("True list of top words found", "真の上位語リストとの一致率"), _SHARE
    ),
    "phrases": Outlook(Text("Phrases listed", "掲載されるフレーズの数"), _COUNT),
    "phrase_recall": Outlook(Text("True top phrases found", "真の上位フレーズが載る割合"), _SHARE),
    "false_phrases": Outlook(
        Text("Phrases that nobody wrote", "誰も書いていないフレーズの割合"), _SHARE
    ),
    "pair_overlap": Outlook(Text("True top pairs found", "真の上位の共起が載る割合"), _SHARE),
    "aspect_error": Outlook(Text("Error of an aspect's count", "観点別の数値の誤差"), _ERROR),
    "group_error": Outlook(Text("Error of a group's count", "グループ別の数値の誤差"), _ERROR),
    "mean_error": Outlook(Text("Error of the mean", "平均の誤差"), _SCORE),
    "relative_error": Outlook(
        Text("Error against a typical value", "典型的な値に対する誤差の割合"),
        _SHARE,
        is_drawn=False,
    ),
    **{
        metric: Outlook(
            Text(f"Classifier's {name.en}", f"分類器の{name.ja}"),
            _SCORE,
            from_zero=False,
            is_drawn="accuracy" not in metric,
        )
        for metric, name in METRICS.items()
    },
}

# A label's or column's name (None for the release as a whole), its colour and its row for each ε.
Line = tuple[Text | None, str, pd.DataFrame]


def forecasts(plan: pd.DataFrame) -> Iterator[tuple[Outlook, list[Line]]]:
    plan = plan.dropna(subset="mean").sort_values("epsilon", kind="stable")
    plan = plan.assign(label=plan["label"].fillna("").astype(str))
    looks = label_looks(list(plan.loc[plan["measure"] == "words", "label"].unique()))
    for measure, forecast in _OUTLOOKS.items():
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
