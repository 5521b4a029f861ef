"""Text that Sudachi would misread, written again as plain Japanese: せまっ! becomes せまい!"""

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from dptext._text.tokens.morphemes import dictionary_entries, dictionary_tags
from dptext._text.words.spelling import HIRAGANA_OF
from dptext._text.words.word_lists import word_set, written_as

# Zero-width and direction marks, the soft hyphen, and the selectors of a kanji's variant.
_INVISIBLE = (
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe00-\ufe0e\U000e0100-\U000e01ef]"
)
_TRANSLATION_NOTE = r"\((?:Translated by Google|Original|Google ?(?:による|で)?翻訳|原文)\)"
_SENTENCE = re.compile(r"(?:[^。!?\n]|[!?](?=[!-~]))+")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_KANJI = re.compile("[一-龥]")
_LATIN_PROSE = re.compile("[A-Za-zÀ-ž,] [a-z]{2}")  # Names are capitalised: iPhone Pro Max.
_CHINESE = re.compile(
    "[很這們嗎沒您呢吧啊哦喔]|非常好|不錯|乾淨|房間|可以|方便|服務|好吃|喜歡|值得"
)

_DRAWN_OUT = "[ー〜~ぁぃぅぇぉ]{1,20}"
# ぬるーい and すごーく; then せまっ and おいしー, which have lost their い.
_DRAWN_OUT_ADJECTIVE = re.compile(f"(?<=[ぁ-ゖ一-龥]){_DRAWN_OUT}(?=い|く|かっ)")
_CLIPPED_ADJECTIVE = re.compile("(?<=[ぁ-ゖ一-龥])[っッー〜~]{1,20}(?![ぁ-ゖァ-ヺー一-龥0-9〜~])")
_STRESSED_ADJECTIVE = re.compile("([ぁ-ゖ])っ([かさすまば])(?=い)")  # たっかい
_DIALECT_NEGATION = re.compile("(?<=[きりぎみちじ見来居])ー?ひん(?![ぱやしと])")
_LAUGHTER = re.compile(
    r"(?:(?<=[てでいたるぎんは 。、!?\n])草+(?:生え[るた]|不可避)?|大草原不可避|ワロタ|わろた)"
    r"(?=$|[\s。!?wW])"
)
_HIRAGANA_RUN = re.compile("[ぁ-ゖー]{2,}")
_PARTICLES = "がのをにはもへでとやかだ"
_SHORTEST_IN_MIXED_TEXT = 4  # A shorter run of hiragana among kanji is mostly grammar.


def needs_respelling(texts: pa.Array) -> pa.Array:
    """For each text, whether `respelt` may change it. This is far quicker than trying."""
    clues = [
        _INVISIBLE,
        r"(?:^|[。!?\n])[^ぁ-ゖァ-ヺ。!?\n]{3,}(?:$|[。!?\n])|Google|\(原文|\(Original",
        "[ぁ-ゖ一-龥](?:[ー〜~ぁぃぅぇぉ]|[っッ]+(?:$|[^ぁ-ゖァ-ヺ一-龥]))",
        "っ[かさすまば]い|ひん|草|ワロタ|わろた",
        "^[^一-龥]*$",
        *written_as("respelling.casual").keys() - written_as("respelling.casual").values(),
        *(reading for reading in _kanji_of() if len(reading) >= _SHORTEST_IN_MIXED_TEXT),
    ]
    return pc.match_substring_regex(texts, "|".join(clues))


def respelt(text: str) -> str:
    """A review's text, in NFKC, with casual spellings made plain and other languages left out."""
    text = _japanese_only(re.sub(_INVISIBLE, "", text))
    for casual, plain in written_as("respelling.casual").items():
        text = text.replace(casual, plain)
    text = _LAUGHTER.sub("。", text)
    text = _DIALECT_NEGATION.sub("ない", text)
    text = _DRAWN_OUT_ADJECTIVE.sub(_without_drawl, text)
    text = _CLIPPED_ADJECTIVE.sub(_with_ending, text)
    text = _STRESSED_ADJECTIVE.sub(_without_stress, text)
    shortest = _SHORTEST_IN_MIXED_TEXT if _KANJI.search(text) else 2
    return _HIRAGANA_RUN.sub(lambda run: _in_kanji(run[0], shortest), text)


