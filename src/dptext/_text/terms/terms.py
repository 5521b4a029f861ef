"""Words to terms: filler left out, and the user's rules applied."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from dptext._text.terms.chunks import chunks_of
from dptext._text.terms.expressions import Expressions
from dptext._text.terms.inflection import ADJECTIVES, PLAIN, VERBS, Kind
from dptext._text.terms.roles import Role, tokens_of
from dptext._text.terms.word_lists import word_set
from dptext._text.terms.words import Word, read_word

if TYPE_CHECKING:
    from dptext._text.terms.term_rules import TermRules

_ADJECTIVE_ENDINGS = ("にくい", "やすい", "がたい", "がない", "がいない", "でない", "たくない")
_QUALITY_ENDINGS = ("感", "性", "さ", "力", "み", "気")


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
    """100円ショップ is not: as a term, only ショップ is left of it."""
    return " " not in text and not has_number(text) and len(words_of(text, expressions)) == 1


@lru_cache(maxsize=2**16)
def last_word(term: str) -> Word | None:
    """A term read again by itself, so that what is said of it depends on no review."""
    words = words_of(term)
    return words[-1] if words else None


def part_of_speech(term: str) -> str:
    """ "noun", "verb", "adjective" or "adverb"."""
    word = last_word(term)
    if word is None:
        return "noun"
    if word.kind in ADJECTIVES or term.endswith(_ADJECTIVE_ENDINGS):
        return "adjective"
    if word.kind in VERBS:
        # A stem alone, such as 眺め, is a noun.
        return (
            "verb"
            if term.endswith(tuple("うくぐすつぬぶむるい"))
            and (word.ending != PLAIN or term[-1] != "い")
            else "noun"
        )
    if word.ending != PLAIN:
        return "adjective"
    return "adverb" if word.kind is Kind.ADVERB else "noun"


def untouched_by(stop_words: Iterable[str], terms: Iterable[str]) -> Iterator[str]:
    """The terms that have nothing to do with any stop word, or any piece of one."""
    pieces = {piece for text in stop_words for piece in (text, *(w.base for w in words_of(text)))}
    for term in terms:
        word = last_word(term) if pieces else None
        if not any(piece in term for piece in pieces) and not (word and word.base in pieces):
            yield term


def is_filler(word: Word) -> bool:
    filler = word_set("filler")
    if word.term in word_set("weak"):
        return True
    return word.base in filler or word.base.removesuffix("する") in filler or word.term in filler


class TermWriter:
    """Gives each word its terms under one set of rules."""

    def __init__(self, rules: "TermRules") -> None:
        named = [*rules.stop_words, *(word for pair in rules.synonyms for word in pair)]
        kept = Expressions(rules.keep_together)
        # A name that would fall into several words, or none, has to be found as a whole.
        whole = [word for word in named if not is_one_word(word, kept)]
        self.expressions = Expressions([*whole, *rules.keep_together])
        self._parts_of_speech = frozenset(rules.parts_of_speech)
        self._stop_words = {word.term for word in map(self.entry, rules.stop_words) if word}
        self._wanted = {word.term for word in map(self.entry, rules.keep_together) if word}
        self._name_of: dict[str, str] = {}
        self._word_of: dict[str, Word] = {}
        for name, synonym in [*((name, name) for name, _ in rules.synonyms), *rules.synonyms]:
            if (word := self.entry(synonym)) and (chosen := self.entry(name)):
                self._name_of[word.term] = name
                if word.ending == chosen.ending == PLAIN:
                    self._word_of[word.base] = chosen

    def entry(self, text: str) -> Word | None:
        words = words_of(text, self.expressions)
        return words[-1] if words else None

    def terms(self, word: Word) -> tuple[str, ...]:
        """A word's own term comes last. 窓がない also speaks of a 窓, but 不満はない of no 不満."""
        if not word.base:
            return ()
        own = self._term(word)
        if word.ending.negation not in ("がない", "がいない") or word.kind is not Kind.NOUN:
            return (own,) if own else ()
        is_quality = word.base.endswith(_QUALITY_ENDINGS) or any(
            word.base in word_set(name) for name in ("kinds.qualities", "phrases.opinions")
        )
        if not is_quality and word.term not in word_set("filler"):
            thing = self._term(word._replace(ending=PLAIN))
            return tuple(filter(None, (thing, own if thing or not self._stop_words else "")))
        return (own,) if own else ()

    def renamed(self, word: Word) -> str:
        """The term of a word once synonyms are merged."""
        if name := self._name_of.get(word.term):
            return name
        is_noun_with_suru = word.kind is Kind.SURU and word.base[:-2] in self._word_of
        chosen = self._word_of.get(word.base[:-2] if is_noun_with_suru else word.base)
        if chosen is None:
            return word.term
        if chosen.kind in VERBS:
            return word._replace(base=chosen.base, kind=chosen.kind).term
        base = self._name_of[chosen.term] if chosen.kind is not Kind.I_ADJECTIVE else chosen.base
        if word.kind in VERBS and chosen.kind is not Kind.I_ADJECTIVE:
            return word._replace(base=base + "する", kind=Kind.SURU).term
        return word._replace(base=base, kind=chosen.kind).term

    def _is_stopped(self, word: Word, term: str) -> bool:
        """Stopping 使う stops 使える too, but 使えない and 使いにくい say something else."""
        forms = [word.term]
        if not word.ending.negation and not word.ending.degree:
            forms.append(word.base)
        if term != word.term and (chosen := self.entry(term)):
            forms.append(chosen.term)
        return not self._stop_words.isdisjoint(forms)

    def _term(self, word: Word) -> str:
        own, term = word.term, self.renamed(word)
        if is_filler(word) and own not in self._wanted and own not in self._name_of:
            return ""
        if self._stop_words and self._is_stopped(word, term):
            return ""
        is_filtered = len(self._parts_of_speech) < 4
        return "" if is_filtered and part_of_speech(term) not in self._parts_of_speech else term
