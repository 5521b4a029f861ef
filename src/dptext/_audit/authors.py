"""Whose the real rows are. A person with many rows is one piece of evidence, not many."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dptext._audit.headers import Table
from dptext._input.authors import NO_AUTHOR
from dptext._input.columns import USUAL_NAMES
from dptext._input.spelling import bare_key, column_key

# Fewer values than this, as in a "customer" column of "new" and "returning", are a category.
_FEWEST_AUTHORS = 20


def number_people(*sides: pd.Series) -> np.ndarray:
    """A code for each row's author, over all `sides`. A row without one is a person of its own."""
    names = pd.concat(sides).str.normalize("NFKC").str.strip()
    codes = pd.factorize(names.mask(names.isin(NO_AUTHOR)))[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def find_author(train: Table, holdout: Table, in_use: Sequence[str]) -> str | None:
    """The key of a column with a usual name for authors, some of whom have several rows."""
    free = holdout.keys() - set(map(column_key, in_use))
    for names in USUAL_NAMES["author"]:
        for key, cells in train.items():
            is_usual = key in free and bare_key(str(cells.name)) in names
            if is_usual and _FEWEST_AUTHORS <= len(np.unique(number_people(cells))) < len(cells):
                return key
    return None
