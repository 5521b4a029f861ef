"""How often the coder errs, as `benchmarks/meaning.py --record` measured it."""

import json
from functools import cache
from typing import Any

from dptext._text.meaning.bank import MODELS

ACCURACY_FILE = MODELS / "accuracy.json"


@cache
def accuracy_of(name: str | None) -> dict[str, Any] | None:
    """`precision` and `recall` of a built-in bank or of "stances", and on what kind of `texts`."""
    return json.loads(ACCURACY_FILE.read_bytes()).get(name)
