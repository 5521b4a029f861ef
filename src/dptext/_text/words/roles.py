"""The role that each type of token can play in a chunk."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from dptext._text.tokens.morphemes import split
from dptext._text.words.inflection import is_potential
from dptext._text.words.spelling import is_mimetic, written_form
from dptext._text.words.word_lists import word_set, written_as


class Role(IntEnum):
    STOP = auto()  # ends a sentence
    PAUSE = auto()  # a comma or a space
    PREFIX = auto()
    NOUN = auto()
    LATIN = auto()  # a noun that may take a number: PS5
    KATAKANA = auto()  # a noun that joins another such: オート, ロック
    STEM = auto()  # a noun that may be a verb after all: 読み in 読み辛い
    NOUN_SUFFIX = auto()  # a noun by itself, a suffix after another noun
    COUNTER = auto()  # a noun by itself, a suffix after a number
    SUFFIX = auto()
    NUMBER = auto()
    VERB = auto()
    NAME = auto()  # a word of the user's, which takes no suffix
    OTHER_WORD = auto()
    AFTER_TE = auto()  # a verb by itself, grammar after て
    AFTER_STEM = auto()  # a word by itself, grammar after a verb's stem
    GRAMMAR = auto()
    TE = auto()
    CONJUNCTION = auto()  # a particle that ends a clause
    LIGHT = auto()  # a light verb or formal noun
    SKIPPED = auto()  # read as if it were not there


_NOUNS = frozenset(role for role in Role if Role.NOUN <= role <= Role.SUFFIX)
_WORDS = frozenset(role for role in Role if Role.NOUN <= role <= Role.AFTER_STEM)
_UNPUNCTUATED = frozenset(Role) - {Role.STOP, Role.PAUSE}
_GRAMMAR = (Role.GRAMMAR, Role.TE, Role.CONJUNCTION, Role.LIGHT)
# The roles after which a token of each role carries on a chunk. Any word also does after a prefix.
_JOINS_AFTER = {
    Role.STOP: frozenset(Role),
    Role.PAUSE: frozenset(Role),
    Role.SUFFIX: _WORDS | {Role.GRAMMAR, Role.LIGHT},
    Role.NOUN_SUFFIX: _NOUNS | {Role.NUMBER},
    Role.COUNTER: frozenset({Role.NUMBER}),
    Role.NUMBER: frozenset({Role.NUMBER, Role.LATIN}),
    Role.KATAKANA: frozenset({Role.KATAKANA}),
    Role.AFTER_TE: frozenset({Role.TE}),
    Role.AFTER_STEM: frozenset({Role.VERB, Role.STEM}),
} | dict.fromkeys(_GRAMMAR, _UNPUNCTUATED)
JOINS_AFTER = {role: _JOINS_AFTER.get(role, frozenset()) | {Role.PREFIX} for role in Role}

# A personal name holds a noun's place in its sentence, and gives no term.
NAME_TAG = "人名"

_TRANSPARENT = ("」", "』", "”", "】", "ー", "っ", "ッ")
_KATAKANA = re.compile("[ァ-ヺ][ァ-ヺー]+")
_STEM = re.compile(".?[一-龥][いきぎしちびみりえけげせてべめれ]")


class Token:
    """A type of token. Each is made once and compared by identity, which is quick to hash."""

    __slots__ = ("is_fixed", "is_potential", "lemma", "normal", "role", "surface", "tag")

    def __init__(self, surface: str, lemma: str, normal: str, tag: str) -> None:
        normal = written_as("spellings.normal_forms").get(normal, normal)
        self.surface, self.lemma, self.normal, self.tag = surface, lemma, normal, tag
        self.is_potential = tag.startswith("動詞") and is_potential(lemma, normal)
        self.is_fixed = False  # an expression, whose `normal` is its written form
        self.role = _role(surface, lemma, normal, tag)

    @property
    def written(self) -> str:
        if self.is_fixed:
            return self.normal
        return written_form(self.normal if self.is_potential else self.lemma, self.normal, self.tag)


def _role(surface: str, lemma: str, normal: str, tag: str) -> Role:
    if tag == NAME_TAG:
        return Role.NOUN
    if tag == "補助記号-読点" or surface in (" ", "・"):
        return Role.PAUSE
    if surface in _TRANSPARENT:
        return Role.GRAMMAR
    if tag.startswith(("補助記号", "空白")):
        return Role.STOP
    if tag == "接頭辞" or surface in word_set("affixes.negating_prefixes") or surface == "大":
        return Role.PREFIX
    if tag == "助詞-接続助詞":
        return Role.TE if normal in ("て", "で", "ちゃ") else Role.CONJUNCTION
    if tag.startswith(("助詞", "助動詞")) or tag.endswith("助動詞語幹"):
        return Role.GRAMMAR
    if tag.startswith("接尾辞"):
        return Role.SUFFIX
    if normal in word_set("affixes.light") or lemma in ("いける", "しれる"):
        return Role.LIGHT
    if tag.startswith(("名詞", "記号", "形状詞")):
        return _noun_role(surface, normal, tag)
    if tag.startswith(("動詞", "形容詞")):
        if normal in word_set("affixes.after_te"):
            return Role.AFTER_TE
        if normal in word_set("affixes.after_stem"):
            return Role.AFTER_STEM
    # The dictionary also takes the よく of 接客もよく for an adverb.
    if tag == "副詞" and surface != "よく":
        word = written_form(lemma, normal, tag)
        is_picture = (is_mimetic(word) or _KATAKANA.fullmatch(word)) and word not in word_set(
            "filler"
        )
        return Role.OTHER_WORD if is_picture or word in word_set("adverbs") else Role.SKIPPED
    return Role.VERB if tag.startswith("動詞") else Role.OTHER_WORD


def _noun_role(surface: str, normal: str, tag: str) -> Role:
    if tag == "名詞-数詞":
        return Role.NUMBER
    if normal in word_set("affixes.suffixes") or normal in word_set("affixes.dropped_suffixes"):
        return Role.NOUN_SUFFIX
    if "助数詞" in tag and not (
        len(surface) == 1 and tag.endswith("助数詞可能") and surface >= "一"
    ):
        return Role.COUNTER
    if "副詞可能" in tag:
        return Role.OTHER_WORD
    if "形状詞" not in tag:
        if len(surface) == 1 and tag.startswith("名詞-普通名詞") and surface >= "一":
            return Role.NOUN_SUFFIX
        if _KATAKANA.fullmatch(surface) and tag.startswith("名詞"):
            return Role.KATAKANA
        if _STEM.fullmatch(surface):
            return Role.STEM
    return Role.LATIN if surface.isascii() else Role.NOUN


token_of = lru_cache(maxsize=2**16)(Token)
SPACE, BREAK = (Token(blank, blank, blank, "空白") for blank in " \n")


def tokens_of(text: str) -> list[Token]:
    """For one short text. Reviews come by way of a token table."""
    return [token_of(*found) for found in split(text)]
