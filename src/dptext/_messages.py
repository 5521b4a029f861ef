"""The catalogue of prose, and the language of what a command tells its user.

The catalogue is the files `locales/*en.toml` and `locales/*ja.toml` of each package. A page names
its language (see `_pages/wording.py`). A message takes that of the command that is running.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "ja"]

_language: ContextVar[Language] = ContextVar("language", default="en")


def catalogue_entries(language: Language) -> Iterator[tuple[str, str]]:
    """The dotted key and the words of every entry, in the order of the files."""

    def flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
        for name, entry in table.items():
            if isinstance(entry, dict):
                yield from flattened(entry, f"{prefix}{name}.")
            else:
                yield prefix + name, entry

    for path in sorted(Path(__file__).parent.glob(f"*/locales/*{language}.toml")):
        yield from flattened(tomllib.loads(path.read_text(encoding="utf-8")), "")


@cache
def catalogue(language: Language) -> dict[str, str]:
    return dict(catalogue_entries(language))


@contextmanager
def messages_in(language: Language) -> Iterator[None]:
    """Word the messages made inside the block in `language`. Outside any block they are English."""
    before = _language.set(language)
    try:
        yield
    finally:
        _language.reset(before)


def message(key: str, /, **fields: Any) -> str:
    """An entry of the catalogue, with its `str.format` fields filled, for a log or an error."""
    return catalogue(_language.get())[key].format(**fields)
