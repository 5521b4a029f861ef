"""How many units each label has. Every release holds this; `counts` pays for it if it is there."""

from functools import partial

import numpy as np
import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import Game, Run, planted_corpus, whole_allowance
from dptext._measure.people import count_heads, count_repeaters
from dptext._measure.recipe import Recipe
from dptext._pages.wording import Text
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.clipping import Repeats

# With authors, this much of the part's allowance finds out whether any wrote several reviews.
_FOR_REPEATERS = 1 / 3


def find_repeaters(
    corpus: Corpus, recipe: Recipe, allowance: Allowance, share: float, found: Findings
) -> Allowance:
    """With authors, spend a `share` of the allowance on `found.repeats`. Returns what is left."""
    if not recipe.by_author:
        return allowance
    for_repeaters, rest = allowance.split(share, 1 - share)
    found.repeaters = count_repeaters(corpus, for_repeaters)
    return rest


def draw(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    """Fill in the sizes of the labels and of the whole."""
    one_group = np.zeros(len(corpus.labels), int)
    heads = count_heads(corpus, one_group, (1, len(recipe.labels)), found.repeats, allowance)
    found.totals, found.writers = heads.divided[0], heads.by_label[0]
    by_label, found.everyone = heads.published()
    found.label_sizes = by_label[0]


def table(found: Findings, recipe: Recipe) -> pd.DataFrame:
    everyone = found.everyone[np.zeros(len(recipe.labels), int)]
    divided = np.maximum(found.totals.values, 0)
    return pd.DataFrame(
        {
            "label": recipe.labels,
            **found.label_sizes.columns(),
            **everyone.columns("people"),
            "rate": (divided / max(divided.sum(), 1)).round(4),
        }
    )


def _totals_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit has a label to itself, and many reviews under it."""
    corpus = planted_corpus(planted, lambda unit: [{"label": unit}] * 16)
    recipe = Recipe(tuple(map(str, range(len(planted)))), {})

    def run(accountant: Accountant) -> np.ndarray:
        found = Findings()
        draw(corpus, recipe, whole_allowance(accountant), found)
        return found.totals.values[:, None]

    return run


def _repeaters_game(planted: np.ndarray, _: Budget) -> Run:
    corpus = planted_corpus(planted, lambda _: [{}] * 16)
    return lambda accountant: count_repeaters(corpus, whole_allowance(accountant)).values[
        None, None
    ]


def _people_game(planted: np.ndarray, _: Budget, repeats: Repeats) -> Run:
    """Each unit has a group to itself, and many reviews in it."""
    corpus = planted_corpus(planted, lambda _: [{}] * 16)

    def run(accountant: Accountant) -> np.ndarray:
        allowance = whole_allowance(accountant)
        return count_heads(
            corpus, corpus.units, (len(planted), 1), repeats, allowance
        ).by_label.values

    return run


class TotalsPart(Part):
    name = "totals"
    title = Text.of("part.totals.title")
    mechanism = Text.of("part.totals.mechanism")
    share = 1 / 20  # of the other parts together
    games = {
        "label_totals": Game(_totals_game, "totals"),
        "repeaters": Game(_repeaters_game, "repeaters", units=1, cost=40),
        "people": Game(partial(_people_game, repeats="often"), "people"),
        "people_who_seldom_repeat": Game(partial(_people_game, repeats="seldom"), "totals"),
    }

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        allowance = find_repeaters(corpus, recipe, allowance, _FOR_REPEATERS, found)
        draw(corpus, recipe, allowance, found)
        found.tables["label_totals"] = table(found, recipe)


PART = TotalsPart()
