"""Words: which may be named, and how many units use each under each label."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import ndtri

from dptext._input.reviews import Reviews
from dptext._measure.corpus import Corpus
from dptext._measure.distinctive import distinctive_words, promising_words
from dptext._measure.findings import Findings
from dptext._measure.games import (
    LIMIT,
    Game,
    Run,
    is_among,
    own_words,
    planted_corpus,
    whole_allowance,
)
from dptext._measure.listing import largest
from dptext._measure.people import Mentions
from dptext._measure.questions import question_columns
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
from dptext._measure.synthetic.generator import generator_of
from dptext._measure.words import (
    TYPICAL_SHARE,
    count_words,
    units_needed,
    word_mentions,
    words_in_each_question,
)
from dptext._messages import message
from dptext._pages.charts.cloud import Cloud
from dptext._pages.charts.panels import estimates, label_panels
from dptext._pages.charts.tables import Ranking, ranked_panels
from dptext._pages.findings import Finding, named
from dptext._pages.forecasts import Measure
from dptext._pages.labels import UNLABELLED
from dptext._pages.published import Published, clear, largest_first
from dptext._pages.sections import Section
from dptext._pages.wording import Text, Wording
from dptext._parts import totals
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noisy import Noisy
from dptext._settings import Settings
from dptext._tables import csv_bytes
from dptext._text.terms.terms import part_of_speech

# Shares of the part's allowance, each of what the one before it leaves.
_FOR_REPEATERS = 0.015
_FOR_TOTALS, _FOR_TOTALS_AND_WRITERS = 0.03, 0.08
_FOR_RATES = 0.12
_FOR_QUESTIONS = 0.25  # This one is taken first, if there are several questions.
# Even the commonest words are used by about one unit in this many, with the weight of the rest.
_UNITS_PER_COMMON_WORD = 12
_ROOMY_LIMIT = 50
_CROWD_PER_PLANTED_UNIT = 2
_MOST_WORDS_NAMED, _MOST_DISTINCTIVE_SHOWN = 5, 10


def _needs_rates(found: Findings, recipe: Recipe) -> bool:
    """Whether counts of people would bias a comparison of labels."""
    return found.repeats == "often" and len(recipe.labels) > 1


def measure_words(
    corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings, compares: bool = False
) -> None:
    """Fill in the totals and `found.words`, and if it `compares` labels, the distinctive words."""
    allowance = totals.find_repeaters(corpus, recipe, allowance, _FOR_REPEATERS, found)
    totals_share = _FOR_TOTALS_AND_WRITERS if _needs_rates(found, recipe) else _FOR_TOTALS
    for_totals, for_words = allowance.split(totals_share, 1 - totals_share)
    totals.draw(corpus, recipe, for_totals, found)
    needs_rates = compares and _needs_rates(found, recipe)
    if needs_rates:
        for_words, for_rates = for_words.split(1 - _FOR_RATES, _FOR_RATES)
    found.words = count_words(corpus, recipe, for_words, found)

    words, divided = found.words.words, found.words.counts
    if needs_rates:
        # Few words are measured, so that they need a small bound and have little noise.
        words = [words[place] for place in promising_words(found, recipe.top_k)]
        typical = TYPICAL_SHARE * found.totals.values
        divided = word_mentions(corpus, recipe, words, found).divide(typical, for_rates)
    if compares:
        found.tables["distinctive_words"] = distinctive_words(words, divided, found, recipe)


def top_words(found: Findings, recipe: Recipe) -> pd.DataFrame:
    """A word is listed where its count stands clear of the noise, and under its likeliest label."""
    words, counts = found.words.words, found.words.counts
    floors = -ndtri(min(0.01, 1 / max(len(words), 1))) * counts.scales
    weights = np.sqrt(np.maximum(found.writers.values, 1))
    # Passing selection shows that a word is in use under some label. One known before may not be.
    is_known = np.array([word in recipe.known_words for word in words], bool)
    tables = []
    for code in range(len(recipe.labels)):
        rivals = np.delete(counts.values * weights, code, axis=1).max(axis=1, initial=0)
        rivals[is_known] = np.inf
        cuts = np.minimum(floors[:, code], rivals / weights[code])
        tables.append(_listed_words(words, counts[:, code], cuts, code, found, recipe))
    return pd.concat(tables, ignore_index=True)


def _listed_words(
    words: list[str], counts: Noisy, cuts: np.ndarray, label: int, found: Findings, recipe: Recipe
) -> pd.DataFrame:
    """One label's rows of top_words.csv: its largest `counts` above their `cuts`."""
    listed, people = largest(counts, cuts, recipe.top_k)
    shown = [words[place] for place in listed]
    table = pd.DataFrame(
        {
            "label": recipe.labels[label],
            "word": shown,
            **people.within(found.label_sizes[label]).columns(),
            "part_of_speech": list(map(part_of_speech, shown)),
        }
    )
    return table.astype(dict.fromkeys(["label", "word", "part_of_speech"], "str"))


