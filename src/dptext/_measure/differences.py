"""Differences between groups that stand clear of both noise and chance. They cost nothing.

If the groups are all alike, the chance that any difference is marked is at most `_FALSE_ALARM`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from dptext._input.groupings import Grouping
from dptext._privacy.noisy import Noisy

_FALSE_ALARM = 0.05
_SIZE_CLEAR = 3.0  # scales, below which a group's size is itself unknown
# With enough data everything differs a little. This is in standard deviations of one unit.
_LEAST_EFFECT = 0.05
_COLUMNS = ["by", "group", "kind", "subject", "pattern", "direction", "value", "rest", "score"]


@dataclass(frozen=True)
class Rates:
    grouping: Grouping
    kind: str
    subjects: Sequence[str]
    hits: Noisy  # groups × subjects
    parts_of_size: Noisy  # groups × anything; a row adds up to the group's size
    bounds: tuple[float, float] = (0, 1)


def differences(all_rates: Sequence[Rates]) -> pd.DataFrame:
    """`only`: a group against the other listed ones. `from`: a period on, against before."""
    tests = sum(
        len(rates.subjects) * len(rates.grouping.keys) * (2 if rates.grouping.period else 1)
        for rates in all_rates
    )
    clear = -ndtri(_FALSE_ALARM / 2 / tests)
    table = pd.DataFrame(
        [row for each in all_rates for row in _marked(each, clear)], columns=_COLUMNS
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _marked(rates: Rates, clear: float) -> Iterator[tuple]:
    keys, is_period = rates.grouping.keys, rates.grouping.period is not None
    n, sizes = len(keys), rates.parts_of_size
    # Hits, their noise variance, size and its noise variance, each as groups × subjects.
    sums = np.stack(
        np.broadcast_arrays(
            rates.hits.values[:n],
            rates.hits.errors[:n] ** 2,
            sizes.values[:n].sum(axis=1, keepdims=True),
            (sizes.scales[:n] ** 2).sum(axis=1, keepdims=True),
        )
    )
    subjects = np.arange(len(rates.subjects))
    # A marked group is set aside, so that one high branch does not make all the others low.
    while len(subjects):
        sides = (
            np.concatenate([sums, sums[:, ::-1].cumsum(axis=1)[:, ::-1]], 1) if is_period else sums
        )
        score, value, rest = _compared(sides, sums.sum(axis=1, keepdims=True) - sides)
        best = np.abs(score).argmax(axis=0)
        stands = np.flatnonzero(np.abs(score).max(axis=0) > clear)
        for at in zip(best[stands], stands, strict=True):
            yield (
                *(
                    rates.grouping.column,
                    keys[at[0] % n],
                    rates.kind,
                    rates.subjects[subjects[at[1]]],
                ),
                "only" if at[0] < n else "from",
                "higher" if score[at] > 0 else "lower",
                *np.interp([value[at], rest[at]], (0, 1), rates.bounds).round(4),
                round(abs(score[at]), 2),
            )
        again = stands[best[stands] < n]
        sums, subjects = sums[:, :, again], subjects[again]
        sums[:, best[again], np.arange(len(again))] = 0


def _compared(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The gap between two sides' rates in standard errors, and the two rates."""
    hits, noise, size, size_noise = np.stack([one, other], axis=1)
    is_known = (size > _SIZE_CLEAR * np.sqrt(np.abs(size_noise)) + 1).all(axis=0)
    size = np.maximum(size, 1)
    rate, pooled = np.clip(hits / size, 0, 1), np.clip(hits.sum(axis=0) / size.sum(axis=0), 0, 1)
    # A value from 0 to 1 varies no more than a coin does. The larger of the two estimates keeps
    # rare words, whose counts are far from Gaussian, from passing by luck.
    spread = np.maximum(rate * (1 - rate), pooled * (1 - pooled))
    variance = (
        (noise + np.maximum(rate, pooled) ** 2 * size_noise + 1) / size**2 + spread / size
    ).sum(0)
    gap = rate[0] - rate[1]
    matters = is_known & (np.abs(gap) > _LEAST_EFFECT * np.sqrt(pooled * (1 - pooled)))
    return np.where(matters, gap / np.sqrt(variance), 0), rate[0], rate[1]
