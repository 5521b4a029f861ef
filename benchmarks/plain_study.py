"""The article's procedure in one process, written plainly. speed.py runs it.

Usage: python plain_study.py PRIVATE_FOLDER SENTENCES

Tagging is timed on a sample and the fits on one repetition, and both are scaled up. Later stages
need every sentence's keywords, so they take those of the pipeline, which the sample checks.
"""

import json
import math
import resource
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import diffprivlib.models
import numpy as np
import pandas as pd
import spacy
from plain_keywords import article_keywords, corrected_keywords
from pydp.algorithms.laplacian import Count
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split

COUNT_EPSILONS = (0.01, 0.05, 0.1, 0.3, 0.7, 1, 2, 3, 7, 10)
REPETITIONS = 20
stages = {}


@contextmanager
def stage(name: str, scale: float = 1) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    stages[name] = {
        "cpu_s": (time.process_time() - start) * scale,
        "scaled_by": scale,
        "peak_mb_so_far": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


def agreement(corpus: pd.DataFrame, sentences: int) -> dict[str, float]:
    sample = corpus.sample(sentences, random_state=0)
    with stage("load model"):
        nlp = spacy.load("ja_ginza")
    with stage("tag", len(corpus) / sentences):
        docs = [nlp(text) for text in sample["text"]]
        article = [article_keywords(doc, 5) for doc in docs]
    plain = {"article": article, "corrected": [corrected_keywords(doc, 5) for doc in docs]}
    return {
        method: np.mean([a == list(b) for a, b in zip(words, sample[method], strict=True)])
        for method, words in plain.items()
    }


def count_words(corpus: pd.DataFrame) -> None:
    """One draw at each ε, where the pipeline makes twenty."""
    for _, reviews in corpus.groupby("label"):
        matrix = CountVectorizer(max_features=10_000).fit_transform(reviews["joined"]).toarray()
        for epsilon in COUNT_EPSILONS:
            for count in matrix.sum(axis=0):
                Count(epsilon, 5, 1).quick_result([1] * count)


def fit_models(corpus: pd.DataFrame) -> None:
    table = CountVectorizer(min_df=0.01).fit_transform(corpus["joined"]).toarray().tolist()
    labels = (corpus["label"] == "positive").astype(int).tolist()
    train, test, train_labels, test_labels = train_test_split(table, labels, test_size=0.2)
    width = len(table[0])
    models = {
        "gaussian_nb": lambda epsilon: diffprivlib.models.GaussianNB(
            epsilon=epsilon, bounds=(np.zeros(width), np.ones(width))
        ),
        "logistic_regression": lambda epsilon: diffprivlib.models.LogisticRegression(
            epsilon=epsilon, data_norm=math.sqrt(width)
        ),
    }
    for name, model in models.items():
        with stage(f"fit {name}", REPETITIONS):
            for epsilon in np.logspace(-2, 2, 50):
                model(epsilon).fit(train, train_labels).score(test, test_labels)


def main(private: Path, sentences: int) -> None:
    warnings.simplefilter("ignore")
    keywords = pd.read_parquet(private / "keywords.parquet", columns=["article", "corrected"])
    corpus = pd.read_parquet(private / "corpus.parquet").join(keywords)
    corpus["joined"] = corpus["article"].map(" ".join)
    same = agreement(corpus, sentences)
    with stage("counts"):
        count_words(corpus)
    fit_models(corpus)
    print(json.dumps({"stages": stages, "agreement": same}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
