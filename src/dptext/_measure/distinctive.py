"""Distinctive words (特徴語): those that the reviews of one label use clearly more often."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dptext._measure.comparison import FALSE_ALARMS, Tally, common_rate, gap, needed_gap
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._privacy.noisy import Noisy, margins_below, ratio

_LEAST_RATIO = 1.2
_LEAST_GAP = 3.0  # standard errors, however many words differ


def _scores(own: Tally, rest: Tally) -> np.ndarray:
    """p·ln(p/q) of the two rates, each moved a standard error toward the other."""
    common = common_rate(own, rest)
    p = np.maximum(own.rate - own.error(common), 1e-9)
    return p * np.log(p / (rest.rate + rest.error(common)))


def promising_words(found: Findings, per_label: int) -> np.ndarray:
    """The places of the words that lean most toward each label, by their counts of people."""
    own = Tally.of(found.words.counts, found.writers)
    leading = np.argsort(-gap(own, own.others(axis=1)), axis=0, kind="stable")[:per_label]
    return np.unique(leading)


def distinctive_words(
    words: Sequence[str], divided: Noisy, found: Findings, recipe: Recipe
) -> pd.DataFrame:
    """The table of distinctive words, from the divided sums of some `words` × labels."""
    own = Tally.of(divided, found.totals)
    rest = own.others(axis=1)
    gaps = gap(own, rest)
    # Chance played its part in which words were promising, so all of them count as compared.
    comparisons = found.words.counts.values.size
    needed = max(needed_gap(gaps, comparisons, FALSE_ALARMS["distinctive_words"]), _LEAST_GAP)
    word, label = np.nonzero((gaps > needed) & (own.rate > _LEAST_RATIO * rest.rate))
    own, rest = own[word, label], rest[word, label]

    margins = margins_below(gaps[word, label] - needed, comparisons)
    _, low, high = ratio(divided[word, label].interval(margins), found.totals[label].interval())
    table = pd.DataFrame(
        {
            "label": pd.array(recipe.labels, "str").take(label),
            "word": pd.array(words, "str").take(word),
            "score": _scores(own, rest).round(5),
            "rate": own.rate.round(4),
            "other_rate": rest.rate.round(4),
            "low": np.minimum(low, own.rate).round(4),
            "high": np.maximum(high, own.rate).round(4),
        }
    )
    ranked = table.iloc[np.lexsort((-table["score"], label))]
    return ranked.groupby("label").head(recipe.top_k).reset_index(drop=True)
