"""The arithmetic of the layers in ja_ginza's encoder."""

from typing import Any

import numpy as np

ROWS_AT_ONCE = 1024  # keeps intermediate values in the processor's cache


class Maxout:
    """The largest of several linear maps, then layer normalisation."""

    def __init__(self, maxout: dict[str, Any], norm: dict[str, Any]) -> None:
        self.width, self._maps, inputs = maxout["W"].shape
        # Map by map, so that the maximum runs over contiguous memory.
        self.weights = maxout["W"].transpose(1, 0, 2).reshape(-1, inputs).T
        self.bias = maxout["b"].T.ravel()
        self._gain, self._shift = norm["G"], norm["b"]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self.activate(inputs @ self.weights + self.bias)

    def activate(self, linear: np.ndarray) -> np.ndarray:
        result = linear.reshape(-1, self._maps, self.width).max(axis=1)
        result -= result.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", result, result) / self.width
        result *= ((variance + 1e-8) ** -0.5)[:, None]
        result *= self._gain
        result += self._shift
        return result


class Convolution:
    """Adds to each position a Maxout of it and its two neighbours."""

    def __init__(self, maxout: Maxout) -> None:
        self._maxout = maxout
        self._left, centre, self._right = np.split(maxout.weights, 3)
        self._of_sum = (self._left + centre + self._right) / 2
        self._of_difference = (self._left - centre + self._right) / 2

    def __call__(self, states: np.ndarray, state_at: np.ndarray, needed: np.ndarray) -> np.ndarray:
        """Return the next states, and point `state_at` to them at the `needed` positions.

        The value at a position is `states[state_at[position]]`. Equal windows are computed once.
        """
        windows = tuple(state_at[needed + step] for step in (-1, 0, 1))
        keys = np.ravel_multi_index(windows, (len(states),) * 3)
        _, first, distinct = np.unique(keys, return_index=True, return_inverse=True)
        starts, slots = _pair_up(needed[first])
        # After a position that has no partner comes a spare output, which nothing reads.
        fours = state_at[starts + np.arange(-1, 3)[:, None]]
        result = np.empty((len(starts), 2, self._maxout.width), np.float32)
        for start in range(0, len(starts), ROWS_AT_ONCE // 2):
            rows = slice(start, start + ROWS_AT_ONCE // 2)
            inputs = states.take(fours[:, rows], axis=0, mode="clip")
            result[rows, 0], result[rows, 1] = self._two_outputs(*inputs)
        state_at[needed] = slots[distinct]
        return result.reshape(-1, self._maxout.width)

    def _two_outputs(
        self, before: np.ndarray, first: np.ndarray, second: np.ndarray, after: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Winograd's F(2, 3): two neighbouring outputs from four products instead of six."""
        shared = (first + second) @ self._of_sum
        shared += self._maxout.bias
        opposed = (second - first) @ self._of_difference
        at_first = (before - second) @ self._left
        at_first += shared
        at_first += opposed
        at_second = (after - first) @ self._right
        at_second += shared
        at_second -= opposed
        return first + self._maxout.activate(at_first), second + self._maxout.activate(at_second)


def _pair_up(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cover positions with pairs (p, p + 1). Returns each p, and each position's slot."""
    order = np.argsort(positions)
    ordered, index = positions[order], np.arange(len(positions))
    run_start = np.maximum.accumulate(np.where(np.diff(ordered, prepend=-2) > 1, index, 0))
    is_second = (index - run_start) % 2 == 1
    slots = np.empty_like(index)
    slots[order] = 2 * (np.cumsum(~is_second) - 1) + is_second
    return ordered[~is_second], slots
