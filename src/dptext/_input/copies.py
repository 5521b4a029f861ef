"""Long reviews that stand in the file many times.

Without authors each row passes for another person, so enough copies get one person's words
published. Short answers such as 特になし are rightly written by many, and are left alone.
"""

import numpy as np
import pandas as pd

from dptext._input.report import Report
from dptext._input.settings import InputSettings, option
from dptext._messages import message

# People hardly write the same text of this many letters and digits by chance.
_LONG = 20
_MANY = 5
_ROWS_AT_ONCE = 50_000


def rows_to_keep(
    reviews: pd.DataFrame, column: str, settings: InputSettings, report: Report
) -> pd.Series:
    """Which rows count. If copies in `column` matter and the settings are silent, ask the user."""
    copies = pd.Index([], dtype=int)
    has_authors = "author" in reviews
    if settings.copies == "once" or (settings.copies is None and not has_authors):
        likeness = _likeness_of_long_texts(reviews[column])
        repeated = reviews.loc[likeness.index[likeness.duplicated(keep=False)]]
        # Only rows that agree in all that is read count once. Were they to differ in a label or a
        # date, taking away the first would put another in its place, and so change two results.
        copies = repeated.index[repeated.drop(columns="row").duplicated()]
        left = _among_many(likeness.drop(copies))
        many = left if settings.copies == "once" else _among_many(likeness)
        if many.any() and not has_authors:
            report.undecided.append(_question(many, report, can_be_merged=not left.any()))
    skipped = reviews.index.to_series().isin(copies if settings.copies == "once" else [])
    report.skipped(message("input.skipped.copies"), skipped)
    return ~skipped


def _question(rows: pd.Series, report: Report, *, can_be_merged: bool) -> str:
    remedy = message("input.copies.count_once", copies=option("copies", "once"))
    if not can_be_merged:
        remedy = message("input.copies.delete")
    return message(
        "input.copies.found", place=report.place(rows), many=_MANY, count=rows.sum(), remedy=remedy
    )


def _likeness_of_long_texts(texts: pd.Series) -> pd.Series:
    """A number for each long text, equal where texts differ only in spaces and punctuation."""
    parts = [pd.Series([], dtype=np.uint64)]
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        part = texts.iloc[start : start + _ROWS_AT_ONCE]
        letters = part[part.str.len() >= _LONG].str.replace(r"[^\pL\pN]+", "", regex=True)
        parts.append(pd.util.hash_pandas_object(letters[letters.str.len() >= _LONG], index=False))
    return pd.concat(parts)


def _among_many(likeness: pd.Series) -> pd.Series:
    return likeness.map(likeness.value_counts()) >= _MANY
