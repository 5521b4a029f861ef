"""Which release to make: the smallest ε that meets the user's targets, and the parts to keep.

The forecasts are of the parts that were asked for. If some are dropped, the rest do better.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from dptext._config.schema import Advice
from dptext._measure.recipe import Recipe
from dptext._measure.scoring import GOOD_ERROR, RELATIVE_ERROR
from dptext._parts import parts_of

MOST_REPETITIONS = 12
_SMALLEST_EPSILON, _EPSILON_IF_NONE_IS_ENOUGH = 0.1, 3.0
# An ε is judged by what the page would open with: the first of these measures that a release has.
_FINDINGS = ("theme_recall", "subject_recall", "target_overlap", RELATIVE_ERROR)


@dataclass(frozen=True)
class Recommendation:
    epsilon: float | None  # None if no ε that was tried is enough
    shown_epsilon: float  # for the preview and the command
    parts: list[str]
    dropped: list[str]
    judged_by: list[str]  # the measures that have a target
    missed: dict[float, list[str]]  # for each ε, those whose target it misses too often


def advisable(epsilons: Sequence[float]) -> list[float]:
    """Those of the study's grid that a release could sensibly have."""
    return [epsilon for epsilon in epsilons if epsilon >= _SMALLEST_EPSILON] or list(epsilons)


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
        shown = min(tried, key=lambda each: abs(each - _EPSILON_IF_NONE_IS_ENOUGH))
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
        judged_by=judged_measures(set(trials["measure"]), targets.metric),
        missed=missed_targets(trials, targets),
    )


def judged_measures(measured: Collection[str], metric: str) -> list[str]:
    """Those of the measures that have a target: one for the findings, and the classifier's."""
    findings = [name for name in _FINDINGS if name in measured][:1]
    return [*findings, metric] if metric in measured else findings


def shares_meeting(trials: pd.DataFrame, targets: Advice) -> pd.DataFrame:
    """ε × measures: the share of simulated releases that meet each target, under every label.

    The study draws more releases than a plan does, and at smaller ε too. Both are judged by the
    same ones, so that they give the same advice.
    """
    is_judged = trials["epsilon"].isin(advisable(trials["epsilon"].unique().tolist()))
    trials = trials[is_judged & (trials["repetition"] < MOST_REPETITIONS)]
    shares = {}
    for name in judged_measures(set(trials["measure"]), targets.metric):
        scores = trials[trials["measure"] == name].groupby(["epsilon", "repetition"])["value"]
        if name == RELATIVE_ERROR:  # The config sets no target for errors.
            is_met = scores.max() <= GOOD_ERROR
        else:
            least = targets.quality if name == targets.metric else targets.overlap
            is_met = scores.min() >= least - 1e-9
        shares[name] = is_met.groupby("epsilon").mean()
    return pd.DataFrame(shares)


def missed_targets(trials: pd.DataFrame, targets: Advice) -> dict[float, list[str]]:
    """For each ε that is judged, the measures whose target it misses too often."""
    is_missed = shares_meeting(trials, targets) < targets.reliability - 1e-9
    return {float(epsilon): list(row.index[row]) for epsilon, row in is_missed.iterrows()}


def release_advice(
    trials: pd.DataFrame, targets: Advice, ignoring: Collection[str] = ()
) -> dict[str, float]:
    """The smallest `epsilon` from which on simulated releases meet every target often enough.

    It is NaN if there is none. `share_met` is the share of releases that meet the hardest target.
    """
    shares = shares_meeting(trials, targets).drop(columns=list(ignoring), errors="ignore")
    if shares.empty:
        return {"epsilon": math.nan, "share_met": math.nan}
    share = shares.min(axis=1)
    # A small ε can pass by luck, but hardly together with every larger one.
    least_from_here_on = share[::-1].cummin()[::-1]
    enough = share.index[least_from_here_on >= targets.reliability - 1e-9]
    return {
        "epsilon": enough.min(),
        "share_met": share[enough.min()] if len(enough) else share.max(),
    }
