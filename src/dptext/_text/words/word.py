"""A chunk read as a word: its written form, its ending, and its link to what follows."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from dptext._text.tokens.morphemes import dictionary_tags
from dptext._text.words.chunks import Chunk
from dptext._text.words.endings import Traits, read_ending, symbols
from dptext._text.words.inflection import PLAIN, VERBS, Ending, Kind, inflect, stem
from dptext._text.words.links import Link, read_link
from dptext._text.words.roles import NAME_TAG, Role, Token
from dptext._text.words.spelling import adjective_of, is_mimetic, verb_kind
from dptext._text.words.tails import Tail, read_tail
from dptext._text.words.word_lists import word_set, written_as

_SPELLED = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]|[ぁ-ゖァ-ヺA-Za-zÀ-ž].")
# Pieces of faces, cries and broken words, and strings too long to be words.
_NOISE = re.compile(
    r"([^一-龥])\1+|[ぁ-ゖ][ぁぃぅぇぉっー]+|.*[\ufe0f()^_;].*|[ぁぃぅぇぉっゃゅょんーァィゥェォッ].*|.{31,}"
)
_AMOUNT = re.compile(
    "[一二三四五六七八九十数何幾半]+(?:[回度人日つ個本枚泊週年番点台件]|時間|週間|[ヶか箇]月)目?"
)
_HIRAGANA = re.compile("[ぁ-ゖー]+")
_DEGREES = ("難い", "辛い", "易い")
_TAKING_PARTICLES = (Kind.NOUN, Kind.NA_ADJECTIVE)
_CONTENT_TAGS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
_SIZES = ("大きな", "小さな")
_AFFIXES = frozenset({Role.SUFFIX, Role.NOUN_SUFFIX, Role.COUNTER, Role.NUMBER, Role.KATAKANA})
_NOT_WORDS = frozenset({Role.STOP, Role.PAUSE, Role.GRAMMAR, Role.TE, Role.CONJUNCTION})
_OF_A_SUBJECT = frozenset({Link.TOPIC, Link.ALSO, Link.BARE, Link.AND})
_KIND_OF_SUFFIX = {
    "接尾辞-形状詞的": Kind.NA_ADJECTIVE,
    "接尾辞-形容詞的": Kind.I_ADJECTIVE,
    "接尾辞-動詞的": Kind.GODAN,
}
_PREFIX = Role.PREFIX


class Mood(IntEnum):
    """Whether the writer says that what a word describes is so."""

    STATED = auto()
    WISHED = auto()  # 広い駐車場がほしい
    DENIED = auto()  # 広い駐車場がない
    SUPPOSED = auto()  # 駐車場が広ければ
    QUOTED = auto()  # 駐車場は広いと聞いた


class Word(NamedTuple):
    base: str  # in dictionary form; empty if the chunk has no content
    kind: Kind
    ending: Ending
    link: Link = Link.ENDS
    parts: tuple[str, ...] = ()  # what was joined to make the base: 清掃 for 未清掃
    ends_sentence: bool = False
    is_fragment: bool = False  # a piece of some longer word in hiragana
    tail: Tail = Tail.NONE
    mood: Mood = Mood.STATED  # until its neighbours are read

    @property
    def term(self) -> str:
        if self.ending == PLAIN:
            return self.base
        term = inflect(self.base, self.kind, self.ending)
        return written_as("spellings.negated").get(term, term)


class Behaviour(NamedTuple):
    """All that the reading of a word's grammar depends on. Many words share one behaviour."""

    kind: Kind
    links_as: Kind  # 広め and サクサク take the particles of きれい
    traits: Traits
    is_measure: bool  # 半日
    is_denied_by_mo: bool  # 広くも狭くもない denies both, but 早くも denies nothing
    is_intensifier: bool  # In 大変美味しい the first word only says how much.


class Head(NamedTuple):
    """A chunk's word with its affixes, before its grammar is looked at."""

    base: str
    parts: tuple[str, ...]
    is_fragment: bool
    behaviour: Behaviour


class Use(NamedTuple):
    """What some grammar does to a word."""

    kind: Kind
    ending: Ending
    link: Link
    ends_sentence: bool
    tail: Tail
    is_emptied: bool


def read_word(chunk: Chunk) -> Word:
    """A chunk is some prefixes, a word, some suffixes, and then grammar."""
    start, length = 0, len(chunk)
    while start + 1 < length and chunk[start].role is _PREFIX:
        start += 1
    end = start + 1
    while end < length and chunk[end].role in _AFFIXES and chunk[end].normal not in _DEGREES:
        end += 1
    base, parts, is_fragment, behaviour = _read_head(chunk[:end], start)
    grammar = chunk[start:] if chunk[start].role in _NOT_WORDS else chunk[end:]
    last = chunk[-1]
    use = _read_use(behaviour, grammar, last.tag, last.surface[-1])
    if base and use.kind is not behaviour.kind:
        parts, base = (*parts, base), base + "する"
    if use.is_emptied:
        base = ""
    return Word(
        base, use.kind, use.ending, use.link, parts, use.ends_sentence, is_fragment, use.tail
    )


@lru_cache(maxsize=2**15)
def _read_use(word: Behaviour, tokens: Chunk, last_tag: str, last_letter: str) -> Use:
    """`tokens` are the grammar. `last_tag` and `last_letter` are those of the chunk's end."""
    grammar = symbols(tokens)
    if word.is_denied_by_mo and grammar in ("も ", "も 、 "):
        grammar = "ない 、 "
    kind, ending = read_ending(word.kind, grammar, word.traits)
    link = read_link(word.links_as, grammar, last_tag, last_letter)
    is_emptied = word.is_intensifier and grammar in ("", "に ")
    # 電池が半日も持たない is about the battery.
    if is_emptied or (word.is_measure and link in _OF_A_SUBJECT):
        link = Link.ASIDE
    ends_sentence = grammar.endswith(("。 ", "? ", "。 、 "))
    tail = read_tail(tokens, word.links_as in _TAKING_PARTICLES)
    return Use(kind, ending, link, ends_sentence, tail, is_emptied)


