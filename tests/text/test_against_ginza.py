"""The fast path against the real, full ja_ginza pipeline."""

import runpy
import unicodedata

import numpy as np
import pyarrow as pa
import pytest

from dptext._text.article.embedding import word_shape
from dptext._text.article.network import load_network
from dptext._text.article.selection import keyword_table
from dptext._text.tagging import tag
from dptext._text.tokens.lexicon import find_rows, string_keys
from dptext._text.tokens.vectors import load_vectors, vectors_id

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nlp():
    import spacy

    return spacy.load("ja_ginza")


@pytest.fixture(scope="module")
def docs(nlp, written):
    return [nlp(text) for text in written]


@pytest.fixture(scope="module")
def plain(checkout):
    return runpy.run_path(str(checkout / "benchmarks" / "plain_keywords.py"))


def tag_with_names(texts):
    """GiNZA's tokens with none left out, since the plain selection knows no names or addresses."""
    tokens = tag(texts, "ginza")
    none = pa.array([[False] * len(review) for review in tokens["surface"].to_pylist()])
    kept = tokens.drop_columns(["is_name", "is_markup"])
    return kept.append_column("is_name", none).append_column("is_markup", none)


@pytest.fixture(scope="module")
def tokens(written):
    return tag_with_names(written)


@pytest.mark.parametrize(
    ("column", "attribute"),
    [("surface", "text"), ("lemma", "lemma_"), ("tag", "tag_"), ("pos", "pos_")],
)
def test_tokens_match(docs, tokens, column, attribute):
    assert tokens[column].to_pylist() == [[getattr(t, attribute) for t in doc] for doc in docs]


def test_network_scores_match(nlp, docs):
    docs = [doc for doc in docs if len(doc)]
    output = nlp.get_pipe("morphologizer").model.get_ref("softmax")
    expected = np.vstack([doc.tensor for doc in docs]) @ output.get_param("W").T
    expected += output.get_param("b")
    words = [token.text for doc in docs for token in doc]
    scores = load_network().scores(words, np.array([len(doc) for doc in docs]))
    np.testing.assert_allclose(scores, expected, atol=1e-3)


@pytest.mark.parametrize("limit", [1, 5, 100])
@pytest.mark.parametrize("method", ["article", "corrected"])
def test_keywords_match(plain, docs, tokens, method, limit):
    expected = [plain[f"{method}_keywords"](doc, limit) for doc in docs]
    assert keyword_table(tokens, limit)[method].to_pylist() == expected


def test_vector_rows_match(plain, docs, tokens):
    expected = [plain["vector_rows"](doc) for doc in docs]
    assert keyword_table(tokens, 5)["vector_rows"].to_pylist() == expected


def test_keys_shapes_and_rows_match(nlp):
    words = ["X", "case", "ID", "狭い", "狭かっ", "Wi-Fi", "😀", "123456", "x" * 100]
    words += ["abcdefghijklmnopq"[:length] for length in range(1, 18)]
    lexemes = [nlp.vocab[word] for word in words]
    assert string_keys(words).tolist() == [lexeme.orth for lexeme in lexemes]
    assert [word_shape(word) for word in words] == [lexeme.shape_ for lexeme in lexemes]
    assert find_rows(words).tolist() == nlp.vocab.vectors.find(keys=words).tolist()


def test_vector_table_matches(nlp):
    vectors = load_vectors()
    np.testing.assert_array_equal(vectors, nlp.vocab.vectors.data)
    assert vectors.dtype == np.float32
    assert not vectors.flags.writeable
    assert vectors_id() == f"ja_{nlp.meta['name']}-{nlp.meta['version']}"


def test_different_rows_hold_different_nonzero_vectors():
    # Method `article` compares rows where the article compares similarities.
    vectors = load_vectors()
    assert vectors.any(axis=1).all()
    assert len({vector.tobytes() for vector in vectors}) == len(vectors)


def test_tags_and_keywords_match_on_a_thousand_jalan_sentences(nlp, plain, jalan_dir):
    lines = (jalan_dir / "pn.tsv").read_text(encoding="utf-8").splitlines()[:1000]
    texts = [unicodedata.normalize("NFKC", line.split("\t")[2]) for line in lines]
    docs, tokens = list(nlp.pipe(texts)), tag_with_names(texts)
    for column, attribute in (("lemma", "lemma_"), ("pos", "pos_")):
        assert tokens[column].to_pylist() == [[getattr(t, attribute) for t in doc] for doc in docs]
    for method, words in keyword_table(tokens, 5).drop_columns("vector_rows").to_pydict().items():
        assert words == [plain[f"{method}_keywords"](doc, 5) for doc in docs]
