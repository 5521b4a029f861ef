"""Differences between groups that stand clear of both noise and chance. They cost nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from dptext._input.groupings import Grouping
from dptext._measure.comparison import FALSE_ALARMS, Tally, common_rate, gap, topic_gap

# With enough data everything differs a little. This is in standard deviations of one unit.
_LEAST_EFFECT = 0.05
_CHANCE_OF_TOPICS = 0.75


@dataclass(frozen=True)
class Rates:
    """What is compared across the groups of one column. Both tallies are groups × subjects."""

    grouping: Grouping
    kind: str  # what the subjects are: label, theme, subject, word, aspect or mean
    subjects: Sequence[str]
    divided: Tally  # decides what differs
    people: Tally  # is what a reader is told
    bounds: tuple[float, float] = (0, 1)  # what the rates 0 and 1 stand for
    stances: Sequence[str] = ()  # of themes and subjects, which are the topics
    questions: Sequence[str] = ()  # that each subject was written under, if there are several

    def gap(self, one: Tally, other: Tally) -> np.ndarray:
        return topic_gap(one, other) if self.stances else gap(one, other)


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
    stance: str
    question: str


def differences(all_rates: Sequence[Rates], names_questions: bool = False) -> pd.DataFrame:
    """The marked differences, strongest first."""
    rows = [row for rates in all_rates for row in _marked(rates, _needed(rates, all_rates))]
    table = pd.DataFrame(rows, columns=Difference._fields)
    if not names_questions:
        table = table.drop(columns="question")
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def detectable(all_rates: Sequence[Rates]) -> dict[str, float]:
    """For each column: a rise in a share, from 5%, that would be marked 4 times in 5.

    It is for the leading kind of subject, in a group of middling size or from the middle period on.
    """
    rises, found = np.arange(1, 96) / 100, {}
    for rates in sorted(all_rates, key=lambda each: (each.kind == "label", not each.stances)):
        grouping, n_keys = rates.grouping, len(rates.grouping.keys)
        if grouping.column in found or rates.kind == "mean" or not rates.subjects or n_keys < 2:
            continue
        tally = rates.divided[:n_keys, [0]]
        side = np.arange(n_keys) == np.argsort(tally.size[:, 0])[n_keys // 2]
        if grouping.period:
            side = np.arange(n_keys) >= n_keys // 2
        one, other = tally.pooled(side[None]), tally.pooled(~side[None])
        gaps = rates.gap(
            replace(one, hits=one.size * (0.05 + rises)), replace(other, hits=other.size * 0.05)
        )
        enough = rises[gaps.ravel() > _needed(rates, all_rates) + ndtri(0.8)]
        found[grouping.column] = float(enough.min(initial=1))
    return found


def _needed(rates: Rates, all_rates: Sequence[Rates]) -> float:
    """The gap to pass, by Bonferroni's rule. The few topics have a share of the chance apart."""
    alike = [each for each in all_rates if bool(each.stances) == bool(rates.stances)]
    comparisons = sum(len(each.subjects) * len(_sides(each.grouping)) for each in alike)
    chance = FALSE_ALARMS["differences"]
    if len(alike) < len(all_rates):
        chance *= _CHANCE_OF_TOPICS if rates.stances else 1 - _CHANCE_OF_TOPICS
    return float(-ndtri(chance / 2 / max(comparisons, 1)))


def _sides(grouping: Grouping) -> np.ndarray:
    """Sides × listed groups: each group alone, and then each period with all later ones."""
    alone = np.eye(len(grouping.keys), dtype=bool)
    if not grouping.period:
        return alone
    return np.vstack([alone, np.triu(np.ones_like(alone))])


def _gaps_that_matter(
    rates: Rates, divided: Tally, sides: np.ndarray, in_play: np.ndarray
) -> np.ndarray:
    """Sides × subjects: each side's gap to the other groups in play, or 0 if it is slight."""
    one, other = divided.pooled(sides & in_play), divided.pooled(~sides & in_play)
    common = common_rate(one, other)
    matters = np.abs(one.rate - other.rate) > _LEAST_EFFECT * np.sqrt(common * (1 - common))
    return np.where(matters, rates.gap(one, other), 0)


def _marked(rates: Rates, needed: float) -> Iterator[Difference]:
    """Each subject's strongest difference, then its strongest among the remaining groups, etc."""
    keys, sides = rates.grouping.keys, _sides(rates.grouping)
    divided, people = rates.divided[: len(keys)], rates.people[: len(keys)]
    first_gaps = _gaps_that_matter(rates, divided, sides, np.ones(len(keys), bool))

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
                stance=rates.stances[place] if rates.stances else "",
                question=rates.questions[place] if rates.questions else "",
            )
            if not is_one_group:
                break
            # A marked group is set aside, so that one high branch does not make the others low.
            in_play[best] = False
            gaps = _gaps_that_matter(rates, own_divided, sides, in_play)[:, 0]
