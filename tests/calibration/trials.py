"""Seeded releases of a table of reviews (see writers.py), set beside the truth."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
from truths import TRUTHS, WITHOUT_NUMBERS
from writers import GROUPS, LABELS, N_ASPECTS, THEMES, at_random, with_meanings

from dptext._config.loading import load_config
from dptext._parts import measure
from dptext._privacy.accountant import Accountant
from dptext._privacy.noise import SeededNoise
from dptext._release.preparation import corpus_of
from dptext._release.recipes import budget_of, make_recipe
from dptext._text.meaning.bank import STANCES

# With these, a default release holds every part.
SETTINGS = {
    "aspects": {f"aspect {number}": ["部屋"] for number in range(N_ASPECTS)},
    "groups": [f"group={','.join(GROUPS)}"],
    "mean": "rating=1..5",
    "themes": "hotel",
}


def _subject_lists(entries, prefix):
    """The columns of features for each review's (kind, subject, stance) and perhaps its word."""
    coded = {
        "noun": lambda subject, stance, *word: (subject, STANCES.index(stance), *word),
        "aspect": lambda subject, stance, *word: (
            int(subject.split()[1]),
            STANCES.index(stance),
            *word,
        ),
    }
    lists = {}
    for kind, code in coded.items():
        of_kind = [[code(*each[1:]) for each in own if each[0] == kind] for own in entries]
        for place, name in enumerate(("subjects", "stances", "words")[: 3 if prefix else 2]):
            lists[f"{prefix}{kind}_{name}"] = [[each[place] for each in own] for own in of_kind]
    return lists


class Releases:
    """Every part but the models, which keep their share unspent."""

    def __init__(self, reviews, unit="author", parts=None):
        if "themes" not in reviews:
            reviews = with_meanings(reviews)
        self.reviews, self._written = reviews, reviews["label"].notna()
        self._config = load_config({"release": SETTINGS | {"parts": parts}})
        self.recipe = make_recipe(self._config, "reviews", unit)
        written = reviews[self._written]
        lists = {
            "terms": list(written["terms"]),
            "phrase_targets": [[target for target, _ in own] for own in written["phrases"]],
            "phrase_opinions": [[opinion for _, opinion in own] for own in written["phrases"]],
            "aspects": list(written["aspects"]),
            "stances": [list(map(STANCES.index, own)) for own in written["stances"]],
            "themes": [list(map(THEMES.index, own)) for own in written["themes"]],
            **_subject_lists(written["subjects"], ""),
            **_subject_lists(written["said"], "said_"),
        }
        schema = self.recipe.features.schema
        self._features = pa.table(
            {name: lists.get(name, [[]] * len(written)) for name in schema.names}, schema
        )
        self._corpus = self._corpus_of(reviews)

    def _corpus_of(self, reviews):
        table = reviews[["author", "label", "value"]].assign(**{"group:group": reviews["group"]})
        return corpus_of(table[self._written], self.recipe, [self._features], table[~self._written])

    def _tables(self, corpus, epsilon, seed, leaving=()):
        budget = budget_of(self._config.release, self.recipe, epsilon)
        accountant = Accountant(budget, SeededNoise(seed))
        return measure(corpus, self.recipe, accountant, {*WITHOUT_NUMBERS, *leaving}).tables

    def tables(self, epsilon, seed, leaving=()):
        return self._tables(self._corpus, epsilon, seed, leaving)

    def states_a_difference_at_random(self, epsilon, seed):
        """Whether a release does, once every review has a label and a group drawn anew."""
        corpus = self._corpus_of(at_random(self.reviews, np.random.default_rng(seed)))
        tables = self._tables(corpus, epsilon, seed, leaving={"phrases", "pairs"})
        is_leaning = tables["aspects"]["leaning"] > 0
        return bool(
            len(tables["differences"]) or len(tables["distinctive_words"]) or is_leaning.any()
        )

    def intervals(self, epsilons, draws, seed=0):
        """A row for each published interval: `kind, epsilon, value, low, high, truth, holds`."""
        truths = cache(lambda name: TRUTHS[name](self.reviews))
        found = []
        for number, epsilon in enumerate(epsilons):
            releases = [self.tables(epsilon, (seed, number, draw)) for draw in range(draws)]
            for name in releases[0]:
                rows = pd.concat([tables[name] for tables in releases], ignore_index=True)
                found += [
                    each.assign(epsilon=epsilon) for each in _intervals(name, rows, truths(name))
                ]
        found = pd.concat(found, ignore_index=True)
        # Shares and means are published to four decimals.
        return found.assign(holds=found["truth"].between(found["low"] - 1e-4, found["high"] + 1e-4))


def beside_truth(rows, truth):
    """The true values for these rows, in their order."""
    return rows[truth.index.names].join(truth, on=truth.index.names)


def _intervals(name, rows, truth):
    """The ends `low` and `high` belong to the truth's first column, and `X_low` to its `X`."""
    true = beside_truth(rows, truth)
    for low in [column for column in rows if column.endswith("low")]:
        number = low.removesuffix("_low") if low != "low" else truth.columns[0]
        ends = {"low": rows[low], "high": rows[low.removesuffix("low") + "high"]}
        values = true[number] if number == "mean" else true[number].fillna(0)
        kind = f"{name}: {number}"
        yield pd.DataFrame({"kind": kind, "value": rows[number], **ends, "truth": values}).dropna()


def with_real_differences(reviews, seed=0):
    """The same reviews, but those with the third aspect lean to one label and to one group."""
    rng = np.random.default_rng(seed)
    leans = np.array([isinstance(own, list) and 2 in own for own in reviews["aspects"]])
    return reviews.assign(
        label=reviews["label"].mask(leans & (rng.random(len(leans)) < 0.6), LABELS[-1]),
        group=reviews["group"].mask(leans & (rng.random(len(leans)) < 0.6), GROUPS[1]),
    )
