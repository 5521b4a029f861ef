"""The distinct lemmas closest to a review's vector."""

import re
from functools import cache

import numpy as np
import pyarrow as pa

from dptext._text.tokens.columns import TokenArrays
from dptext._text.tokens.table import NO_VECTOR
from dptext._text.tokens.vectors import load_vectors

_KANJI = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_KANA_OR_LATIN = re.compile("[ぁ-ゖァ-ヺA-Za-zÀ-ÖØ-öø-ž]")
_EMOJI_STYLE = "\ufe0f"  # all that marks ㊗️ as an emoji once NFKC has made it 祝
_NOT_WORD_TAGS = ("接頭辞", "補助記号", "空白")
_PAIRS_AT_ONCE = 512


def corrected_keywords(
    columns: TokenArrays, limit: int, *, keeps_names: bool = False
) -> pa.ListArray:
    """Each review's keywords, most typical first."""
    lemma = columns.lemma
    is_candidate = _is_candidate(columns)
    if not keeps_names:
        is_candidate &= ~(columns.flags("is_name") | columns.flags("is_markup"))
    kept = np.flatnonzero(is_candidate)
    closeness = _closeness(columns, kept)
    kept = kept[np.lexsort((lemma.codes[kept], -closeness, columns.review[kept]))]
    kept = columns.at_most(columns.first_of_each(kept, lemma.codes), limit)
    return columns.by_review(pa.array(lemma.distinct, pa.string()).take(lemma.codes[kept]), kept)


def _is_candidate(columns: TokenArrays) -> np.ndarray:
    tag = columns.strings("tag")
    joins = tag.test(("助詞-接続助詞", "助動詞").__contains__)
    joins &= columns.strings("surface").test(("て", "で", "じゃ").__contains__)
    joins |= columns.follows(joins) & tag.test("助詞-係助詞".__eq__)
    is_verb = tag.test(lambda name: name.startswith("動詞"))
    is_auxiliary = tag.test("動詞-非自立可能".__eq__) & columns.follows(joins | is_verb)
    return (
        columns.is_content
        & ~is_auxiliary
        & ~tag.test(lambda name: name.startswith(_NOT_WORD_TAGS))
        & columns.lemma.test(_is_word)
    )


def _is_word(lemma: str) -> bool:
    # Faces are drawn with other alphabets, and with lone kana and Latin letters.
    is_spelled = _KANJI.search(lemma) or (len(lemma) > 1 and _KANA_OR_LATIN.search(lemma))
    return bool(is_spelled) and _EMOJI_STYLE not in lemma


def _closeness(columns: TokenArrays, tokens: np.ndarray) -> np.ndarray:
    """A score that orders a review's tokens as cosine similarity does; lowest without a vector.

    No BLAS here: every sum runs in an order that the review alone decides.
    """
    from scipy.sparse import csr_array  # workers that find no keywords stay smaller without it

    vectors, rows = load_vectors(), columns.vector_rows
    known = rows != NO_VECTOR
    counts = csr_array(
        (np.ones(known.sum(), np.float32), (columns.review[known], rows[known])),
        shape=(columns.reviews, len(vectors)),
    )
    totals = counts @ vectors
    products = np.empty(len(tokens), np.float32)
    for start in range(0, len(tokens), _PAIRS_AT_ONCE):
        some = tokens[start : start + _PAIRS_AT_ONCE]
        terms = vectors[rows[some]] * totals[columns.review[some]]
        products[start : start + _PAIRS_AT_ONCE] = terms.sum(axis=1)
    return np.where(known[tokens], products / _norms()[rows[tokens]], -np.inf)


@cache
def _norms() -> np.ndarray:
    return np.linalg.norm(load_vectors(), axis=1)
