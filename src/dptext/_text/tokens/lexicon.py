"""The 64-bit keys under which ja_ginza files a string, and the vector row of each key."""

import sys
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

import numpy as np
import srsly

from dptext._errors import DptextError
from dptext._text.tokens.table import NO_VECTOR
from dptext._text.tokens.vectors import model_folder, package_folder

_MASK = 2**64 - 1
_MULTIPLIER = 0xC6A4A7935BD1E995


def string_keys(strings: list[str]) -> np.ndarray:
    return np.fromiter(map(_string_key, strings), np.uint64, len(strings))


def find_rows(strings: list[str]) -> np.ndarray:
    """Each string's row in the vector table, or NO_VECTOR."""
    known, rows = _row_index()
    keys = string_keys(strings)
    at = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[at] == keys, rows[at], NO_VECTOR)


@cache
def _row_index() -> tuple[np.ndarray, np.ndarray]:
    # Read as a stream: as a dict, the map would take 70 MB in every worker.
    with (model_folder() / "vocab" / "key2row").open("rb") as file:
        stream = srsly.msgpack.Unpacker(file)
        keys, rows = np.fromiter(stream, np.uint64, 2 * stream.read_map_header()).reshape(-1, 2).T
    order = np.argsort(keys)
    return keys[order], rows[order].astype(np.int32)


@lru_cache(maxsize=2**17)
def _string_key(string: str) -> int:
    symbols = _symbols()
    return symbols[string] if string in symbols else _murmur64a(string.encode())


@cache
def _symbols() -> dict[str, int]:
    """Strings such as "X" and "case", which spaCy numbers instead of hashing.

    The one file that lists them is loaded alone: all of spaCy would add seconds to every job.
    """
    name = "spacy.symbols"
    if name in sys.modules:
        return sys.modules[name].IDS
    spec = PathFinder.find_spec(name, [str(package_folder("spacy"))])
    if spec is None or spec.loader is None:
        raise DptextError("The installed spaCy has no table of symbols. Reinstall dptext.")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.pop(name, None)  # so that a later `import spacy` binds it as usual
    return module.IDS


def _murmur64a(data: bytes) -> int:
    """MurmurHash64A with seed 1. Importing spaCy's own takes as long as tagging a small file."""
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    for start in range(0, len(data), 8):
        word = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            word = word * _MULTIPLIER & _MASK
            word = (word ^ word >> 47) * _MULTIPLIER & _MASK
        state = (state ^ word) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47