def _top_words_by_question(
    corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
) -> pd.DataFrame:
    """Count the leading words again under each question, and list those clear of the noise."""
    leading = found.words.leading(2 * recipe.top_k * recipe.n_questions)
    words, n_labels = [found.words.words[place] for place in leading], len(recipe.labels)
    words_of, n_items = words_in_each_question(corpus, words), len(words) * recipe.n_questions
    mentions = Mentions.of(corpus, words_of, n_items, corpus.labels, n_labels, found.repeats)
    counts = mentions.count(TYPICAL_SHARE * found.writers.values, allowance)
    counts = counts.reshaped(recipe.n_questions, len(words), n_labels)
    floors = -ndtri(min(0.01, 0.1 / max(n_items, 1))) * counts.scales
    tables = []
    for number, question in enumerate(question_columns(recipe)):
        for label in range(n_labels):
            own, cuts = counts[number, :, label], floors[number, :, label]
            tables.append(_listed_words(words, own, cuts, label, found, recipe).assign(**question))
    return pd.concat(tables, ignore_index=True)


def _true_words(truth: Truth) -> Rankings:
    return rankings(truth.tables["top_words"], ["word"])


def _words_found(corpus: Corpus, recipe: Recipe, accountant: Accountant) -> Findings:
    found = Findings()
    measure_words(corpus, recipe, whole_allowance(accountant), found)
    return found


def count_own_words(planted: np.ndarray, reviews: int = 1) -> Callable[[Accountant], Findings]:
    """For games: counts public words, of which each planted unit uses some of its own."""
    known = frozenset(word for unit in range(len(planted)) for word in own_words(unit))
    # Beside a crowd that writes one word, the planted units have little room left for votes.
    crowd = np.ones(_CROWD_PER_PLANTED_UNIT * len(planted), bool)

    def reviews_of(unit: int) -> list[dict]:
        return [{"words": own_words(unit) if unit < len(planted) else ["crowd"]}] * reviews

    corpus = planted_corpus(np.append(planted, crowd), reviews_of)
    known |= {"crowd"}
    return partial(_words_found, corpus, Recipe(("target", "rest"), {}, known_words=known))


def counts_game(planted: np.ndarray, _: Budget, reviews: int = 1) -> Run:
    count = count_own_words(planted, reviews)

    def run(accountant: Accountant) -> np.ndarray:
        own_counts = count(accountant).words.counts.values[:-1, 0]  # The crowd's word comes last.
        return own_counts.reshape(len(planted), -1)

    return run


