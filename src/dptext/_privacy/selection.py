"""Which words may be named at all: weighted Gaussian thresholding in rounds.

docs/privacy.md has the argument. The constants were chosen with benchmarks/words.py --tuning.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from dptext._privacy.accountant import Allowance, thresholds
from dptext._privacy.contributions import round_toward_zero

_LAST_CHANCE = 12  # the last round's weight in δ, where each of the others has 1
# A word is given up when this many scales would not lift it to this share of the last threshold.
_HOPE, _WITHIN_REACH = 2.0, 0.8


def _pooled_scales(scales: Sequence[float]) -> list[float]:
    """After each round, the scale of the weighted mean of the rounds so far."""
    return list(np.cumsum(np.power(scales, -2.0)) ** -0.5)


def _chances(rounds: int) -> list[int]:
    return [1] * (rounds - 1) + [_LAST_CHANCE]


def last_threshold(scales: Sequence[float], limit: int, delta: float) -> float:
    """About how many units a word needs, if they have few others. `scales` are the rounds'."""
    return thresholds(_pooled_scales(scales), _chances(len(scales)), limit, delta)[-1]


class Selection:
    """The state of every word: open, selected or given up. Only `selected` may be released.

    For each of the `rounds` in turn, the caller draws noise on `votes()` and passes the result to
    `close`. `word_sets` are blocks of units × words, with at most `limit` words in a row.
    """

    def __init__(
        self,
        word_sets: Sequence[sparse.csr_array],
        eligible: np.ndarray,
        limit: int,
        rounds: Sequence[Allowance],
    ) -> None:
        self._word_sets = word_sets
        self._is_open = held_words(word_sets) & eligible
        self.selected = np.zeros_like(self._is_open)
        self._scales = [each.scale for each in rounds]
        self._pooled_scales = _pooled_scales(self._scales)
        self._levels = rounds[0].thresholds(self._pooled_scales, _chances(len(rounds)), limit)
        self._evidence = np.zeros(len(eligible))
        self._round = 0

    @property
    def threshold(self) -> float:
        return self._levels[-1]

    def votes(self, room: Sequence[np.ndarray] | None = None) -> np.ndarray:
        """A sum for each open word, to which each unit adds a vector of length 1.

        If the same draw holds other sums, `room` gives, for each block, the squared length that
        each unit has left.
        """
        sums = np.zeros(len(self._is_open))
        for number, block in enumerate(self._word_sets):
            n_open = np.maximum(block @ self._is_open.astype(np.int32), 1)
            left = 1 if room is None else room[number]
            sums += block.T @ round_toward_zero(np.sqrt(left / n_open))
        return sums[self._is_open]

    def close(self, noisy_votes: np.ndarray) -> None:
        """Select the words whose evidence has passed the threshold, and give up hopeless ones."""
        scale, pooled_scale = self._scales[self._round], self._pooled_scales[self._round]
        self._evidence[self._is_open] += noisy_votes / scale**2
        mean = self._evidence * pooled_scale**2
        self.selected |= self._is_open & (mean > self._levels[self._round])
        has_hope = mean + _HOPE * pooled_scale > _WITHIN_REACH * self.threshold
        self._is_open &= ~self.selected & has_hope
        self._round += 1


def held_words(word_sets: Sequence[sparse.csr_array]) -> np.ndarray:
    """Whether any unit keeps each word. The others must have no chance of being selected."""
    is_held = np.zeros(word_sets[0].shape[1], bool)
    for block in word_sets:
        is_held[block.indices] = True
    return is_held
