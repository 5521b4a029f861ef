"""What is said of what: pairs of a target and an opinion, by rules over a review's words."""

from dataclasses import dataclass
from functools import lru_cache

from dptext._text.terms.terms import is_filler, last_word, part_of_speech
from dptext._text.words.inflection import ADJECTIVES, PLAIN, VERBS, Kind
from dptext._text.words.links import NOUN_LINKS, Link
from dptext._text.words.spelling import is_mimetic
from dptext._text.words.word import Mood, Word
from dptext._text.words.word_lists import word_set

_SUBJECT_LINKS = frozenset({Link.SUBJECT, Link.TOPIC, Link.ALSO})
# Looking a member up in its enum is slow, and the rules run for every word.
_SUBJECT, _TOPIC, _ALSO, _AND, _BARE = Link.SUBJECT, Link.TOPIC, Link.ALSO, Link.AND, Link.BARE
_MODIFIES, _MANNER, _GOES_ON, _BUT = Link.MODIFIES, Link.MANNER, Link.GOES_ON, Link.BUT


@lru_cache(maxsize=2**16)
def can_be_target(term: str) -> bool:
    word = last_word(term)
    if term in word_set("phrases.no_targets") or (word and is_filler(word) and word.term == term):
        return False
    return part_of_speech(term) == "noun"


@lru_cache(maxsize=2**16)
def can_be_opinion(term: str) -> bool:
    if term in word_set("phrases.opinions"):
        return True
    word = last_word(term)
    if word is None or is_filler(word) or term in word_set("phrases.no_opinions"):
        return False
    if is_mimetic(term):
        return True
    return part_of_speech(term) in ("adjective", "verb") and term not in word_set("phrases.actions")


@dataclass(slots=True)
class Slot:
    """A word as the rules see it."""

    link: Link = Link.ENDS
    target: str = ""  # its term, if it is a noun
    is_noun: bool = False
    ends_sentence: bool = True
    # The rest is for predicates.
    is_predicate: bool = False
    opinion: str = ""  # its term, if that is a stated opinion
    is_adjective: bool = False
    is_plain_verb: bool = False
    is_denied_thing: bool = False  # トイレがない
    is_defect: bool = False  # this and the next three: see their lists in words.toml
    is_feeling: bool = False
    is_amount: bool = False
    is_telling_manner: bool = False
    takes: tuple[Link, ...] = ()  # it also speaks of a noun just before it with such a link


_EDGE = Slot()  # what lies before a sentence and after it


def slot(word: Word, terms: tuple[str, ...]) -> Slot:
    """`terms` are the word's, with its own term last."""
    term = terms[-1] if terms else ""
    link = _link(word, term)
    is_noun = word.kind is Kind.NOUN or (word.kind is Kind.NA_ADJECTIVE and word.link in NOUN_LINKS)
    names_a_thing = is_noun and terms and (word.ending == PLAIN or len(terms) > 1)
    target = terms[0] if names_a_thing else ""
    if link in NOUN_LINKS:
        return Slot(link, target, is_noun, word.ends_sentence)
    own = word.term
    is_stated = link is not Link.SUPPOSED and word.mood is Mood.STATED
    is_of_ease = word.ending.degree in ("にくい", "やすい")
    return Slot(
        link,
        target,
        is_noun,
        word.ends_sentence,
        is_predicate=True,
        opinion=term if is_stated and term and _may_judge(word, term) else "",
        is_adjective=word.kind in ADJECTIVES or is_of_ease or is_mimetic(word.base),
        is_plain_verb=word.kind in VERBS and word.ending == PLAIN,
        is_denied_thing=word.kind is Kind.NOUN and (len(terms) > 1 or own.endswith("でない")),
        is_defect=own in word_set("phrases.defects"),
        is_feeling=own in word_set("phrases.feelings"),
        is_amount=own in word_set("phrases.amounts"),
        is_telling_manner=own in word_set("phrases.manners"),
        takes=_takes(word, own, link, is_of_ease),
    )


def _link(word: Word, term: str) -> Link:
    """The word's link, put right where its term says more than its grammar."""
    if word.link is _AND and term in word_set("phrases.opinions"):
        return _GOES_ON  # 料理は絶品、 needs no copula.
    if word.link is _MANNER:
        if term in word_set("phrases.amounts"):
            return _GOES_ON  # トイレが少なく混む does not tell how they fill.
        is_adverb = word.kind is Kind.NA_ADJECTIVE and term not in word_set("phrases.manners")
        if is_adverb or not term:
            return Link.ASIDE  # 非常に and 適度に only qualify what follows.
    return word.link


def _may_judge(word: Word, term: str) -> bool:
    """What `can_be_opinion` says of nearly every term, without reading the term again."""
    if term in word_set("phrases.opinions") or is_mimetic(term):
        return term not in word_set("phrases.no_opinions")
    if term in word_set("phrases.no_opinions") or term in word_set("phrases.actions"):
        return False
    if word.kind in VERBS or word.kind in ADJECTIVES or word.ending != PLAIN:
        return True
    return term == "良い"  # The dictionary takes the 良し of 立地良し for a noun.


