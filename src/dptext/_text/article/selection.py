"""A token table to each review's keywords and vector rows."""

from collections.abc import Collection

import pyarrow as pa

from dptext._errors import DptextError
from dptext._text.article.corrected import corrected_keywords
from dptext._text.article.published import article_keywords
from dptext._text.tokens.columns import TokenArrays

METHODS = ("article", "corrected")

_REVIEWS_AT_ONCE = 4096


def keyword_table(tokens: pa.Table, limit: int, methods: Collection[str] = METHODS) -> pa.Table:
    """One row a review: a list of keywords for each of `methods`, and `vector_rows`."""
    if limit < 1:
        raise DptextError(f"A limit of {limit} keywords a review leaves none. Use 1 or more.")
    if unknown := sorted(set(methods) - set(METHODS)):
        raise DptextError(f"There is no method {unknown[0]!r}. Choose {' or '.join(METHODS)}.")
    fields = {method: pa.list_(pa.string()) for method in METHODS if method in methods}
    schema = pa.schema(fields | {"vector_rows": pa.list_(pa.int32())})
    batches = [
        pa.record_batch(_select(TokenArrays(batch), limit, methods), schema=schema)
        for batch in tokens.to_batches(_REVIEWS_AT_ONCE)
    ]
    return pa.Table.from_batches(batches, schema)


def _select(columns: TokenArrays, limit: int, methods: Collection[str]) -> dict[str, pa.Array]:
    selected = {"vector_rows": columns.vector_rows_by_review()}
    if "article" in methods:
        selected["article"] = article_keywords(columns, limit)
    if "corrected" in methods:
        selected["corrected"] = corrected_keywords(columns, limit)
    return selected
