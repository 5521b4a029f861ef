"""Reviews reduced to what the parts read, as compact arrays of codes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count, pairwise, repeat

import numpy as np
import pyarrow as pa
from pandas.util import hash_array
from scipy import sparse

from dptext._errors import DptextError
from dptext._privacy.contributions import most_used

EMPTY_VOCABULARY = (
    "Empty vocabulary: no review holds a content word. Check the text column with "
    "`dptext check FILE --print`."
)

_ROWS_AT_ONCE = 50_000
_WORD_COLUMNS = ("words", "phrase_targets", "phrase_opinions")


@dataclass(frozen=True, eq=False)
class Lists:
    """A list of codes for each row, end to end."""

    starts: np.ndarray  # one more than there are rows
    codes: np.ndarray

    @classmethod
    def of(cls, lengths: np.ndarray, codes: np.ndarray) -> "Lists":
        return cls(np.append(0, np.cumsum(lengths)), codes)

    @classmethod
    def rows_of_each(cls, units: np.ndarray, n_units: int) -> "Lists":
        return cls.of(np.bincount(units, minlength=n_units), np.argsort(units, kind="stable"))

    def entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The codes of these rows, each after its row's place among them."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        places = np.repeat(np.arange(len(rows)), lengths)
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return places, self.codes[np.arange(len(places)) + shifts[places]]

    def take(self, rows: np.ndarray) -> "Lists":
        return Lists.of(self.starts[rows + 1] - self.starts[rows], self.entries(rows)[1])


@dataclass(frozen=True, eq=False)
class UnitBlock:
    """All the rows of some units, which are numbered from 0 in `owners`."""

    rows: np.ndarray
    owners: np.ndarray

    def uses(
        self, places: np.ndarray, cells: np.ndarray, n_cells: int, weights: np.ndarray | None = None
    ) -> sparse.csr_array:
        """Units × cells: how often the unit's rows name each cell. Negative cells are left out."""
        named = cells >= 0
        places = places[named]
        values = np.ones(len(places), np.int32) if weights is None else weights[places]
        at = self.owners[places].astype(np.int32), cells[named].astype(np.int32)
        return sparse.csr_array((values, at), (self.owners.max(initial=0) + 1, n_cells))


CellsOf = Callable[[UnitBlock], sparse.csr_array]


@dataclass(frozen=True, eq=False)
class Ratings:
    """The rows that have a value, with or without a text."""

    values: np.ndarray
    units: np.ndarray
    groups: Sequence[np.ndarray] = ()


