"""Runs of tokens that count as one: fixed expressions, and the user's words to keep together."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from dptext._text.words.roles import Role, Token, tokens_of
from dptext._text.words.spelling import HIRAGANA_OF, KATAKANA_OF
from dptext._text.words.word_lists import written_as

_INFLECTED, _NOUN, _NAME, _SKIPPED = "", "名詞-普通名詞-一般", "名詞-固有名詞-一般", "連体詞"
_TAG_OF_LIST = {
    "inflected": _INFLECTED,
    "nouns": _NOUN,
    "adjectives": "形状詞-一般",
    "adverbs": "副詞",
    "filler": _SKIPPED,
    "surprise": "接頭辞",
    "particles": "助詞-格助詞",
    "assertions": "助動詞",
    "denials": "助動詞",
    "absences": "助動詞",
}
_SYMBOL_OF_LIST = {"assertions": "らしい", "denials": "で ない", "absences": "ない"}
_ROLE_OF_TAG = {_NOUN: Role.NOUN, _NAME: Role.NAME, _SKIPPED: Role.SKIPPED}
_AFTER_VERBS = ("て", "た", "ます", "てる", "られる", "たい")
_IGNORED_IN_NAMES = re.compile(r"[\s・\-‐]")
_HIRAGANA_EDGED = re.compile("[ぁ-ゖ]..+|..+[ぁ-ゖ]")
_STEPS_REMEMBERED = 2**18


class Entry(NamedTuple):
    word: str
    tag: str


class Step(dict[Token, "Step | None"]):
    """A run of tokens that may grow into an expression.

    `step[token]` is the run with that token added, or None if no expression starts so. `made` is
    the token that stands for the run, if the run is an expression already.
    """

    def __init__(self, owner: "Expressions", spelt: str, normalised: str, made: Token | None):
        self._owner, self.spelt, self.normalised, self.made = owner, spelt, normalised, made

    def __missing__(self, token: Token) -> "Step | None":
        self[token] = step = self._owner.step(self, token)
        return step


class Expressions:
    """Expressions are found by their spelling, or by their normalised forms (keyed with "=")."""

    def __init__(
        self, kept_together: Iterable[str] = (), spelt: Callable[[str], str] = str
    ) -> None:
        """`spelt` gives a word as it stands in a review that has been respelt."""
        self._entries = dict(_built_in_entries())
        names = []
        for word in kept_together:
            entry = Entry(word, _INFLECTED if _inflects(word) else _NAME)
            self._entries |= dict.fromkeys(_keys(word, entry) + _keys(spelt(word), entry), entry)
            if entry.tag == _NAME:
                kana = [fold(word).translate(table) for table in (HIRAGANA_OF, KATAKANA_OF)]
                self._entries |= {key: entry for key in kana if len(key) > 2}
                names += [word] if _HIRAGANA_EDGED.fullmatch(word) else []
        self._prefixes = {key[:end] for key in self._entries for end in range(1, len(key) + 1)}
        longest_first = sorted(names, key=len, reverse=True)
        self._hiragana_names = (
            re.compile("|".join(map(re.escape, longest_first))) if names else None
        )
        self._start, self._steps = Step(self, "", "=", None), 0

    def merge(self, tokens: list[Token]) -> list[Token]:
        """One review's tokens, with the longest expression at each place made one token."""
        if self._steps > _STEPS_REMEMBERED:
            self._start, self._steps = Step(self, "", "=", None), 0
        if self._hiragana_names:
            tokens = _cut_out(self._hiragana_names, tokens)
        merged: list[Token] = []
        done, length = 0, len(tokens)
        for start, step in enumerate(map(self._start.__getitem__, tokens)):
            if step is None or start < done:
                continue
            made, end, at = None, start, start + 1
            while step is not None:
                if step.made and not (at < length and _is_verb_here(step.made, tokens[at])):
                    made, end = step.made, at
                step = step[tokens[at]] if at < length else None
                at += 1
            if made:
                merged += [*tokens[done:start], made]
                done = end
        return merged + tokens[done:] if done else tokens

    def step(self, before: Step, token: Token) -> Step | None:
        self._steps += 1
        surface = fold(token.surface)
        if not surface:
            is_inside = before.spelt and token.surface in (" ", "・", "-", "‐")
            return Step(self, before.spelt, before.normalised, None) if is_inside else None
        spelt, normalised = before.spelt + surface, before.normalised + fold(token.normal)
        entry = self._entries.get(spelt)
        for key in (before.spelt + fold(token.lemma), normalised):
            # Only a word that inflects may end in another form: 思わず is not 思わぬ.
            if not entry and (found := self._entries.get(key)):
                is_uninflected = fold(token.lemma) == surface or not token.tag.startswith(
                    ("動", "助")
                )
                entry = found if found.tag == _INFLECTED or is_uninflected else None
        if entry or spelt in self._prefixes or normalised in self._prefixes:
            return Step(self, spelt, normalised, entry and _made(entry, token))
        return None


