"""Phrases: what is said of what. The candidates are made of selected words, so they need no δ."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings, WordCounts
from dptext._measure.games import (
    Game,
    Run,
    given_words,
    made_up_nouns,
    planted_corpus,
    whole_allowance,
)
from dptext._measure.listing import clear_of_noise
from dptext._measure.people import Mentions
from dptext._measure.questions import in_each_question, question_columns
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import (
    Rankings,
    Score,
    Tables,
    Truth,
    rankings,
    share_found,
    summed,
)
from dptext._pages.charts.tables import Ranking, ranked_panels
from dptext._pages.findings import MOST_NAMED, Finding, leaders, named, rounded_count
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published, clear, largest_first
from dptext._pages.sections import Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._parts.counts import Leanings
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noisy import Noisy
from dptext._text.terms.phrases import can_be_opinion, can_be_target

_MOST_WORDS = 400  # on each side of a phrase
_MOST_CANDIDATES = 6_000  # for each label
_TYPICAL_SHARE = 0.003
_SIDES = ("target", "opinion")
_TOP_PHRASES = 10  # that a plan looks for
_OPPOSITES = {"positive": "negative", "negative": "positive"}


def _side(words: WordCounts, fits: Callable[[str], bool]) -> tuple[list[str], np.ndarray]:
    """The words that can stand on one side, and how common each is under each label."""
    places = np.flatnonzero([fits(word) for word in words.words])
    sizes = (np.maximum(words.counts.values, 0) + words.counts.scales / 2 + 0.01)[places]
    best_share = (sizes / sizes.sum(axis=0)).max(axis=1)
    kept = np.sort(np.argsort(-best_share, kind="stable")[:_MOST_WORDS])
    return [words.words[place] for place in places[kept]], sizes[kept]


def count_candidates(
    corpus: Corpus, allowance: Allowance, found: Findings
) -> tuple[Noisy, np.ndarray, np.ndarray, np.ndarray]:
    """Counts, targets, opinions and how plausible they are, each as candidates × labels.

    The counts have the candidates once for each question.
    """
    targets, target_sizes = _side(found.words, can_be_target)
    opinions, opinion_sizes = _side(found.words, can_be_opinion)
    labels = np.arange(len(found.writers.values))
    plausibility = (target_sizes[:, None] * opinion_sizes).reshape(-1, len(labels))
    candidates = np.argsort(-plausibility, axis=0, kind="stable")[:_MOST_CANDIDATES]
    item_of = np.full(plausibility.shape, -1, np.int32)
    item_of[candidates, labels] = np.arange(len(candidates))[:, None]
    target_places, opinion_places = corpus.places_among(targets), corpus.places_among(opinions)

    def phrases_in(answers: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at, target = answers.lists["phrase_targets"].entries(rows)
        _, opinion = answers.lists["phrase_opinions"].entries(rows)
        target, opinion = target_places[target], opinion_places[opinion]
        known = (target >= 0) & (opinion >= 0)
        phrase, at = (target * len(opinions) + opinion)[known], at[known]
        return at, item_of[phrase, corpus.labels[rows][at]]

    phrases_of = in_each_question(corpus, lambda own: partial(phrases_in, own), len(candidates))
    n_items = len(candidates) * len(corpus.by_question)
    mentions = Mentions.of(corpus, phrases_of, n_items, corpus.labels, len(labels), found.repeats)
    counts = mentions.count(_TYPICAL_SHARE * found.writers.values, allowance)
    target, opinion = np.divmod(candidates, max(len(opinions), 1))
    spelt = np.array(targets, object)[target], np.array(opinions, object)[opinion]
    return counts, *spelt, plausibility[candidates, labels]


def _true_phrases(truth: Truth) -> Rankings:
    return rankings(truth.tables["phrases"], _SIDES)


def _phrase_codes(
    truth: Truth, labels: np.ndarray, targets: np.ndarray, opinions: np.ndarray
) -> np.ndarray:
    """One number for each (label, target, opinion). The code -1 wraps to a word nobody used."""
    words = len(truth.corpus.vocabulary) + 1
    shape = len(truth.recipe.labels), words, words
    return np.ravel_multi_index((labels, targets, opinions), shape, mode="wrap")


def _phrases_said(truth: Truth) -> pd.Index:
    targets, opinions = truth.corpus.lists["phrase_targets"], truth.corpus.lists["phrase_opinions"]
    labels = np.repeat(truth.corpus.labels, np.diff(targets.starts))
    return pd.Index(np.unique(_phrase_codes(truth, labels, targets.codes, opinions.codes)))


def _share_unsaid(phrases: pd.DataFrame, truth: Truth) -> float:
    """The share of the listed phrases that nobody wrote under their label."""
    labels = pd.Index(truth.recipe.labels).get_indexer(phrases["label"])
    targets, opinions = (truth.corpus.codes_of(phrases[side].tolist()) for side in _SIDES)
    places = truth.once(_phrases_said).get_indexer(_phrase_codes(truth, labels, targets, opinions))
    return (places < 0).sum() / max(len(phrases), 1)


def _phrases_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit says several things of a target of its own, again and again."""
    names = made_up_nouns(len(planted))
    opinions = ["狭い", "古い", "遠い", "薄い", "暗い", "高い"]

    def reviews(unit: int) -> list[dict]:
        return [{"phrase_targets": [names[unit]] * len(opinions), "phrase_opinions": opinions}] * 3

    corpus = planted_corpus(planted, reviews)

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words([*names, *opinions])
        counts, *_ = count_candidates(corpus, whole_allowance(accountant), found)
        return counts.values.reshape(len(planted), len(opinions))

    return run


