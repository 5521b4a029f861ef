"""Words read again beside their neighbours, so that none says the opposite of its sentence.

広い駐車場がほしい does not say that anything is 広い, and タオルも歯ブラシもない denies two things.
Every function takes the words of one review, and a place among them.
"""

from collections.abc import Iterator
from functools import cache

from dptext._text.words.inflection import ADJECTIVES, PLAIN, VERBS, Kind
from dptext._text.words.links import NOUN_LINKS, Link
from dptext._text.words.tails import Tail
from dptext._text.words.word import Mood, Word
from dptext._text.words.word_lists import word_set, written_as

_MOOD_OF_TAIL = {
    Tail.REQUEST: Mood.WISHED,
    Tail.DESIRE: Mood.WISHED,
    Tail.DENIAL: Mood.DENIED,
    Tail.HEARSAY: Mood.QUOTED,
}
_CONDITIONS = (Tail.SUPPOSITION, Tail.CONDITION, Tail.TO)
_TELLING_TAILS = frozenset({*_MOOD_OF_TAIL, *_CONDITIONS, Tail.QUOTE})
_SUBJECTS = (Link.SUBJECT, Link.TOPIC, Link.ALSO)
_REFUTED = (Link.TOPIC, Link.ENDS)  # 高品質は嘘, 広いなんて嘘
_MISSING = ("がない", "がいない")
_LONGEST_CLAUSE = 30  # words; it bounds the work on a text with no punctuation


def bears_on_others(word: Word) -> bool:
    """Whether `reread_around` can change anything on account of this word."""
    if word.tail in _TELLING_TAILS or word.ending.negation or word.base in _telling_words():
        return True
    return word.kind is Kind.NA_ADJECTIVE and word.tail is Tail.AND  # 安全と聞く


@cache
def _telling_words() -> frozenset[str]:
    lists = ("wishing", "scarce", "differing", "refuting")
    return frozenset(word for name in lists for word in word_set(f"context.{name}"))


def reread_around(words: list[Word], at: int) -> None:
    """Replace the words whose mood or ending follows from the word at this place."""
    word = words[at]
    if word.ending.negation:
        _share_negation(words, at)
    if word.base in word_set("context.differing"):
        _say_what_differs(words, at)

    if word.base in word_set("context.weighing") and word.tail in _CONDITIONS:
        return
    if _is_wishing(word):
        _set_mood(words, clause_start(words, at), at, Mood.WISHED)
    elif word.tail in _MOOD_OF_TAIL and not _is_denied_already(word):
        _set_mood(words, clause_start(words, at), at, _MOOD_OF_TAIL[word.tail])
    elif (hope := _hope_after(words, at)) is not None:
        _set_mood(words, clause_start(words, at), hope, Mood.WISHED)
    elif word.tail is Tail.SUPPOSITION:
        _set_mood(words, clause_start(words, at), at, Mood.SUPPOSED)
    elif _is_reported(words, at):
        _set_mood(words, clause_start(words, at), at, Mood.QUOTED)

    if word.ending.negation and word.kind in (Kind.NOUN, Kind.SURU):
        _deny_description(words, at)
    is_negated_verb = word.ending.negation and (word.kind in VERBS or word.base == "必要")
    if is_negated_verb or word.base in word_set("context.scarce"):
        _deny_what_is_lacking(words, at)
    if at and word.base in word_set("context.refuting") and word.ending == PLAIN:
        claim = words[at - 1]
        if claim.link in _REFUTED and not claim.ends_sentence:
            _set_mood(words, clause_start(words, at - 1), at - 1, Mood.DENIED)


def clauses(words: list[Word]) -> Iterator[range]:
    """The places of each clause's words, from the last clause to the first."""
    end = len(words)
    while end:
        start = clause_start(words, end - 1)
        yield range(start, end)
        end = start


def clause_start(words: list[Word], last: int) -> int:
    """The place of the first word of the clause that ends at `last`."""
    start = last
    while start > max(last - _LONGEST_CLAUSE, 0) and _leads_on(words, start - 1, last):
        start -= 1
    return start


