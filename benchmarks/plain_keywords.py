"""Keyword selection written plainly, on Docs from the full ja_ginza pipeline.

This is the reference for the speed and the results of `dptext._text`, and shares no code
with it.
"""

import re
import warnings

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from spacy.tokens import Doc, Token

CONTENT_POS = {"ADJ", "ADV", "INTJ", "PROPN", "NOUN", "VERB"}
KANJI = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

counted_words = CountVectorizer().build_analyzer()


def article_keywords(doc: Doc, limit: int) -> list[str]:
    """What the article's code counts for one review."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r"\[W008\]")  # a word without a vector
        lemma_by_similarity = {
            token.similarity(doc): token.lemma_ for token in doc if token.pos_ in CONTENT_POS
        }
    chosen = sorted(lemma_by_similarity.values(), reverse=True)[:limit]
    return [word for lemma in chosen for word in counted_words(lemma)]


def corrected_keywords(doc: Doc, limit: int) -> list[str]:
    """The distinct lemmas most similar to the review."""
    table = doc.vocab.vectors.data
    review = table[vector_rows(doc)].sum(axis=0, dtype=np.float64)
    ranked = []
    for token in filter(is_candidate, doc):
        row = vector_row(token)
        similarity = -np.inf if row is None else cosine(table[row].astype(np.float64), review)
        ranked.append((-similarity, token.lemma_))
    return list(dict.fromkeys(lemma for _, lemma in sorted(ranked)))[:limit]


def vector_rows(doc: Doc) -> list[int]:
    return [row for row in map(vector_row, doc) if row is not None]


def vector_row(token: Token) -> int | None:
    rows = token.vocab.vectors.key2row
    return next((rows[key] for key in (token.lemma, token.norm, token.orth) if key in rows), None)


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def is_candidate(token: Token) -> bool:
    return (
        token.pos_ in CONTENT_POS
        and not token.tag_.startswith(("接頭辞", "補助記号", "空白"))
        and not is_auxiliary_verb(token)
        and is_word(token.lemma_)
    )


def is_auxiliary_verb(token: Token) -> bool:
    if token.tag_ != "動詞-非自立可能" or token.i == 0:
        return False
    before = token.nbor(-1)
    if before.tag_.startswith("動詞"):
        return True
    if before.tag_ == "助詞-係助詞" and before.i > 0:
        before = before.nbor(-1)
    return before.text in {"て", "で", "じゃ"} and before.tag_ in {"助詞-接続助詞", "助動詞"}


def is_word(lemma: str) -> bool:
    letters = KANJI if len(lemma) == 1 else f"{KANJI}ぁ-ゖァ-ヺA-Za-zÀ-ÖØ-öø-ž"
    return "\ufe0f" not in lemma and re.search(f"[{letters}]", lemma) is not None
