"""Phrases: what is said of what. The candidates are made of selected words, so they need no δ."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from dptext._measure.corpus import Corpus, UnitBlock
from dptext._measure.findings import Findings, WordCounts, clearance, largest
from dptext._measure.recipe import Recipe
from dptext._privacy.accountant import Allowance
from dptext._privacy.counts import private_counts
from dptext._privacy.noisy import Noisy
from dptext._text.terms.phrases import can_be_opinion, can_be_target

MECHANISM = "Gaussian noise on every candidate phrase made of two selected words"

_MOST_WORDS = 400  # on each side of a phrase
_MOST_CANDIDATES = 6_000  # for each label
_TYPICAL_SHARE = 0.003


def _side(words: WordCounts, fits: Callable[[str], bool]) -> tuple[list[str], np.ndarray]:
    """The words that can stand on one side, and how common each is under each label."""
    places = np.flatnonzero([fits(word) for word in words.words])
    sizes = (np.maximum(words.counts.values, 0) + words.counts.scales / 2 + 0.01)[places]
    best_share = (sizes / sizes.sum(axis=0)).max(axis=1)
    kept = np.sort(np.argsort(-best_share, kind="stable")[:_MOST_WORDS])
    return [words.words[place] for place in places[kept]], sizes[kept]


def count_candidates(
    corpus: Corpus, allowance: Allowance, found: Findings, by_author: bool
) -> tuple[Noisy, np.ndarray, np.ndarray, np.ndarray]:
    """Counts, targets, opinions and how plausible they are, each as candidates × labels."""
    targets, target_sizes = _side(found.words, can_be_target)
    opinions, opinion_sizes = _side(found.words, can_be_opinion)
    labels = np.arange(len(found.writers.values))
    plausibility = (target_sizes[:, None] * opinion_sizes).reshape(-1, len(labels))
    candidates = np.argsort(-plausibility, axis=0, kind="stable")[:_MOST_CANDIDATES]
    cell_of = np.full(plausibility.shape, -1, np.int32)
    cell_of[candidates, labels] = np.arange(candidates.size).reshape(candidates.shape)
    target_places, opinion_places = corpus.places_among(targets), corpus.places_among(opinions)

    def cells_of(block: UnitBlock) -> sparse.csr_array:
        at, target = corpus.lists["phrase_targets"].entries(block.rows)
        _, opinion = corpus.lists["phrase_opinions"].entries(block.rows)
        target, opinion = target_places[target], opinion_places[opinion]
        known = (target >= 0) & (opinion >= 0)
        phrase, at = (target * len(opinions) + opinion)[known], at[known]
        return block.uses(at, cell_of[phrase, corpus.labels[block.rows][at]], candidates.size) > 0

    counts = private_counts(
        corpus.blocks,
        cells_of,
        _TYPICAL_SHARE * found.writers.values,
        allowance,
        spanning=by_author,
    )
    target, opinion = np.divmod(candidates, max(len(opinions), 1))
    spelt = np.array(targets, object)[target], np.array(opinions, object)[opinion]
    return counts, *spelt, plausibility[candidates, labels]


def measure(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    counts, targets, opinions, plausibility = count_candidates(
        corpus, allowance, found, recipe.by_author
    )
    tables = []
    for code, label in enumerate(recipe.labels):
        cuts = clearance(counts[:, code], plausibility[:, code])
        listed, columns = largest(counts[:, code], cuts, recipe.top_k)
        sides = {"target": targets[listed, code], "opinion": opinions[listed, code]}
        tables.append(pd.DataFrame({"label": label, **sides, **columns}))
    text = dict.fromkeys(["label", "target", "opinion"], "str")
    found.tables["phrases"] = pd.concat(tables, ignore_index=True).astype(text)
