"""Long tables cut down to what fits on the page."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from dptext._audit.verdicts import worst_verdict

SHOWN_EPSILONS = (0.1, 1, 10, math.inf)
_AUDIT_MEASURES = ("dcr", "nndr", "membership", "attribute", "k_anonymity", "l_diversity")


def guarantees(summaries: Iterable[pd.DataFrame]) -> int:
    """How many different kinds of guarantee the private curves have."""
    lines = pd.concat(summaries)
    private = lines.loc[np.isfinite(lines["epsilon"]), ["delta", "neighbours", "unit"]]
    return len(private.drop_duplicates())


def scores(summary: pd.DataFrame, metric: str) -> dict[str, list[dict[str, Any] | None]]:
    """For each model, its line at the ε nearest each of SHOWN_EPSILONS, if one is near."""
    return {
        model: [_line_near(lines, epsilon) for epsilon in SHOWN_EPSILONS]
        for model, lines in summary[summary["metric"] == metric].groupby("model", sort=False)
    }


def _line_near(lines: pd.DataFrame, epsilon: float) -> dict[str, Any] | None:
    """The line nearest this ε, if one lies within a factor of √10."""
    if math.isinf(epsilon):
        near = lines[np.isinf(lines["epsilon"])]
    else:
        distance = np.abs(np.log10(lines["epsilon"] / epsilon)).sort_values()
        near = lines.loc[distance.index[distance < 0.5]]
    return near.iloc[0].to_dict() if len(near) else None


def audit_verdicts(audit: pd.DataFrame) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """The measures, and a line per source and ε: its worst verdict on each, and its utility."""
    lines = []
    for (source, epsilon), runs in audit.groupby(["source", "epsilon"], sort=False):
        by_measure = runs.groupby("measure")["verdict"]
        verdicts = [worst_verdict(by_measure.get_group(measure)) for measure in _AUDIT_MEASURES]
        utility = runs.loc[runs["measure"] == "utility_auc", "value"].mean()
        lines.append({"source": source, "epsilon": epsilon, "verdicts": verdicts, "auc": utility})
    return _AUDIT_MEASURES, lines


def attack_findings(attack: pd.DataFrame) -> dict[str, list[str]]:
    """Sound mechanisms that were caught, and faulty ones that were or were not."""
    caught = (attack["verdict"] == "exceeds").groupby(attack["mechanism"], sort=False).any()
    sound = (attack["meant_to_be"] == "sound").groupby(attack["mechanism"], sort=False).all()
    return {
        "broken": list(caught.index[caught & sound]),
        "caught": list(caught.index[caught & ~sound]),
        "missed": list(caught.index[~caught & ~sound]),
    }
