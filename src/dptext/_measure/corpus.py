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
_WORD_COLUMNS = ("terms", "corrected")  # of which a corpus holds one, as `words`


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

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The codes of these rows, each after its row's place among them."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        places = np.repeat(np.arange(len(rows)), lengths)
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return places, self.codes[np.arange(len(places)) + shifts[places]]

    def take(self, rows: np.ndarray) -> "Lists":
        return Lists.of(self.starts[rows + 1] - self.starts[rows], self.entries(rows)[1])

    def gathered(self, owners: np.ndarray, n_rows: int) -> "Lists":
        """Lists for `n_rows` rows, given the row that each of these belongs to, or -1 for none."""
        rows = np.repeat(owners, self.lengths)
        rows, codes = rows[rows >= 0], self.codes[rows >= 0]
        return Lists.of(np.bincount(rows, minlength=n_rows), codes[np.argsort(rows, kind="stable")])

    def without_repeats(self) -> "Lists":
        rows = np.repeat(np.arange(len(self.lengths)), self.lengths)
        pairs = rows * (int(self.codes.max(initial=0)) + 1) + self.codes
        first = np.sort(np.unique(pairs, return_index=True)[1])
        return Lists.of(np.bincount(rows[first], minlength=len(self.lengths)), self.codes[first])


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
    # Lists of words, such as `words` and `phrase_targets`, hold places in the vocabulary. Its order
    # depends on the data, so it must never decide the order of an output.
    vocabulary: np.ndarray
    lists: dict[str, Lists]
    vector_rows: pa.ChunkedArray | None = None
    # For each grouping, each row's group. A multi-select column has flags, as rows × groups.
    groups: Sequence[np.ndarray] = ()
    ratings: Ratings | None = None
    # With several questions, each one's lists. `lists` then has a row's answers together.
    answers: Sequence[dict[str, Lists]] = ()

    @property
    def by_question(self) -> list["Corpus"]:
        """For each question, the same rows with the answers to that question alone."""
        return [replace(self, lists=lists, answers=()) for lists in self.answers] or [self]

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
            answers=[{name: own[name].take(rows) for name in own} for own in self.answers],
        )


def coded(
    features: Iterable[pa.Table], words: str
) -> tuple[np.ndarray, dict[str, Lists], pa.ChunkedArray | None]:
    """A corpus's vocabulary, lists and vector rows, from blocks whose column `words` is counted."""
    code_of: dict[str, int] = defaultdict(count().__next__)
    lengths: dict[str, list[np.ndarray]] = defaultdict(list)
    codes: dict[str, list[np.ndarray]] = defaultdict(list)
    vector_rows = _VectorRows()
    for table in features:
        for column in table.column_names:
            name = "words" if column == words else column
            if name == "vector_rows":
                vector_rows.add(table[column])
            elif name not in _WORD_COLUMNS:
                lists = table[column].combine_chunks()
                lengths[name].append(lists.value_lengths().to_numpy())
                codes[name].append(_as_codes(lists.flatten(), code_of))
    joined = {
        name: Lists.of(np.concatenate(lengths[name]), np.concatenate(codes.pop(name)))
        for name in lengths
    }
    return np.array(list(code_of), object), joined, vector_rows.joined()


def _as_codes(values: pa.Array, code_of: dict[str, int]) -> np.ndarray:
    """Numbers as they are, and words as their places in the vocabulary, which grows."""
    if values.type != pa.string():
        return values.to_numpy()
    encoded = values.dictionary_encode()
    codes = np.array([code_of[word] for word in encoded.dictionary.to_pylist()], np.int32)
    return codes[encoded.indices.to_numpy()]


class _VectorRows:
    """Joins small blocks into large chunks as they come. Products with many small ones are slow."""

    def __init__(self) -> None:
        self._chunks: list[pa.Array] = []
        self._waiting: list[pa.Array] = []

    def add(self, block: pa.ChunkedArray) -> None:
        self._waiting += block.chunks
        if sum(map(len, self._waiting)) >= _ROWS_AT_ONCE:
            self._join_waiting()

    def _join_waiting(self) -> None:
        if self._waiting:
            self._chunks.append(pa.concat_arrays(self._waiting))
            self._waiting = []

    def joined(self) -> pa.ChunkedArray | None:
        self._join_waiting()
        return pa.chunked_array(self._chunks) if self._chunks else None
