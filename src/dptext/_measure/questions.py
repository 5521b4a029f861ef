"""Several questions: each thing that is counted becomes one item for each question.

The items of all questions are counted in one draw, so a person is bounded across them together.
With one question, nothing here changes anything.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from dptext._measure.corpus import Corpus
from dptext._measure.people import ItemsOf
from dptext._measure.recipe import Recipe


def in_each_question(
    corpus: Corpus, items_in: Callable[[Corpus], ItemsOf], n_items: int
) -> ItemsOf:
    """The first question's `n_items` items, then the second's, and so on.

    `items_in` gives the mentions in a corpus that holds the answers to one question.
    """

    def items_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        all_places, all_items = [], []
        for number, answers in enumerate(corpus.by_question):
            places, items = items_in(answers)(rows)
            all_places.append(places)
            all_items.append(np.where(items >= 0, number * n_items + items, -1))
        return np.concatenate(all_places), np.concatenate(all_items)

    return items_of


def question_columns(recipe: Recipe) -> list[dict[str, str]]:
    """For each question, the column that names it in a table. A sole question has none."""
    if len(recipe.questions) < 2:
        return [{}]
    return [{"question": question.column} for question in recipe.questions]


def for_each_question(rows: pd.DataFrame, recipe: Recipe) -> pd.DataFrame:
    """The rows that name some items, in the order that `in_each_question` gives those."""
    copies = [rows.assign(**column) for column in question_columns(recipe)]
    return pd.concat(copies, ignore_index=True)


def with_question_last(table: pd.DataFrame) -> pd.DataFrame:
    if "question" not in table:
        return table
    return table[[*table.columns.drop("question"), "question"]]
