"""Datasets with planted units, and what the real parts give for them.

Each planted unit has cells of its own, whose noise is independent, so one run is many trials. It
writes more than any bound allows, so that a bound that is not enforced shows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product

import numpy as np
import pyarrow as pa
from scipy import sparse

from dptext._config.schema import Mean
from dptext._input.groupings import Grouping
from dptext._measure.corpus import Corpus, Ratings, coded
from dptext._measure.findings import Findings, WordCounts
from dptext._measure.naive_bayes import naive_bayes
from dptext._measure.parts import PARTS, counts, groups, measure, pairs, phrases
from dptext._measure.recipe import Recipe
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget
from dptext._privacy.logistic import Schedule, private_logistic
from dptext._privacy.noisy import Noisy
from dptext._privacy.selection import last_threshold
from dptext._study.noisy_counts import article_draw
from dptext._study.rows import Rows
from dptext._text.terms.aspects import AspectList

# Spends the accountant's budget once, and gives planted units × their outputs.
Run = Callable[[Accountant], np.ndarray]

_LIMIT, _WORDS = 5, 6
_MEAN = Mean(column="rating", bounds=(1, 5))


@dataclass(frozen=True)
class Game:
    # From which units are planted, and the budget that the attacked draws get.
    build: Callable[[np.ndarray, Budget], Run]
    # The attacked draws, as the accountant names them. None: an event as rare as δ is sought.
    statistic: str | None
    units: int = 1000
    noise_factor: float = 1
    cost: int = 1  # divides the number of trials


def _corpus(planted: np.ndarray, reviews: Callable[[int], Sequence[dict]]) -> Corpus:
    """The reviews of the planted units: each a `label` and some lists."""
    rows = [(unit, review) for unit in np.flatnonzero(planted).tolist() for review in reviews(unit)]
    lists = {
        name: pa.array([review[name] for _, review in rows], pa.list_(pa.array(example).type))
        for name, example in reviews(0)[0].items()
        if name != "label"
    }
    labels = np.array([review.get("label", 0) for _, review in rows], int)
    units = np.array([unit for unit, _ in rows], int)
    return Corpus(labels, units, _LIMIT, *coded([pa.table(lists)], "words"))


def _own_words(unit: int) -> list[str]:
    return [f"{unit:04}-{number}" for number in range(_WORDS)]


def _words_found(corpus: Corpus, recipe: Recipe, accountant: Accountant) -> Findings:
    found = Findings()
    counts.measure_words(corpus, recipe, accountant.allowances(recipe.shares)["counts"], found)
    return found


def _among(words: Sequence[str], released: Sequence[str]) -> np.ndarray:
    return np.array(list(map(set(released).__contains__, words)))[:, None]


def _given(words: Sequence[str], labels: int = 1) -> Findings:
    """As if these words had been selected, with equal counts."""
    found = Findings()
    found.totals = found.writers = Noisy(np.full(labels, 1000.0), 1)
    found.words = WordCounts(list(words), Noisy(np.full((len(words), labels), 100.0), 1), 0)
    return found


def word_counts(planted: np.ndarray, _: Budget, reviews: int = 1, model: bool = False) -> Run:
    corpus = _corpus(planted, lambda unit: [{"words": _own_words(unit)}] * reviews)
    known = frozenset(word for unit in range(len(planted)) for word in _own_words(unit))
    recipe = Recipe(("target", "rest"), {"counts": 1}, known_words=known)

    def run(accountant: Accountant) -> np.ndarray:
        found = _words_found(corpus, recipe, accountant)
        if not model:
            return found.words.counts.values[:, 0].reshape(len(planted), -1)
        # Ranks cancel the noise in the totals, which moves every weight alike.
        return naive_bayes(found, 0).weights.ravel().argsort().argsort().reshape(len(planted), -1)

    return run


def vocabulary(planted: np.ndarray, budget: Budget, at_threshold: bool = False) -> Run:
    """The unit's word is new, or else just common enough for one unit to tip it in."""
    others = round(last_threshold(budget, _LIMIT)) if at_threshold else 0
    users = np.column_stack([planted, np.ones((len(planted), others), bool)]).ravel()
    words = [_own_words(unit)[0] for unit in range(len(planted))]
    corpus = _corpus(users, lambda user: [{"words": [words[user // (others + 1)]]}])
    recipe = Recipe(("all",), {"counts": 1})
    return lambda accountant: _among(words, _words_found(corpus, recipe, accountant).words.words)


def article_vocabulary(planted: np.ndarray, _: Budget) -> Run:
    words = [_own_words(unit)[0] for unit in range(len(planted))]
    kept = [["other"], *([words[unit]] for unit in np.flatnonzero(planted))]
    table = pa.table({"words": kept, "label": [0] * len(kept), "unit": range(len(kept))})
    draw = article_draw(Rows(table, ("all",), "review", _LIMIT))
    # Its noise is not the accountant's, and no ε hides which words are listed.
    return lambda accountant: _among(words, draw(1.0, accountant.noise)["word"].tolist())


def label_totals(planted: np.ndarray, _: Budget) -> Run:
    corpus = _corpus(planted, lambda unit: [{"label": unit}] * 16)
    recipe = Recipe(tuple(map(str, range(len(planted)))), {"totals": 1})
    return lambda accountant: measure(corpus, recipe, accountant).totals.values[:, None]


def phrase_counts(planted: np.ndarray, _: Budget) -> Run:
    names = ["ザ" + "".join(kana) for kana in product("ガギグゲゴバビブ", repeat=3)][: len(planted)]
    opinions = ["狭い", "古い", "遠い", "薄い", "暗い", "高い"]
    said = len(opinions)
    corpus = _corpus(
        planted,
        lambda unit: [{"phrase_targets": [names[unit]] * said, "phrase_opinions": opinions}] * 3,
    )

    def run(accountant: Accountant) -> np.ndarray:
        allowance = accountant.allowances({"phrases": 1})["phrases"]
        noisy, *_ = phrases.count_candidates(corpus, allowance, _given([*names, *opinions]), True)
        return noisy.values.reshape(len(planted), said)

    return run


def pair_counts(planted: np.ndarray, _: Budget) -> Run:
    words, each = [f"{number:03}" for number in range(110)], 5
    every_pair = [list(pair) for pair in combinations(words, 2)]
    corpus = _corpus(
        planted, lambda unit: [{"words": pair} for pair in every_pair[each * unit :][:each]] * 3
    )

    def run(accountant: Accountant) -> np.ndarray:
        noisy = pairs.count_pairs(corpus, words, 1000, accountant.allowances({"pairs": 1})["pairs"])
        return noisy.values[: each * len(planted)].reshape(-1, each)

    return run


def aspect_counts(planted: np.ndarray, _: Budget) -> Run:
    corpus = _corpus(
        planted, lambda unit: [{"aspects": [*range(unit * _WORDS, (unit + 1) * _WORDS)]}] * 3
    )
    names = [word for unit in range(len(planted)) for word in _own_words(unit)]
    aspects = AspectList(tuple(names), ((),) * len(names))
    recipe = Recipe(("all",), {"aspects": 1}, aspects=aspects)

    def run(accountant: Accountant) -> np.ndarray:
        found = _given([])
        PARTS["aspects"].measure(
            corpus, recipe, accountant.allowances(recipe.shares)["aspects"], found
        )
        return found.tables["aspects"]["count"].to_numpy().reshape(-1, _WORDS)

    return run


def _rated(planted: np.ndarray, others: int) -> Ratings:
    """In each group, the others are at the bottom of the range, and the planted unit over it."""
    own = np.repeat(np.flatnonzero(planted), 10)
    crowd = np.arange(others * len(planted))
    values = np.append(np.full(len(own), 500.0), np.full(len(crowd), 1.0))
    return Ratings(values, np.append(own, crowd + len(planted)), [np.append(own, crowd // others)])


def mean(planted: np.ndarray, _: Budget) -> Run:
    ratings = _rated(planted, 200)
    ratings.values[-20:] = 5  # Keeps the noisy mean inside its bounds.
    corpus = replace(_corpus(planted, lambda _: [{}]), ratings=ratings)
    recipe = Recipe(("all",), {"mean": 1}, mean=_MEAN)
    return lambda accountant: (
        measure(corpus, recipe, accountant).tables["mean"]["mean"].to_numpy()[:, None]
    )


def by_group(planted: np.ndarray, _: Budget, table: str, column: str = "count") -> Run:
    """Each planted unit has a group to itself, and many reviews in it."""
    words, has_mean = _own_words(0), table == "group_means"
    corpus = _corpus(planted, lambda _: [{"words": words}] * 10)
    corpus = replace(
        corpus, groups=[corpus.units], ratings=_rated(planted, 60) if has_mean else None
    )
    recipe = Recipe(
        ("all",),
        {"groups": 1} | ({"counts": 1} if table == "group_words" else {}),
        groupings=(Grouping("branch", None, tuple(map(str, range(len(planted))))),),
        mean=_MEAN if has_mean else None,
    )

    def run(accountant: Accountant) -> np.ndarray:
        found = _given(words)
        groups.measure(corpus, recipe, accountant.allowances({"groups": 1})["groups"], found)
        return found.tables[table][column].to_numpy().reshape(len(planted) + 1, -1)[:-1]

    return run


class Matrix:
    """Plain features, which unlike an embedding can hold a row far outside the unit ball."""

    def __init__(self, rows: "np.ndarray | sparse.csr_array", centred_dimensions: int) -> None:
        self._rows, self.centred_dimensions = rows, centred_dimensions
        self.squared_norms = (rows * rows).sum(axis=1)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self._rows @ weights

    def weighted_sum(self, factors: np.ndarray) -> np.ndarray:
        return self._rows.T @ factors


def logistic(planted: np.ndarray, _: Budget, outputs: int = 1) -> Run:
    """Each planted unit has a feature to itself. Tiny steps keep its gradient at the bound."""
    units = np.repeat(np.flatnonzero(planted), 4)
    features = Matrix(100 * sparse.eye_array(len(planted), format="csr")[units], 0)
    targets = np.tile(np.arange(outputs) == 0, (len(units), 1))
    schedule = Schedule(momentum=0, largest_step=1e-6, most_steps=12)

    def run(accountant: Accountant) -> np.ndarray:
        allowance = accountant.allowances({"classifier": 1})["classifier"]
        return private_logistic(features, targets, units, [allowance], schedule)[0].weights

    return run


GAMES = {
    "counts": Game(word_counts, "counts"),
    "counts_per_author": Game(partial(word_counts, reviews=10), "counts"),
    "vocabulary": Game(vocabulary, None),
    "vocabulary_at_threshold": Game(partial(vocabulary, at_threshold=True), "selection", 500),
    "label_totals": Game(label_totals, "totals"),
    "phrases": Game(phrase_counts, "counts", 400),
    "pairs": Game(pair_counts, "counts"),
    "aspects": Game(aspect_counts, "counts"),
    "mean": Game(mean, "mean", 1, cost=40),
    "group_totals": Game(partial(by_group, table="groups"), "totals"),
    "group_words": Game(partial(by_group, table="group_words"), "counts"),
    "group_means": Game(partial(by_group, table="group_means", column="high"), "mean"),
    "count_nb": Game(partial(word_counts, model=True), "counts", cost=2),
    "vector_logistic": Game(logistic, "gradient"),
    "vector_logistic_all_classes": Game(partial(logistic, outputs=3), "gradient"),
    "counts_halved_noise": Game(word_counts, "counts", noise_factor=1 / 2),
    "vector_logistic_halved_noise": Game(logistic, "gradient", noise_factor=1 / 2),
    "article_vocabulary": Game(article_vocabulary, None, cost=10),
}
