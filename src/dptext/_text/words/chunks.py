"""Tokens grouped into chunks: one word each, with the grammar that follows it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dptext._text.words.roles import BREAK, JOINS_AFTER, NAME_TAG, SPACE, Role, Token, token_of

Chunk = tuple[Token, ...]

_LONGEST_CHUNK = 40
_SKIPPED, _STOP = Role.SKIPPED, Role.STOP  # looking a member up in its enum is slow


def chunks_of(tokens: list[Token]) -> list[Chunk]:
    """The tokens of one review, cut wherever a token does not carry on the word before it."""
    chunks = []
    chunk: list[Token] = []
    before, skipped = _STOP, None
    for token in tokens:
        role = token.role
        if role is _SKIPPED:
            skipped = token
            continue
        joins = before in JOINS_AFTER[role]
        if skipped:
            if skipped.tag == "副詞" and token.surface in ("に", "と", "の"):  # すぐに
                continue
            # The words on either side of a skipped one make no compound.
            joins = joins and not Role.NOUN <= role <= Role.NUMBER
            skipped = None
        if not joins and chunk:
            chunks.append(tuple(chunk))
            chunk = []
        if len(chunk) < _LONGEST_CHUNK:
            chunk.append(token)
        before = role
    return [*chunks, tuple(chunk)] if chunk else chunks


def review_tokens(tokens: pa.RecordBatch, keeps_names: bool) -> Iterator[list[Token]]:
    """Each review's tokens, with its single spaces put back, and a break for markup and its end."""
    tags = tokens["tag"].flatten()
    if not keeps_names:
        tags = pc.if_else(tokens["is_name"].flatten(), NAME_TAG, tags)
    forms = [tokens[name].flatten() for name in ("surface", "lemma", "normal")]
    sequence = _as_tokens([*forms, tags])
    sequence[_flags(tokens, "is_markup")] = BREAK
    return by_review(tokens, sequence, SPACE, BREAK)


def by_review(tokens: pa.RecordBatch, values: np.ndarray, space: Any, end: Any) -> Iterator[list]:
    """One value a token, as a list a review, with `space` for each single space and `end` last."""
    spaces = np.flatnonzero(_flags(tokens, "before_space")) + 1
    everything = np.insert(values, spaces, np.array(space, values.dtype)).tolist()
    ends = np.cumsum(tokens["surface"].value_lengths().to_numpy(), dtype=np.int64)
    ends += np.searchsorted(spaces, ends, side="right")
    for first, last in pairwise([0, *ends.tolist()]):
        yield [*everything[first:last], end]


def _as_tokens(columns: list[pa.Array]) -> np.ndarray:
    """A `Token` for each row of the four columns. Only distinct rows pass through Python."""
    numbers = np.zeros(len(columns[0]), np.int64)  # rows that are equal so far share a number
    for column in columns:
        codes = column.dictionary_encode()
        combined = pa.array(numbers * len(codes.dictionary) + codes.indices.to_numpy())
        numbers = combined.dictionary_encode().indices.to_numpy().astype(np.int64)
    row_of_number = np.zeros(numbers.max(initial=-1) + 1, np.int64)
    row_of_number[numbers] = np.arange(len(numbers))
    surfaces, lemmas, normals, tags = (each.take(row_of_number).to_pylist() for each in columns)
    distinct = list(map(token_of, surfaces, lemmas, normals, tags))
    return np.array(distinct, object)[numbers]


def _flags(tokens: pa.RecordBatch, name: str) -> np.ndarray:
    return tokens[name].flatten().to_numpy(zero_copy_only=False)
