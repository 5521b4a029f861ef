"""A term or a list's entry, read by itself: its words and its part of speech."""

from functools import cache, lru_cache

from dptext._text.words.chunks import chunks_of
from dptext._text.words.expressions import Expressions
from dptext._text.words.inflection import ADJECTIVES, PLAIN, U_ROW, VERBS, Kind
from dptext._text.words.roles import Role, tokens_of
from dptext._text.words.word import Word, read_word
from dptext._text.words.word_lists import word_set

_ADJECTIVE_ENDINGS = ("にくい", "やすい", "がたい", "がない", "がいない", "でない", "たくない")


@cache
def _built_in_expressions() -> Expressions:
    return Expressions()


def words_of(text: str, expressions: Expressions | None = None) -> list[Word]:
    """The words of one short text, filler included."""
    tokens = tokens_of(text)
    # Alone, the noun 眺め passes for a verb.
    if tokens and tokens[-1].tag.startswith("動詞") and tokens[-1].surface != tokens[-1].lemma:
        as_noun = tokens_of(f"その{text}が")[1:-1]
        if "".join(token.surface for token in as_noun) == "".join(
            token.surface for token in tokens
        ):
            tokens = as_noun
    chunks = chunks_of((expressions or _built_in_expressions()).merge(tokens))
    return [word for word in map(read_word, chunks) if word.base]


def has_number(text: str) -> bool:
    return any(token.role is Role.NUMBER for token in tokens_of(text))


def is_one_word(text: str, expressions: Expressions | None = None) -> bool:
    """Whether a text gives one term, whole. 100円ショップ does not: it gives ショップ."""
    return " " not in text and not has_number(text) and len(words_of(text, expressions)) == 1


@lru_cache(maxsize=2**16)
def last_word(term: str) -> Word | None:
    """A term read again by itself, so that what is said of it depends on no review."""
    words = words_of(term)
    return words[-1] if words else None


def part_of_speech(term: str) -> str:
    """One of "noun", "verb", "adjective" and "adverb"."""
    word = last_word(term)
    if word is None:
        return "noun"
    if word.kind in ADJECTIVES or term.endswith(_ADJECTIVE_ENDINGS):
        return "adjective"
    if word.kind in VERBS:
        # A stem alone, such as 眺め or 支払い, is a noun.
        is_inflected = term[-1] in U_ROW or (term[-1] == "い" and word.ending != PLAIN)
        return "verb" if is_inflected else "noun"
    if word.ending != PLAIN:
        return "adjective"
    return "adverb" if word.kind is Kind.ADVERB else "noun"


def is_filler(word: Word) -> bool:
    filler = word_set("filler")
    if word.term in word_set("weak"):
        return True
    return word.base in filler or word.base.removesuffix("する") in filler or word.term in filler
