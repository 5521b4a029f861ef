"""How right each part of a default release is on Jalan.

Usage: python benchmarks/parts.py JALAN_FOLDER [--tuning]
"""

import math

import pandas as pd
from simulation import DRAWS, Jalan, forecast_of, show

from dptext._plan.forecast import Forecast

KEYS = {
    "top_words": ["label", "word"],
    "phrases": ["label", "target", "opinion"],
    "pairs": ["word", "other"],
}


def means(trials: pd.DataFrame) -> pd.DataFrame:
    return trials.groupby(["measure", "label", "epsilon"])["value"].mean().unstack()


def listed_rows(forecast: Forecast, epsilon: float) -> dict[str, float]:
    """Whether the two commonest complaints are listed, and how often intervals hold the truth."""
    top_2 = forecast.truth["phrases"].query("label == 'negative'")[:2]
    found = []
    for draw in range(DRAWS):
        tables = forecast.simulated(epsilon, draw)[0].tables
        result = {
            "negative top 2 listed": len(top_2.merge(tables["phrases"], on=KEYS["phrases"])) / 2
        }
        for name, keys in KEYS.items():
            both = tables[name].merge(
                forecast.truth[name][[*keys, "count"]], "left", keys, suffixes=("", "_true")
            )
            result[f"coverage, {name}"] = (
                both["count_true"].fillna(0).between(both["low"], both["high"]).mean()
            )
        found.append(result)
    return pd.DataFrame(found).mean().to_dict()


def main(jalan: Jalan) -> None:
    forecast = jalan.forecast((1, 3))
    show(f"The default parts: means of {DRAWS} draws", means(forecast.trials(DRAWS)))
    show(
        "Listed rows", pd.DataFrame({epsilon: listed_rows(forecast, epsilon) for epsilon in (1, 3)})
    )

    of_all = jalan.forecast((1, math.inf), classes="all")
    show(
        "--classes all, with the default parts",
        means(of_all.model_trials(of_all.recipe, DRAWS)),
    )

    few = jalan.reviews.sample(500, random_state=0).reset_index(drop=True)
    aspects = forecast_of(few, (1, 3), {"parts": ["aspects"], "aspects": "hotel"})
    show("--parts aspects on 500 sentences", means(aspects.trials(DRAWS)))


if __name__ == "__main__":
    main(Jalan.from_arguments(__doc__))