@lru_cache(maxsize=2**15)
def _read_head(tokens: Chunk, start: int) -> Head:
    """`start` is the place of the word among its prefixes and suffixes."""
    prefixes, head, suffixes = tokens[:start], tokens[start], tokens[start + 1 :]
    base = head.written if _is_content(head) else ""
    kind = _kind(head)
    milder = _milder_adjective(head, base, kind)
    if milder:
        base, kind = milder, Kind.I_ADJECTIVE
    parts = (base, *(token.written for token in suffixes if token.role is Role.KATAKANA))

    prefix = ""
    if head.role is not Role.NAME:  # A word of the user's takes no affix.
        if prefixes and base and kind is not Kind.ADVERB:
            prefix = _kept_prefixes(prefixes)
            base = prefix + base
        # TV2台 counts televisions, where PS5 names a thing.
        is_counted = len(suffixes) > 1 and suffixes[0].role is Role.NUMBER
        if not is_counted:
            for suffix in suffixes:
                base, kind = _with_suffix(base, kind, suffix)

    is_amount = bool(_AMOUNT.fullmatch(base))
    if not head.is_fixed and (is_amount or not _SPELLED.search(base) or _NOISE.fullmatch(base)):
        base = ""
    is_picture = is_mimetic(base) and kind not in VERBS
    behaviour = Behaviour(
        kind,
        links_as=Kind.NA_ADJECTIVE if milder or is_picture else kind,
        traits=Traits(
            is_potential=head.is_potential and not suffixes,
            is_action="サ変" in head.tag or kind is Kind.ADVERB,
            is_state=base in word_set("kinds.states"),
            is_surprise=any(each.is_fixed for each in prefixes),
        ),
        is_measure=is_amount or _is_measure(head),
        is_denied_by_mo=kind is Kind.I_ADJECTIVE and base not in ("早い", "惜しい"),
        is_intensifier=base in ("大変", "十分"),
    )
    is_fragment = kind is Kind.NOUN and not head.is_fixed and _is_fragment(prefix + head.surface)
    return Head(base, parts, is_fragment, behaviour)


def _milder_adjective(token: Token, base: str, kind: Kind) -> str | None:
    if kind not in _TAKING_PARTICLES or token.is_fixed:
        return None
    return adjective_of(base) if "形状詞" in token.tag or token.surface.endswith("め") else None


def _kept_prefixes(prefixes: Chunk) -> str:
    dropped = word_set("affixes.dropped_prefixes")
    kept = (each for each in prefixes if not each.is_fixed and each.normal not in dropped)
    return "".join(each.surface for each in kept)


def _is_measure(token: Token) -> bool:
    is_extent = "副詞可能" in token.tag or token.normal in ("どれ", "何れ", "全て")
    return is_extent or token.role is Role.NUMBER


def _is_fragment(noun: str) -> bool:
    """A noun in hiragana that the dictionary lacks is mostly a misreading: と|しょかん."""
    return bool(_HIRAGANA.fullmatch(noun)) and not dictionary_tags(noun)


def _is_content(token: Token) -> bool:
    if token.role in _NOT_WORDS or token.role in (Role.NUMBER, Role.PREFIX):
        return False
    return token.tag.startswith(_CONTENT_TAGS) or token.normal in _SIZES


def _kind(token: Token) -> Kind:
    if token.tag.startswith("動詞"):
        return verb_kind(token.normal)
    if token.tag.startswith("形容詞") or token.normal in _SIZES:
        return Kind.I_ADJECTIVE
    if "形状詞" in token.tag and token.written not in word_set("kinds.nouns"):
        return Kind.NA_ADJECTIVE
    if token.written in written_as("expressions.adjectives"):
        return Kind.NA_ADJECTIVE
    return (
        Kind.NOUN
        if token.tag.startswith(("名詞", "代名詞", "接尾辞", "記号", NAME_TAG))
        else Kind.ADVERB
    )


def _with_suffix(base: str, kind: Kind, suffix: Token) -> tuple[str, Kind]:
    joined_kind = _KIND_OF_SUFFIX.get(suffix.tag, Kind.NOUN)
    if suffix.role is Role.KATAKANA:
        return base + suffix.written, Kind.NOUN
    if not base:
        return "", Kind.NOUN
    if kind in VERBS:
        return stem(base, kind) + suffix.surface, joined_kind
    if kind is Kind.I_ADJECTIVE:
        # 広さ is a thing to judge, while 広め and 寒がる still say 広い and 寒い.
        is_noun = suffix.surface in ("さ", "み")
        return (stem(base, kind) + suffix.surface, Kind.NOUN) if is_noun else (base, kind)
    if not word_set("affixes.dropped_suffixes").isdisjoint((suffix.normal, suffix.surface)):
        return base, Kind.NOUN
    is_own_word = suffix.role is Role.NOUN_SUFFIX and suffix.normal not in word_set(
        "affixes.suffixes"
    )
    if base in word_set("filler"):
        return (suffix.written, _kind(suffix)) if is_own_word else ("", kind)
    if is_own_word and suffix.written in word_set("filler"):
        return base, kind
    return base + ("付き" if suffix.surface in ("付", "つき") else suffix.surface), joined_kind
