"""Reviews cut into the tokens that spaCy's Japanese tokenizer would give, by Sudachi alone."""

import re
import threading
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from sudachipy import Dictionary, SplitMode, Tokenizer
from sudachipy.errors import SudachiError

from dptext._errors import DptextError
from dptext._text.tokens.markup import markup_spans

# Sudachi refuses over 49,149 bytes, and over 65,535 after its own normalisation.
PIECE_BYTES = 12_000

_BREAKS = [[mark.encode() for mark in marks] for marks in ("。!?\n", "、 ")]
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_WHITESPACE = re.compile(r"\s")
_FIELDS: set = {"pos", "normalized_form", "dictionary_form"}  # Sudachi decodes only these
_GAP = -1  # stands in for a Sudachi tag number

_of_thread = threading.local()

# Surface, dictionary form, normalised form and tag number.
_Token = tuple[str, str, str, int]


@dataclass(frozen=True)
class Morphemes:
    """The tokens of some reviews, end to end. Each distinct token (type) is described once."""

    surfaces: list[str]
    lemmas: list[str]
    normal_forms: list[str]
    tags: list[str]
    types: np.ndarray  # for every token, an index into the lists above
    before_space: np.ndarray
    is_markup: np.ndarray
    piece_lengths: np.ndarray
    review_lengths: np.ndarray


def analyse(texts: Iterable[str]) -> Morphemes:
    tokenizer = _tokenizer()
    numbers: dict[_Token, int] = defaultdict(count().__next__)
    types = array("i")
    piece_lengths, review_lengths = [], []
    before_space: list[int] = []
    markup: list[int] = []
    for text in texts:
        start = len(types)
        for piece in pieces(text):
            tokens = _tokenize(tokenizer, piece)
            if spans := markup_spans(piece):
                markup += (len(types) + at for at in _within(spans, piece, tokens))
            if " " in piece:
                before_space += (len(types) + at for at in _before_space(piece, tokens))
            types.extend(map(numbers.__getitem__, tokens))
            piece_lengths.append(len(tokens))
        review_lengths.append(len(types) - start)
    return Morphemes(
        surfaces=[surface for surface, _, _, _ in numbers],
        lemmas=[lemma or surface for surface, lemma, _, _ in numbers],
        normal_forms=[normal_form for _, _, normal_form, _ in numbers],
        tags=[_tag_name(tag) for _, _, _, tag in numbers],
        types=np.array(types, np.int32),
        before_space=_flags(before_space, len(types)),
        is_markup=_flags(markup, len(types)),
        piece_lengths=np.array(piece_lengths, np.int64),
        review_lengths=np.array(review_lengths, np.int64),
    )


def split(text: str) -> list[tuple[str, str, str, str]]:
    """The surface, lemma, normalised form and tag of each token of one short text."""
    return [
        (surface, lemma or surface, normal, _tag_name(tag))
        for piece in pieces(text)
        for surface, lemma, normal, tag in _tokenize(_tokenizer(), piece)
    ]


def _flags(positions: list[int], length: int) -> np.ndarray:
    flags = np.zeros(length, bool)
    flags[positions] = True
    return flags


def _extents(piece: str, tokens: list[_Token]) -> Iterator[tuple[int, int]]:
    end = 0
    for token in tokens:
        start = max(piece.find(token[0], end), end)
        end = start + len(token[0])
        yield start, end


def _within(spans: list[tuple[int, int]], piece: str, tokens: list[_Token]) -> Iterator[int]:
    is_inside = bytearray(len(piece))
    for start, end in spans:
        is_inside[start:end] = b"\1" * (end - start)
    return (
        at for at, (start, end) in enumerate(_extents(piece, tokens)) if 1 in is_inside[start:end]
    )


def _before_space(piece: str, tokens: list[_Token]) -> Iterator[int]:
    return (
        at for at, (_, end) in enumerate(_extents(piece, tokens)) if piece[end : end + 1] == " "
    )


class DictionaryEntry(NamedTuple):
    normal: str
    reading: str
    inflection: str


def dictionary_entries(word: str) -> list[DictionaryEntry]:
    """The words that the dictionary lists under exactly this spelling, in dictionary form."""
    return [
        DictionaryEntry(found.normalized_form(), found.reading_form(), found.part_of_speech()[4])
        for found in _dictionary().lookup(word)
        if found.dictionary_form() == word
    ]


def dictionary_tags(word: str) -> set[str]:
    """Every part of speech that the dictionary lists for this spelling, in any case."""
    return {_tag_name(found.part_of_speech_id()) for found in _dictionary().lookup(word.lower())}


def short_units(word: str) -> list[str]:
    """The pieces of a compound that the dictionary lists whole: 残業 and 時間 for 残業時間."""
    return [
        unit.normalized_form()
        for piece in pieces(word)
        for unit in _tokenizer().tokenize(piece, SplitMode.A)
    ]


def pieces(text: str) -> list[str]:
    """The NFKC form of a text, in pieces that Sudachi accepts; whole sentences if possible."""
    text = unicodedata.normalize("NFKC", _UNREADABLE.sub(" ", text))
    if len(text) <= PIECE_BYTES // 4:
        return [text] if text else []
    data, start, found = text.encode(), 0, []
    while start < len(data):
        end = len(data) if len(data) - start <= PIECE_BYTES else _piece_end(data, start)
        found.append(data[start:end].decode())
        start = end
    return found


def _piece_end(data: bytes, start: int) -> int:
    end = start + PIECE_BYTES
    for marks in _BREAKS:
        found = [at + len(mark) for mark in marks if (at := data.rfind(mark, start, end)) >= 0]
        if found:
            return max(found)
    while data[end] & 0xC0 == 0x80:  # inside a character
        end -= 1
    return end


def _tokenize(tokenizer: Tokenizer, piece: str) -> list[_Token]:
    try:
        tokens = [
            (surface, found.dictionary_form(), found.normalized_form(), found.part_of_speech_id())
            for found in tokenizer.tokenize(piece)
            if (surface := found.raw_surface())
        ]
    except SudachiError:
        pass
    else:
        return _merge_whitespace(tokens) if _WHITESPACE.search(piece) else tokens
    # Outside the handler, so that Sudachi's error, which may quote the text, is not attached.
    raise DptextError(
        "Sudachi could not split a review into words. Remove any review that is not text."
    )


def _merge_whitespace(tokens: list[_Token]) -> list[_Token]:
    """As in spaCy, one space after a word is no token, and other whitespace is one token a run."""
    merged: list[_Token] = []
    after_word = False
    for token in tokens:
        surface = token[0]
        if not surface.isspace():
            merged.append(token)
        elif not (after_word and surface == " "):
            if merged and merged[-1][3] == _GAP:
                surface = merged.pop()[0] + surface
            merged.append((surface, surface, surface, _GAP))
        after_word = not surface.isspace()
    return merged


def _tokenizer() -> Tokenizer:
    if not hasattr(_of_thread, "tokenizer"):  # threads cannot share one
        _of_thread.tokenizer = _dictionary().create(SplitMode.C, fields=_FIELDS)
    return _of_thread.tokenizer


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="core")


@cache
def _tag_name(number: int) -> str:
    levels = None if number == _GAP else _dictionary().pos_of(number)
    return "-".join(level for level in levels[:4] if level != "*") if levels else "空白"
