"""The phrase rules against GiNZA's dependency parse, and what terms and phrases cost.

Usage: python phrases.py JALAN_FOLDER [--sentences 2000] [--judge 200]

With --judge, it prints that many random phrases beside their sentences, and nothing else.
A text file with one text a line may take the folder's place.
"""

# In 2,000 Jalan sentences the rules found 1,414 phrases, the parse 1,070, and both 956. The
# rules ran 47 times as fast.

import argparse
import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from sudachipy import Dictionary

from dptext._corpus.jalan_labels import build_corpus
from dptext._text.listing import phrases_of
from dptext._text.terms.phrases import can_be_opinion, can_be_target
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.terms import words_of

Phrases = list[set[tuple[str, str]]]

SEED = 0
SENTENCES_IN_A_LONG_REVIEW = 8


def by_rules(texts: list[str]) -> Phrases:
    return [set(phrases) for phrases in phrases_of(texts, TermRules())]


def by_parser(texts: list[str]) -> tuple[Phrases, float]:
    """Words are written and filtered as the rules do it, so that only the attachments differ."""
    import spacy

    nlp = spacy.load("ja_ginza", exclude=["ner"])
    start = time.process_time()
    docs = list(nlp.pipe(texts))
    seconds = time.process_time() - start
    return [set(parsed_pairs(doc)) for doc in docs], seconds


def parsed_pairs(doc) -> Iterator[tuple[str, str]]:
    from ginza import bunsetu_span

    terms = {word.term for word in words_of(doc.text)}

    def term(token, is_fit) -> str:
        found = [word.term for word in words_of(bunsetu_span(token).text)]
        return next((each for each in reversed(found) if each in terms and is_fit(each)), "")

    for token in doc:
        has_subject = any(child.dep_ == "nsubj" for child in token.children)
        if token.dep_ in ("nsubj", "dislocated"):
            noun, predicate = token, token.head
        elif token.dep_ in ("acl", "amod") and token.pos_ == "ADJ" and not has_subject:
            noun, predicate = token.head, token
        else:
            continue
        pair = term(noun, can_be_target), term(predicate, can_be_opinion)
        if all(pair) and pair[0] != pair[1]:
            yield pair


def cost_over_sudachi(texts: list[str]) -> float:
    """Loading is left out, but every word is new to the process."""
    by_rules(["宿"])
    tokenizer = Dictionary(dict="core").create()
    start = time.process_time()
    for text in texts:
        [(each.normalized_form(), each.part_of_speech_id()) for each in tokenizer.tokenize(text)]
    middle = time.process_time()
    phrases_of(texts, TermRules())
    return (time.process_time() - middle) / (middle - start)


def cost(sentences: list[str]) -> float:
    """On long reviews. The median of three runs, each in a new process."""
    starts = range(0, len(sentences), SENTENCES_IN_A_LONG_REVIEW)
    texts = ["".join(sentences[at : at + SENTENCES_IN_A_LONG_REVIEW]) for at in starts]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        return round(median(pool.map(cost_over_sudachi, [texts] * 3)), 1)


def agreement(texts: list[str]) -> dict[str, float]:
    start = time.process_time()
    rules = by_rules(texts)
    rule_seconds = time.process_time() - start
    parser, parser_seconds = by_parser(texts)
    both = sum(len(one & other) for one, other in zip(rules, parser, strict=True))
    return {
        "by_rules": sum(map(len, rules)),
        "by_parser": sum(map(len, parser)),
        "by_both": both,
        "share_of_the_rules_phrases": round(both / sum(map(len, rules)), 3),
        "share_of_the_parsers_phrases": round(both / sum(map(len, parser)), 3),
        "times_as_fast": round(parser_seconds / rule_seconds, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--judge", type=int)
    arguments = parser.parse_args()
    if arguments.folder.is_dir():
        texts = build_corpus(arguments.folder)[0]["text"].tolist()
    else:
        texts = arguments.folder.read_text(encoding="utf-8").splitlines()
    draw = random.Random(SEED)
    if arguments.judge:
        pairs = zip(texts, by_rules(texts), strict=True)
        phrases = [(*pair, text) for text, found in pairs for pair in sorted(found)]
        for target, opinion, text in draw.sample(phrases, arguments.judge):
            print(f"{target}–{opinion}\t{text}")
        return
    result = {
        "agreement": agreement(draw.sample(texts, arguments.sentences)),
        "cpu_time_over_sudachi": cost(texts),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
