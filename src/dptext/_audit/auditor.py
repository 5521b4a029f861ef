"""Runs every measure on a synthetic table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dptext._audit.closeness import Closeness
from dptext._audit.disclosure import attribute, k_anonymity, l_diversity
from dptext._audit.groups import Groups
from dptext._audit.matches import exact_match
from dptext._audit.membership import membership
from dptext._audit.neighbours import RealIndex
from dptext._audit.rows import Records
from dptext._audit.verdicts import FEWEST_ROWS, RULES, Evidence
from dptext._progress import progress
from dptext._seeds import derive_seed

# The attack needs a person from each table to learn from, and another to be scored on.
_FEWEST_PEOPLE_TO_MEASURE = 2


@dataclass(frozen=True)
class Effort:
    """How many rows are looked up. They are always looked up among all rows of the other side."""

    synthetic_rows: int = 3_000
    real_rows: int = 6_000
    forest_rows: int = 20_000
    trees: int = 30


class Auditor:
    """Holds the work that depends on the real rows alone, for any number of synthetic tables.

    `real` is the training and the held-out rows together. `units` numbers their people, and no
    person has rows on both sides.
    """

    def __init__(
        self, real: Records, in_train: np.ndarray, units: np.ndarray, seed: int, effort: Effort
    ) -> None:
        self._real, self._effort = real, effort
        self._people = min(len(np.unique(units[side])) for side in (in_train, ~in_train))
        if self._people >= _FEWEST_PEOPLE_TO_MEASURE:
            self._groups = Groups(in_train, units)
            self._index = RealIndex(real.rows, in_train)
            rng = np.random.default_rng(derive_seed("audit probes", seed))
            self._closeness = Closeness(
                real.rows, self._index, self._groups, effort.synthetic_rows, rng
            )

    def has_enough_rows(self, synthetic: Records) -> bool:
        return min(self._people, len(synthetic)) >= FEWEST_ROWS

    def findings(
        self, synthetic: Records, seed: int, *, losses: np.ndarray | None = None
    ) -> list[Evidence]:
        """One for each measure. `losses` is the generator's loss on each real row, if known."""
        if self._people < _FEWEST_PEOPLE_TO_MEASURE or not len(synthetic):
            return [Evidence(measure) for measure in RULES]
        real, groups, effort = self._real, self._groups, self._effort
        rng = np.random.default_rng(derive_seed("audit", seed))
        steps: list[Callable[[], list[Evidence]]] = [
            lambda: list(self._closeness.findings(synthetic.rows, rng)),
            lambda: [exact_match(synthetic.rows, synthetic.reused, self._index, groups, rng)],
            lambda: membership(real.rows, synthetic.rows, losses, groups, effort.real_rows, rng),
            lambda: [attribute(real, synthetic, groups, effort.forest_rows, effort.trees, rng)],
            lambda: [k_anonymity(real, synthetic, groups, rng)],
            lambda: [l_diversity(real, synthetic, groups, rng)],
        ]
        return [finding for step in progress(steps, "Audit steps") for finding in step()]
