"""Which aspects of a list a review mentions."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from dptext._text.names.finding import looks_like_name
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.terms import has_number, words_of
from dptext._text.terms.writer import TermWriter
from dptext._text.tokens.morphemes import dictionary_tags, short_units
from dptext._text.words.expressions import fold
from dptext._text.words.inflection import PLAIN, Kind
from dptext._text.words.roles import Token
from dptext._text.words.word import Word
from dptext._text.words.word_lists import word_set


class Mention(NamedTuple):
    """What one word matches. An aspect is given by its position in the list."""

    keys: frozenset[str] = frozenset()  # what an entry may be to match the word
    aspects: frozenset[int] = frozenset()
    starts_run: bool = False  # an entry of several words may start here


class AspectFinder:
    def __init__(self, aspects: AspectList, writer: TermWriter) -> None:
        self._writer = writer
        self._aspects_of: dict[str, set[int]] = defaultdict(set)
        # Entries of several words, by their first.
        self._runs: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        # Entries that no term stands for, such as numbers and names.
        self._spellings: list[tuple[str, int]] = []
        for aspect, entries in enumerate(aspects.words):
            for entry in entries:
                words = words_of(writer.spelt(entry), writer.expressions)
                keys = [writer.renamed(word) for word in words]
                if not keys or has_number(entry) or (len(entry) > 1 and looks_like_name(entry)):
                    self._spellings.append((fold(entry), aspect))
                elif len(keys) == 1:
                    self._aspects_of[keys[0]].add(aspect)
                else:
                    self._runs[keys[0]].append((keys, aspect))

    def mention(self, word: Word) -> Mention:
        """A compound that no entry matches as a whole counts for the words inside it."""
        if not word.base:
            return Mention()
        keys = self._keys(word)
        aspects = self._listing(keys) or self._listing(self._inner_keys(word))
        return Mention(keys, aspects, any(key in self._runs for key in keys))

    def aspects(self, tokens: list[Token], mentions: list[Mention]) -> list[int]:
        """For the tokens of one review, and the mention of each of its words."""
        found = {aspect for mention in mentions for aspect in mention.aspects}
        if self._spellings:
            text = "".join(fold(token.surface) for token in tokens)
            found.update(aspect for spelling, aspect in self._spellings if spelling in text)
        if any(mention.starts_run for mention in mentions):
            keys = [mention.keys for mention in mentions if mention.keys]
            for start, own in enumerate(keys):
                for run, aspect in (entry for key in own for entry in self._runs.get(key, ())):
                    if _starts_with(keys[start : start + len(run)], run):
                        found.add(aspect)
        return sorted(found)

    def _listing(self, keys: frozenset[str]) -> frozenset[int]:
        return frozenset(aspect for key in keys for aspect in self._aspects_of.get(key, ()))

    def _keys(self, word: Word) -> frozenset[str]:
        """The term, and the word under its ending and affixes: 清掃 for 清掃されない and 未清掃."""
        bases = {word.base, *filter(None, word.parts)}
        negating = word_set("affixes.negating_prefixes")
        bases |= {base[1:] for base in bases if base[0] in negating and len(base) > 2}
        forms = [word, word._replace(ending=word.ending._replace(negation=""))]
        forms += (word._replace(base=base, ending=PLAIN) for base in bases)
        return frozenset(map(self._writer.renamed, forms))

    def _inner_keys(self, word: Word) -> frozenset[str]:
        """残業 and 時間 for 残業時間."""
        if word.kind not in (Kind.NOUN, Kind.SURU) or len(word.base) < 3:
            return frozenset()
        compound = word.base.removesuffix("する")
        units = short_units(compound)
        inner = {"".join(units[start:end]) for start, end in combinations(range(len(units) + 1), 2)}
        # One kanji counts only at the end of a common noun: 音 in 作動音, but not 道 in 北海道.
        is_proper = any("固有名詞" in tag for tag in dictionary_tags(compound))
        inner = {each for each in inner if len(each) > 1 or (each == units[-1] and not is_proper)}
        words = (words_of(each) for each in inner - {compound})
        return frozenset(self._writer.renamed(each[0]) for each in words if len(each) == 1)


def _starts_with(words: list[frozenset[str]], run: list[str]) -> bool:
    return len(words) == len(run) and all(key in keys for keys, key in zip(words, run, strict=True))
