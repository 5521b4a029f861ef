"""Whose the real rows are. A person with many rows is one piece of evidence, not many."""

import numpy as np
import pandas as pd

from dptext._input.authors import NO_AUTHOR
from dptext._input.columns import USUAL_NAMES
from dptext._input.spelling import bare_key

# Fewer values than this, as in a "customer" column of "new" and "returning", are a category.
_FEWEST_AUTHORS = 20


def number_people(train: pd.Series, holdout: pd.Series) -> np.ndarray:
    """A code for each real row's author. A row without one is a person of its own."""
    names = pd.concat([train, holdout]).str.normalize("NFKC").str.strip()
    codes = pd.factorize(names.mask(names.isin(NO_AUTHOR)))[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def author_like(train: dict[str, pd.Series], holdout: dict[str, pd.Series]) -> dict[str, bool]:
    """Columns with a usual name for authors and repeated values, the most telling name first,
    and for each whether the two tables have no author in common."""
    found = {}
    for names in USUAL_NAMES["author"]:
        for key, cells in train.items():
            if key in holdout and bare_key(str(cells.name)) in names:
                people = number_people(cells, holdout[key])
                if _FEWEST_AUTHORS <= len(np.unique(people)) < len(people):
                    shared = np.isin(people[len(cells) :], people[: len(cells)])
                    found[str(cells.name)] = not shared.any()
    return found
