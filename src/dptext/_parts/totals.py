"""How many units each label has. Every release holds this; `counts` pays for it if it is there."""

import numpy as np
import pandas as pd
from scipy import sparse

from dptext._measure.corpus import Corpus, UnitBlock
from dptext._measure.findings import Findings
from dptext._measure.games import Game, Run, planted_corpus, whole_allowance
from dptext._measure.recipe import Recipe
from dptext._pages.wording import Text
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.counts import private_counts, private_totals


def table(found: Findings, recipe: Recipe) -> pd.DataFrame:
    return pd.DataFrame({"label": recipe.labels, **found.totals.columns()})


def draw(corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings) -> None:
    n_labels = len(recipe.labels)
    has_split_units = recipe.by_author and n_labels > 1
    for_totals, *for_writers = allowance.split(*[1] * (1 + has_split_units))
    found.totals = found.writers = private_totals(corpus.labels, n_labels, corpus.units, for_totals)

    @corpus.remembering("labels")
    def labels_of(block: UnitBlock) -> sparse.csr_array:
        return block.uses(np.arange(len(block.rows)), corpus.labels[block.rows], n_labels) > 0

    if has_split_units:
        typical = found.totals.values.mean(keepdims=True)
        found.writers = private_counts(corpus.blocks, labels_of, typical, for_writers[0], n_labels)[
            :, 0
        ]


def _totals_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit has a label to itself, and many reviews under it."""
    corpus = planted_corpus(planted, lambda unit: [{"label": unit}] * 16)
    recipe = Recipe(tuple(map(str, range(len(planted)))), {})

    def run(accountant: Accountant) -> np.ndarray:
        found = Findings()
        draw(corpus, recipe, whole_allowance(accountant), found)
        return found.totals.values[:, None]

    return run


class TotalsPart(Part):
    name = "totals"
    title = Text.of("part.totals.title")
    mechanism = Text.of("part.totals.mechanism")
    share = 1 / 20  # of the other parts together
    games = {"label_totals": Game(_totals_game, "totals")}

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        draw(corpus, recipe, allowance, found)
        found.tables["label_totals"] = table(found, recipe)


PART = TotalsPart()
