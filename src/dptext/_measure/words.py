"""Selecting words and counting them, largely in the same draws.

Most units fill far fewer cells than the bound of a count allows. So once the commonest words are
selected, each round counts those selected so far, and every unit votes for the open words with the
room that it has left. The constants were chosen with benchmarks/words.py --tuning.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from dptext._measure.corpus import Corpus, UnitBlock
from dptext._measure.findings import Findings, WordCounts
from dptext._measure.people import ItemsOf, Mentions
from dptext._measure.questions import in_each_question
from dptext._measure.recipe import Recipe
from dptext._privacy.accountant import Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.clipping import Clip
from dptext._privacy.counts import Remade, private_bounds
from dptext._privacy.noisy import Noisy
from dptext._privacy.selection import Selection, held_words, last_threshold

# Weights of ρ: the rounds that only vote, those that also count, the histograms that bound each of
# the latter, and a last count of the newest words.
_VOTING_ROUNDS = (2.5, 5, 7.5)
_COUNTING_ROUNDS = (13, 22, 29)
_HISTOGRAMS = (1.2, 1.2, 1.2)
_LAST_COUNT = 16
_ALL_WEIGHTS = (*_VOTING_ROUNDS, *_COUNTING_ROUNDS, *_HISTOGRAMS, _LAST_COUNT)

# A word's pooled count is about as exact as one count with this share of ρ.
_POOLED_SHARE = 0.41
# The shares of a label's units who use a word near the end of its list, and one selected last.
TYPICAL_SHARE, _TYPICAL_SHARE_OF_NEWEST = 0.03, 0.005

# Noise decides which words near this rank make a label's list, so they are counted more exactly.
_LAST_RANK = 20
_CONTENDERS, _CONTENDERS_AT_LAST = 10, 8
_CONTENDING_SCALES = 2.5
_EMPHASIS = 1.8


def units_needed(budget: Budget, limit: int) -> float:
    """About how many units a word needs, if `count_words` gets `budget` and they use few others."""
    shares = np.array([*_VOTING_ROUNDS, *_COUNTING_ROUNDS]) / sum(_ALL_WEIGHTS)
    return last_threshold(list((2 * budget.rho * shares) ** -0.5), limit, budget.selection_delta)


def word_mentions(corpus: Corpus, recipe: Recipe, words: list[str], found: Findings) -> Mentions:
    """The mentions of these public words, under each label."""
    n_labels = len(recipe.labels)
    # A known word that nobody used has the code -1, and so the empty cells at the end.
    cells = (corpus.codes_of(words)[:, None] * n_labels + np.arange(n_labels)).ravel()

    @corpus.remembering("words")
    def uses_of_all(block: UnitBlock) -> sparse.csr_array:
        at, used = corpus.lists["words"].entries(block.rows)
        own = used * n_labels + corpus.labels[block.rows][at]
        return block.uses(at, own, (len(corpus.vocabulary) + 1) * n_labels)

    def uses_of(block: UnitBlock) -> sparse.csr_array:
        return uses_of_all(block)[:, cells]

    most = len(cells) if found.repeats == "often" else len(words)
    if recipe.words == "keywords" and found.repeats != "often":
        most = min(most, recipe.limit)
    return Mentions(corpus, uses_of, len(words), found.repeats, most)


def words_in_each_question(corpus: Corpus, words: list[str]) -> ItemsOf:
    """The mentions of these public words, as an item for each question and word."""
    places = corpus.places_among(words)

    def words_in(answers: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at, codes = answers.lists["words"].entries(rows)
        return at, places[codes]

    return in_each_question(corpus, lambda answers: partial(words_in, answers), len(words))


def count_words(
    corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
) -> WordCounts:
    """The known and the selected words, and the people who use each under each label."""
    is_eligible = corpus.places_among(recipe.known_words) < 0
    typical = TYPICAL_SHARE * found.writers.values
    if not allowance.scale:
        words = sorted(recipe.known_words.union(corpus.vocabulary[held_words(corpus.word_sets)]))
        counts = word_mentions(corpus, recipe, words, found).count(typical, allowance)
        return WordCounts(words, counts, threshold=0)

    pooled_scale = allowance.scale / math.sqrt(_POOLED_SHARE)
    shares = iter(allowance.split(*_ALL_WEIGHTS))
    voting = [next(shares) for _ in _VOTING_ROUNDS]
    counting = [next(shares) for _ in _COUNTING_ROUNDS]
    histograms = [next(shares) for _ in _HISTOGRAMS]
    selection = Selection(corpus.word_sets, is_eligible, corpus.limit, [*voting, *counting])

    def with_newest(words: list[str]) -> list[str]:
        # Sorted, since the order of the vocabulary depends on the data.
        public = recipe.known_words.union(corpus.vocabulary[selection.selected])
        return words + sorted(public.difference(words))

    for for_round in voting:
        selection.close(for_round.gaussian("selection", selection.votes()).values)

    words, counts = [], Noisy(np.zeros((0, len(recipe.labels))), 1.0)
    for for_round, for_bounds in zip(counting, histograms, strict=True):
        words = with_newest(words)
        mentions = word_mentions(corpus, recipe, words, found)
        emphasis = _emphasis(counts, len(words), recipe.top_k)
        matrices = Remade(corpus.blocks, mentions.people_of)
        bounds = private_bounds(
            (matrix.multiply(emphasis.ravel()).tocsr() for matrix in matrices),
            typical,
            math.ceil(mentions.most * emphasis.max(initial=1) ** 2),
            pooled_scale,
            for_bounds,
            leaves_room=True,
        )
        clip = Clip(*bounds, found.repeats, emphasis)
        counts = _pooled(counts, _count_and_vote(matrices, clip, selection, for_round))

    words = with_newest(words)
    mentions = word_mentions(corpus, recipe, words, found)
    typical = _TYPICAL_SHARE_OF_NEWEST * found.writers.values
    counts = _count_last(mentions, counts, recipe.top_k, typical, next(shares))
    return WordCounts(sorted(words), counts[np.argsort(words)], selection.threshold)


def _count_and_vote(
    matrices: Remade, clip: Clip, selection: Selection, allowance: Allowance
) -> Noisy:
    """One draw, in which a unit's counts and its votes together have a length of at most 1."""
    block_sums, room = zip(*map(clip.sums, matrices), strict=True)
    sums = np.sum(block_sums, axis=0)
    noisy = allowance.gaussian("selection+counts", np.append(sums, selection.votes(room)))
    selection.close(noisy.values[len(sums) :])
    return clip.estimates(Noisy(noisy.values[: len(sums)], noisy.scale))


