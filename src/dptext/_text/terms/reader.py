"""Tokens to each review's terms, phrases and aspects."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dptext._text.terms.aspect_finder import AspectFinder, Mention
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.phrases import Slot, find_phrases, slot
from dptext._text.terms.subjects import SubjectLists, stances_of_chunks
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.writer import TermWriter, unjudged
from dptext._text.words.chunks import Chunk, by_review, chunks_of, review_tokens
from dptext._text.words.codes import may_hold_codes, with_codes_whole
from dptext._text.words.context import bears_on_others, reread_around
from dptext._text.words.inflection import Ending, Kind
from dptext._text.words.roles import Token
from dptext._text.words.word import Mood, Word, read_word
from dptext._text.words.word_lists import word_set

_CHUNKS_REMEMBERED = 2**17
_NO_SLOT, _NO_MENTION = Slot(), Mention()


class Reading(NamedTuple):
    """One word of a review, with all that follows from the word alone."""

    word: Word
    terms: tuple[str, ...]
    slot: Slot
    mention: Mention
    bears_on_others: bool


class TermReader:
    """Each distinct chunk is read once. What is remembered saves time and changes no result."""

    def __init__(
        self, rules: TermRules, phrases: bool, aspects: AspectList | None, revision: int
    ) -> None:
        self._is_first_revision = revision == 1
        self._writer = TermWriter(rules, self._is_first_revision)
        self._finds_phrases = phrases
        self._aspect_finder = AspectFinder(aspects, self._writer) if aspects else None
        self._terms = lru_cache(_CHUNKS_REMEMBERED // 4)(self._find_terms)
        self._reading = lru_cache(_CHUNKS_REMEMBERED // 2)(self._read_word)
        self._read = lru_cache(_CHUNKS_REMEMBERED)(self._read_chunk)

    def _reviews(
        self, tokens: pa.RecordBatch
    ) -> Iterator[tuple[list[Token], list[Chunk], list[Reading]]]:
        """Each review's tokens, its chunks, and those as read in their sentences."""
        reviews = review_tokens(tokens, keeps_names=self._is_first_revision)
        for review, has_codes in zip(reviews, may_hold_codes(tokens), strict=True):
            merged = self._writer.expressions.merge(review)
            if has_codes and not self._is_first_revision:
                merged = with_codes_whole(merged)
            chunks = chunks_of(merged)
            readings = list(map(self._read, chunks))
            yield (
                review,
                chunks,
                readings if self._is_first_revision else self._in_context(readings),
            )

    def columns(
        self, tokens: pa.RecordBatch, stance_of_token: np.ndarray | None = None
    ) -> dict[str, pa.Array]:
        """`terms`, `phrase_targets`, `phrase_opinions` and `aspects`, each a list a review.

        Given each token's stance, the SUBJECT_COLUMNS too.
        """
        terms, targets, opinions, aspects = [], [], [], []
        subjects, stances = SubjectLists(), None
        if stance_of_token is not None:
            stances = by_review(tokens, stance_of_token, -1, -1)
        for review, chunks, readings in self._reviews(tokens):
            own = list(dict.fromkeys(chain.from_iterable([each.terms for each in readings])))
            if len(own) == 1 and own[0] in word_set("non_answers"):
                own = []
            terms.append(own)
            has_phrases = self._finds_phrases and len(own) > 1
            placed = find_phrases([each.slot for each in readings]) if has_phrases else []
            phrases = dict.fromkeys([(target, opinion) for target, opinion, _ in placed])
            targets.append([target for target, _ in phrases])
            opinions.append([opinion for _, opinion in phrases])
            if self._aspect_finder:
                mentions = [each.mention for each in readings]
                aspects.append(self._aspect_finder.aspects(review, mentions))
            if stances:
                subjects.add(readings, stances_of_chunks(review, next(stances), chunks), placed)
        return {
            "terms": pa.array(terms, pa.list_(pa.string())),
            "phrase_targets": pa.array(targets, pa.list_(pa.string())),
            "phrase_opinions": pa.array(opinions, pa.list_(pa.string())),
            "aspects": pa.array(aspects, pa.list_(pa.int32())),
            **subjects.columns(),
        }

    def _in_context(self, readings: list[Reading]) -> list[Reading]:
        places = [at for at, reading in enumerate(readings) if reading.bears_on_others]
        if not places:
            return readings
        alone = [reading.word for reading in readings]
        words = alone.copy()
        for at in places:
            reread_around(words, at)
        if words == alone:
            return readings
        return [
            reading if word is reading.word else self._reread(reading, word)
            for reading, word in zip(readings, words, strict=True)
        ]

    def _reread(self, alone: Reading, word: Word) -> Reading:
        """An aspect is mentioned whatever the sentence makes of its word."""
        return self._reading(word)._replace(mention=alone.mention)

    def _read_chunk(self, chunk: Chunk) -> Reading:
        return self._reading(read_word(chunk))

    def _find_terms(
        self, base: str, kind: Kind, ending: Ending, is_fragment: bool
    ) -> tuple[str, ...]:
        return self._writer.terms(Word(base, kind, ending, is_fragment=is_fragment))

    def _read_word(self, word: Word) -> Reading:
        terms = self._terms(word.base, word.kind, word.ending, word.is_fragment)
        if word.mood is not Mood.STATED:
            terms = unjudged(word, terms)
        return Reading(
            word,
            terms,
            slot(word, terms) if self._finds_phrases else _NO_SLOT,
            self._aspect_finder.mention(word) if self._aspect_finder else _NO_MENTION,
            bears_on_others(word),
        )


term_reader = lru_cache(maxsize=2)(TermReader)
