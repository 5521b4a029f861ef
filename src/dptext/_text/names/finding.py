"""Which tokens of a review are personal names. Each review is judged by itself."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from dptext._text.names.clues import (
    Clue,
    clue_of,
    is_kana,
    is_listed_as_name,
    is_listed_as_thing,
    is_unlisted_name,
    may_be_name,
)
from dptext._text.names.spelling import name_words, sounds_like_name
from dptext._text.tokens.morphemes import Morphemes, analyse

_MOST_TOKENS_IN_A_NAME = 4
_BEFORE_HONORIFIC = ("-", "」", "』", ")", "”", '"')
_INSIDE_A_NAME = ("・", "=", ".")


def name_flags(morphemes: Morphemes) -> np.ndarray:
    """For every token, whether it is a personal name or part of one."""
    clues = list(map(clue_of, morphemes.surfaces, morphemes.tags))
    types = morphemes.types
    is_worth_a_look = np.array([clue.is_worth_a_look for clue in clues], bool)[types]
    is_fragment = np.array([clue.is_fragment for clue in clues], bool)[types]
    is_worth_a_look[:-1] |= is_fragment[:-1] & is_fragment[1:]

    flags = np.zeros(len(types), bool)
    ends = np.cumsum(morphemes.review_lengths)
    places = np.flatnonzero(is_worth_a_look)
    reviews, firsts = np.unique(np.searchsorted(ends, places, side="right"), return_index=True)
    for review, own_places in zip(reviews, np.split(places, firsts[1:]), strict=False):
        start = ends[review] - morphemes.review_lengths[review]
        tokens = [clues[number] for number in types[start : ends[review]].tolist()]
        for place in _names_in(tokens, (own_places - start).tolist()):
            flags[start + place] = True
    return flags


def looks_like_name(word: str) -> bool:
    """Whether a released word may be a personal name, now that its context is gone.

    It errs towards yes: 福井 is a place, but a surname too.
    """
    if word in name_words("ordinary") or word in name_words("titles"):
        return False
    if is_listed_as_name(word) and not is_listed_as_thing(word):
        return True
    return bool(name_flags(analyse([word])).any())


def _names_in(tokens: list[Clue], places: list[int]) -> set[int]:
    """The places of the names in one review, found from the places that are worth a look."""
    found = {name for place in places for name in _names_at(tokens, place)}
    if not found:
        return found
    for place in [place for place in found if not tokens[place].is_honorific]:
        found.update(_rest_of_name(tokens, place, -1), _rest_of_name(tokens, place, 1))
    # After 千葉さん, a bare 千葉 is the same person.
    spellings = {tokens[place].surface for place in found if tokens[place].is_noun}
    return found | {place for place, token in enumerate(tokens) if token.surface in spellings}


def _names_at(tokens: list[Clue], place: int) -> Iterator[int]:
    token = tokens[place]
    if token.is_name or token.is_common_surname:
        if _text(tokens, place + 1, place + 2) not in name_words("places"):  # 西山公園
            yield place
    elif token.may_be_surname and _is_used_of_a_person(tokens, place):
        yield place
    if token.is_honorific:
        name = _before_honorific(tokens, place)
        yield from range(name.start, place + 1) if name else ()
    elif token.surface == "ん":
        yield from _misread_as_verb(tokens, place)
    elif token.is_title and place and _takes_a_title(tokens[place - 1]):
        yield place - 1
    elif token.is_leading_title:
        yield from _after_leading_title(tokens, place)
    elif token.is_fragment:
        yield from _spelt_by_fragments(tokens, place)


def _text(tokens: list[Clue], start: int, end: int) -> str:
    return "".join(token.surface for token in tokens[max(start, 0) : end])


def _before_honorific(tokens: list[Clue], honorific: int) -> range:
    end = honorific
    if end > 1 and tokens[end - 1].surface in _BEFORE_HONORIFIC:
        end -= 1
    if end == 0 or tokens[end - 1].surface in name_words("ordinary"):
        return range(0)
    # The dictionary cuts a name in kana anywhere: おか|だ|さん.
    for start in range(max(end - _MOST_TOKENS_IN_A_NAME, 0), end - 1):
        spelling = _text(tokens, start, end)
        if is_kana(spelling) and sounds_like_name(spelling):
            return range(start, end)
    if _text(tokens, honorific, honorific + 3).startswith("ちゃんとし"):
        return range(0)
    last = tokens[end - 1]
    is_familiar = tokens[honorific].surface in name_words("familiar_honorifics")
    if not may_be_name(last) and not (is_familiar and last.is_noun):
        return range(0)
    start = end - 1
    # A rare name falls into single characters, and a nickname into a sound and its ー.
    while start > max(end - _MOST_TOKENS_IN_A_NAME, 0) and tokens[start].is_piece:
        before = tokens[start - 1]
        if not (before.is_piece or (before.is_noun and len(before.surface) <= 2)):
            break
        start -= 1
    return range(start, end)


def _misread_as_verb(tokens: list[Clue], last: int) -> range:
    """The dictionary may take a name in kana and its さん for a negated verb: お|か|ださ|ん."""
    for start in range(max(last - _MOST_TOKENS_IN_A_NAME, 0), last):
        spelling = _text(tokens, start, last)
        if spelling.endswith("さ") and sounds_like_name(spelling[:-1]):
            return range(start, last + 1)
    return range(0)


def _takes_a_title(token: Clue) -> bool:
    if not token.is_noun or not is_listed_as_name(token.surface):
        return False
    return sounds_like_name(token.surface) or not is_kana(token.surface)  # not サービス


def _after_leading_title(tokens: list[Clue], title: int) -> range:
    start = title + 2 if _text(tokens, title + 1, title + 2) == "." else title + 1
    is_name = start < len(tokens) and tokens[start].is_noun
    return range(start, start + 1) if is_name else range(0)


def _spelt_by_fragments(tokens: list[Clue], start: int) -> range:
    for end in range(start + 2, min(start + _MOST_TOKENS_IN_A_NAME, len(tokens)) + 1):
        if not tokens[end - 1].is_fragment:
            break
        if is_unlisted_name(_text(tokens, start, end)):
            return range(start, end)
    return range(0)


def _is_used_of_a_person(tokens: list[Clue], place: int) -> bool:
    """For a surname that is also a place or a thing: 担当の宮崎, 森という店員, 千葉の態度."""
    before = place - 2 if _text(tokens, place - 1, place) in ("の", ":", "(") else place - 1
    if before >= 0 and tokens[before].is_title:
        return True
    return bool(_said_of_a_person().match(_text(tokens, place + 1, place + 7)))


@cache
def _said_of_a_person() -> re.Pattern[str]:
    titles, conduct = ("|".join(sorted(name_words(key))) for key in ("titles", "conduct"))
    return re.compile(
        rf"{titles}|(?:という|と言う|っていう|って)(?:名|人|方|者|男|女|{titles})"
        rf"|(?:の|が|は|も|に|から)(?:とても|すごく|大変|本当に)?(?:{conduct})"
    )


def _rest_of_name(tokens: list[Clue], place: int, step: int) -> Iterator[int]:
    """The other words of a full name, leftwards or rightwards: the 宮崎 of 宮崎駿."""
    for _ in range(_MOST_TOKENS_IN_A_NAME):
        name = tokens[place]
        place += step
        is_phonetic = is_kana(name.surface) or name.surface.isascii()
        if is_phonetic and _text(tokens, place, place + 1) in _INSIDE_A_NAME:
            place += step
        if not 0 <= place < len(tokens) or not _goes_with(name, tokens[place]):
            return
        yield place


def _goes_with(name: Clue, other: Clue) -> bool:
    """Whether the token beside a name belongs to the same name."""
    if name.surface.isascii() and other.surface.isascii():
        return other.is_noun and other.surface.istitle()
    if name.is_piece and (other.is_piece or is_unlisted_name(other.surface + name.surface)):
        return True
    can_be_read_as_name = other.is_proper or not is_kana(other.surface)
    return other.is_noun and can_be_read_as_name and is_listed_as_name(other.surface)
