"""The article's Jalan sentences, with crowd labels where they exist and model labels elsewhere.

The 40,145 rows are the distinct texts of pn.tsv, then the distinct premises of the rte files.
Another 15,100 sentences occur only as hypotheses. Many of those paraphrase a premise, so they are
not an independent sample.

The labeller's settings were chosen by fitting on pn.tsv's train split and comparing accuracy on its
dev split. The published label shares played no part. It is then fitted on both. Of the test split
it recovers 96% of the positive sentences, 67% of the negative and 59% of the neutral. Always
answering "positive" has an accuracy of 0.608. Every run measures accuracy and macro-F1 again.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from dptext._corpus.jalan_source import FILES
from dptext._errors import DptextError

# The best accuracy on pn.tsv's dev split, among lengths 2 to 4 and C = 1, 3, 10, 30 and 100.
LONGEST_NGRAM = 3
INVERSE_REGULARISATION = 3

_LABELS = {"1": "positive", "0": "neutral", "-1": "negative"}
_HYPOTHESIS, _PREMISE = 2, 3


class Labeller:
    """Sentiment from character n-grams, so that it shares no features with the study's models."""

    def __init__(
        self,
        examples: pd.DataFrame,
        longest_ngram: int = LONGEST_NGRAM,
        inverse_regularisation: float = INVERSE_REGULARISATION,
    ) -> None:
        self.description = (
            f"logistic regression (C = {inverse_regularisation}) "
            f"on TF-IDF of character 1- to {longest_ngram}-grams"
        )
        self._model = make_pipeline(
            TfidfVectorizer(
                analyzer="char", ngram_range=(1, longest_ngram), min_df=2, sublinear_tf=True
            ),
            LogisticRegression(C=inverse_regularisation, max_iter=1000),
        )
        # Threaded sums round differently, which could flip a borderline label.
        with threadpool_limits(1):
            self._model.fit(examples["text"], examples["label"])

    def predict(self, texts: Sequence[str]) -> list[str]:
        return self._model.predict(texts).tolist() if len(texts) else []


def _read_tsv(path: Path) -> list[list[str]]:
    # The files have no header and no quoting: a quotation mark is part of the text.
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]


def _entailment_sentences(folder: Path, column: int) -> list[str]:
    names = sorted(name for name in FILES if name.startswith("rte."))
    return [fields[column] for name in names for fields in _read_tsv(folder / name)]


def crowd_labels(folder: Path) -> pd.DataFrame:
    """pn.tsv as `text`, `label` and `split` (train, dev or test)."""
    path = folder / "pn.tsv"
    crowd = pd.DataFrame(
        [(text, _LABELS[label], split) for _, label, text, _, split in _read_tsv(path)],
        columns=["text", "label", "split"],
    )
    # A repeat could carry two labels, or put a test sentence among the training ones.
    if repeats := int(crowd["text"].duplicated().sum()):
        raise DptextError(
            f"{path} repeats {repeats} of its sentences, so it is not the pinned version. "
            "Delete it and run again."
        )
    return crowd


def _sentences(folder: Path, crowd: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys([*crowd["text"], *_entailment_sentences(folder, _PREMISE)]))


def fit_labeller(folder: Path) -> Labeller:
    """The labeller of the corpus. It never sees pn.tsv's test split."""
    crowd = crowd_labels(folder)
    return Labeller(crowd[crowd["split"] != "test"])


def held_apart_sentences(folder: Path) -> list[str]:
    """Hypotheses that are not in the corpus: text to tune on without touching the study's rows."""
    in_corpus = set(_sentences(folder, crowd_labels(folder)))
    hypotheses = dict.fromkeys(_entailment_sentences(folder, _HYPOTHESIS))
    return [text for text in hypotheses if text not in in_corpus]


def build_corpus(folder: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The distinct sentences in order of first appearance (pn.tsv first), and how they were made.

    The table's columns are `row`, `text`, `label` and `label_source`.
    """
    crowd = crowd_labels(folder)
    texts = _sentences(folder, crowd)
    unlabelled = texts[len(crowd) :]
    labeller = fit_labeller(folder)
    corpus = pd.DataFrame(
        {
            "row": range(1, len(texts) + 1),
            "text": texts,
            "label": [*crowd["label"], *labeller.predict(unlabelled)],
            "label_source": ["crowd"] * len(crowd) + ["model"] * len(unlabelled),
        }
    )
    test = crowd[crowd["split"] == "test"]
    predicted = labeller.predict(test["text"].tolist())
    return corpus, {
        "labeller": f"{labeller.description}, fitted on pn.tsv's train and dev splits",
        "accuracy": float(accuracy_score(test["label"], predicted)),
        "macro_f1": float(f1_score(test["label"], predicted, average="macro")),
        "training_rows": len(crowd) - len(test),
        "test_rows": len(test),
        "rows": len(corpus),
        "crowd_rows": len(crowd),
        "model_rows": len(unlabelled),
    }
