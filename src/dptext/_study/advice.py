"""The smallest ε that meets the user's targets often enough."""

import math
from typing import Any

import numpy as np
import pandas as pd

from dptext._config.schema import Advice
from dptext._plan.advice import missed_targets, release_advice


def _smallest(met: pd.Series, values: pd.Series, reliability: float) -> dict[str, float]:
    """Both series are indexed by (epsilon, repetition). Without success, the best ε's figures."""
    share = met.groupby("epsilon").mean()
    mean = values.groupby("epsilon").mean()
    enough = share.index[share >= reliability - 1e-9]
    shown = enough.min() if len(enough) else mean.idxmax()
    return {
        "epsilon": enough.min() if len(enough) else math.nan,
        "share_met": share[shown],
        "mean": mean[shown],
    }


def advice_table(
    overlap: pd.DataFrame,
    classification: pd.DataFrame | None,
    trials: pd.DataFrame,
    advice: Advice,
    release_classifier: str,
) -> pd.DataFrame:
    """`part, subject, epsilon, share_met, mean`, where an empty ε means that none is enough.

    `overlap` is at the k of the targets. The parts `words`, `classifier` and `both` sum up the
    `label` and `model` lines, and `release` is the ε to type, from the `trials` of whole releases.
    Each `missed` line is a measure whose target the releases at that ε miss.
    """
    targets = advice.model_dump()
    cell, reliability = ["epsilon", "repetition"], targets["reliability"]

    def line(part: str, subject: str, values: pd.Series, target: float) -> dict[str, Any]:
        met = values >= target - 1e-9
        return {"part": part, "subject": subject, **_smallest(met, values, reliability)}

    lines = [
        line("label", label, group.set_index(cell)["overlap"], targets["overlap"])
        for label, group in overlap.groupby("label", sort=False)
    ]
    words = line("words", "", overlap.groupby(cell)["overlap"].min(), targets["overlap"])
    if classification is None:
        classification = pd.DataFrame({"model": [], "epsilon": [], "neighbours": []})
    private = classification[np.isfinite(classification["epsilon"])]
    models = {
        name: line("model", name, group.set_index(cell)[targets["metric"]], targets["quality"])
        for name, group in private.groupby("model", sort=False)
    }
    lines += [words, *models.values()]
    needs = [words["epsilon"]]
    # A factory's guarantee is its author's claim, so it is listed but never recommended.
    verified = private.loc[private["neighbours"] != "unverified", "model"].unique()
    if len(verified):
        best = min(
            (models[name] for name in verified),
            key=lambda model: (np.nan_to_num(model["epsilon"], nan=math.inf), -model["mean"]),
        )
        lines.append(best | {"part": "classifier"})
        needs.append(best["epsilon"])
    lines.append({"part": "both", "subject": "", "epsilon": np.max(needs)})
    lines.append(
        {"part": "release", "subject": release_classifier, **release_advice(trials, advice)}
    )
    for epsilon, measures in missed_targets(trials, advice).items():
        lines += [{"part": "missed", "subject": name, "epsilon": epsilon} for name in measures]
    return pd.DataFrame(lines)
