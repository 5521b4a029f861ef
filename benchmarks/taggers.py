"""Both taggers on one core: their speed, their agreement, and the effect on results.

Usage: python taggers.py CORPUS.parquet. speed.py runs it.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
import pyarrow as pa

from dptext._input.settings import DEFAULT_LABELS
from dptext._measure.metrics import metrics
from dptext._study.models.references import keyword_logistic
from dptext._study.models.released import count_nb
from dptext._study.models.split import split_rows
from dptext._study.rows import join_keywords, make_rows
from dptext._study.true_counts import true_counts
from dptext._text.article.selection import keyword_table
from dptext._text.tagging import Tagger, tag
from dptext._text.tokens.cutting import cut

METHODS = ("article", "corrected")


def timed_keywords(texts: list[str], tagger: Tagger) -> tuple[pa.Table, float]:
    """Loading is left out, as it is for the plain procedure."""
    keyword_table(tag(texts[:1], tagger), 5)
    start = time.process_time()
    table = pa.concat_tables(keyword_table(tag(block.texts, tagger), 5) for block in cut(texts))
    return table, time.process_time() - start


def results(corpus: pd.DataFrame, keywords: pa.Table) -> tuple[set, dict[str, float]]:
    """The top 20 corrected words of each label, and mean AUCs over 5 splits."""
    table = join_keywords(corpus, keywords, DEFAULT_LABELS)
    rows = make_rows(table, method="corrected", labels=DEFAULT_LABELS, max_per_review=5)
    top = true_counts(rows, "corrected").groupby("label").head(20)
    splits = [split_rows(rows, "positive", 0.2, 1e-6, 0, repetition) for repetition in range(5)]
    aucs = {
        model.__name__: np.mean(
            [
                metrics(each.test.labels == 0, model(each)(1, n))["auc"]
                for n, each in enumerate(splits)
            ]
        ).round(4)
        for model in (keyword_logistic, count_nb)
    }
    return set(zip(top["label"], top["word"], strict=True)), aucs


def main(corpus: pd.DataFrame) -> None:
    texts = corpus["text"].tolist()
    (ginza, slow), (dictionary, fast) = (timed_keywords(texts, t) for t in ("ginza", "dictionary"))
    (top, aucs), (other_top, other_aucs) = (results(corpus, each) for each in (ginza, dictionary))
    same = {
        method: np.mean(
            pd.Series(ginza[method].to_pylist()) == pd.Series(dictionary[method].to_pylist())
        )
        for method in METHODS
    }
    effect = {
        "same keywords": {method: f"{share:.2%}" for method, share in same.items()},
        "same top words": f"{len(top & other_top)} of {len(top)}",
        "AUC with ginza (count_nb at ε = 1)": aucs,
        "AUC with dictionary": other_aucs,
    }
    print(json.dumps({"cpu_s": {"ginza": slow, "dictionary": fast}, "dictionary": effect}))


if __name__ == "__main__":
    main(pd.read_parquet(sys.argv[1]))
