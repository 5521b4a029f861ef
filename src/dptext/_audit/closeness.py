"""DCR and both NNDRs: do synthetic rows sit on training rows more than on held-out rows?

A low mean distance proves little, since common rows are close to everyone. So each synthetic row
points at its closest real rows in either table, sharing one point among all that tie, and training
rows must not collect more points than held-out rows. The most suspicious rows are also counted by
themselves: a few copies would drown among many honest rows.

Where there is a sign of a leak, the excess of those rows is the one reported. It tends to
overstate exact copies and to understate edited ones.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dptext._audit.groups import Groups, Z, sample_rows
from dptext._audit.neighbours import Neighbours, RealIndex
from dptext._audit.rows import TokenRows
from dptext._audit.verdicts import DOUBT_LEVEL, Bracketed, Evidence, sampled

_SHORTLIST_GROWTH = 4
# An exact match gets half weight if luck would produce it this often.
_LUCK = 0.05
# With a larger standard error than this, a tenth of copied rows may not reach the usual level.
_FAINT_ERROR = 0.02
# Where a row is shared by ten people or so, a slight lead only means that counts were kept.
_CROWD_SHARE, _NEGLIGIBLE_IN_A_CROWD = 0.1, 0.025
_TINY = 1e-12


def _mean(values: np.ndarray) -> Bracketed:
    mean, half = values.mean(), Z * values.std() / np.sqrt(len(values))
    return Bracketed(mean, mean - half, mean + half).clipped(0, 1)


def _median(values: np.ndarray) -> Bracketed:
    half = min(0.5, Z / 2 / np.sqrt(len(values)))
    return Bracketed(*np.quantile(values, [0.5, 0.5 - half, 0.5 + half]))


def _ratio(distance: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return distance / np.maximum(reference, _TINY)


@dataclass(frozen=True)
class _Measure:
    name: str
    summary: Callable[[np.ndarray], Bracketed]
    to_train: Callable[[Neighbours], np.ndarray]
    # The same idea against all real rows, as (distance, the distance it is compared with).
    to_real: Callable[[Neighbours], tuple[np.ndarray, np.ndarray]]


class Closeness:
    def __init__(
        self,
        real: TokenRows,
        index: RealIndex,
        groups: Groups,
        most_rows: int,
        rng: np.random.Generator,
    ) -> None:
        self._index, self._groups, self._most_rows = index, groups, most_rows
        # Real rows posing as synthetic ones show what a copy looks like in this very table.
        probes = groups.sample(most_rows // 2, rng)
        self._probes = index.search(real.take(probes))
        # The held-out ones among them also give the baseline: how close a stranger comes.
        self._held_out = ~groups.in_train[probes]
        self._notes = sampled("baseline", self._held_out.sum(), np.sum(~groups.in_train))
        self._measures = [
            _Measure(
                "dcr",
                _mean,
                lambda found: found.train.first,
                lambda found: (found.real.first, found.radius),
            ),
            _Measure(
                "nndr",
                _mean,
                lambda found: _ratio(found.train.first, found.train.second),
                lambda found: (found.real.first, found.real.second),
            ),
            _Measure(
                "nndr_article",
                # A mean would belong to the few rows whose neighbour has a near twin.
                _median,
                lambda found: _ratio(
                    found.train.first, index.gaps(found.train.row, within_train=True)
                ),
                lambda found: (found.real.first, index.gaps(found.real.row, within_train=False)),
            ),
        ]

    def findings(self, synthetic: TokenRows, rng: np.random.Generator) -> Iterator[Evidence]:
        rows = sample_rows(np.arange(len(synthetic)), self._most_rows, rng)
        notes = sampled("synthetic", len(rows), len(synthetic)) + self._notes
        found = self._index.search(synthetic.take(rows))
        is_crowded = self._shares(self._probes.ties).mean() < _CROWD_SHARE
        for measure in self._measures:
            excess, p_value, error = self._copied_share(measure, found, rng)
            yield Evidence(
                measure.name,
                measure.summary(measure.to_train(found)),
                measure.summary(measure.to_train(self._probes)[self._held_out]).value,
                excess,
                p_value,
                notes,
                faint=measure.name == "dcr" and error > _FAINT_ERROR,
                negligible=_NEGLIGIBLE_IN_A_CROWD if is_crowded else 0,
            )

    def _shares(self, ties: sparse.csr_array) -> np.ndarray:
        """The part of a query's point that goes to each real row tied for closest."""
        return 1 / np.maximum(ties @ self._index.copies, 1)

    def _shortlists(self, measure: _Measure, found: Neighbours) -> tuple[np.ndarray, np.ndarray]:
        """Columns of weights from 1 down to 0 that pick out the 4, 16, 64, … most suspicious
        synthetic rows, and the weights that the probes would get in their place."""
        pairs = measure.to_real(found), measure.to_real(self._probes)
        # Without the offset all exact matches would tie, the common with the telling.
        offset = max(pairs[1][1].mean(), _TINY)
        synthetic, probes = ((near + offset) / (far + offset) for near, far in pairs)
        ordered = np.sort(synthetic)
        steps = np.log(len(ordered)) / np.log(_SHORTLIST_GROWTH)
        lengths = _SHORTLIST_GROWTH ** np.arange(1.0, steps + 1.5)

        def weights(suspicion: np.ndarray) -> np.ndarray:
            ahead = np.searchsorted(ordered, suspicion, side="right")
            return 1 / (1 + (ahead[:, None] / lengths) ** 3)

        def improbable_matches(rows: Neighbours) -> np.ndarray:
            # In sparse tables the cells' frequencies tell rare rows apart better than distances.
            by_luck = len(ordered) * rows.chance[:, None]
            return np.where(rows.real.first[:, None] == 0, _LUCK / (_LUCK + by_luck), 0)

        return (
            np.hstack([weights(synthetic), improbable_matches(found)]),
            np.hstack([weights(probes), improbable_matches(self._probes)]),
        )

    def _copied_share(
        self, measure: _Measure, found: Neighbours, rng: np.random.Generator
    ) -> tuple[Bracketed, float, float]:
        """The share of copied rows that would explain the training rows' lead, its p-value, and
        the smallest standard error that these tables allow it."""
        weights, probe_weights = self._shortlists(measure, found)
        points = found.ties.T @ (weights * self._shares(found.ties)[:, None])
        # One row repeated a thousand times is one piece of evidence.
        ceiling = max(2, 4 * len(weights) / len(self._groups.units))
        points = np.minimum(points[self._index.distinct_of_row], ceiling)
        p_value = self._groups.p_value(points, rng)

        own_share = self._shares(self._probes.ties)
        earned = (probe_weights * own_share[:, None]).mean(axis=0)
        lead_of_full_copy = np.maximum(earned, _TINY) * len(weights) / self._groups.in_train.sum()
        errors = self._groups.blind_error(points) / lead_of_full_copy
        leads = np.array([self._groups.difference(column) for column in points.T])
        # A copy of a row that k people share gives away none of them, so it counts as 1/k.
        shares = leads / lead_of_full_copy[:, None] * own_share.mean()
        best = shares[:, 1].argmax() if p_value <= DOUBT_LEVEL else errors.argmin()
        return Bracketed(*shares[best]).clipped(-1, 1), p_value, float(errors.min())
