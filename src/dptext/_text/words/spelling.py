"""The one written form of a word, from the public dictionary and the built-in lists alone."""

import re
from functools import cache, lru_cache

from dptext._text.tokens.morphemes import dictionary_entries
from dptext._text.words.inflection import Kind
from dptext._text.words.word_lists import word_set, written_as

HIRAGANA_OF = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
KATAKANA_OF = {hiragana: katakana for katakana, hiragana in HIRAGANA_OF.items()}
_HIRAGANA = re.compile("[ぁ-ゖ]")
_DOUBLED = re.compile(r"([ぁ-ゖ]{2,3})\1")
_MIMETIC = re.compile(r"([ぁ-ゖァ-ー]{2,3})\1|[ぁ-ゖ][ゃゅょ]?[っん][ぁ-ゖ][ゃゅょ]?り")
_KANJI = re.compile("[\u3400-\u9fff]")
_FIRST_RARE_KANJI = b"\xd0"  # JIS level 2 starts here in EUC-JP
_LONG_VOWEL = re.compile("(?<=..[テデ]ィ)ー$")
_TEA = ("ブティー", "クティー", "ンティー", "スティー")


@lru_cache(maxsize=2**15)
def written_form(lemma: str, normal: str, tag: str) -> str:
    listed = written_as("spellings.words")
    if found := listed.get(lemma) or listed.get(normal):
        return found
    if tag.startswith("名詞-固有名詞"):
        return normal
    if _DOUBLED.fullmatch(normal) and not tag.startswith("名詞-普通名詞-一般"):
        return normal.translate(KATAKANA_OF)
    parts, endings = written_as("spellings.parts"), written_as("spellings.endings")
    word = _any_of("spellings.parts").sub(lambda part: parts[part[0]], normal)
    ending = _any_of("spellings.endings", "$").search(word, 2)
    if ending and _reading(normal).endswith(endings[ending[0]]):
        word = word[: ending.start()] + endings[ending[0]]
    if word.startswith("御") and len(word) > 1 and _reading(normal)[0] in "おご":
        word = _reading(normal)[0] + word[1:]
    if _HIRAGANA.search(normal) and any(map(_is_rare, _KANJI.findall(word))):
        return _reading(normal)
    if word.endswith("さん") and len(word) > 3 and _KANJI.fullmatch(word[-3]):
        return word.removesuffix("さん")
    return word if word.endswith(_TEA) else _LONG_VOWEL.sub("", word)


@lru_cache(maxsize=2**13)
def verb_kind(verb: str) -> Kind:
    """How a verb in its dictionary form inflects."""
    if not verb.endswith("る"):
        return Kind.GODAN
    if verb.endswith("来る"):
        return Kind.KURU
    # A compound that the dictionary lacks inflects as its last verb does.
    for start in range(len(verb) - 1):
        last = verb[start:]
        for entry in sorted(dictionary_entries(last), key=lambda entry: entry.normal != last):
            if entry.inflection == "サ行変格" and verb.endswith("する"):
                return Kind.SURU
            if entry.inflection.startswith(("上一段", "下一段", "五段")):
                return Kind.GODAN if entry.inflection.startswith("五段") else Kind.ICHIDAN
    return Kind.GODAN


@lru_cache(maxsize=2**10)
def adjective_of(word: str) -> str | None:
    """広め and 固目 are milder ways to say 広い and 固い."""
    adjective = word[:-1] + "い"
    entries = dictionary_entries(adjective) if word.endswith(("め", "目")) else []
    normal = next((entry.normal for entry in entries if entry.inflection == "形容詞"), None)
    return normal and written_form(adjective, normal, "形容詞")


def is_mimetic(word: str) -> bool:
    """Whether a word is shaped like サクサク or ゆったり."""
    return bool(_MIMETIC.fullmatch(word))


@cache
def _any_of(name: str, suffix: str = "") -> re.Pattern[str]:
    unusual = (spelling for spelling, usual in written_as(name).items() if spelling != usual)
    return re.compile(f"(?:{'|'.join(unusual)}){suffix}")


def _reading(word: str) -> str:
    readings = (entry.reading for entry in dictionary_entries(word) if entry.normal == word)
    return next(readings, word).translate(HIRAGANA_OF)


def _is_rare(kanji: str) -> bool:
    code = kanji.encode("euc_jp", errors="ignore")
    is_second_level = len(code) != 2 or code >= _FIRST_RARE_KANJI
    return is_second_level and kanji not in word_set("spellings.familiar_kanji")
