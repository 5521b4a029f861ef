"""Texts that are passed from Python, rather than read from a file."""

from collections.abc import Iterable, Mapping

import pandas as pd

from dptext._errors import DptextError
from dptext._input.spelling import clean_text


def given_texts(texts: Iterable[str] | pd.DataFrame) -> list[str]:
    """The texts, cleaned as those of a file are. Anything but a column of strings is refused."""
    if isinstance(texts, pd.DataFrame):
        raise DptextError('texts should be one column, such as frame["text"], not a DataFrame.')
    listed = [] if isinstance(texts, str | Mapping) else list(texts)
    if isinstance(texts, str | Mapping) or not all(isinstance(text, str) for text in listed):
        raise DptextError("texts should be a list of strings, one for each review.")
    return [clean_text(text) for text in listed]
