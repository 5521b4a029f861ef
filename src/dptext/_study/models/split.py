"""What a model is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from dptext._errors import DptextError
from dptext._seeds import derive_seed
from dptext._study.rows import Rows

# From ε (infinite for no noise) and a seed to the test rows' scores. Above 0 means the target.
Fit = Callable[[float, int], np.ndarray]


@dataclass(frozen=True)
class Split:
    rows: Rows
    in_test: np.ndarray
    target: int  # a position in `rows.label_names`
    delta: float

    @cached_property
    def train(self) -> Rows:
        return self.rows.take(np.flatnonzero(~self.in_test))

    @cached_property
    def test(self) -> Rows:
        return self.rows.take(np.flatnonzero(self.in_test))

    @cached_property
    def train_is_target(self) -> np.ndarray:
        return (self.train.labels == self.target).astype(np.int64)


def split_rows(
    rows: Rows, target: str, test_size: float, delta: float, seed: int, repetition: int
) -> Split:
    """Hold out whole units. Every model and ε sees the same split in a repetition."""
    generator = np.random.default_rng(derive_seed(seed, "split", repetition))
    code = rows.label_names.index(target)
    is_target, units = rows.labels == code, rows.units
    n_units = units.max() + 1
    for _ in range(1000):
        in_test = generator.permutation(n_units)[units] < np.ceil(n_units * test_size)
        if _has_both_classes(is_target[in_test]) and _has_both_classes(is_target[~in_test]):
            return Split(rows, in_test, code, delta)
    raise DptextError(
        f"Too few rows: no split by {rows.unit} leaves both {target!r} and other labels on each "
        "side. Add reviews of the rarer label, or change classification.test_size."
    )


def _has_both_classes(is_target: np.ndarray) -> bool:
    return bool(is_target.any() and not is_target.all())


def bag_of_words(words: Sequence[Sequence[str]], vocabulary: Sequence[str]) -> sparse.csr_array:
    """How often each review holds each word of the vocabulary."""
    index = {word: position for position, word in enumerate(vocabulary)}
    columns = np.fromiter((index.get(word, -1) for word in chain.from_iterable(words)), np.int32)
    rows = np.repeat(np.arange(len(words), dtype=np.int32), [len(review) for review in words])
    known = columns >= 0
    entries = np.ones(known.sum()), (rows[known], columns[known])
    return sparse.csr_array(entries, shape=(len(words), len(vocabulary)))