@lru_cache(maxsize=2**15)
def fold(text: str) -> str:
    """What is left of a spelling without its width, case, spaces and hyphens."""
    return _IGNORED_IN_NAMES.sub("", unicodedata.normalize("NFKC", text).casefold())


def _made(entry: Entry, last: Token) -> Token:
    word, tag = entry
    if tag == _INFLECTED and last.tag.startswith(("動詞", "形容詞")):
        token = Token(last.surface, word, word, last.tag.replace("非自立可能", "一般"))
        token.is_potential = last.is_potential and not word.endswith(last.lemma)
    else:
        lemma = last.lemma if last.role is Role.VERB else word
        token = Token(word, lemma, word, tag or ("形容詞-一般" if word.endswith("い") else _NOUN))
        token.role = _ROLE_OF_TAG.get(token.tag, Role.OTHER_WORD if tag == "副詞" else token.role)
    token.is_fixed = True
    return token


def _is_verb_here(made: Token, following: Token) -> bool:
    """掛け流している holds the noun's spelling, but not the noun."""
    return following.normal in _AFTER_VERBS and made.tag == _NOUN and made.lemma != made.normal


@cache
def _built_in_entries() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for name, tag in _TAG_OF_LIST.items():
        for spelling, word in written_as(f"expressions.{name}").items():
            if name != "particles" or spelling != word:
                entry = Entry(_SYMBOL_OF_LIST.get(name, word), tag)
                entries |= dict.fromkeys(_keys(spelling, entry), entry)
    return entries


def _inflects(word: str) -> bool:
    """Whether a word of the user's is a verb or adjective, and not a name that ends like one."""
    tokens = tokens_of(word)
    last = tokens[-1]
    is_known = len(tokens) == 1 or any("一" <= character <= "龥" for character in word)
    return is_known and last.tag.startswith(("動詞", "形容詞")) and word.endswith(last.lemma)


def _keys(spelling: str, entry: Entry) -> list[str]:
    tokens = tokens_of(spelling)
    has_grammar = any(token.tag.startswith(("動詞", "助動詞", "助詞")) for token in tokens)
    if has_grammar and entry.tag != _INFLECTED:
        return [fold(spelling)]
    return [fold(spelling), "=" + fold("".join(token.normal for token in tokens))]


def _cut_out(names: re.Pattern[str], tokens: list[Token]) -> list[Token]:
    """Sudachi runs an unknown name in hiragana into its particles: はいろ|はす|が."""
    text = "".join(token.surface for token in tokens)
    for found in reversed([*names.finditer(text)]):
        edges = [0, *accumulate(len(token.surface) for token in tokens)]
        if found.start() in edges and found.end() in edges:
            continue
        first = max(at for at, edge in enumerate(edges) if edge <= found.start())
        last = min(at for at, edge in enumerate(edges) if edge >= found.end())
        left, right = text[edges[first] : found.start()], text[found.end() : edges[last]]
        name = Token(found[0], found[0], found[0], _NAME)
        tokens = [
            *tokens[:first],
            *_as_particles(left),
            name,
            *_as_particles(right),
            *tokens[last:],
        ]
    return tokens


def _as_particles(text: str) -> list[Token]:
    tokens = tokens_of("猫" + text)
    return tokens[1:] if tokens[0].surface == "猫" else tokens_of(text)
