"""Differences between groups that stand clear of both noise and chance. They cost nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from dptext._input.groupings import Grouping
from dptext._measure.comparison import FALSE_ALARMS, Tally, common_rate, gap

# With enough data everything differs a little. This is in standard deviations of one unit.
_LEAST_EFFECT = 0.05


@dataclass(frozen=True)
class Rates:
    """What is compared across the groups of one column. Both tallies are groups × subjects."""

    grouping: Grouping
    kind: str  # what the subjects are: label, word, aspect or mean
    subjects: Sequence[str]
    divided: Tally  # decides what differs
    people: Tally  # is what a reader is told
    bounds: tuple[float, float] = (0, 1)  # what the rates 0 and 1 stand for


class Difference(NamedTuple):
    """A row of differences.csv."""

    by: str
    group: str
    kind: str
    subject: str
    pattern: str  # `only`: a group against the other listed ones. `from`: a period on, and before
    direction: str
    value: float
    rest: float
    score: float
    rate: float
    rest_rate: float


def differences(all_rates: Sequence[Rates]) -> pd.DataFrame:
    """The marked differences, strongest first, with Bonferroni's correction over all of them."""
    comparisons = sum(len(each.subjects) * len(_sides(each.grouping)) for each in all_rates)
    needed = -ndtri(FALSE_ALARMS["differences"] / 2 / comparisons)
    rows = [row for rates in all_rates for row in _marked(rates, needed)]
    table = pd.DataFrame(rows, columns=Difference._fields)
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _sides(grouping: Grouping) -> np.ndarray:
    """Sides × listed groups: each group alone, and then each period with all later ones."""
    alone = np.eye(len(grouping.keys), dtype=bool)
    if not grouping.period:
        return alone
    return np.vstack([alone, np.triu(np.ones_like(alone))])


def _gaps_that_matter(divided: Tally, sides: np.ndarray, in_play: np.ndarray) -> np.ndarray:
    """Sides × subjects: each side's gap to the other groups in play, or 0 if it is slight."""
    one, other = divided.pooled(sides & in_play), divided.pooled(~sides & in_play)
    common = common_rate(one, other)
    matters = np.abs(one.rate - other.rate) > _LEAST_EFFECT * np.sqrt(common * (1 - common))
    return np.where(matters, gap(one, other), 0)


def _marked(rates: Rates, needed: float) -> Iterator[Difference]:
    """Each subject's strongest difference, then its strongest among the remaining groups, etc."""
    keys, sides = rates.grouping.keys, _sides(rates.grouping)
    divided, people = rates.divided[: len(keys)], rates.people[: len(keys)]
    first_gaps = _gaps_that_matter(divided, sides, np.ones(len(keys), bool))

    def shown(tally: Tally, members: np.ndarray) -> float:
        return round(
            float(np.interp(tally.pooled(members[None]).rate, (0, 1), rates.bounds)[0, 0]), 4
        )

    for place, subject in enumerate(rates.subjects):
        gaps, in_play = first_gaps[:, place], np.ones(len(keys), bool)
        while np.abs(gaps).max() > needed:
            own_divided, own_people = divided[:, [place]], people[:, [place]]
            best = int(np.abs(gaps).argmax())
            side, rest = sides[best] & in_play, ~sides[best] & in_play
            is_one_group = best < len(keys)
            yield Difference(
                by=rates.grouping.column,
                group=keys[best % len(keys)],
                kind=rates.kind,
                subject=subject,
                pattern="only" if is_one_group else "from",
                direction="higher" if gaps[best] > 0 else "lower",
                value=shown(own_people, side),
                rest=shown(own_people, rest),
                score=round(abs(gaps[best]), 2),
                rate=shown(own_divided, side),
                rest_rate=shown(own_divided, rest),
            )
            if not is_one_group:
                break
            # A marked group is set aside, so that one high branch does not make the others low.
            in_play[best] = False
            gaps = _gaps_that_matter(own_divided, sides, in_play)[:, 0]
