"""Stop words, matched in every spelling."""

import re
from collections.abc import Iterable

from dptext._text.names.spelling import sound_of, usual_kanji
from dptext._text.tokens.morphemes import dictionary_entries, dictionary_tags, split
from dptext._text.words.expressions import fold
from dptext._text.words.spelling import HIRAGANA_OF

_SPACE_IN_JAPANESE = re.compile(r"(?<=[^ -~]) (?=[^ -~])")


def with_their_parts(entries: Iterable[str]) -> list[str]:
    """Each entry, and its parts if it is a full name or Japanese words with spaces between."""
    found = []
    for entry in entries:
        found += [entry, *_SPACE_IN_JAPANESE.split(entry)]
        tokens = split(usual_kanji(entry))
        if any("人名" in tag for _, _, _, tag in tokens):
            found += [surface for surface, _, _, tag in tokens if "固有名詞" in tag]
    return list(dict.fromkeys(found))


class StopWords:
    """A set of terms that also holds their other spellings.

    Width, case, the kind of kana and variant kanji never matter. A proper noun is also stopped by
    its reading: 福井, ふくい and Fukui stop one another. Other words are not, since many sound
    alike, and the dictionary has merged their spellings already.
    """

    def __init__(self, terms: Iterable[str]) -> None:
        terms = list(terms)
        self._spellings = set(map(plain_spelling, terms))
        self._typed_sounds = set(map(sound_of, terms)) - {""}
        self._sounds = self._typed_sounds.union(*map(_readings, terms))

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def __contains__(self, term: str) -> bool:
        if plain_spelling(term) in self._spellings:
            return True
        if sound := sound_of(term):
            return sound in self._sounds and _is_proper_or_unknown(term)
        return not self._typed_sounds.isdisjoint(_readings(term)) and _is_proper_or_unknown(term)


def plain_spelling(term: str) -> str:
    return usual_kanji(fold(term)).translate(HIRAGANA_OF)


def _readings(term: str) -> set[str]:
    return {sound_of(entry.reading) for entry in dictionary_entries(usual_kanji(term))} - {""}


def _is_proper_or_unknown(term: str) -> bool:
    tags = dictionary_tags(usual_kanji(term))
    return not tags or any("固有名詞" in tag for tag in tags)
