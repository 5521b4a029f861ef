"""The word lists that ship in the package."""

import tomllib
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

LISTS = Path(__file__).with_name("lists")


@cache
def word_set(name: str) -> frozenset[str]:
    """The words of a list of words.toml, such as "affixes.light"."""
    return frozenset(_entries(name))


@cache
def written_as(name: str) -> dict[str, str]:
    """Each spelling of a list's `a=b=c` entries, with the first spelling of its entry."""
    groups = [entry.split("=") for entry in _entries(name)]
    return {spelling: group[0] for group in groups for spelling in group}


def _entries(name: str) -> list[str]:
    text: Any = reduce(getitem, name.split("."), _lists())
    return text.split()


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((LISTS / "words.toml").read_text(encoding="utf-8"))