def _leads_on(words: list[Word], at: int, last: int) -> bool:
    """Whether this word belongs with the next, in a clause that ends at `last`."""
    word, following = words[at], words[at + 1]
    if word.ends_sentence or word.tail is Tail.REASON:
        return False
    is_compliment = words[last].base.removesuffix("する") in word_set("context.coming_again")
    if is_compliment and (word.tail is Tail.AT or word.link is Link.MANNER):
        return False  # 素敵な宿でまた来たい
    if word.link in NOUN_LINKS or word.tail in (Tail.THING, Tail.FOR_EXAMPLE):
        return True
    if word.link is Link.MODIFIES:
        return following.kind not in VERBS or following.link is Link.MODIFIES
    if word.link is Link.MANNER:  # 料理も美味しく長居したい has two clauses
        return at == 0 or words[at - 1].link not in _SUBJECTS
    # 安くて美味しい店 describes one thing, where 狭くて危ないので has had its say.
    if word.link is not Link.GOES_ON or not (_is_adjective(word) and _is_adjective(following)):
        return False
    if following.tail in (Tail.REQUEST, *_CONDITIONS):
        complaints = word_set("context.unwanted") | word_set("context.mostly_unwanted")
        return not word.ending.negation and word.term not in complaints
    return following.link in (Link.MODIFIES, Link.GOES_ON) or following.tail is Tail.THING


def _is_adjective(word: Word) -> bool:
    return word.kind in ADJECTIVES or bool(word.ending.degree)


def _set_mood(words: list[Word], first: int, last: int, mood: Mood) -> None:
    for at in range(first, last + 1):
        word = words[at]
        # In 汚いトイレを直してほしい the toilet is dirty all the same.
        is_presupposed = (
            mood is Mood.WISHED
            and word.link is Link.MODIFIES
            and at < last
            and word.term in word_set("context.unwanted")
        )
        if word.mood is Mood.STATED and not is_presupposed:
            words[at] = word._replace(mood=mood)


def _is_wishing(word: Word) -> bool:
    """欲しい and 希望します ask for something. 希望の部屋 and 必要な物 do not."""
    if word.base not in word_set("context.wishing") or word.ending != PLAIN:
        return False
    is_attribute = word.link is Link.MODIFIES and word.kind is Kind.NA_ADJECTIVE
    return word.link not in NOUN_LINKS and not is_attribute and word.tail is not Tail.THING


def _is_denied_already(word: Word) -> bool:
    """広いとは思わない has become 広くない, and 買いたくない is no wish."""
    return bool(word.ending.negation) and word.tail in (Tail.DENIAL, Tail.DESIRE)


def _hope_after(words: list[Word], at: int) -> int | None:
    """The place of the 嬉しい in あると嬉しい, if the word at `at` is such a condition."""
    condition = words[at]
    if condition.tail not in _CONDITIONS or condition.link in NOUN_LINKS or condition.ends_sentence:
        return None
    # 入ると最高 tells what happens, where あると最高 and 入れれば最高 tell what would.
    is_habit = condition.kind in VERBS and condition.ending == PLAIN and condition.tail is Tail.TO
    for place in range(at + 1, min(at + 5, len(words))):
        word = words[place]
        is_subject = word.link in _SUBJECTS or (
            word.link is Link.BARE and _is_noun_at(words, place)
        )
        if is_subject or word.link is Link.MANNER:
            return None
        if word.base in word_set("context.hopes") or (
            word.base in word_set("context.benefits") and not is_habit
        ):
            is_attribute = word.link is Link.MODIFIES and _is_noun_at(words, place + 1)
            return None if is_attribute or word.ending.negation else place
        if word.link not in NOUN_LINKS or word.ends_sentence:
            return None
    return None


def _is_noun_at(words: list[Word], at: int) -> bool:
    return at < len(words) and words[at].kind is Kind.NOUN and bool(words[at].base)


