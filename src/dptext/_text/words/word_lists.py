"""The word lists that ship in the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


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
    table, _, key = name.rpartition(".")
    lists = _lists()[table] if table else _lists()
    return lists[key].split()


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
