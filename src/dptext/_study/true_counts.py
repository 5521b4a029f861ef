"""Label shares and word counts, without noise."""

import numpy as np
import pandas as pd

from dptext._study.rows import Rows

_ARTICLE_VOCABULARY = 10_000


def label_table(rows: Rows) -> pd.DataFrame:
    reviews = np.bincount(rows.labels, minlength=len(rows.label_names))
    return pd.DataFrame(
        {"label": rows.label_names, "reviews": reviews, "share": reviews / len(rows)}
    )


def word_uses(rows: Rows) -> pd.DataFrame:
    """One line for each keyword of each review, indexed by the review."""
    reviews = pd.DataFrame({"label": rows.labels, "word": rows.words, "unit": rows.units})
    return reviews.explode("word").dropna()


def true_counts(rows: Rows, method: str) -> pd.DataFrame:
    """Each label's words, commonest first: by authors where the author is the unit."""
    uses = word_uses(rows).groupby(["label", "word"])["unit"]
    table = uses.agg(count="size", authors="nunique").reset_index()
    if rows.unit == "review":
        table = table.drop(columns="authors")
    ranked_by = "authors" if rows.unit == "author" else "count"
    table = table.sort_values(["label", ranked_by, "word"], ascending=[True, False, True])
    if method == "article":
        table = table.groupby("label").head(_ARTICLE_VOCABULARY)
    return table.assign(label=[rows.label_names[code] for code in table["label"]])