@dataclass(frozen=True, eq=False)
class Corpus:
    labels: np.ndarray
    units: np.ndarray
    limit: int  # the most words that a unit may give to their selection
    # `words`, `phrase_targets` and `phrase_opinions` hold places in the vocabulary. Its order
    # depends on the data, so it must never decide the order of an output.
    vocabulary: np.ndarray
    lists: dict[str, Lists]
    vector_rows: pa.ChunkedArray | None = None
    groups: Sequence[np.ndarray] = ()  # for each grouping, each row's group
    ratings: Ratings | None = None

    @cached_property
    def n_units(self) -> int:
        rated = self.ratings.units.max(initial=-1) if self.ratings else -1
        return int(max(self.units.max(initial=-1), rated)) + 1

    @cached_property
    def blocks(self) -> list[UnitBlock]:
        order = np.argsort(self.units, kind="stable")
        units = self.units[order]
        cuts = np.unique(np.searchsorted(units, units[_ROWS_AT_ONCE::_ROWS_AT_ONCE]))
        return [
            UnitBlock(order[start:end], np.cumsum(np.diff(units[start:end], prepend=-1) > 0) - 1)
            for start, end in pairwise([0, *cuts, len(order)])
        ]

    @cached_property
    def word_sets(self) -> list[sparse.csr_array]:
        """For each block, units × vocabulary, cut down to the limit."""
        hashes, words = hash_array(self.vocabulary), self.lists["words"]
        return [
            most_used(block.uses(*words.entries(block.rows), len(hashes)), self.limit, hashes)
            for block in self.blocks
        ]

    def remembering(self, name: str) -> Callable[[CellsOf], CellsOf]:
        """For matrices that no noise affects. Simulations keep them; a release asks only once."""
        is_first, kept = name not in self._remembered, self._remembered.setdefault(name, {})

        def remembered(cells_of: CellsOf, block: UnitBlock) -> sparse.csr_array:
            if block not in kept:
                kept[block] = cells_of(block)
            return kept[block]

        return lambda cells_of: cells_of if is_first else partial(remembered, cells_of)

    @cached_property
    def _remembered(self) -> dict[str, dict[UnitBlock, sparse.csr_array]]:
        return {}

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return {word: code for code, word in enumerate(self.vocabulary)}

    def codes_of(self, words: Iterable[str]) -> np.ndarray:
        """-1 for a word that no review holds."""
        return np.fromiter(map(self._code_of.get, words, repeat(-1)), int)

    def weighed(self, words: Sequence[str], weights: np.ndarray) -> np.ndarray:
        """Rows × columns: the sum of `weights` (words × columns) over each row's words."""
        lists, shape = self.lists["words"], (len(self.labels), len(self.vocabulary))
        bag = sparse.csr_array((np.ones(len(lists.codes)), lists.codes, lists.starts), shape)
        return bag @ np.vstack([weights, np.zeros(weights.shape[1])])[self.places_among(words)]

    def places_among(self, words: Collection[str]) -> np.ndarray:
        """For each code, its word's place among `words`, or -1."""
        places = np.full(len(self.vocabulary) + 1, -1)
        places[self.codes_of(words)] = np.arange(len(words))
        return places[:-1]

    def check_vocabulary(self) -> None:
        if "words" in self.lists and not len(self.vocabulary):
            raise DptextError(EMPTY_VOCABULARY)

    def of_units(self, chosen: np.ndarray) -> "Corpus":
        """The rows of these units. One that is chosen twice becomes two."""
        units, rows = Lists.rows_of_each(self.units, self.n_units).entries(chosen)
        ratings = self.ratings
        if ratings:
            raters, rated = Lists.rows_of_each(ratings.units, self.n_units).entries(chosen)
            ratings = Ratings(ratings.values[rated], raters, [of[rated] for of in ratings.groups])
        return replace(
            self,
            labels=self.labels[rows],
            units=units,
            lists={name: lists.take(rows) for name, lists in self.lists.items()},
            vector_rows=None if self.vector_rows is None else self.vector_rows.take(rows),
            groups=[of[rows] for of in self.groups],
            ratings=ratings,
        )


def coded(
    features: Iterable[pa.Table], words: str
) -> tuple[np.ndarray, dict[str, Lists], pa.ChunkedArray | None]:
    """A corpus's vocabulary, lists and vector rows, from blocks whose column `words` is counted."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    pieces: dict[str, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
    vectors: list[list[pa.Array]] = []
    for table in features:
        for name in (*_WORD_COLUMNS, "aspects"):
            if (column := words if name == "words" else name) not in table.column_names:
                continue
            lists = table[column].combine_chunks()
            if name in _WORD_COLUMNS:
                encoded = lists.flatten().dictionary_encode()
                known = np.array([numbers[w] for w in encoded.dictionary.to_pylist()], np.int32)
                codes = known[encoded.indices.to_numpy()]
            else:
                codes = lists.flatten().to_numpy()
            pieces[name].append((lists.value_lengths().to_numpy(), codes))
        if "vector_rows" in table.column_names:
            # Joined as they come: products with many small blocks are slow.
            if not vectors or sum(map(len, vectors[-1])) >= _ROWS_AT_ONCE:
                vectors[-1:] = [*([pa.concat_arrays(each)] for each in vectors[-1:]), []]
            vectors[-1] += table["vector_rows"].chunks
    joined = {
        name: Lists.of(*map(np.concatenate, zip(*pieces.pop(name), strict=True)))
        for name in list(pieces)
    }
    chunks = [each[0] if len(each) == 1 else pa.concat_arrays(each) for each in vectors]
    return np.array(list(numbers), object), joined, pa.chunked_array(chunks) if chunks else None
