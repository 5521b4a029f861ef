"""Checks on the author ids, which decide whose reviews are protected together."""

from collections.abc import Callable

import pandas as pd

from dptext._errors import DptextError
from dptext._input.settings import option
from dptext._input.spelling import SPREADSHEET_ERRORS

# What databases, R and pandas write for no value. Case counts: "Na" and "Nan" are names.
_NO_VALUE = ("", "-", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "None", "NULL", "null", "\\N")
# Excel saves a long number to CSV as 1.23457E+11, and a formula gives each row its own text.
_MANGLED = r'[0-9](?:\.[0-9]+)?E\+[0-9]+|=|=(?:[^"].*)?[A-Z](?:\$?[0-9]|\().*'
NO_AUTHOR = (*_NO_VALUE, *SPREADSHEET_ERRORS, "#N/A")
_ANONYMOUS = "匿名|匿名希望|名無し|ゲスト|非公開|不明|anonymous|guest|unknown"


def check_authors(authors: pd.Series, place: Callable[[int], str], column: str) -> None:
    others = (
        f"choose another column with {option('author_column', 'NAME')}, or protect single "
        f"reviews only with {option('ignore_author')}"
    )
    missing = authors.isin(NO_AUTHOR)
    if missing.any():
        first = int(missing.argmax())
        marker = f": {authors.iloc[first]!r} stands for no value" if authors.iloc[first] else ""
        raise DptextError(
            f"{place(first)}: the author in {column} is missing{marker} (rows without one: "
            f"{missing.sum():,}), so this person's reviews cannot be protected together. Fill it "
            f"in, {others}."
        )
    mangled = authors.str.fullmatch(_MANGLED)
    if mangled.any():
        raise DptextError(
            f"{place(int(mangled.argmax()))}: the author in {column} is a number rounded by a "
            f"spreadsheet, or a formula, in place of the id (such rows: {mangled.sum():,}). Export "
            f"the ids again as text, {others}."
        )


def author_notes(authors: pd.Series) -> list[str]:
    """How many there are, and signs that one person goes by several ids."""
    counts = authors.value_counts()
    notes = [f"Authors: {len(counts):,} (most reviews by one: {counts.max():,})"]
    folded = counts.index.str.lower()
    alike = folded.str.replace(r"^0*([0-9]+)(?:\.0+)?$", r"\1", regex=True).duplicated(keep=False)
    if alike.any():
        notes.append(
            f"Warning: {alike.sum():,} author ids differ from another only in case, leading zeros "
            'or a final ".0". They count as different people; if they are not, spell them alike'
        )
    if anonymous := counts[folded.str.fullmatch(_ANONYMOUS)].sum():
        notes.append(
            f"Warning: reviews under a shared name such as 匿名 or guest: {anonymous:,}. Each such "
            "name counts as one person, apart from any other id that its writers have"
        )
    return notes