def _vocabulary_game(planted: np.ndarray, budget: Budget, at_threshold: bool = False) -> Run:
    """The unit's word is new, or else just common enough for one unit to tip it in."""
    others = round(units_needed(budget, LIMIT)) if at_threshold else 0
    users = np.column_stack([planted, np.ones((len(planted), others), bool)]).ravel()
    words = [own_words(unit)[0] for unit in range(len(planted))]
    corpus = planted_corpus(users, lambda user: [{"words": [words[user // (others + 1)]]}])
    recipe = Recipe(("all",), {})
    return lambda accountant: is_among(words, _words_found(corpus, recipe, accountant).words.words)


class Leanings:
    """The label that each distinctive word is most distinctive of, which gives it its colour."""

    def __init__(self, bundle: Published) -> None:
        self.looks = bundle.looks
        self.labels: dict[str, str] = {}
        if "distinctive_words" in bundle.tables:
            rising = bundle.tables["distinctive_words"].sort_values("score", kind="stable")
            self.labels = dict(zip(rising["word"], rising["label"], strict=True))

    def colour(self, word: str) -> str:
        label = next(iter(self.looks)) if len(self.looks) == 1 else self.labels.get(word)
        return self.looks[label].colour if label else UNLABELLED

    def legend(self, say: Wording) -> dict[str, str]:
        if not self.labels:
            return {}
        colours = {
            say("words.legend.distinctive", label=look.name): look.colour
            for label, look in self.looks.items()
            if label in self.labels.values()
        }
        return colours | {say("words.legend.other"): UNLABELLED}


def _distinctive_section(bundle: Published, say: Wording) -> Section:
    rows = {}
    for label in bundle.looks:
        own = bundle.rows("distinctive_words", label=label).head(_MOST_DISTINCTIVE_SHOWN)
        rows[label] = estimates(own.rename(columns={"other_rate": "reference"}), "word", "rate")
    title = say("words.distinctive.title")
    ranking = Ranking(
        file="distinctive_words",
        title=title,
        notes=[say("words.distinctive.note")],
        heading=say("words.word"),
        measure=say("words.distinctive.measure"),
        panels=label_panels(bundle, rows, say, "share"),
    )
    said = [say("words.distinctive.introduction")]
    if bundle.counts_authors_once:
        said.append(say("words.distinctive.per_review"))
    return Section(
        "distinctive_words", title, [ranking], say.sentences(said), order=20, pools_questions=True
    )


def _frequent_section(bundle: Published, say: Wording) -> Section:
    table, leanings = bundle.tables["top_words"], Leanings(bundle)
    title = say("words.frequent.title")
    cloud = Cloud(
        file="word_cloud",
        title=say("words.cloud.title"),
        notes=[say("words.cloud.note")],
        legend=leanings.legend(say),
        counts=clear(table).groupby("word")["count"].sum().to_dict(),
        colour_of=leanings.colour,
    )
    ranking = Ranking(
        file="top_words",
        is_saved_when_empty=True,
        title=title,
        heading=say("words.word"),
        measure=bundle.measure(say),
        panels=ranked_panels(bundle, table, "word", say),
    )
    introduction = say("words.frequent.introduction")
    return Section("top_words", title, [cloud, ranking], introduction, order=40)


class CountsSettings(Settings):
    # Rows of synthetic.csv. None: the sum of the noisy label totals. 0: no such file.
    synthetic_rows: Annotated[int, Field(ge=0, le=10_000_000)] | None = None


class CountsPart(Part):
    name = "counts"
    title = Text.of("part.counts.title")
    mechanism = Text.of("part.counts.mechanism")
    share = 0.55
    settings = CountsSettings
    draws_totals = True
    is_by_question = True
    measures = {
        "words": Measure("count", Text.of("measure.words"), "words listed", is_by_label=True),
        "target_overlap": Measure("share", Text.of("measure.target_overlap"), is_by_label=True),
        "word_overlap": Measure(
            "share", Text.of("measure.word_overlap"), "true top words found", is_by_label=True
        ),
    }
    games = {
        "counts": Game(counts_game, "counts"),
        "counts_per_author": Game(partial(counts_game, reviews=10), "counts"),
        "vocabulary": Game(_vocabulary_game, None),
        "vocabulary_at_threshold": Game(
            partial(_vocabulary_game, at_threshold=True), "selection", units=500
        ),
    }

    def needs(self, settings: Any) -> Needs:
        return Needs(words=True, selection=True)

    def cautions(self, reviews: Reviews, recipe: Recipe, budget: Budget | None) -> Iterator[str]:
        if budget and not recipe.known_words:
            for_words = Budget(budget.rho * recipe.shares[self.name], budget.selection_delta)
            needed, units = units_needed(for_words, recipe.limit), recipe.count_units(reviews.table)
            if units < _UNITS_PER_COMMON_WORD * needed:
                yield message(
                    "releasing.cautions.few_words",
                    needed=needed,
                    unit=message(f"unit.{recipe.unit}.one"),
                    units=units,
                )
        if recipe.words == "terms" and recipe.limit < _ROOMY_LIMIT:
            yield message(
                "releasing.cautions.low_limit",
                limit=recipe.limit,
                unit=message(f"unit.{recipe.unit}.one"),
            )

    def choices(self, recipe: Recipe) -> dict[str, Any]:
        choices = super().choices(recipe) | {"top_k": recipe.top_k}
        if recipe.settings.synthetic_rows != 0:
            choices["max_per_review"] = recipe.max_per_review  # the words of a synthetic row
        return choices

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        if recipe.n_questions > 1:
            for_questions, allowance = allowance.split(_FOR_QUESTIONS, 1 - _FOR_QUESTIONS)
        measure_words(corpus, recipe, allowance, found, compares=True)
        found.tables["label_totals"] = totals.table(found, recipe)
        if recipe.n_questions > 1:
            found.tables["top_words"] = _top_words_by_question(corpus, recipe, for_questions, found)
        else:
            found.tables["top_words"] = top_words(found, recipe)

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        derived = ["synthetic.csv"] if recipe.settings.synthetic_rows != 0 else []
        if not _needs_rates(found, recipe):
            derived.append("distinctive_words.csv")
        listed = set(found.tables["top_words"]["label"])
        return {
            "derived_from_counts": derived,
            "selection_threshold": math.ceil(found.words.threshold),
            "labels_without_words": [label for label in recipe.labels if label not in listed],
        }

    def files(self, found: Findings, recipe: Recipe) -> dict[str, bytes]:
        files = {}
        if recipe.settings.series:  # Later editions need not select these words again.
            files["vocabulary.csv"] = csv_bytes(pd.DataFrame({"word": found.words.words}))
        if recipe.settings.synthetic_rows != 0:
            rng = np.random.default_rng()
            rows = generator_of(found, recipe, rng).sample(recipe.settings.synthetic_rows, rng)
            files["synthetic.csv"] = csv_bytes(rows)
        return files

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        true, listed = truth.once(_true_words), rankings(released["top_words"], ["word"])
        for label in truth.recipe.labels:
            yield Score("words", label, len(listed[label]) / truth.recipe.n_questions)
            for measure, k in (
                ("word_overlap", truth.recipe.top_k),
                ("target_overlap", truth.target_k),
            ):
                yield Score(measure, label, share_found(true[label][:k], listed[label][:k]))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return summed(means, "words") >= 3

    def findings(self, bundle: Published, say: Wording) -> Iterator[Finding]:
        for label in bundle.told_labels:
            key, rows = "words.distinctive.finding", bundle.rows("distinctive_words", label=label)
            if rows.empty or bundle.question:  # Distinctive words are of all questions together.
                key, rows = "words.frequent.finding", clear(bundle.rows("top_words", label=label))
                rows = largest_first(rows)
            if len(rows):
                words = named(rows["word"].head(_MOST_WORDS_NAMED), say)
                yield Finding(say(key, words=words), label, order=20)

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        if len(bundle.looks) > 1 and "distinctive_words" in bundle.tables:
            yield _distinctive_section(bundle, say)
        yield _frequent_section(bundle, say)


PART = CountsPart()
