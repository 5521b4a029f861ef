"""Subjects: how many people complain of, ask for or praise each noun and aspect, and in what words.

The nouns and the words are among those already selected, so they need no δ.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings, Topics
from dptext._measure.games import (
    Game,
    Run,
    given_words,
    made_up_nouns,
    planted_corpus,
    whole_allowance,
)
from dptext._measure.listing import clear_of_noise, stands_clear
from dptext._measure.people import ItemsOf, Mentions
from dptext._measure.questions import for_each_question, in_each_question
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import Score, Tables, Truth, share_found
from dptext._pages.charts.panels import estimates
from dptext._pages.charts.tables import Ranking
from dptext._pages.findings import rounded_count
from dptext._pages.forecasts import Measure
from dptext._pages.points import Point, stance_panels
from dptext._pages.published import Published, beyond_doubt, largest_first
from dptext._pages.sections import CountedLists, Details, Piece, Remark, Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noisy import Interval, Noisy
from dptext._text.meaning.accuracy import accuracy_of
from dptext._text.meaning.bank import STANCES
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.phrases import can_be_opinion
from dptext._text.terms.subjects import can_be_subject

_WEIGHTS = {"noun": 5, "aspect": 2, "words": 3}
_MOST_NOUNS, _MOST_OPINIONS = 80, 150
_MOST_WITH_WORDS = 12  # subjects of each stance and kind
_WORDS_OF_A_SUBJECT = 5
_TYPICAL_SHARES = {"noun": 0.02, "aspect": 0.05, "words": 0.005}
_N_STANCES = len(STANCES)


def _commonest(
    found: Findings, fits: Callable[[str], bool], most: int
) -> tuple[list[str], np.ndarray]:
    """Up to `most` selected words that fit, fairly from every label, and their sizes."""
    places = np.flatnonzero([fits(word) for word in found.words.words])
    counts = np.maximum(found.words.counts.values[places], 1)
    # Under the square root, the words of a small label get in, but not its noise.
    merit = (counts / np.sqrt(counts.sum(axis=0))).max(axis=1, initial=0)
    kept = np.sort(np.argsort(-merit, kind="stable")[:most])
    return [found.words.words[place] for place in places[kept]], counts[kept].sum(axis=1)


def _cells_of(corpus: Corpus, lists: str, places: np.ndarray) -> ItemsOf:
    """Each mention's (subject, stance), from the lists `<lists>_subjects` and `<lists>_stances`."""

    def cells_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at, subjects = corpus.lists[f"{lists}_subjects"].entries(rows)
        _, stances = corpus.lists[f"{lists}_stances"].entries(rows)
        return at, np.where(places[subjects] >= 0, places[subjects] * _N_STANCES + stances, -1)

    return cells_of


def _count(
    corpus: Corpus,
    items_of: ItemsOf,
    n_items: int,
    kind: str,
    allowance: Allowance,
    found: Findings,
) -> Noisy:
    typical = _TYPICAL_SHARES[kind] * found.totals.values.sum(keepdims=True)
    return Mentions.overall(corpus, items_of, n_items, found.repeats).count(typical, allowance)[
        :, 0
    ]


def _count_subjects(
    corpus: Corpus,
    kind: str,
    names: Sequence[str],
    places: np.ndarray,
    allowance: Allowance,
    found: Findings,
) -> Topics:
    """`places` gives the place among `names` of each of the corpus's codes for this kind."""
    n_cells = len(names) * _N_STANCES
    cells_of = in_each_question(corpus, partial(_cells_of, lists=kind, places=places), n_cells)
    counts = _count(corpus, cells_of, n_cells * len(corpus.by_question), kind, allowance, found)
    rows = pd.DataFrame(
        {
            "subject": np.repeat(np.array(names, object), _N_STANCES),
            "stance": [*STANCES] * len(names),
        },
        dtype="str",
    )
    return Topics(rows, cells_of, counts.interval().within(found.everyone), stands_clear(counts))


