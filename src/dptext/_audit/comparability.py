"""Whether the synthetic cells can be compared with the real ones, and a second way to try.

Held-out rows are the yardstick: they show how unlike the training rows honest rows can be.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit.cells import serial_numbers, skeletons
from dptext._audit.columns import MISMATCH_LEVEL, Column, distribution_gap, usual_range

# As many strange cells as this could hide more copies than a pass allows.
_STRANGE_SHARE = 0.05
_MOST = 0.5
# In widths of the real range. A generator's tails may run a little past it.
_OVERSHOOT = 0.1
_OTHER_SCALE_GAP = 0.25
_MOST_VALUES_OF_A_SCORE = 20
_SCRIPTS = ("[0-9]", "[a-z]", "[ぁ-ゖー一-鿿]")
_LENGTH_SLACK = 0.15


def _counted_off(ids: pd.Series) -> bool:
    """Whether the ids are plain numbering, which can hold nothing of the real ones."""
    numbers = serial_numbers(ids.drop_duplicates())
    return numbers.is_unique and numbers.max() - numbers.min() < 2 * (len(numbers) - 1)


class Comparison:
    def __init__(self, in_train: np.ndarray, units: np.ndarray) -> None:
        self._in_train, self._real_rows = in_train, len(in_train)
        sizes = np.unique(units, return_counts=True)[1]
        # Kish's design effect: how many rows are worth one, since a person's rows are alike.
        self._clustering = float(np.sum(sizes**2) / len(units))

    def _more_often(self, marked: np.ndarray, by: float) -> bool:
        """Whether synthetic cells are marked more often than held-out ones, beyond doubt."""
        sides = marked[self._real_rows :], marked[: self._real_rows][~self._in_train]
        lead, pooled = sides[0].mean() - sides[1].mean(), np.concatenate(sides).mean()
        variance = pooled * (1 - pooled) * sum(self._clustering / len(side) for side in sides)
        return bool(lead > max(by, stats.norm.isf(MISMATCH_LEVEL) * variance**0.5))

    def _trained(self, values: np.ndarray) -> np.ndarray:
        return values[: self._real_rows][self._in_train]

    def _gap(self, numbers: np.ndarray) -> float:
        real, made = (side[~np.isnan(side)] for side in np.split(numbers, [self._real_rows]))
        return distribution_gap(real, made, self._clustering)

    def is_foreign(self, column: Column) -> bool:
        """As "male" is among "m" and "f", "30-39" among ages, or a column that was left empty."""
        filled = column.codes >= 0
        if column.numbers is None:
            strange = ~np.isin(column.codes, self._trained(column.codes))
        else:
            strange = np.isnan(column.numbers)
        return self._more_often(filled & strange, _STRANGE_SHARE) or self._more_often(
            ~filled, _MOST
        )

    def on_another_scale(self, column: Column) -> bool:
        if column.numbers is None:
            return False
        real, made = np.split(column.codes, [self._real_rows])
        if len(np.unique(real)) <= _MOST_VALUES_OF_A_SCORE and np.isin(made, real).all():
            return False
        low, high = usual_range(column.numbers[: self._real_rows])
        outside = np.abs(column.numbers - (low + high) / 2) > (0.5 + _OVERSHOOT) * (high - low)
        far_off = self._gap(column.numbers) > _OTHER_SCALE_GAP
        return far_off or self._more_often(outside, _STRANGE_SHARE)

    def disguised(self, column: Column) -> bool:
        """Ids or texts of another length or script, as when hashed, masked or romanised."""
        if _counted_off(column.texts[self._real_rows :]):
            return False
        texts = skeletons(column.texts).astype("str")
        filled, lengths = column.codes >= 0, texts.str.len().to_numpy()
        has_script = np.column_stack([texts.str.contains(each) for each in _SCRIPTS])
        scripts = np.unique(has_script, axis=0, return_inverse=True)[1]  # a code for each mixture
        trained = self._trained(lengths)[self._trained(filled)]
        if not len(trained):
            return False
        strange = (
            (lengths < (1 - _LENGTH_SLACK) * trained.min())
            | (lengths > (1 + _LENGTH_SLACK) * trained.max())
            | ~np.isin(scripts, self._trained(scripts))
        )
        return self._more_often(filled & strange, _STRANGE_SHARE)

    def realigned(self, columns: Sequence[Column]) -> dict[str, Column]:
        """Each column whose synthetic numbers are spread unlike the real ones, with every number
        replaced by the real one of the same rank. That undoes a rescaling that keeps the order."""
        changed = {}
        for column in columns:
            if column.compared and column.numbers is not None and self._gap(column.numbers):
                rows = np.flatnonzero(~np.isnan(column.numbers))
                real, made = rows[rows < self._real_rows], rows[rows >= self._real_rows]
                ranks = (pd.Series(column.numbers[made]).rank().to_numpy() - 0.5) / len(made)
                source = np.arange(len(column.codes))
                source[made] = real[np.argsort(column.numbers[real])][np.intp(ranks * len(real))]
                changed[column.name] = replace(
                    column, codes=column.codes[source], numbers=column.numbers[source]
                )
        return changed
