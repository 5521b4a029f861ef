import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dptext._errors import DptextError
from dptext._text.article.selection import keyword_table
from dptext._text.tagging import tag
from dptext._text.tokens.lexicon import find_rows


def select(text, column, limit=5):
    return keyword_table(tag([text], "ginza"), limit)[column][0].as_py()


def test_article_drops_short_words_and_splits_others_past_the_limit():
    assert select("駅と宿と温泉", "article") == ["温泉"]
    assert select("Wi-Fiです", "article", limit=1) == ["wi", "fi"]


def test_article_keeps_only_the_last_word_without_a_vector():
    assert select("狭かったし、暗かった。", "article") == ["暗い"]


def test_article_can_count_a_lemma_twice():
    assert select("狭い廊下は本当に狭かった。", "article").count("狭い") == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("駅と宿とWi-Fi", {"駅", "宿", "Wi-Fi"}),
        ("狭かったし、暗かったし、狭い。", {"狭い", "暗い"}),
        ("お部屋でご主人が待っている", {"部屋", "主人", "待つ"}),
        ("猫がいる", {"猫", "いる"}),
        ("豪華ではありません", {"豪華"}),
        ("食べ始めた", {"食べる"}),
    ],
)
def test_corrected_words(text, expected):
    assert sorted(select(text, "corrected")) == sorted(expected)


@pytest.mark.parametrize(
    "face", ["😀", "👍🏻", "♨️", "㊗️", "(^o^)", "(o^^o)", "m(_ _)m", "(´・ω・`)", "(゚Д゚)ノ", "~"]
)
def test_faces_are_not_words(face):
    assert select(f"最高です{face}", "corrected") == ["最高"]


def test_corrected_drops_the_least_similar_word_first():
    assert "税金" not in select("税金と味噌汁と焼き魚と納豆と漬物と卵焼き", "corrected")


def test_words_without_a_vector_come_last_in_code_point_order():
    words = select("zzqxvとqqzvkと鯛", "corrected")
    assert words[0] == "鯛"
    assert (find_rows(words[1:]) == -1).all()
    assert len(words) > 2
    assert words[1:] == sorted(words[1:])


def test_vector_rows_cover_every_token_by_lemma():
    assert select("枕が狭かった", "vector_rows") == find_rows(["枕", "が", "狭い", "た"]).tolist()


def test_vector_rows_fall_back_to_the_normalised_form_and_skip_unknown_words():
    assert find_rows(["硬い"]).tolist() == [-1]
    assert select("zzqxvが硬い", "vector_rows") == find_rows(["が", "固い"]).tolist()


WORDS = ["宿", "お", "風呂", "狭かっ", "た", "て", "いる", "。", " ", "Wi-Fi", "😀", "する"]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=30).map("".join)


@given(st.lists(texts, max_size=5), st.integers(1, 6))
def test_a_review_gives_at_most_limit_distinct_words(reviews, limit):
    tokens = tag(reviews, "dictionary")
    every = keyword_table(tokens, 1000)["corrected"].to_pylist()
    assert len(every) == len(reviews)
    assert all(len(set(words)) == len(words) for words in every)
    assert keyword_table(tokens, limit)["corrected"].to_pylist() == [w[:limit] for w in every]


def test_slices_and_chunks_make_no_difference(corpus):
    tokens = tag(corpus, "dictionary")
    whole = keyword_table(tokens, 2)
    rejoined = pa.concat_tables([tokens[:7], tokens[7:7], tokens[7:]])
    assert keyword_table(rejoined, 2) == whole
    assert keyword_table(tokens[4321:], 2) == whole[4321:]


def test_methods_choose_the_columns():
    tokens = tag(["宿"], "dictionary")
    assert keyword_table(tokens, 5).column_names == ["article", "corrected", "vector_rows"]
    assert keyword_table(tokens, 5, ["corrected"]).column_names == ["corrected", "vector_rows"]
    with pytest.raises(DptextError, match="no method 'other'"):
        keyword_table(tokens, 5, ["other"])
    with pytest.raises(DptextError, match="1 or more"):
        keyword_table(tokens, 0)
