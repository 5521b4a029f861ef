"""The user's stop words, words to keep together, synonyms and parts of speech."""

from dataclasses import dataclass
from typing import Any, Self, get_args

from dptext._errors import DptextError
from dptext._text.terms.term_settings import PartOfSpeech, TermSettings
from dptext._text.terms.terms import is_one_word, words_of
from dptext._text.terms.word_files import ListedWord, WordGroup, read_groups, read_words


@dataclass(frozen=True)
class TermRules:
    """Sorted, so that the order of a list changes no record."""

    stop_words: tuple[str, ...] = ()
    keep_together: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()  # a name, and a word to write as that name
    parts_of_speech: tuple[str, ...] = tuple(sorted(get_args(PartOfSpeech)))

    def record(self) -> dict[str, Any]:
        synonyms: dict[str, list[str]] = {}
        for name, word in self.synonyms:
            synonyms.setdefault(name, []).append(word)
        return {
            "stop_words": list(self.stop_words),
            "keep_together": list(self.keep_together),
            "synonyms": synonyms,
            "parts_of_speech": list(self.parts_of_speech),
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        pairs = ((name, word) for name, words in record["synonyms"].items() for word in words)
        return cls(
            tuple(record["stop_words"]),
            tuple(record["keep_together"]),
            tuple(sorted(pairs)),
            tuple(record["parts_of_speech"]),
        )


def load_term_rules(settings: TermSettings) -> TermRules:
    groups = read_groups(settings.synonyms, "terms.synonyms")
    _check_one_name_each(groups)
    return TermRules(
        _sorted_words(read_words(settings.stop_words, "terms.stop_words")),
        _sorted_words(read_words(settings.keep_together, "terms.keep_together")),
        tuple(sorted({(name.text, word.text) for name, words in groups for word in words})),
        tuple(sorted(set(settings.parts_of_speech))),
    )


def _sorted_words(words: list[ListedWord]) -> tuple[str, ...]:
    return tuple(sorted({word.text for word in words}))


def _check_one_name_each(groups: list[WordGroup]) -> None:
    first: dict[str, tuple[str, ListedWord]] = {}
    for name, words in groups:
        for word in (name, *words):
            term = words_of(word.text)[0].term if is_one_word(word.text) else word.text.casefold()
            other_name, other = first.setdefault(term, (name.text, word))
            if other_name != name.text:
                raise DptextError(
                    f"{word.place}: {word.text!r} is already written as {other_name!r} "
                    f"({other.place}). Keep it under one name."
                )
