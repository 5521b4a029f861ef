"""What is said of what: pairs of a target and an opinion, by rules over a review's words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from dptext._text.terms.terms import is_filler, last_word, part_of_speech
from dptext._text.words.inflection import ADJECTIVES, PLAIN, VERBS, Kind
from dptext._text.words.links import NOUN_LINKS, Link
from dptext._text.words.spelling import is_mimetic
from dptext._text.words.word import Mood, Word
from dptext._text.words.word_lists import word_set

_SUBJECT_LINKS = frozenset({Link.SUBJECT, Link.TOPIC, Link.ALSO})
_GOING_ON = (Link.GOES_ON, Link.MANNER)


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
    opinion: str = ""  # its term, if that can be an opinion
    is_noun: bool = False
    is_predicate: bool = False
    is_adjective: bool = False
    is_plain_verb: bool = False
    is_defect: bool = False
    is_denied_thing: bool = False
    is_feeling: bool = False
    is_amount: bool = False
    is_telling_manner: bool = False
    takes: tuple[Link, ...] = ()  # it also speaks of a noun just before it with such a link
    ends_sentence: bool = True


def slot(word: Word, terms: tuple[str, ...]) -> Slot:
    term, link = terms[-1] if terms else "", word.link
    # 料理は絶品、 needs no copula.
    if term in word_set("phrases.opinions") and link is Link.AND:
        link = Link.GOES_ON
    # The 少なく of トイレが少なく混む is said of the toilets, and not of how they fill.
    if link is Link.MANNER and term in word_set("phrases.amounts"):
        link = Link.GOES_ON
    # 非常に and 適度に only qualify what follows.
    is_adverb = word.kind is Kind.NA_ADJECTIVE and term not in word_set("phrases.manners")
    if link is Link.MANNER and (is_adverb or not term):
        link = Link.ASIDE
    is_predicate = link not in NOUN_LINKS
    is_noun = word.kind is Kind.NOUN or (word.kind is Kind.NA_ADJECTIVE and word.link in NOUN_LINKS)
    thing = terms[0] if is_noun and terms and (word.ending == PLAIN or len(terms) > 1) else ""
    if not is_predicate:
        return Slot(link, thing, is_noun=is_noun, ends_sentence=word.ends_sentence)
    own, is_said = word.term, link is not Link.SUPPOSED and word.mood is Mood.STATED
    is_of_ease = word.ending.degree in ("にくい", "やすい")
    takes = {
        Link.TOWARD: word.base in word_set("phrases.of_places")
        or not word_set("phrases.of_causes").isdisjoint((own, word.parts[0])),
        Link.OBJECT: is_of_ease or bool(word.ending.voice == "potential" and word.ending.negation),
        Link.OF: word.base in word_set("phrases.after_no") and link is Link.MODIFIES,
    }
    return Slot(
        link=link,
        target=thing,
        opinion=term if is_said and term and can_be_opinion(term) else "",
        is_noun=is_noun,
        is_predicate=True,
        is_adjective=word.kind in ADJECTIVES or is_of_ease or is_mimetic(word.base),
        is_plain_verb=word.kind in VERBS and word.ending == PLAIN,
        is_defect=own in word_set("phrases.defects"),
        is_denied_thing=word.kind is Kind.NOUN and (len(terms) > 1 or own.endswith("でない")),
        is_feeling=own in word_set("phrases.feelings"),
        is_amount=own in word_set("phrases.amounts"),
        is_telling_manner=own in word_set("phrases.manners"),
        takes=tuple(each for each, is_taken in takes.items() if is_taken),
        ends_sentence=word.ends_sentence,
    )


_EDGE = Slot()
# Looking a member up in its enum is slow, and the rules run for every word.
_SUBJECT, _TOPIC, _ALSO, _AND, _BARE = Link.SUBJECT, Link.TOPIC, Link.ALSO, Link.AND, Link.BARE
_MODIFIES, _MANNER, _BUT, _ENDS = Link.MODIFIES, Link.MANNER, Link.BUT, Link.ENDS


def find_phrases(slots: list[Slot]) -> list[tuple[str, str]]:
    """The distinct (target, opinion) pairs of one review, in order."""
    return [
        (target, opinion)
        for target, opinion in dict.fromkeys(_pairs(slots))
        if target and target != opinion and can_be_target(target)
    ]


def _pairs(slots: list[Slot]) -> Iterator[tuple[str, str]]:
    subjects: list[str] = []  # waiting for their predicate
    topics: list[str] = []  # 朝食は, displaced by 種類が
    listed: list[str] = []  # 部屋と, waiting for 風呂が
    marked = _ENDS  # the subjects' particle
    is_carried = False  # the subjects have had a predicate: 部屋は広くて…
    defective = ""  # 壊れた商品が届いた is no news about its arrival
    previous = _EDGE
    for at, word in enumerate(slots, start=1):
        link = word.link
        if word.is_predicate:
            following = _EDGE if word.ends_sentence or at == len(slots) else slots[at]
            modifies = link is _MODIFIES and following.is_noun
            # In 朝食は広い会場で… the topic waits for a later predicate.
            passes = link is _MANNER and following.is_predicate and not following.is_adjective
            passes |= modifies and not is_carried and _topic_waits(marked, word, following)
            if word.opinion:
                if previous.link in word.takes:
                    targets = [previous.target]
                elif previous.link is _BARE and previous.target and not (modifies or passes):
                    # 洋式トイレがない says nothing of 洋式.
                    is_apart = word.is_plain_verb or word.is_denied_thing
                    targets = [] if is_apart else [*listed, previous.target]
                elif (
                    subjects
                    and not is_carried
                    and (not passes or (word.is_telling_manner and not modifies))
                ):
                    targets = subjects
                elif modifies:
                    targets = [_head(slots, at)] if word.is_adjective or word.is_defect else []
                else:
                    is_next = word.is_adjective and not (word.is_feeling or passes)
                    targets = subjects if is_next else []
                for target in targets:
                    if not (word.is_plain_verb and target == defective):
                        yield target, word.opinion
                if modifies and word.is_defect:
                    defective = _head(slots, at)
            if not passes:
                goes_on = link in _GOING_ON or (link is _BUT and marked is not _SUBJECT)
                is_carried = True
                if not (goes_on and word.opinion):
                    subjects = []
                elif word.is_amount and previous.link is not _TOPIC:
                    subjects, topics = topics, []
            listed = []
        elif link in _SUBJECT_LINKS:
            is_added = link is _ALSO and previous.link is _ALSO
            topics = subjects[:1] if not is_carried else []
            subjects = [*(subjects if is_added else ()), *listed, word.target]
            listed, marked, is_carried = [], link, False
        elif link is _AND:
            listed.append(word.target)
        elif word.is_noun and link is not _BARE:
            listed = []
            if is_carried:
                subjects = []
        previous = word
        if word.ends_sentence:
            subjects, topics, listed, defective, previous = [], [], [], "", _EDGE


def _topic_waits(marked: Link, word: Slot, noun: Slot) -> bool:
    if marked is _SUBJECT or (noun.is_predicate and word.opinion and not noun.opinion):
        return False
    return marked is _TOPIC or not word.opinion


def _head(slots: list[Slot], at: int) -> str:
    """The last noun of the compound that starts here. 広い部屋の窓 stops at 部屋."""
    while slots[at].link is _BARE and at + 1 < len(slots) and slots[at + 1].is_noun:
        at += 1
    return slots[at].target