def _japanese_only(text: str) -> str:
    """A sentence with no kana is kept unless it shows itself foreign: 接客最高 is Japanese."""
    text, notes = re.subn(_TRANSLATION_NOTE, "\n", text)
    without_kana = [each for each in _SENTENCE.findall(text) if not _KANA.search(each)]
    has_chinese = any(map(_is_chinese, without_kana))
    has_latin = bool(notes) or any(map(_is_latin_prose, without_kana))

    def kept(sentence: re.Match[str]) -> str:
        if _KANA.search(sentence[0]):
            return sentence[0]
        is_foreign = has_chinese if _KANJI.search(sentence[0]) else has_latin
        return "" if is_foreign else sentence[0]

    return _SENTENCE.sub(kept, text) if has_chinese or has_latin else text


def _is_chinese(sentence: str) -> bool:
    """Simplified characters are those that Japanese Windows cannot write."""
    kanji = "".join(_KANJI.findall(sentence))
    return bool(_CHINESE.search(sentence)) or b"?" in kanji.encode("cp932", errors="replace")


def _is_latin_prose(sentence: str) -> bool:
    return bool(_LATIN_PROSE.search(sentence)) and not _KANJI.search(sentence)


def _ends_in_adjective_stem(found: re.Match[str]) -> bool:
    """Whether what comes just before the match is an adjective without its い."""
    before = found.string[max(found.start() - 6, 0) : found.start()]
    for start in range(len(before)):
        stem = before[start:]
        if stem in word_set("respelling.no_stems") or (len(stem) == 1 and _KANA.match(stem)):
            return False
        if _is_adjective(stem + "い"):
            # The 高 of 最高 is no stem.
            return not (start and _KANJI.match(stem) and dictionary_tags(before[start - 1 :]))
    return False


def _is_adjective(word: str) -> bool:
    return any(entry.inflection == "形容詞" for entry in dictionary_entries(word))


def _without_drawl(found: re.Match[str]) -> str:
    return "" if _ends_in_adjective_stem(found) else found[0]


def _with_ending(found: re.Match[str]) -> str:
    if _ends_in_adjective_stem(found):
        return "い"
    is_after_kanji = _KANJI.match(found.string[found.start() - 1])
    return "" if is_after_kanji and found[0][0] in "っッー" else found[0]


def _without_stress(found: re.Match[str]) -> str:
    plain = found[1] + found[2]
    is_stressed = _is_adjective(plain + "い") and not dictionary_tags(found[0] + "い")
    return plain if is_stressed else found[0]


def _in_kanji(run: str, shortest: int) -> str:
    """A run of hiragana, with each everyday noun that stands between particles in kanji."""
    written, at = "", 0
    while at < len(run):
        may_start = at == 0 or run[at - 1] in _PARTICLES or (at == 1 and run[0] in "おご")
        reading = _reading_at(run, at, shortest) if may_start else ""
        written += _kanji_of()[reading] if reading else run[at]
        at += len(reading) or 1
    return written


def _reading_at(run: str, start: int, shortest: int) -> str:
    for end in range(min(start + 12, len(run)), start + shortest - 1, -1):
        reading = run[start:end]
        # A short reading is too easily the start of another word, unless a clear particle follows.
        followers = _PARTICLES if len(reading) > 2 else "がのをはも"
        is_whole = run[end] in followers if end < len(run) else len(reading) > 2
        if is_whole and reading in _kanji_of():
            return reading
    return ""


@cache
def _kanji_of() -> dict[str, str]:
    """The everyday nouns, by their readings in hiragana."""
    return {
        reading: word
        for reading, word in written_as("respelling.readings").items()
        if reading != word
    } | {word.translate(HIRAGANA_OF): word for word in word_set("respelling.loanwords")}