def _pooled(earlier: Noisy, latest: Noisy) -> Noisy:
    """The `latest` counts, with those of the first words pooled with their `earlier` ones."""
    counted_before = slice(len(earlier.values))
    return latest.replaced(counted_before, earlier.pooled(latest[counted_before]))


def _contenders(counts: Noisy, top_k: int, how_many: int) -> tuple[np.ndarray, np.ndarray]:
    """The words nearest to the end of each label's list, and how many scales away they are.

    Both are ranks × labels, and empty while there are too few words to fill a list.
    """
    rank = min(top_k, _LAST_RANK)
    if len(counts.values) <= rank:
        return np.zeros((0, counts.values.shape[1]), int), counts.values[:0]
    descending = -np.sort(-counts.values, axis=0)
    end_of_list = (descending[rank - 1] + descending[rank]) / 2
    distances = np.abs(counts.values - end_of_list) / counts.scales
    nearest = np.argsort(distances, axis=0, kind="stable")[:how_many]
    return nearest, np.take_along_axis(distances, nearest, axis=0)


def _emphasis(counts: Noisy, n_words: int, top_k: int) -> np.ndarray:
    """Words × labels: more for the contenders, and for the words that have missed a count."""
    counted, n_labels = counts.values.shape
    emphasis = np.ones((n_words, n_labels))
    if counted:
        emphasis[counted:] = _EMPHASIS
    nearest, distances = _contenders(counts, top_k, _CONTENDERS)
    emphasis[nearest, np.arange(n_labels)] = np.where(distances < _CONTENDING_SCALES, _EMPHASIS, 1)
    return emphasis


def _count_last(
    mentions: Mentions, counts: Noisy, top_k: int, typical: np.ndarray, allowance: Allowance
) -> Noisy:
    """`counts` with the contenders counted once more, followed by the words not yet counted."""
    counted, labels = len(counts.values), np.arange(len(typical))
    contenders, _ = _contenders(counts, top_k, _CONTENDERS_AT_LAST)
    newest = np.repeat(np.arange(counted, mentions.n_items)[:, None], len(labels), axis=1)
    items = np.vstack([contenders, newest])
    cells = (items * len(labels) + labels).ravel()
    fewer = replace(
        mentions,
        uses_of=lambda block: mentions.uses_of(block)[:, cells],
        n_items=len(items),
        most=min(mentions.most, len(cells)),
    )
    last = _pooled(counts[contenders, labels], fewer.count(typical, allowance))
    counts = counts.replaced((contenders, labels), last[: len(contenders)])
    return counts.followed_by(last[len(contenders) :])
