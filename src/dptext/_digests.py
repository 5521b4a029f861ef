"""Digests that ledgers store, and whose recipe is therefore fixed."""

import hashlib
import json
from collections.abc import Iterable


def digest_of_pieces(pieces: Iterable[tuple[object, list]]) -> str:
    """The SHA-256 of a stream of (name, values), each of which can be written as JSON."""
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(json.dumps(piece, ensure_ascii=False).encode())
    return digest.hexdigest()


def digest_of(value: object) -> str:
    return digest_of_pieces([(value, [])])
