"""Each review's terms, phrases or aspects as a long table, for the curator's own eyes."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from dptext._text.extract import all_features
from dptext._text.features import FeatureSpec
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
    text_of_entry = pc.list_parent_indices(next(iter(lists.values()))).to_numpy()
    table = pd.DataFrame({"row": np.asarray(rows)[text_of_entry]})
    for heading, values in lists.items():
        entries = pc.list_flatten(values)
        table[heading] = (pc.take(list(aspects.names), entries) if aspects else entries).to_pandas()
    return table
