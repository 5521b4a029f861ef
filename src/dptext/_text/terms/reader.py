"""Tokens to each review's terms, phrases and aspects."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dptext._text.names.finding import looks_like_name
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.phrases import Slot, find_phrases, slot
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.terms import has_number, words_of
from dptext._text.terms.writer import TermWriter
from dptext._text.tokens.table import as_lists
from dptext._text.words.chunks import Chunk, chunks_of, review_tokens
from dptext._text.words.expressions import fold
from dptext._text.words.inflection import PLAIN, Ending, Kind
from dptext._text.words.roles import Token
from dptext._text.words.word import Word, read_word
from dptext._text.words.word_lists import word_set

_CHUNKS_REMEMBERED = 2**17
_UNUSED = Slot()
_TERMS, _SLOT = attrgetter("terms"), attrgetter("slot")


class ReadChunk(NamedTuple):
    terms: tuple[str, ...]
    slot: Slot
    keys: frozenset[str]  # what an aspect's word may be to match it
    aspects: tuple[int, ...]
    starts_run: bool


class TermReader:
    """Each distinct chunk is read once. What is remembered saves time and changes no result."""

    def __init__(
        self, rules: TermRules, phrases: bool, aspects: AspectList | None, revision: int
    ) -> None:
        self._keeps_names = revision == 1
        self._writer = TermWriter(rules, self._keeps_names)
        self._phrases, self._has_aspects = phrases, aspects is not None
        self._aspects_of: dict[str, set[int]] = defaultdict(set)
        self._spellings: list[
            tuple[str, int]
        ] = []  # entries that no term stands for, such as names
        # Entries of several words, by their first.
        self._runs: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        for position, entries in enumerate(aspects.words if aspects else ()):
            for entry in entries:
                words = words_of(entry, self._writer.expressions)
                keys = [self._writer.renamed(word) for word in words]
                if not keys or has_number(entry) or (len(entry) > 1 and looks_like_name(entry)):
                    self._spellings.append((fold(entry), position))
                elif len(keys) == 1:
                    self._aspects_of[keys[0]].add(position)
                else:
                    self._runs[keys[0]].append((keys, position))
        self._terms = lru_cache(_CHUNKS_REMEMBERED // 4)(self._find_terms)
        self._reading = lru_cache(_CHUNKS_REMEMBERED // 4)(self._read_word)
        self._read = lru_cache(_CHUNKS_REMEMBERED)(self._read_chunk)

    def columns(self, tokens: pa.RecordBatch) -> dict[str, pa.Array]:
        merge, non_answers = self._writer.expressions.merge, word_set("non_answers")
        # Flat lists: a list for each review would keep the garbage collector busy.
        terms: list[str] = []
        sides: list[str] = []  # target, opinion, target, ...
        aspects: list[int] = []
        ends = [0, 0, 0]
        for review in review_tokens(tokens, self._keeps_names):
            words = [*map(self._read, chunks_of(merge(review)))]
            own = dict.fromkeys(chain.from_iterable(map(_TERMS, words)))
            if len(own) > 1 or non_answers.isdisjoint(own):
                terms += own
                if self._phrases and len(own) > 1:
                    sides += chain.from_iterable(find_phrases([*map(_SLOT, words)]))
            if self._has_aspects:
                aspects += self._aspects(review, words)
            ends += len(terms), len(sides) // 2, len(aspects)
        columns = {
            "terms": (pa.array(terms, pa.string()), ends[0::3]),
            "phrase_targets": (pa.array(sides[0::2], pa.string()), ends[1::3]),
            "phrase_opinions": (pa.array(sides[1::2], pa.string()), ends[1::3]),
            "aspects": (pa.array(aspects, pa.int32()), ends[2::3]),
        }
        return {name: as_lists(values, np.diff(at)) for name, (values, at) in columns.items()}

    def _read_chunk(self, chunk: Chunk) -> ReadChunk:
        return self._reading(read_word(chunk))

    def _find_terms(self, base: str, kind: Kind, ending: Ending) -> tuple[str, ...]:
        return self._writer.terms(Word(base, kind, ending))

    def _read_word(self, word: Word) -> ReadChunk:
        terms = self._terms(word.base, word.kind, word.ending)
        keys = self._keys(word) if self._has_aspects and word.base else frozenset()
        return ReadChunk(
            terms,
            slot(word, terms) if self._phrases else _UNUSED,
            keys,
            tuple({position for key in keys for position in self._aspects_of.get(key, ())}),
            any(key in self._runs for key in keys),
        )

    def _keys(self, word: Word) -> frozenset[str]:
        """The term, and the word under its ending and affixes: 清掃 for 清掃されない and 未清掃."""
        bases = {word.base, *filter(None, word.parts)}
        negating = word_set("affixes.negating_prefixes")
        bases |= {base[1:] for base in bases if base[0] in negating and len(base) > 2}
        forms = [word, word._replace(ending=word.ending._replace(negation=""))]
        forms += (word._replace(base=base, ending=PLAIN) for base in bases)
        return frozenset(map(self._writer.renamed, forms))

    def _aspects(self, review: list[Token], words: list[ReadChunk]) -> list[int]:
        found = {position for word in words for position in word.aspects}
        if self._spellings:
            text = "".join(fold(token.surface) for token in review)
            found.update(position for spelling, position in self._spellings if spelling in text)
        if any(word.starts_run for word in words):
            keys = [word.keys for word in words if word.keys]
            for start, own in enumerate(keys):
                for run, position in (entry for key in own for entry in self._runs.get(key, ())):
                    following = keys[start : start + len(run)]
                    if len(following) == len(run) and all(
                        map(frozenset.__contains__, following, run)
                    ):
                        found.add(position)
        return sorted(found)


term_reader = lru_cache(maxsize=2)(TermReader)
