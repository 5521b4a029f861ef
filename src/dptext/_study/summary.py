"""Means over repetitions, with intervals."""

from collections.abc import Sequence

import pandas as pd
from scipy.special import stdtrit

METRICS = ("accuracy", "balanced_accuracy", "auc")


def gather(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The shards of all models, in an order that does not depend on the sharding."""
    table = pd.concat(parts, ignore_index=True)
    order = pd.factorize(table["model"])[0]
    table = table.assign(order=order).sort_values(["order", "epsilon", "repetition"])
    return table.drop(columns="order")


def summarise(classification: pd.DataFrame) -> pd.DataFrame:
    """Per model, ε and metric: the mean, its 95% t interval and the standard deviation."""
    names = [name for name in classification if name.removeprefix("crowd_") in METRICS]
    guarantee = ["delta", "neighbours", "unit"]
    keys = ["model", "epsilon", *guarantee]
    values = classification.melt(keys, names, "metric").groupby([*keys, "metric"], sort=False)
    table = values["value"].agg(mean="mean", sd="std", repetitions="count").reset_index()
    margin = stdtrit(table["repetitions"] - 1, 0.975) * table["sd"] / table["repetitions"] ** 0.5
    table["low"] = (table["mean"] - margin).clip(0, 1)
    table["high"] = (table["mean"] + margin).clip(0, 1)
    leading = ["model", "epsilon", "metric", "mean", "low", "high", "sd", "repetitions"]
    return table[leading + guarantee]
