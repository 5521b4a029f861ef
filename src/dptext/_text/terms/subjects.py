"""What a review takes a stance on: its nouns and aspects, each with the stance of its clause."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
import pyarrow as pa

from dptext._text.terms.aspect_finder import Mention
from dptext._text.terms.phrases import Slot, can_be_target
from dptext._text.tokens.table import as_lists
from dptext._text.words.chunks import Chunk
from dptext._text.words.links import Link
from dptext._text.words.roles import Token
from dptext._text.words.word_lists import word_set

# In 駅から遠い and 家族で来た the noun is not what the clause is about.
_LINKS_OF_A_SUBJECT = frozenset(
    {Link.SUBJECT, Link.TOPIC, Link.ALSO, Link.OBJECT, Link.OF, Link.AND}
)
_KINDS = ("noun", "aspect", "said_noun", "said_aspect")
_FARTHEST_SEARCH = 60  # tokens; a chunk has at most 40


# For each kind of subject, its mentions and what is said of it. An aspect is given by its place.
_WORDS, _NUMBERS = pa.list_(pa.string()), pa.list_(pa.int32())
SUBJECT_COLUMNS = {
    "noun_subjects": _WORDS,
    "noun_stances": _NUMBERS,
    "aspect_subjects": _NUMBERS,
    "aspect_stances": _NUMBERS,
    "said_noun_subjects": _WORDS,
    "said_noun_stances": _NUMBERS,
    "said_noun_words": _WORDS,
    "said_aspect_subjects": _NUMBERS,
    "said_aspect_stances": _NUMBERS,
    "said_aspect_words": _WORDS,
}


class _Read(Protocol):
    """A word of a review, as the reader of terms has it."""

    @property
    def slot(self) -> Slot: ...
    @property
    def mention(self) -> Mention: ...


@lru_cache(maxsize=2**16)
def can_be_subject(term: str) -> bool:
    left_out = word_set("phrases.no_subjects") | word_set("phrases.sides_of_things")
    return can_be_target(term) and term not in left_out


def _is_spoken_of(slot: Slot) -> bool:
    # 売店がない and 売店があれば are each read as one word, which is a predicate.
    if slot.is_predicate:
        return slot.is_denied_thing or not slot.opinion
    return slot.link in _LINKS_OF_A_SUBJECT


def stances_of_chunks(
    tokens: list[Token], stances: list[int], chunks: Sequence[Chunk]
) -> list[int]:
    """The stance of each chunk's first token, given that of each token of the review."""
    found, at = [], 0
    for chunk in chunks:
        # A token that was merged from several is not in the review. It stands about here.
        try:
            at = tokens.index(chunk[0], at, at + _FARTHEST_SEARCH)
        except ValueError:
            at = min(at, len(stances) - 1)
        found.append(stances[at])
        at += len(chunk)
    return found


class SubjectLists:
    """The subjects of a batch of reviews, gathered one review at a time."""

    def __init__(self) -> None:
        # For each kind of list, the entries of all reviews end to end, and each review's number.
        self._entries: dict[str, list[tuple]] = {kind: [] for kind in _KINDS}
        self._lengths: dict[str, list[int]] = {kind: [] for kind in _KINDS}

    def add(
        self,
        words: Sequence[_Read],
        stances: Sequence[int],
        phrases: Sequence[tuple[str, str, int]],
    ) -> None:
        """Add one review: its words, the stance of each (-1 for none), and its phrases."""
        found: dict[str, list[tuple]] = {kind: [] for kind in _KINDS}
        aspects_of, owner_of, previous = {}, {}, Slot()
        sides = word_set("phrases.sides_of_things")
        for word, stance in zip(words, stances, strict=True):
            noun, aspects = word.slot.target, word.mention.aspects
            if aspects:
                aspects_of[noun] = aspects
            if noun in sides and previous.link is Link.OF:
                owner_of[noun] = previous.target
            previous = word.slot
            if stance < 0:
                continue
            if noun and _is_spoken_of(word.slot) and can_be_subject(noun):
                found["noun"].append((noun, stance))
            if aspects:
                found["aspect"] += [(aspect, stance) for aspect in sorted(aspects)]
        # A phrase knows its noun wherever that stands: 部屋は広いが、暗い.
        for target, opinion, at in phrases:
            noun, stance = owner_of.get(target, target), stances[at]
            if stance < 0 or not noun or not can_be_subject(noun):
                continue
            found["noun"].append((noun, stance))
            found["said_noun"].append((noun, stance, opinion))
            for aspect in sorted(aspects_of.get(noun, ())):
                found["aspect"].append((aspect, stance))
                found["said_aspect"].append((aspect, stance, opinion))
        for kind, entries in found.items():
            distinct = dict.fromkeys(entries)
            self._entries[kind] += distinct
            self._lengths[kind].append(len(distinct))

    def columns(self) -> dict[str, pa.Array]:
        """The SUBJECT_COLUMNS, each a list a review."""
        columns = {}
        for kind, entries in self._entries.items():
            for place, field in enumerate(("subjects", "stances", "words")):
                if column := SUBJECT_COLUMNS.get(f"{kind}_{field}"):
                    values = pa.array([entry[place] for entry in entries], column.value_type)
                    columns[f"{kind}_{field}"] = as_lists(
                        values, np.array(self._lengths[kind], int)
                    )
        return columns
