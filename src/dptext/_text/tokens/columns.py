"""A token table seen as flat arrays, for rules that treat all its tokens at once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa

from dptext._text.tokens.table import NO_VECTOR, as_lists

_CONTENT_POS = frozenset({"ADJ", "ADV", "INTJ", "PROPN", "NOUN", "VERB"})


class Strings:
    """A string for every token, held as indexes into the distinct values in code point order."""

    def __init__(self, values: pa.Array) -> None:
        encoded = values.dictionary_encode()
        distinct = encoded.dictionary.to_pylist()
        order = np.array(sorted(range(len(distinct)), key=distinct.__getitem__), np.int32)
        self.distinct: list[str] = [distinct[index] for index in order.tolist()]
        self.codes: np.ndarray = np.argsort(order).astype(np.int32)[encoded.indices.to_numpy()]

    def test(self, rule: Callable[[str], bool]) -> np.ndarray:
        return np.fromiter(map(rule, self.distinct), bool, len(self.distinct))[self.codes]


class TokenArrays:
    def __init__(self, tokens: pa.RecordBatch) -> None:
        self._tokens = tokens
        self.reviews: int = tokens.num_rows
        lengths = tokens["lemma"].value_lengths().to_numpy()
        self.review = np.repeat(np.arange(self.reviews, dtype=np.int32), lengths)

    @cached_property
    def lemma(self) -> Strings:
        return self.strings("lemma")

    @cached_property
    def is_content(self) -> np.ndarray:
        return self.strings("pos").test(_CONTENT_POS.__contains__)

    @cached_property
    def vector_rows(self) -> np.ndarray:
        """For every token the row of its lemma, else of its normalised form or surface."""
        rows = self.numbers("lemma_row")
        for fallback in ("normal_row", "surface_row"):
            rows = np.where(rows == NO_VECTOR, self.numbers(fallback), rows)
        return rows

    def vector_rows_by_review(self) -> pa.ListArray:
        """One list a review, of the rows of those tokens that have a vector."""
        known = np.flatnonzero(self.vector_rows != NO_VECTOR)
        return self.by_review(pa.array(self.vector_rows[known]), known)

    def strings(self, name: str) -> Strings:
        return Strings(self._tokens[name].flatten())

    def numbers(self, name: str) -> np.ndarray:
        return self._tokens[name].flatten().to_numpy()

    def flags(self, name: str) -> np.ndarray:
        return self._tokens[name].flatten().to_numpy(zero_copy_only=False)

    def follows(self, flags: np.ndarray) -> np.ndarray:
        """Whether the token before each token, in the same review, is flagged."""
        result = np.zeros_like(flags)
        result[1:] = flags[:-1] & (self.review[1:] == self.review[:-1])
        return result

    def first_of_each(self, tokens: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Of the tokens of a review that share an int32 value, keep the first given."""
        keys = (self.review[tokens].astype(np.int64) << 32) + values[tokens]
        return tokens[np.sort(np.unique(keys, return_index=True)[1])]

    def at_most(self, tokens: np.ndarray, limit: int) -> np.ndarray:
        """The first `limit` of each review, from tokens that are sorted by review."""
        review = self.review[tokens]
        return tokens[np.arange(len(tokens)) - np.searchsorted(review, review) < limit]

    def by_review(self, values: pa.Array, tokens: np.ndarray) -> pa.ListArray:
        """One list a review, given the token that each value comes from."""
        return as_lists(values, np.bincount(self.review[tokens], minlength=self.reviews))
