"""Words: which may be named, and how many units use each under each label."""

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy import sparse
from scipy.special import ndtri

from dptext._measure.corpus import Corpus, UnitBlock
from dptext._measure.distinctive import distinctive_words
from dptext._measure.findings import Findings, WordCounts, largest
from dptext._measure.parts import totals
from dptext._measure.recipe import Recipe
from dptext._privacy.accountant import Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.contributions import most_used
from dptext._privacy.counts import private_counts
from dptext._privacy.selection import last_threshold, select
from dptext._text.terms.terms import part_of_speech

MECHANISM = (
    "Words selected by weighted Gaussian thresholding in rounds, then fresh Gaussian noise on "
    "their counts and on the label totals"
)

_TOTALS, _SELECTION, _COUNTS = 0.03, 0.52, 0.45
_TYPICAL_SHARE = 0.03  # of a label's units, who use a word near the end of its list


def measure(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    measure_words(corpus, recipe, allowance, found)
    found.tables["label_totals"] = totals.table(found, recipe)
    found.tables["top_words"] = top_words(found, recipe)
    found.tables["distinctive_words"] = distinctive_words(found, recipe)


def units_needed(recipe: Recipe, budget: Budget) -> float:
    """About how many units a word needs to be selected. It is known before any data is read."""
    rho = budget.rho * recipe.shares["counts"] * _SELECTION
    return last_threshold(Budget(rho, budget.selection_delta), recipe.limit)


def measure_words(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    for_totals, for_selection, for_counts = allowance.split(_TOTALS, _SELECTION, _COUNTS)
    totals.draw(corpus, recipe, for_totals, found)
    is_new = corpus.places_among(recipe.known_words) < 0
    selected, threshold = select(corpus.word_sets, is_new, corpus.limit, for_selection)
    words = sorted(recipe.known_words.union(corpus.vocabulary[selected]))

    codes, n_labels = corpus.codes_of(words), len(recipe.labels)
    hashes = hash_array(np.arange(len(words) * n_labels))

    # A known word that nobody used has the code -1, and so the spare cells at the end.
    cells = (codes[:, None] * n_labels + np.arange(n_labels)).ravel()

    @corpus.remembering("words")
    def uses_of(block: UnitBlock) -> sparse.csr_array:
        at, used = corpus.lists["words"].entries(block.rows)
        own = used * n_labels + corpus.labels[block.rows][at]
        return block.uses(at, own, (len(corpus.vocabulary) + 1) * n_labels)

    def cells_of(block: UnitBlock) -> sparse.csr_array:
        return most_used(uses_of(block)[:, cells], corpus.limit, hashes)

    typical = _TYPICAL_SHARE * found.writers.values
    counts = private_counts(
        corpus.blocks, cells_of, typical, for_counts, corpus.limit, recipe.by_author
    )
    found.words = WordCounts(words, counts, threshold)


def top_words(found: Findings, recipe: Recipe) -> pd.DataFrame:
    """A word is listed where its count stands clear of the noise, and under its likeliest label."""
    words, counts = found.words.words, found.words.counts
    floors = -ndtri(min(0.01, 1 / max(len(words), 1))) * counts.scales
    weights = np.sqrt(np.maximum(found.writers.values, 1))
    # Passing selection shows that a word is in use under some label. One known before may not be.
    is_known = np.array([word in recipe.known_words for word in words], bool)
    tables = []
    for code, label in enumerate(recipe.labels):
        rivals = np.delete(counts.values * weights, code, axis=1).max(axis=1, initial=0)
        rivals[is_known] = np.inf
        cuts = np.minimum(floors[:, code], rivals / weights[code])
        listed, columns = largest(counts[:, code], cuts, recipe.top_k)
        shown = [words[place] for place in listed]
        kinds = list(map(part_of_speech, shown))
        tables.append(
            pd.DataFrame({"label": label, "word": shown, **columns, "part_of_speech": kinds})
        )
    text = dict.fromkeys(["label", "word", "part_of_speech"], "str")
    return pd.concat(tables, ignore_index=True).astype(text)
