"""Tokens grouped into chunks: one word each, with the grammar that follows it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dptext._text.words.roles import BREAK, JOINS_AFTER, NAME_TAG, SPACE, Role, Token, token_of

Chunk = tuple[Token, ...]

_LONGEST_CHUNK = 40
_SKIPPED, _STOP = Role.SKIPPED, Role.STOP  # looking a member up in its enum is slow


def chunks_of(tokens: list[Token]) -> list[Chunk]:
    """For the tokens of one review."""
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
    columns = [tokens[name].flatten() for name in ("surface", "lemma", "normal", "tag")]
    if not keeps_names:
        columns[-1] = pc.if_else(tokens["is_name"].flatten(), NAME_TAG, columns[-1])
    types = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = column.dictionary_encode()
        combined = pa.array(types * len(codes.dictionary) + codes.indices.to_numpy())
        types = combined.dictionary_encode().indices.to_numpy().astype(np.int64)
    examples = np.zeros(types.max(initial=-1) + 1, np.int64)
    examples[types] = np.arange(len(types))
    kinds = [*map(token_of, *(column.take(examples).to_pylist() for column in columns))]

    sequence = np.array(kinds, object)[types]
    sequence[_flags(tokens, "is_markup")] = BREAK
    spaces = np.flatnonzero(_flags(tokens, "before_space")) + 1
    everything = np.insert(sequence, spaces, np.array(SPACE, object)).tolist()
    ends = np.cumsum(tokens["surface"].value_lengths().to_numpy(), dtype=np.int64)
    ends += np.searchsorted(spaces, ends, side="right")
    return ([*everything[start:end], BREAK] for start, end in pairwise([0, *ends.tolist()]))


def _flags(tokens: pa.RecordBatch, name: str) -> np.ndarray:
    return tokens[name].flatten().to_numpy(zero_copy_only=False)
