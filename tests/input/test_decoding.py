import pytest

from dptext._errors import DptextError
from dptext._input.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc-jp", "utf-16"])
@pytest.mark.parametrize("text", ["", "田中\n", "ひろい宿", "スポーツの催しで子供が楽しめた,1\n"])
def test_even_a_few_words_are_read_rightly(text, encoding):
    assert decode(text.encode(encoding), "a.txt").text == text


def test_windows_characters_are_read_and_the_encoding_is_named():
    assert decode("①髙橋さん".encode("cp932"), "a.txt") == ("①髙橋さん", "CP932")


def test_what_the_text_says_of_its_encoding_has_no_effect():
    text = "charset=cp932 ひろい宿" + "(*ﾟ▽ﾟ)ﾉ†‡§¶" * 6
    assert decode(text.encode(), "a.txt") == (text, "UTF-8")


def test_two_encodings_in_one_file_are_refused():
    with pytest.raises(DptextError, match=r"a\.txt: .*several encodings\. Save it as UTF-8"):
        decode("部屋が広い。\n".encode() + "部屋が狭い。\n".encode("cp932"), "a.txt")