def _count_words(
    corpus: Corpus,
    places: dict[str, np.ndarray],
    subjects: pd.DataFrame,
    allowance: Allowance,
    found: Findings,
) -> tuple[pd.DataFrame, Noisy]:
    """What is said of the leading `subjects`: those words that stand clear, and every count."""
    opinions, sizes = _commonest(found, can_be_opinion, _MOST_OPINIONS)
    opinion_places = corpus.places_among(opinions)
    clear = largest_first(subjects[subjects["clear"] == 1])
    leading = clear.groupby(["kind", "stance"]).head(_MOST_WITH_WORDS).reset_index(drop=True)

    def cells_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mentions = []
        for kind, own in places.items():
            n_cells = (subjects["kind"] == kind).sum() // len(corpus.by_question)
            said_in = partial(_cells_of, lists=f"said_{kind}", places=own)
            at, cells = in_each_question(corpus, said_in, n_cells)(rows)
            said = [answers.lists[f"said_{kind}_words"] for answers in corpus.by_question]
            opinion = opinion_places[np.concatenate([words.entries(rows)[1] for words in said])]
            of_kind = leading[leading["kind"] == kind]
            subject_of_cell = np.full(n_cells * len(corpus.by_question) + 1, -1)  # -1 stays -1
            subject_of_cell[of_kind["cell"]] = of_kind.index
            subject = subject_of_cell[cells]
            is_counted = (subject >= 0) & (opinion >= 0)
            mentions.append([at[is_counted], (subject * len(opinions) + opinion)[is_counted]])
        at, cells = np.concatenate(mentions, axis=1)
        return at, cells

    counts = _count(corpus, cells_of, len(leading) * len(opinions), "words", allowance, found)
    plausibility = np.outer(np.maximum(leading["count"], 1), sizes).ravel()
    listed, people = clear_of_noise(counts, plausibility, len(plausibility))
    subject, opinion = np.divmod(listed, max(len(opinions), 1))
    of_subject = leading.iloc[subject].reset_index(drop=True)
    people = people.within(
        Interval(*(of_subject[end].to_numpy() for end in ("count", "low", "high")))
    )
    table = of_subject.filter(["subject", "stance", "question"]).assign(
        word=pd.array(opinions, "str").take(opinion), **people.columns(), kind=of_subject["kind"]
    )
    table = table.groupby(subject).head(_WORDS_OF_A_SUBJECT)
    return table.reset_index(drop=True), counts


def _top_complaints(tables: Tables) -> list[tuple]:
    subjects = tables["subjects"]
    is_unhappy = (subjects["stance"] != "praise") & (subjects["clear"] == 1)
    listed = subjects[is_unhappy & (subjects["kind"] == "noun")]
    return list(dict.fromkeys((name,) for name in largest_first(listed)["subject"]))


def _subjects_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit takes every stance on a noun of its own, again and again."""
    nouns, stances = made_up_nouns(len(planted)), list(range(_N_STANCES))
    corpus = planted_corpus(
        planted,
        lambda unit: [{"noun_subjects": [nouns[unit]] * _N_STANCES, "noun_stances": stances}] * 3,
    )

    def run(accountant: Accountant) -> np.ndarray:
        places, allowance = corpus.places_among(nouns), whole_allowance(accountant)
        counted = _count_subjects(corpus, "noun", nouns, places, allowance, given_words(nouns))
        return counted.counts.count.reshape(len(planted), -1)

    return run


def _words_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit says several things of one subject and stance of its own, again and again."""
    nouns, opinions = (
        made_up_nouns(_MOST_WITH_WORDS),
        ["狭い", "古い", "遠い", "薄い", "暗い", "高い"],
    )
    subjects = pd.DataFrame(
        {
            "subject": np.repeat(nouns, _N_STANCES),
            "stance": [*STANCES] * len(nouns),
            "cell": range(len(planted)),
        }
    ).assign(kind="noun", clear=1, count=100, low=0, high=1000)

    def reviews(unit: int) -> list[dict]:
        noun, stance = divmod(unit, _N_STANCES)
        said = {
            "subjects": [nouns[noun]] * len(opinions),
            "stances": [stance] * len(opinions),
            "words": opinions,
        }
        return [{f"said_noun_{name}": values for name, values in said.items()}] * 3

    corpus = planted_corpus(planted, reviews)

    def run(accountant: Accountant) -> np.ndarray:
        places, allowance = {"noun": corpus.places_among(nouns)}, whole_allowance(accountant)
        _, counts = _count_words(corpus, places, subjects, allowance, given_words(opinions))
        return counts.values.reshape(len(planted), -1)

    return run


