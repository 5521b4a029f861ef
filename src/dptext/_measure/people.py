"""Counting people over public cells. A part says what each review mentions; the rest is here.

There are two kinds of sum. In a *count*, a person is 1 in each cell that any of their reviews
mentions. In a *divided* sum, a person is the share of their reviews that do. Counts are what a
reader is told. Divided sums are what labels and groups are compared by, since whoever writes more
reviews is likelier to have mentioned anything at all. With one review a person they are equal.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dptext._measure.corpus import CellsOf, Corpus, UnitBlock
from dptext._privacy.accountant import Allowance
from dptext._privacy.clipping import Repeats, owners_of
from dptext._privacy.counts import private_counts, private_members, private_totals
from dptext._privacy.noisy import Interval, Noisy

# From some rows of the corpus to what they mention: the place of a row among them, and an item,
# for each mention. Negative items are left out. `Lists.entries` is such a function.
ItemsOf = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

_TYPICAL_SHARE_OF_A_LABEL = 0.5
# Most of what a bound takes from rates cancels when they are compared, so theirs can be tighter.
_LOSS_THAT_BIASES = 0.25


@dataclass(frozen=True)
class Mentions:
    """How many of each unit's reviews mention each item in each stratum (a label or a group)."""

    corpus: Corpus
    uses_of: CellsOf  # a block's units × cells, in which the stratum varies fastest
    n_items: int
    repeats: Repeats
    most: int  # the largest bound worth trying, on the cells that one unit fills

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        items_of: ItemsOf,
        n_items: int,
        strata: np.ndarray,
        n_strata: int,
        repeats: Repeats,
    ) -> "Mentions":
        """`strata` holds each row's stratum, and `repeats` is `found.repeats`."""

        def uses_of(block: UnitBlock) -> sparse.csr_array:
            at, items = items_of(block.rows)
            cells = items.astype(np.int64) * n_strata + strata[block.rows][at]
            return block.uses(at, cells, n_items * n_strata)

        # One review lies in one stratum.
        most = n_items * n_strata if repeats == "often" else n_items
        return cls(corpus, uses_of, n_items, repeats, most)

    @classmethod
    def overall(
        cls, corpus: Corpus, items_of: ItemsOf, n_items: int, repeats: Repeats
    ) -> "Mentions":
        """With all the reviews in one stratum."""
        return cls.of(corpus, items_of, n_items, np.zeros(len(corpus.labels), int), 1, repeats)

    def people_of(self, block: UnitBlock) -> sparse.csr_array:
        """A block's units × cells: whether any of the unit's reviews mentions the cell."""
        return self.uses_of(block) > 0

    def count(self, typical: np.ndarray, allowance: Allowance, statistic: str = "counts") -> Noisy:
        """Items × strata: the people who mention each.

        `typical` is the size of a count that matters, in each stratum. The larger it is, the more
        noise is accepted so that wordy people count in full.
        """
        return self._sums(self.people_of, typical, allowance, statistic)

    def divide(self, typical: np.ndarray, allowance: Allowance) -> Noisy:
        """Items × strata: the sum over people of the share of their reviews that mention each."""

        def shares_of(block: UnitBlock) -> sparse.csr_array:
            uses, reviews = self.uses_of(block), np.bincount(block.owners)
            shares = np.minimum(uses.data / reviews[owners_of(uses)], 1)
            return sparse.csr_array((shares, uses.indices, uses.indptr), uses.shape)

        return self._sums(shares_of, _LOSS_THAT_BIASES * typical, allowance, "rates")

    def count_and_divide(
        self, typical: np.ndarray, allowance: Allowance, for_comparing: float
    ) -> tuple[Noisy, Noisy]:
        """Both sums. Where they differ, the divided one gets the share `for_comparing`."""
        if self.repeats != "often":
            counts = self.count(typical, allowance)
            return counts, counts
        for_counts, for_rates = allowance.split(1 - for_comparing, for_comparing)
        return self.count(typical, for_counts), self.divide(typical, for_rates)

    def _sums(
        self, cells_of: CellsOf, typical: np.ndarray, allowance: Allowance, statistic: str
    ) -> Noisy:
        return private_counts(
            self.corpus.blocks, cells_of, typical, allowance, self.most, self.repeats, statistic
        )


@dataclass(frozen=True)
class Headcount:
    """How many people each group has, under each label and in all."""

    by_label: Noisy  # groups × labels
    in_all: Noisy  # groups
    divided: Noisy  # groups × labels, with each person divided among their reviews

    def published(self) -> tuple[Interval, Interval]:
        """`by_label` and `in_all`, with no group smaller than one of its labels."""
        by_label, in_all = self.by_label.interval(), self.in_all.interval()
        count = np.maximum(in_all.count, by_label.count.max(axis=1))
        in_all = Interval(count, in_all.low, np.maximum(in_all.high, count))
        return by_label.within(in_all[:, None]), in_all


def count_heads(
    corpus: Corpus,
    groups: np.ndarray,
    shape: tuple[int, int],
    repeats: Repeats,
    allowance: Allowance,
) -> Headcount:
    """`groups` holds each row's group, and `shape` the numbers of groups and of labels."""
    n_groups, n_labels = shape
    cells, n_cells = groups * n_labels + corpus.labels, n_groups * n_labels

    if repeats == "never" or n_cells == 1:
        divided = private_totals(cells, n_cells, corpus.units, allowance).reshaped(*shape)
        return Headcount(divided, divided.summed(), divided)

    if repeats == "seldom":
        members, missed = private_members(cells, n_cells, corpus.units, allowance)
        divided = members.reshaped(*shape)
        in_all = divided.summed() if n_groups == 1 else divided.summed().short_by(missed)
        return Headcount(divided.short_by(missed), in_all, divided)

    for_divided, for_counts = allowance.split(1, 1)
    divided = private_totals(cells, n_cells, corpus.units, for_divided).reshaped(*shape)
    sizes = divided.summed()
    # With several groups and several labels, one more item stands for any label.
    counts_any = n_groups > 1 and n_labels > 1

    def labels_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places, labels = np.arange(len(rows)), corpus.labels[rows]
        if not counts_any:
            return places, labels
        return np.tile(places, 2), np.append(labels, np.full(len(rows), n_labels))

    n_items = n_labels + 1 if counts_any else n_labels
    mentions = Mentions.of(corpus, labels_of, n_items, groups, n_groups, repeats)
    counts = mentions.count(_TYPICAL_SHARE_OF_A_LABEL * sizes.values, for_counts, "people")
    counts = counts.transposed()
    return Headcount(counts[:, :n_labels], sizes if n_groups == 1 else counts[:, -1], divided)


def count_repeaters(corpus: Corpus, allowance: Allowance) -> Noisy:
    """The number of units with several reviews, or with several values to average."""
    is_repeater = np.bincount(corpus.units, minlength=corpus.n_units) > 1
    if corpus.ratings:
        is_repeater |= np.bincount(corpus.ratings.units, minlength=corpus.n_units) > 1
    return allowance.gaussian("repeaters", np.array([is_repeater.sum()], float))[0]
