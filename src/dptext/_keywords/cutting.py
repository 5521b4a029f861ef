"""A corpus cut into blocks at places that its content decides."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dptext._errors import DptextError

# Sizes are in characters, with an allowance per review, and so roughly in time to tag.
_REVIEW_ALLOWANCE = 20
_MIN_SIZE = 16_000
_MEAN_EXTRA_SIZE = 9_000
_MAX_SIZE = 100_000


@dataclass(frozen=True)
class Block:
    texts: list[str]
    size: int
    digest: str

    def __repr__(self) -> str:
        return f"<block of {len(self.texts)} reviews>"


def cut(texts: Iterable[str]) -> Iterator[Block]:
    """Blocks in corpus order. An edit moves only the boundaries near it.

    A review's own hash decides whether a block ends after it, with a chance in proportion to its
    size, so that long reviews do not run into the cap, where position would decide.
    """
    members: list[str] = []
    size, digest = 0, hashlib.sha256()
    for row, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise DptextError(f"Review {row} is not text. Give every review as a string.")
        fingerprint = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        own_size = len(text) + _REVIEW_ALLOWANCE
        members.append(text)
        size += own_size
        digest.update(fingerprint)
        is_boundary = int.from_bytes(fingerprint[:8]) % _MEAN_EXTRA_SIZE < own_size
        if size >= _MAX_SIZE or (size >= _MIN_SIZE and is_boundary):
            yield Block(members, size, digest.hexdigest())
            members, size, digest = [], 0, hashlib.sha256()
    if members:
        yield Block(members, size, digest.hexdigest())