class SubjectsPart(Part):
    name = "subjects"
    title = Text.of("part.subjects.title")
    mechanism = Text.of("part.subjects.mechanism")
    share = 0.35
    is_by_question = True
    measures = {
        "subject_recall": Measure("share", Text.of("measure.subject_recall"), "top subjects named")
    }
    games = {
        "subjects": Game(_subjects_game, "counts", units=400),
        "subject_words": Game(_words_game, "counts", units=_MOST_WITH_WORDS * _N_STANCES, cost=4),
    }

    def builds_on(self, settings: Any) -> tuple[str, ...]:
        return ("counts",)

    def needs(self, settings: Any) -> Needs:
        return Needs(subjects=True)

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        nouns, _ = _commonest(found, can_be_subject, _MOST_NOUNS)
        names: dict[str, Sequence[str]] = {"noun": nouns}
        places = {"noun": corpus.places_among(nouns)}
        if aspects := recipe.needs.aspects:
            names["aspect"], places["aspect"] = aspects.names, np.arange(len(aspects.names))
        # Where no bank of themes fits, the subjects are all that a reader gets.
        allowance = allowance.joined(found.unspent)
        *for_kinds, for_words = allowance.split(*(_WEIGHTS[kind] for kind in (*names, "words")))

        tables = []
        for kind, share in zip(names, for_kinds, strict=True):
            counted = _count_subjects(corpus, kind, names[kind], places[kind], share, found)
            counted = replace(counted, rows=for_each_question(counted.rows, recipe))
            table = counted.rows.assign(
                **counted.counts.columns(), clear=counted.is_clear.astype(int)
            )
            tables.append(table.assign(kind=kind, cell=range(len(table))))
            if kind == "noun":
                found.topics["subject"] = counted
        subjects = pd.concat(tables, ignore_index=True)
        order = np.lexsort((-subjects["count"], subjects["stance"].map(STANCES.index)))
        found.tables["subjects"] = subjects.iloc[order].drop(columns="cell").reset_index(drop=True)
        found.tables["subject_words"], _ = _count_words(corpus, places, subjects, for_words, found)

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        return {"stances": {"accuracy": accuracy_of("stances")}}

    def findings(self, bundle: Published, say: Wording) -> Iterator[Point]:
        for row in beyond_doubt(bundle.rows("subjects", clear=1, kind="noun")).itertuples():
            said = bundle.rows("subject_words", kind="noun", subject=row.subject, stance=row.stance)
            statement = say(f"subjects.point.{row.stance}", subject=row.subject)
            if len(said):
                statement = say(
                    "subjects.with_words", point=statement, words=say.listed(said["word"][:3])
                )
            yield Point(
                key=("subject", row.subject, row.stance),
                statement=statement,
                count=row.count,
                low=row.low,
                high=row.high,
                details=[
                    say(
                        "subjects.word",
                        word=word,
                        size=rounded_count(count, high - count, bundle.unit, say),
                    )
                    for word, count, high in said[["word", "count", "high"]].itertuples(index=False)
                ],
                is_vague=True,
            )

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        pieces: list[Piece] = []
        for kind in ("noun", "aspect"):
            shown = bundle.rows("subjects", clear=1, kind=kind)
            if len(shown):
                pieces += _pieces(bundle, shown, kind, say)
        if pieces and (measured := bundle.privacy["stances"]["accuracy"]):
            pieces.append(
                Remark(
                    say(
                        "subjects.accuracy",
                        precision=measured["precision"],
                        recall=measured["recall"],
                    )
                )
            )
        yield Section("subjects", say(self.title), pieces, say("subjects.introduction"), order=6)

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        true = _top_complaints(truth.tables)[: truth.target_k]
        yield Score("subject_recall", "", share_found(true, _top_complaints(released)))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return means.get(("subject_recall", ""), 1) >= 0.1


def _pieces(bundle: Published, shown: pd.DataFrame, kind: str, say: Wording) -> list[Piece]:
    """The ranking of one kind of subject, and the words of each."""

    def name_of(subject: str) -> str:
        return AspectList.title(subject, say.language) if kind == "aspect" else subject

    shown = shown.assign(name=shown["subject"].map(name_of))
    rows = {
        stance: estimates(shown[shown["stance"] == stance].head(10), "name") for stance in STANCES
    }
    ranking = Ranking(
        file="subjects",
        title=say(f"subjects.kind.{kind}"),
        heading=say(f"subjects.kind.{kind}"),
        measure=bundle.measure(say),
        panels=stance_panels(rows, say),
    )
    lists = {}
    for row in shown.itertuples():
        said = bundle.rows("subject_words", kind=kind, subject=row.subject, stance=row.stance)
        if len(said):
            lists[say(f"subjects.point.{row.stance}", subject=row.name)] = estimates(said, "word")
    return [ranking, Details(say("subjects.words"), [CountedLists(lists)])]


PART = SubjectsPart()
