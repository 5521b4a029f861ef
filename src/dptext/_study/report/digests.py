"""Long tables cut down to what fits on the page."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dptext._audit.verdicts import worst_verdict
from dptext._plan.advice import advisable
from dptext._study.figures.captions import Captioner, attack_roles

SHOWN_EPSILONS = (0.1, 1, 10, math.inf)
_AUDIT_MEASURES = ("dcr", "nndr", "membership", "attribute", "k_anonymity", "l_diversity")


def missed_targets(advice: pd.DataFrame, epsilons: list[float]) -> dict[float, list[str]]:
    """For each ε that the advice judges, the measures whose target it misses."""
    missed = advice[advice["part"] == "missed"]
    return {
        epsilon: missed.loc[missed["epsilon"] == epsilon, "subject"].tolist()
        for epsilon in advisable(epsilons)
    }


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


def score_rows(
    summaries: Mapping[str, pd.DataFrame], methods: Iterable[str], metric: str
) -> pd.DataFrame:
    """The lines of the summaries that `scores` picks, each with its method."""
    return pd.DataFrame(
        {"method": method} | line
        for method in methods
        for lines in scores(summaries[method], metric).values()
        for line in lines
        if line
    ).drop_duplicates()


def _line_near(lines: pd.DataFrame, epsilon: float) -> dict[str, Any] | None:
    """The line nearest this ε, if one lies within a factor of √10."""
    if math.isinf(epsilon):
        near = lines[np.isinf(lines["epsilon"])]
    else:
        distance = np.abs(np.log10(lines["epsilon"] / epsilon)).sort_values()
        near = lines.loc[distance.index[distance < 0.5]]
    return near.iloc[0].to_dict() if len(near) else None


def word_rows(top: pd.DataFrame) -> pd.DataFrame:
    """A table from `side_by_side`, with a row for each word."""
    rows = [
        (epsilon, rank, word, count)
        for epsilon, cells in top.items()
        for rank, (word, count) in enumerate(cells.dropna(), start=1)
    ]
    return pd.DataFrame(rows, columns=["epsilon", "rank", "word", "count"])


def mean_overlaps(corrected: pd.DataFrame, article: pd.DataFrame, k: int) -> pd.DataFrame:
    """`method,label,k,epsilon,overlap`: the means of both methods' overlap.csv at one k."""
    draws = pd.concat([corrected.assign(method="corrected"), article.assign(method="article")])
    grouped = draws[draws["k"] == k].groupby(["method", "label", "k", "epsilon"], sort=False)
    return grouped["overlap"].mean().reset_index()


def audit_verdicts(audit: pd.DataFrame) -> tuple[tuple[str, ...], list[dict[str, Any]]]:
    """The measures, and a line per source and ε: its worst verdict on each, and its utility."""
    lines = []
    for (source, epsilon), runs in audit.groupby(["source", "epsilon"], sort=False):
        by_measure = runs.groupby("measure")["verdict"]
        verdicts = [worst_verdict(by_measure.get_group(measure)) for measure in _AUDIT_MEASURES]
        utility = runs.loc[runs["measure"] == "utility_auc", "value"].mean()
        lines.append({"source": source, "epsilon": epsilon, "verdicts": verdicts, "auc": utility})
    return _AUDIT_MEASURES, lines


def attack_findings(attack: pd.DataFrame, captioner: Captioner) -> dict[str, list[str]]:
    """The names of sound mechanisms that were caught, and of controls that were or were not."""
    names = attack["mechanism"].map(captioner.mechanism)
    caught = (attack["verdict"] == "exceeds").groupby(names, sort=False).any()
    role = attack_roles(attack).groupby(names, sort=False).first()
    return {
        "broken": list(caught.index[caught & (role == "sound")]),
        "caught": list(caught.index[caught & (role == "faulty")]),
        "missed": list(caught.index[~caught & (role == "faulty")]),
    }


def attack_on_article(attack: pd.DataFrame) -> dict[str, Any]:
    """The line of attack.csv in which the article's code is furthest above its stated ε."""
    lines = attack[attack_roles(attack) == "article"]
    return lines.loc[(lines["lower_bound"] / lines["epsilon"]).idxmax()].to_dict()
