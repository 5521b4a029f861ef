import random
import traceback
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dptext._errors import DptextError
from dptext._text.article import layers, network
from dptext._text.article.selection import keyword_table
from dptext._text.tagging import tag
from dptext._text.tokens import morphemes

both_taggers = pytest.mark.parametrize("tagger", ["ginza", "dictionary"])


def results(texts, tagger):
    tokens = tag(texts, tagger)
    return list(zip(tokens.to_pylist(), keyword_table(tokens, 5).to_pylist(), strict=True))


@both_taggers
def test_a_review_gets_the_same_result_alone_and_in_any_company(written, tagger):
    # Fragments that the rules would join if they looked across reviews.
    texts = [*written, "散歩", "する", "泊まって", "いる"]
    alone = {text: results([text], tagger)[0] for text in texts}
    for batch in (texts, texts[::-1], random.Random(0).choices(texts, k=60)):
        assert results(batch, tagger) == [alone[text] for text in batch]


def scored_inputs(texts):
    reviews = [words for words in tag(texts, "dictionary")["surface"].to_pylist() if words]
    return reviews, [word for words in reviews for word in words], np.array([*map(len, reviews)])


def test_batch_rounding_is_far_below_a_close_call(written):
    reviews, words, lengths = scored_inputs(written)
    model = network.load_network()
    alone = np.vstack([model.scores(review, np.array([len(review)])) for review in reviews])
    assert np.abs(model.scores(words, lengths) - alone).max() < network.CLOSE_CALL / 10


def test_a_choice_that_rounding_tipped_is_made_again_alone(written, monkeypatch):
    _, words, lengths = scored_inputs(written)
    model = network.load_network()
    expected = model.choose(words, lengths)
    true_scores = model.scores

    def tipped(words, lengths):
        scores = true_scores(words, lengths)
        if len(lengths) > 1:
            for token in (0, lengths[0], len(words) - 1):
                scores[token, scores[token].argmin()] = scores[token].max() + 1e-4
        return scores

    monkeypatch.setattr(model, "scores", tipped)
    np.testing.assert_array_equal(model.choose(words, lengths), expected)


def test_network_batches_do_not_change_tags(written, monkeypatch):
    expected = tag(written, "ginza")
    monkeypatch.setattr(network, "_BATCH_TOKENS", 25)
    monkeypatch.setattr(network, "ROWS_AT_ONCE", 50)
    monkeypatch.setattr(layers, "ROWS_AT_ONCE", 50)
    assert tag(written, "ginza") == expected


@both_taggers
def test_texts_without_words(tagger):
    texts = ["", " ", "\n\t\u3000", "\0", "\ud800", "。"]
    assert keyword_table(tag(texts, tagger), 5)["corrected"].to_pylist() == [[]] * len(texts)
    assert keyword_table(tag([], tagger), 5).num_rows == 0


def test_width_and_composition_make_no_difference():
    assert tag(["ﾍﾞｯﾄﾞとＴＶか\u3099古い"], "dictionary") == tag(["ベッドとTVが古い"], "dictionary")


@both_taggers
def test_the_limit_covers_the_whole_of_a_review_too_long_for_sudachi(tagger):
    text = "枕と布団と浴衣と窓。" * 1800 + "食堂と中庭と階段と廊下。"
    assert len(text.encode()) > 49_149
    tokens = tag([text], tagger)
    assert len(keyword_table(tokens, 5)["corrected"][0]) == 5
    assert len(keyword_table(tokens, 50)["corrected"][0]) == 8


@pytest.mark.parametrize("text", ["㌖" * 5000, "İ" * 24_000, "--あ" * 12_000], ids=range(3))
def test_texts_that_normalisation_grows(text):
    surfaces = tag([text], "dictionary")["surface"][0].as_py()
    assert "".join(surfaces) == unicodedata.normalize("NFKC", text)


@given(st.text("宿。、 a😀㌖é", min_size=1, max_size=12), st.integers(1, 4000))
def test_pieces_fit_and_lose_nothing(unit, repeats):
    pieces = list(morphemes.pieces(unit * repeats))
    assert "".join(pieces) == unicodedata.normalize("NFKC", unit * repeats)
    assert all(0 < len(piece.encode()) <= morphemes.PIECE_BYTES for piece in pieces)


def test_pieces_end_with_a_sentence():
    assert {piece[-1] for piece in morphemes.pieces("朝は、粥でした。" * 2001)} == {"。"}


def test_an_error_in_sudachi_carries_no_text(monkeypatch):
    monkeypatch.setattr(morphemes, "PIECE_BYTES", 10**6)
    text = "秘密" * 20_000
    with pytest.raises(DptextError) as caught:
        tag([text], "dictionary")
    assert caught.value.__context__ is None
    assert "秘密" not in "".join(traceback.format_exception(caught.value))


def test_dictionary_tagger_tells_auxiliaries_from_verbs():
    tokens = tag(["散歩する", "昼寝をする"], "dictionary")
    assert tokens["pos"].to_pylist() == [["NOUN", "AUX"], ["NOUN", "ADP", "VERB"]]


def test_unknown_tagger():
    with pytest.raises(DptextError, match="ginza or dictionary"):
        tag([], "mecab")


def test_dictionary_tagger_mostly_agrees_with_ginza_on_jalan(jalan_dir):
    lines = (jalan_dir / "pn.tsv").read_text(encoding="utf-8").splitlines()[:400]
    texts = [line.split("\t")[2] for line in lines]
    tokens = pa.concat_tables([tag(texts, "ginza"), tag(texts, "dictionary")])
    words = keyword_table(tokens, 5)["corrected"].to_pylist()
    assert np.mean([a == b for a, b in zip(words[:400], words[400:], strict=True)]) > 0.9