def _is_reported(words: list[Word], at: int) -> bool:
    """広いと聞いた and 広いという口コミ are someone else's words."""
    if words[at].tail not in (Tail.TO, Tail.AND, Tail.QUOTE) or at + 1 == len(words):
        return False
    return words[at + 1].base.removesuffix("する") in word_set("context.reporting")


def _share_negation(words: list[Word], at: int) -> None:
    """In タオルも歯ブラシもない and 清潔でも快適でもない, the one ない denies every item."""
    last = words[at]
    is_missing = last.ending.negation in _MISSING
    if at and last.ending.negation == "がない" and words[at - 1].kind is Kind.NOUN:
        thing = words[at - 1]
        # ゴミ一つない and 清潔感のかけらもない deny the thing, and not only that much of it.
        if (thing.link, last.base) in ((Link.BARE, ""), (Link.OF, "欠片")):
            words[at - 1] = thing._replace(ending=last.ending, link=last.link)
            words[at] = last._replace(base="")
    for place in range(at - 1, max(at - _LONGEST_CLAUSE, -1), -1):
        word = words[place]
        if word.ends_sentence or word.ending != PLAIN or word.kind in VERBS:
            return
        if word.link is Link.BARE and word.kind is Kind.NOUN:  # the start of a compound
            continue
        is_parallel = word.tail is Tail.ALSO and last.tail is Tail.ALSO_DENIED
        # 写真と違いがない compares, and after a comma may come anything.
        is_listed = (
            is_missing and word.tail is Tail.AND and last.base not in word_set("context.relations")
        )
        if not is_parallel and not is_listed:
            return
        if last.kind is Kind.SURU:
            word = word._replace(base=word.base + "する", kind=Kind.SURU)
        if word.base.removesuffix("する"):
            words[place] = word._replace(ending=last.ending, link=Link.GOES_ON)
            if is_missing:
                _deny_description(words, place)


def _say_what_differs(words: list[Word], at: int) -> None:
    """違う says little without its 写真と."""
    word, compared = words[at], words[at - 1]
    if at == 0 or compared.ends_sentence or word.ending != PLAIN:
        return
    promise = written_as("context.promises").get(compared.base)
    if promise and compared.tail in (Tail.AND, Tail.TO):
        words[at - 1] = compared._replace(link=Link.ASIDE)
        words[at] = word._replace(base=f"{promise}と違う")


def _deny_what_is_lacking(words: list[Word], at: int) -> None:
    """美味しい店が少ない and 美味しい魚は食べられなかった praise nothing."""
    if at == 0 or words[at - 1].ends_sentence:
        return
    thing = words[at - 1]
    if thing.tail is Tail.THING:
        _set_mood(words, clause_start(words, at - 1), at - 1, Mood.DENIED)
    elif thing.link in (*_SUBJECTS, Link.OBJECT, Link.BARE):
        _deny_description(words, at - 1)


def _deny_description(words: list[Word], noun: int) -> None:
    """Deny what describes a noun that is denied: the 大きな of 大きな変化はない."""
    at = noun - 1
    while at >= 0 and words[at].link in (Link.BARE, Link.OF, Link.AND) and noun - at < 8:
        at -= 1
    if at < 0 or words[at].link is not Link.MODIFIES or words[at].ends_sentence:
        return
    description = words[at]
    can_be_negated = _is_adjective(description) and not description.ending.negation
    if words[noun].ending.negation == "でない" and can_be_negated:
        # 広い部屋ではない: it is a room, but not a wide one.
        words[at] = description._replace(ending=description.ending._replace(negation="ない"))
        words[noun] = words[noun]._replace(ending=PLAIN)
        _set_mood(words, _description_start(words, at), at - 1, Mood.DENIED)
    else:
        _set_mood(words, _description_start(words, at), at, Mood.DENIED)


def _description_start(words: list[Word], last: int) -> int:
    """A description reaches back no further than the topic of its sentence."""
    start = clause_start(words, last)
    topics = (at for at in range(last, start - 1, -1) if words[at].link is Link.TOPIC)
    return next(topics, start - 1) + 1
