"""Which release to make: the smallest ε that meets the user's targets, and the parts to keep."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from dptext._config.schema import Advice
from dptext._measure.recipe import Recipe
from dptext._measure.scoring import GOOD_ERROR, RELATIVE_ERROR
from dptext._parts import parts_of

_EPSILON_IF_NONE_IS_ENOUGH = 3.0


@dataclass(frozen=True)
class Recommendation:
    epsilon: float | None  # None if no ε that was tried is enough
    shown_epsilon: float  # for the preview and the command
    parts: list[str]
    dropped: list[str]


def recommend(trials: pd.DataFrame, recipe: Recipe, targets: Advice) -> Recommendation:
    """If only a model misses its target at every ε, the release is advised without that model."""
    parts = parts_of(recipe)
    epsilon, dropped = release_advice(trials, targets)["epsilon"], set()
    if math.isnan(epsilon) and len(recipe.shares) > 2:
        epsilon = release_advice(trials, targets, ignoring={targets.metric})["epsilon"]
        if math.isfinite(epsilon):
            dropped = {part.name for part in parts if targets.metric in part.measures}

    shown, tried = epsilon, trials["epsilon"].unique()
    if math.isnan(epsilon):
        shown = tried[0] if len(tried) == 1 else _EPSILON_IF_NONE_IS_ENOUGH
    means = trials[trials["epsilon"] == shown].groupby(["measure", "label"])["value"].mean()
    for part in parts:
        if not part.is_worth_its_share(means) or dropped & set(part.builds_on(recipe.settings)):
            dropped.add(part.name)
    kept = [name for name in recipe.parts if name not in dropped] or list(recipe.parts)
    return Recommendation(
        epsilon=None if math.isnan(epsilon) else float(epsilon),
        shown_epsilon=float(shown),
        parts=kept,
        dropped=[name for name in recipe.parts if name not in kept],
    )


def release_advice(
    trials: pd.DataFrame, targets: Advice, ignoring: Collection[str] = ()
) -> dict[str, float]:
    """The smallest `epsilon` from which on simulated releases meet every target often enough.

    It is NaN if there is none. `share_met` is the share of releases that meet the hardest target.
    """
    scores = trials.groupby(["measure", "epsilon", "repetition"])["value"]
    lowest, highest, measured = scores.min(), scores.max(), set(trials["measure"]) - set(ignoring)
    least = {"target_overlap": targets.overlap, targets.metric: targets.quality}
    met = [lowest[name] >= target - 1e-9 for name, target in least.items() if name in measured]
    # The config sets no target for errors. They decide only if there are no words to go by.
    if "target_overlap" not in measured and RELATIVE_ERROR in measured:
        met.append(highest[RELATIVE_ERROR] <= GOOD_ERROR)
    if not met:
        return {"epsilon": math.nan, "share_met": math.nan}
    share = pd.concat([each.groupby("epsilon").mean() for each in met], axis=1).min(axis=1)
    # A small ε can pass by luck, but hardly together with every larger one.
    least_from_here_on = share[::-1].cummin()[::-1]
    enough = share.index[least_from_here_on >= targets.reliability - 1e-9]
    return {
        "epsilon": enough.min(),
        "share_met": share[enough.min()] if len(enough) else share.max(),
    }