def _takes(word: Word, own: str, link: Link, is_of_ease: bool) -> tuple[Link, ...]:
    takes = []
    causes = word_set("phrases.of_causes")
    if word.base in word_set("phrases.of_places") or own in causes or word.parts[0] in causes:
        takes.append(Link.TOWARD)  # 駅から遠い, 対応に満足
    if is_of_ease or (word.ending.voice == "potential" and word.ending.negation):
        takes.append(Link.OBJECT)  # カードを使えない
    if link is _MODIFIES and word.base in word_set("phrases.after_no"):
        takes.append(Link.OF)  # 眺めの良い部屋
    return tuple(takes)


def find_phrases(slots: list[Slot]) -> list[tuple[str, str, int]]:
    """The phrases of one review, in order: the target, the opinion and the opinion's place."""
    pairs: list[tuple[str, str, int]] = []
    sentence = _Sentence(slots, pairs)
    for at, word in enumerate(slots):
        if word.is_predicate:
            sentence.read_predicate(word, at)
        else:
            sentence.read_noun(word)
        sentence.previous = word
        if word.ends_sentence:
            sentence = _Sentence(slots, pairs)
    return [
        (target, opinion, at)
        for target, opinion, at in pairs
        if target and target != opinion and can_be_target(target) and can_be_opinion(opinion)
    ]


class _Sentence:
    """The nouns that are waiting for a predicate, as a sentence is read from left to right."""

    def __init__(self, slots: list[Slot], pairs: list[tuple[str, str, int]]) -> None:
        self.slots, self.pairs = slots, pairs
        self.previous = _EDGE
        self.subjects: list[str] = []
        self.marked = _BARE  # the subjects' particle
        self.is_carried = False  # the subjects have had a predicate: 部屋は広くて…
        self.topics: list[str] = []  # 朝食は, displaced by 種類が
        self.listed: list[str] = []  # 部屋と, waiting for 風呂が
        self.defective = ""  # 壊れた商品が届いた is no news of an arrival

    def read_noun(self, word: Slot) -> None:
        if word.link in _SUBJECT_LINKS:
            is_added = word.link is _ALSO and self.previous.link is _ALSO
            earlier = self.subjects if is_added else []
            self.topics = [] if self.is_carried else self.subjects[:1]
            self.subjects = [*earlier, *self.listed, word.target]
            self.listed, self.marked, self.is_carried = [], word.link, False
        elif word.link is _AND:
            self.listed.append(word.target)
        elif word.is_noun and word.link is not _BARE:
            self.listed = []
            if self.is_carried:
                self.subjects = []

    def read_predicate(self, word: Slot, at: int) -> None:
        is_last = word.ends_sentence or at + 1 == len(self.slots)
        following = _EDGE if is_last else self.slots[at + 1]
        head = _head(self.slots, at + 1) if word.link is _MODIFIES and following.is_noun else None
        passes = self._passes_subjects_on(word, following, modifies=head is not None)
        if word.opinion:
            for target in self._targets(word, head, passes):
                if not (word.is_plain_verb and target == self.defective):
                    self.pairs.append((target, word.opinion, at))
            if head and word.is_defect:
                self.defective = head
        if not passes:
            self._carry_subjects(word)
        self.listed = []

    def _passes_subjects_on(self, word: Slot, following: Slot, modifies: bool) -> bool:
        """Whether they wait for a later predicate, as in 商品が早く届く and 朝食は広い会場で…"""
        if word.link is _MANNER:
            return following.is_predicate and not following.is_adjective
        if not modifies or self.is_carried or self.marked is _SUBJECT:
            return False
        if following.is_predicate and word.opinion and not following.opinion:
            return False
        return self.marked is _TOPIC or not word.opinion

    def _targets(self, word: Slot, head: str | None, passes: bool) -> list[str]:
        """`head` is the noun that the word modifies, if it modifies one."""
        previous = self.previous
        if previous.link in word.takes:
            return [previous.target]
        if previous.link is _BARE and previous.target and head is None and not passes:
            # 部屋狭い is a phrase, but 洋式トイレがない says nothing of 洋式.
            is_apart = word.is_plain_verb or word.is_denied_thing
            return [] if is_apart else [*self.listed, previous.target]
        describes_subjects = not passes or (word.is_telling_manner and head is None)
        if self.subjects and not self.is_carried and describes_subjects:
            return self.subjects
        if head is not None:
            return [head] if word.is_adjective or word.is_defect else []
        is_next_in_chain = word.is_adjective and not word.is_feeling and not passes
        return self.subjects if is_next_in_chain else []

    def _carry_subjects(self, word: Slot) -> None:
        goes_on = word.link in (_GOES_ON, _MANNER) or (
            word.link is _BUT and self.marked is not _SUBJECT
        )
        self.is_carried = True
        if not (goes_on and word.opinion):
            self.subjects = []
        elif word.is_amount and self.previous.link is not _TOPIC:
            self.subjects, self.topics = self.topics, []


def _head(slots: list[Slot], at: int) -> str:
    """The last noun of the compound that starts here. 広い部屋の窓 stops at 部屋."""
    while slots[at].link is _BARE and at + 1 < len(slots) and slots[at + 1].is_noun:
        at += 1
    return slots[at].target
