"""Seeds that depend on what is computed, never on the order of computing it."""

import hashlib
import json


def derive_seed(*parts: str | int | float) -> int:
    """A 32-bit seed (the widest that scikit-learn takes) for the cell named by `parts`."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4])
