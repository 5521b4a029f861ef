"""What a token, seen alone, says about personal names."""

import re
from functools import lru_cache
from typing import NamedTuple

from dptext._text.names.spelling import name_list, name_words, sounds_like_name, usual_kanji
from dptext._text.tokens.morphemes import dictionary_tags

_SURNAME = "名詞-固有名詞-人名-姓"
_FOREIGN_NAME = "名詞-固有名詞-人名-一般"
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_KATAKANA_OR_LATIN = re.compile("[ァ-ヺー]+|[A-Za-zÀ-ž]+")
# One character of a name that the dictionary lacks: a kanji, its variation selector, an initial.
_PIECE = re.compile(
    "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef々ヶノーA-Z]"
)


class Clue(NamedTuple):
    surface: str
    is_name: bool  # wherever it stands
    is_common_surname: bool  # a name, unless it is used of a place: 岡田
    may_be_surname: bool  # it is one beside a title: 千葉, 森
    is_noun: bool  # and not listed as ordinary
    is_proper: bool
    is_piece: bool  # a single character that may be part of a longer name
    is_fragment: bool  # with the next such token it may spell a name: もり and かわ
    is_honorific: bool
    is_title: bool
    is_leading_title: bool

    @property
    def is_worth_a_look(self) -> bool:
        """Whether a name may be at this token, or next to it."""
        return (
            self.is_name
            or self.is_common_surname
            or self.may_be_surname
            or self.is_honorific
            or self.surface == "ん"
            or self.is_title
            or self.is_leading_title
        )


@lru_cache(maxsize=2**16)
def clue_of(surface: str, tag: str) -> Clue:
    """`tag` is the part of speech that Sudachi gave the token where it stands."""
    is_title = surface in name_words("titles")
    is_ordinary = is_title or surface in name_words("ordinary")
    is_honorific = _is_honorific(surface, tag)
    is_noun = tag.startswith(("名詞", "記号")) and not is_ordinary and not is_honorific
    is_piece = bool(_PIECE.fullmatch(surface)) and not is_ordinary and not is_honorific
    is_proper = is_noun and tag.startswith("名詞-固有名詞")
    usual = usual_kanji(surface)
    is_rare_variant = is_piece and usual != surface
    is_mostly_surname = usual in name_list("surnames.txt") or usual in name_words("common_surnames")
    is_mostly_thing = usual in name_words("surnames_that_are_nouns")
    return Clue(
        surface,
        is_name=is_rare_variant or (is_noun and _is_name(surface, tag)),
        is_common_surname=is_mostly_surname and not is_mostly_thing,
        may_be_surname=is_mostly_thing or (is_proper and _SURNAME in dictionary_tags(surface)),
        is_noun=is_noun,
        is_proper=is_proper,
        is_piece=is_piece,
        is_fragment=is_noun and len(surface) < 4 and is_kana(surface),
        is_honorific=is_honorific,
        is_title=is_title,
        is_leading_title=surface in name_words("leading_titles"),
    )


def is_kana(word: str) -> bool:
    return bool(_KANA.fullmatch(word))


@lru_cache(maxsize=2**12)
def is_unlisted_name(word: str) -> bool:
    """Whether a word that the dictionary lacks is another way to write a name: 髙橋, モリカワ."""
    is_respelt = (
        is_kana(word) or bool(_KATAKANA_OR_LATIN.fullmatch(word)) or usual_kanji(word) != word
    )
    if not is_respelt or dictionary_tags(word):
        return False
    if sounds_like_name(word) or is_listed_as_name(usual_kanji(word)):
        return True
    # The dictionary reads an unknown run of letters as one word: YamadaTaro, タナカサン.
    cuts = range(3, min(len(word) - 2, 12))
    if word.isascii() and any(
        sounds_like_name(word[:cut]) and sounds_like_name(word[cut:]) for cut in cuts
    ):
        return True
    return any(
        word.endswith(ending) and sounds_like_name(word.removesuffix(ending))
        for key in ("honorifics", "familiar_honorifics", "titles")
        for ending in name_words(key)
    )


def may_be_name(token: Clue) -> bool:
    """Whether the token is a name if an honorific follows: 東 and マイク are, 店員 is not."""
    if token.is_piece or token.is_proper:
        return True
    word = token.surface
    if not word.isalpha() or token.is_title or token.is_honorific:
        return False
    return not dictionary_tags(word) or is_listed_as_name(word) or sounds_like_name(word)


def is_listed_as_name(word: str) -> bool:
    return any("人名" in tag for tag in dictionary_tags(word))


def is_listed_as_thing(word: str) -> bool:
    return any("固有名詞" not in tag for tag in dictionary_tags(word))


def _is_honorific(surface: str, tag: str) -> bool:
    if tag.endswith("助動詞語幹"):  # the 様 of 旅館の様な
        return False
    return surface in name_words("honorifics") or surface in name_words("familiar_honorifics")


def _is_name(surface: str, tag: str) -> bool:
    is_phonetic = bool(_KATAKANA_OR_LATIN.fullmatch(surface))
    if tag == _FOREIGN_NAME and is_phonetic:
        return not is_listed_as_thing(surface)  # マイク and ミラー are mostly things
    if "人名" in tag:
        return True
    if "固有名詞" not in tag:
        return is_unlisted_name(surface)
    if is_phonetic:  # スズキ may be a maker and フクイ a place, but both are people too
        return sounds_like_name(surface) and not (surface.isascii() and len(surface) < 4)
    return "地名" not in tag and _SURNAME in dictionary_tags(usual_kanji(surface))
