"""A corpus cut into blocks. Texts stay in Arrow's memory until their block is tagged."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError

Texts: TypeAlias = Iterable[str] | pa.ChunkedArray

# Sizes are in characters, with an allowance per review, and so roughly in time to tag.
_REVIEW_ALLOWANCE = 20
_MIN_SIZE = 16_000
_MEAN_EXTRA_SIZE = 9_000
_MAX_SIZE = 100_000
_TEXTS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Block:
    column: pa.ChunkedArray
    size: int
    digest: str

    @property
    def texts(self) -> list[str]:
        return self.column.to_pylist()

    def __repr__(self) -> str:
        return f"<block of {len(self.column)} reviews>"


def text_column(texts: Texts) -> pa.ChunkedArray:
    """Text that is in Arrow's memory already, as a pandas string column is, is not copied."""
    if hasattr(getattr(texts, "array", None), "__arrow_array__"):
        texts = pa.array(texts)
    if isinstance(texts, pa.Array):
        texts = pa.chunked_array([texts])
    if isinstance(texts, pa.ChunkedArray):
        if texts.type in (pa.string(), pa.large_string()) and not texts.null_count:
            return texts
        texts = texts.to_pylist()
    rows = (_checked(text, row) for row, text in enumerate(texts, start=1))
    parts = iter(lambda: list(islice(rows, _TEXTS_AT_ONCE)), [])
    return pa.chunked_array(
        [pa.array(part, pa.large_string()) for part in parts], pa.large_string()
    )


def _checked(text: object, row: int) -> bytes:
    if not isinstance(text, str):
        raise DptextError(f"Review {row} is not text. Give every review as a string.")
    try:
        return text.encode()
    except UnicodeEncodeError:  # an unpaired surrogate, which tagging reads as a space
        return "".join(" " if "\ud800" <= each <= "\udfff" else each for each in text).encode()


def _sizes(column: pa.ChunkedArray) -> np.ndarray:
    return pc.utf8_length(column).to_numpy().astype(np.int64) + _REVIEW_ALLOWANCE


def total_size(texts: Texts) -> int:
    return int(_sizes(text_column(texts)).sum())


def even_slices(texts: Texts, size: int) -> list[pa.ChunkedArray]:
    """Consecutive runs of reviews of about this size, for work that is not stored."""
    column = text_column(texts)
    starts = np.flatnonzero(np.diff(np.cumsum(_sizes(column)) // size, prepend=-1))
    return [column[start:end] for start, end in pairwise([*starts.tolist(), len(column)])]


def cut(texts: Texts) -> Iterator[Block]:
    """Blocks in corpus order. An edit moves only the boundaries near it.

    A review's own hash decides whether a block ends after it, with a chance in proportion to its
    size, so that long reviews do not run into the cap, where position would decide.
    """
    column = text_column(texts)
    start, size, digest = 0, 0, hashlib.sha256()
    for end, (fingerprint, own_size) in enumerate(_fingerprints(column), start=1):
        size += own_size
        digest.update(fingerprint)
        if size >= _MAX_SIZE or (
            size >= _MIN_SIZE and int.from_bytes(fingerprint[:8]) % _MEAN_EXTRA_SIZE < own_size
        ):
            yield Block(column[start:end], size, digest.hexdigest())
            start, size, digest = end, 0, hashlib.sha256()
    if size:
        yield Block(column[start:], size, digest.hexdigest())


def _fingerprints(column: pa.ChunkedArray) -> Iterator[tuple[bytes, int]]:
    for start in range(0, len(column), _TEXTS_AT_ONCE):
        part = column[start : start + _TEXTS_AT_ONCE]
        hashes = [
            hashlib.sha256(data).digest() for data in part.cast(pa.large_binary()).to_pylist()
        ]
        yield from zip(hashes, _sizes(part).tolist(), strict=True)
