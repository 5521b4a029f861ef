"""Each review's terms, phrases, stances or themes as a long table, for the curator alone."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from dptext._text.extract import all_features
from dptext._text.features import FeatureSpec
from dptext._text.meaning.bank import STANCES, Bank
from dptext._text.meaning.themes import coder_of
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.term_rules import TermRules
from dptext._text.tokens.cutting import Texts


def phrases_of(texts: Texts, rules: TermRules, workers: int = 1) -> list[list[tuple[str, str]]]:
    """Each text's (target, opinion) pairs."""
    features = all_features(texts, FeatureSpec("dictionary", 1, rules=rules, phrases=True), workers)
    return [
        list(zip(review["phrase_targets"], review["phrase_opinions"], strict=True))
        for review in features.to_pylist()
    ]


def list_terms(
    texts: Texts,
    rows: ArrayLike,
    rules: TermRules,
    *,
    phrases: bool = False,
    aspects: AspectList | None = None,
    workers: int = 1,
) -> pd.DataFrame:
    """`row`, then `aspect`, or `target` and `opinion`, or `term`. `rows` numbers the texts."""
    spec = FeatureSpec("dictionary", 1, rules=rules, phrases=phrases, aspects=aspects)
    features = all_features(texts, spec, workers)
    if aspects:
        column_of = {"aspect": "aspects"}
    elif phrases:
        column_of = {"target": "phrase_targets", "opinion": "phrase_opinions"}
    else:
        column_of = {"term": "terms"}
    lists = {heading: features[column] for heading, column in column_of.items()}
    table = _rows_of(next(iter(lists.values())), rows)
    for heading, values in lists.items():
        entries = pc.list_flatten(values)
        table[heading] = (pc.take(list(aspects.names), entries) if aspects else entries).to_pandas()
    return table


def list_stances(
    texts: Texts, rows: ArrayLike, rules: TermRules, workers: int = 1, asks_for: str | None = None
) -> pd.DataFrame:
    """`row, subject, stance`: each noun that a text complains of, asks for or praises."""
    features = all_features(
        texts, FeatureSpec("dictionary", 1, rules=rules, subjects=True, asks_for=asks_for), workers
    )
    table = _rows_of(features["noun_subjects"], rows)
    table["subject"] = pc.list_flatten(features["noun_subjects"]).to_pandas()
    table["stance"] = np.array(STANCES)[pc.list_flatten(features["noun_stances"]).to_numpy()]
    return table


def list_themes(
    texts: Texts, rows: ArrayLike, bank: Bank, workers: int = 1, asks_for: str | None = None
) -> pd.DataFrame:
    """`row, theme, stance`: each theme of the bank that a text states."""
    spec = FeatureSpec("dictionary", 1, coders=(coder_of(bank),), asks_for=asks_for)
    themes = all_features(texts, spec, workers)["themes"]
    stated = [bank.themes[code] for code in pc.list_flatten(themes).to_pylist()]
    return _rows_of(themes, rows).assign(
        theme=[theme.title for theme in stated], stance=[theme.stance for theme in stated]
    )


def _rows_of(lists: pa.ChunkedArray, rows: ArrayLike) -> pd.DataFrame:
    """A table with the `row` of each entry of the texts' lists."""
    return pd.DataFrame({"row": np.asarray(rows)[pc.list_parent_indices(lists).to_numpy()]})
