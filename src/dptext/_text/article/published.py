"""The words that the article's code counts for a review, faults included."""

import re

import numpy as np
import pyarrow as pa

from dptext._text.tokens.columns import TokenArrays

# CountVectorizer's default idea of a word.
_COUNTED_WORD = re.compile(r"\w{2,}")


def article_keywords(columns: TokenArrays, limit: int) -> pa.ListArray:
    # The article keeps the last token of each similarity value and then ignores the value. Tokens
    # share a value when they share a vector or both have none, so the row can stand in for it.
    backwards = np.flatnonzero(columns.is_content)[::-1]
    kept = columns.first_of_each(backwards, columns.numbers("surface_row"))
    kept = kept[np.lexsort((-columns.lemma.codes[kept], columns.review[kept]))]
    kept = columns.at_most(kept, limit)

    resplit = [_COUNTED_WORD.findall(lemma.lower()) for lemma in columns.lemma.distinct]
    words = pa.array(resplit, pa.list_(pa.string())).take(columns.lemma.codes[kept])
    return columns.by_review(words.flatten(), np.repeat(kept, words.value_lengths().to_numpy()))