def _stored_phrases(bundle: Published) -> pd.DataFrame:
    """phrases.csv, commonest first, with the column `phrase` for its two sides as one."""
    table = largest_first(bundle.tables["phrases"])
    return table.assign(phrase=table["target"] + " – " + table["opinion"])


def _own_phrases(phrases: pd.DataFrame, label: str, bundle: Published) -> list[str]:
    """The label's phrases, less those that belong to its opposite.

    A complaint may praise the breakfast in passing. That phrase is no complaint.
    """
    meaning = bundle.looks[label].meaning
    opposite = _OPPOSITES.get(meaning, "") if meaning else ""
    rivals = [name for name, look in bundle.looks.items() if look.meaning == opposite]
    sizes = bundle.tables["label_totals"].set_index("label")["high"].clip(lower=1)
    rates = phrases.assign(rate=phrases["count"] / phrases["label"].map(sizes).astype(float))
    rival_rates = rates[rates["label"].isin(rivals)].groupby("phrase")["rate"].max()
    leanings = Leanings(bundle).labels
    return [
        row.phrase
        for row in clear(rates[rates["label"] == label]).itertuples()
        if row.rate > rival_rates.get(row.phrase, 0) and leanings.get(row.opinion) not in rivals
    ]


class PhrasesPart(Part):
    name = "phrases"
    title = Text.of("part.phrases.title")
    mechanism = Text.of("part.phrases.mechanism")
    share = 0.24
    is_by_question = True
    measures = {
        "phrases": Measure("count", Text.of("measure.phrases"), "phrases listed", is_by_label=True),
        "phrase_recall": Measure(
            "share", Text.of("measure.phrase_recall"), "true top phrases found", is_by_label=True
        ),
        "false_phrases": Measure("share", Text.of("measure.false_phrases")),
    }
    games = {"phrases": Game(_phrases_game, "counts", units=400)}

    def builds_on(self, settings: Any) -> tuple[str, ...]:
        return ("counts",)

    def needs(self, settings: Any) -> Needs:
        return Needs(phrases=True)

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        counts, targets, opinions, plausibility = count_candidates(corpus, allowance, found)
        counts = counts.reshaped(recipe.n_questions, *plausibility.shape)
        tables = []
        for (number, question), (code, label) in product(
            enumerate(question_columns(recipe)), enumerate(recipe.labels)
        ):
            own = counts[number, :, code]
            listed, shown = clear_of_noise(own, plausibility[:, code], recipe.top_k)
            columns = shown.within(found.label_sizes[code]).columns()
            sides = {"target": targets[listed, code], "opinion": opinions[listed, code]}
            tables.append(pd.DataFrame({"label": label, **sides, **columns, **question}))
        text = dict.fromkeys(["label", "target", "opinion"], "str")
        found.tables["phrases"] = pd.concat(tables, ignore_index=True).astype(text)

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        true, listed = truth.once(_true_phrases), rankings(released["phrases"], _SIDES)
        for label in truth.recipe.labels:
            yield Score("phrases", label, len(listed[label]) / truth.recipe.n_questions)
            recall = share_found(true[label][:_TOP_PHRASES], listed[label])
            yield Score("phrase_recall", label, recall)
        yield Score("false_phrases", "", _share_unsaid(released["phrases"], truth))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return summed(means, "phrases") >= 2

    def findings(self, bundle: Published, say: Wording) -> Iterator[Finding]:
        phrases = _stored_phrases(bundle)
        for label in bundle.told_labels:
            own = _own_phrases(phrases, label, bundle)[:MOST_NAMED]
            if not own:
                continue
            ahead = leaders(phrases[phrases["label"] == label])
            if list(ahead["phrase"]) == own[:1]:
                count, low = ahead[["count", "low"]].iloc[0]
                size = rounded_count(count, count - low, bundle.unit, say)
                said = [say("phrases.commonest", phrase=named(own[:1], say), size=size)]
                if own[1:]:
                    said.append(say("phrases.others", phrases=named(own[1:], say)))
            else:
                said = [say("phrases.some", phrases=named(own, say))]
            yield Finding(say.sentences(said), label, order=10)

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        title = say("phrases.title")
        ranking = Ranking(
            file="phrases",
            title=title,
            heading=say("phrases.phrase"),
            measure=bundle.measure(say),
            panels=ranked_panels(bundle, _stored_phrases(bundle), "phrase", say),
        )
        yield Section("phrases", title, [ranking], say("phrases.introduction"), order=10)


PART = PhrasesPart()
