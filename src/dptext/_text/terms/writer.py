"""Words to terms: filler left out, and the user's rules applied."""

from collections.abc import Iterable

from dptext._text.names.finding import looks_like_name
from dptext._text.terms.stop_words import StopWords, with_their_parts
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.terms import is_filler, is_one_word, last_word, part_of_speech, words_of
from dptext._text.words.expressions import Expressions
from dptext._text.words.inflection import ADJECTIVES, PLAIN, VERBS, Kind
from dptext._text.words.links import Link
from dptext._text.words.respelling import respelt
from dptext._text.words.spelling import is_mimetic
from dptext._text.words.tails import Tail
from dptext._text.words.word import Mood, Word
from dptext._text.words.word_lists import word_set

_AS_A_THING = (Link.SUBJECT, Link.TOPIC, Link.OBJECT, Link.OF)  # 安全を守る
_QUALITY_ENDINGS = ("感", "性", "さ", "力", "み", "気")


def possible_names(words: Iterable[str], rules: TermRules | None) -> list[str]:
    """Those of some released words that may be personal names, and that the user did not list."""
    rules = rules or TermRules()
    listed = {*rules.keep_together, *(name for name, _ in rules.synonyms)}
    return [word for word in words if word not in listed and _holds_a_name(word)]


def still_allowed(words: Iterable[str], rules: TermRules | None) -> list[str]:
    """Of the words that earlier editions released, those that a new edition may repeat.

    Whatever may be a name, or has anything to do with a stop word, has to be selected anew.
    """
    words = list(words)
    entries = with_their_parts(rules.stop_words if rules else ())
    pieces = {*entries, *(word.base for entry in entries for word in words_of(entry))}
    stop_words = StopWords(pieces)

    def is_stopped(term: str) -> bool:
        word = last_word(term)
        is_listed = term in stop_words or (word is not None and word.base in stop_words)
        return is_listed or any(piece in term for piece in pieces)

    names = set(possible_names(words, rules))
    return [word for word in words if word not in names and not is_stopped(word)]


def _holds_a_name(term: str) -> bool:
    """A term may have an ending: 田中がいない."""
    word = last_word(term)
    has_ending = word is not None and word.ending != PLAIN
    return looks_like_name(term) or (word is not None and has_ending and looks_like_name(word.base))


def unjudged(word: Word, terms: tuple[str, ...]) -> tuple[str, ...]:
    """The terms of a word that is not stated, without its own if that would read as a judgement."""
    if word.ending == PLAIN:
        return () if _is_judgement(word) else terms
    is_told = word.mood is Mood.QUOTED and word.kind in VERBS  # できないと言われた did happen
    return terms if is_told else terms[:-1]


def _is_judgement(word: Word) -> bool:
    """広い is one in 広い駐車場がほしい. 増やす in 増やしてほしい is what is asked for."""
    if word.base in word_set("context.requested") or word.base in word_set("context.wishing"):
        return False
    if word.base in word_set("phrases.opinions") or word.base in word_set("phrases.feelings"):
        return True
    if word.kind in VERBS:
        return word.mood is not Mood.WISHED and word.base not in word_set("phrases.actions")
    if word.kind in ADJECTIVES or is_mimetic(word.base):
        return word.tail is Tail.DENIAL or word.link not in _AS_A_THING
    return word.tail is Tail.DENIAL  # 古さを感じさせない


class TermWriter:
    """Gives each word its terms under one set of rules."""

    def __init__(self, rules: TermRules, is_first_revision: bool = False) -> None:
        self._is_first_revision = is_first_revision
        synonyms = [word for pair in rules.synonyms for word in pair]
        stop_words = with_their_parts(rules.stop_words)
        kept = Expressions(rules.keep_together, self.spelt)
        # An entry that would fall into several words, or none, has to be found as a whole.
        whole = [
            word for word in (*stop_words, *synonyms) if not is_one_word(self.spelt(word), kept)
        ]
        if not is_first_revision:  # A name that the user listed is no longer left out.
            whole += filter(looks_like_name, synonyms)
        self.expressions = Expressions([*whole, *rules.keep_together], self.spelt)
        self._parts_of_speech = frozenset(rules.parts_of_speech)
        self._stop_words = StopWords(stop_words + self._terms_of(stop_words))
        self._kept_together = set(self._terms_of(rules.keep_together))
        self._name_of: dict[str, str] = {}  # each synonym's term, with the name to write for it
        self._word_of: dict[str, Word] = {}  # the same as words, so that endings can carry over
        for name, _ in rules.synonyms:
            self._add_synonym(name, name)
        for name, synonym in rules.synonyms:
            self._add_synonym(name, synonym)

    def spelt(self, entry: str) -> str:
        """An entry of the user's, as it will stand in a review: としょかん has become 図書館."""
        if self._is_first_revision:
            return entry
        plain = respelt(entry)
        return plain if any(map(str.isalnum, plain)) else entry  # An entry may be in English.

    def _add_synonym(self, name: str, synonym: str) -> None:
        word, chosen = self._entry(synonym), self._entry(name)
        if word and chosen:
            self._name_of[word.term] = name
            if word.ending == chosen.ending == PLAIN:
                self._word_of[word.base] = chosen

    def _entry(self, text: str) -> Word | None:
        """An entry of one of the user's lists, read as a word."""
        words = words_of(self.spelt(text), self.expressions)
        return words[-1] if words else None

    def _terms_of(self, entries: Iterable[str]) -> list[str]:
        return [word.term for word in map(self._entry, entries) if word]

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
            if thing:
                return (thing, own) if own else (thing,)
            if self._stop_words:  # Stopping 窓 stops 窓がない.
                return ()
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
        if term != word.term and (chosen := self._entry(term)):
            forms.append(chosen.term)
        return any(form in self._stop_words for form in forms)

    def _term(self, word: Word) -> str:
        own, term = word.term, self.renamed(word)
        is_empty = is_filler(word) or (not self._is_first_revision and word.is_fragment)
        if is_empty and own not in self._kept_together and own not in self._name_of:
            return ""
        if self._stop_words and self._is_stopped(word, term):
            return ""
        is_filtered = len(self._parts_of_speech) < 4
        return "" if is_filtered and part_of_speech(term) not in self._parts_of_speech else term
