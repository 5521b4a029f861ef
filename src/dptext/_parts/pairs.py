"""Pairs of leading words that occur in one review, for the co-occurrence network."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import (
    Game,
    Run,
    given_words,
    planted_corpus,
    whole_allowance,
)
from dptext._measure.listing import clear_of_noise
from dptext._measure.people import Mentions
from dptext._measure.recipe import Recipe
from dptext._measure.scoring import Score, Tables, Truth, share_found, summed
from dptext._pages.charts.network import WordLink, WordNetwork
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published, clear
from dptext._pages.sections import Details, PlainTable, Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._parts.counts import Leanings
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noisy import Noisy

_WORDS_OVERALL, _WORDS_OF_LABELS = 45, 30
_PAIRS_PER_TOP_WORD = 5
_TYPICAL_SHARE = 0.005
_TOP_PAIRS = 30  # that a plan looks for


def count_pairs(corpus: Corpus, words: list[str], allowance: Allowance, found: Findings) -> Noisy:
    """A count for each pair of the words, in the order of the upper triangle."""
    first, second = np.triu_indices(len(words), 1)
    cell_of = np.full((len(words), len(words)), -1, np.int32)
    cell_of[first, second] = cell_of[second, first] = np.arange(len(first))
    places = corpus.places_among(words)

    def pairs_in(answers: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at, codes = answers.lists["words"].entries(rows)
        word = places[codes]
        at, word = at[word >= 0], word[word >= 0]
        # Each word is paired with those after it in its review.
        later = np.searchsorted(at, at, side="right") - np.arange(len(at)) - 1
        left = np.repeat(np.arange(len(at)), later)
        right = left + 1 + np.arange(len(left)) - (np.cumsum(later) - later)[left]
        return at[left], cell_of[word[left], word[right]]

    def pairs_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # A pair lies within one answer, to whichever question.
        at, cells = np.hstack([pairs_in(answers, rows) for answers in corpus.by_question])
        return at, cells

    one_stratum = np.zeros(len(corpus.labels), int)
    mentions = Mentions.of(corpus, pairs_of, len(first), one_stratum, 1, found.repeats)
    return mentions.count(_TYPICAL_SHARE * found.everyone.count, allowance)[:, 0]


def _leanings(pairs: pd.DataFrame, found: Findings) -> pd.Series:
    """The label of which a pair's words are distinctive, unless they disagree."""
    best = found.tables["distinctive_words"].sort_values("score", kind="stable")
    label_of = dict(zip(best["word"], best["label"], strict=True))
    leanings = (
        {label_of[word] for word in pair if word in label_of}
        for pair in zip(pairs["word"], pairs["other"], strict=True)
    )
    return pd.Series([each.pop() if len(each) == 1 else "" for each in leanings], dtype="str")


def _top_pairs(pairs: pd.DataFrame) -> list[tuple]:
    return list(zip(pairs["word"][:_TOP_PAIRS], pairs["other"][:_TOP_PAIRS], strict=True))


def _pairs_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit writes a few pairs that no other unit does, again and again."""
    words, per_unit = [f"{number:03}" for number in range(110)], 5
    every_pair = [list(pair) for pair in combinations(words, 2)]

    def reviews(unit: int) -> list[dict]:
        return [{"words": pair} for pair in every_pair[per_unit * unit :][:per_unit]] * 3

    corpus = planted_corpus(planted, reviews)

    def run(accountant: Accountant) -> np.ndarray:
        counts = count_pairs(corpus, words, whole_allowance(accountant), given_words(words))
        return counts.values[: per_unit * len(planted)].reshape(-1, per_unit)

    return run


class PairsPart(Part):
    name = "pairs"
    title = Text.of("part.pairs.title")
    mechanism = Text.of("part.pairs.mechanism")
    share = 0.11
    measures = {
        "pair_overlap": Measure("share", Text.of("measure.pair_overlap"), "true top pairs found")
    }
    games = {"pairs": Game(_pairs_game, "counts")}

    def builds_on(self, settings: Any) -> tuple[str, ...]:
        return ("counts",)

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        leading = found.words.leading(_WORDS_OF_LABELS // len(recipe.labels), _WORDS_OVERALL)
        words = [found.words.words[place] for place in leading]
        counts = count_pairs(corpus, words, allowance, found)
        first, second = np.triu_indices(len(words), 1)
        sizes = np.maximum(found.words.counts.values[leading].sum(axis=1), 1)
        most = _PAIRS_PER_TOP_WORD * recipe.top_k
        listed, shown = clear_of_noise(counts, sizes[first] * sizes[second], most)
        columns = shown.within(found.everyone).columns()
        first, second, together = first[listed], second[listed], counts.values[listed]
        either = np.maximum(sizes[first] + sizes[second] - together, together)
        spelt = pd.array(words, "str")
        table = pd.DataFrame({"word": spelt.take(first), "other": spelt.take(second), **columns})
        found.tables["pairs"] = table.assign(
            jaccard=(together / either).round(4), label=_leanings(table, found)
        )

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        true, listed = _top_pairs(truth.tables["pairs"]), _top_pairs(released["pairs"])
        yield Score("pair_overlap", "", share_found(true, listed))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return summed(means, "pair_overlap") >= 0.2

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        pairs = clear(bundle.tables["pairs"]).sort_values("jaccard", ascending=False, kind="stable")
        title, leanings = say("pairs.title"), Leanings(bundle)
        network = WordNetwork(
            file="network",
            title=title,
            notes=[say("pairs.note")],
            legend=leanings.legend(say),
            links=[WordLink(row.word, row.other, row.jaccard) for row in pairs.itertuples()],
            colour_of=leanings.colour,
            description=say("pairs.description"),
        )
        headings = {
            "word": say("words.word"),
            "other": say("pairs.other"),
            "count": bundle.measure(say),
            "jaccard": "Jaccard",
        }
        table = Details(say("pairs.as_table"), [PlainTable(pairs, headings)])
        yield Section("pairs", title, [network, table], say("pairs.introduction"), order=45)


PART = PairsPart()
