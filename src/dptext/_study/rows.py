"""The study's reviews: keywords, a label and a privacy unit."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dptext._errors import DptextError
from dptext._files import PathLike
from dptext._measure.corpus import EMPTY_VOCABULARY, Corpus, coded
from dptext._measure.recipe import privacy_unit


@dataclass(frozen=True, eq=False)
class Rows:
    # Columns `words`, `label` and `unit` (codes), and where known `vector_rows`, `leaning` and
    # `crowd`.
    table: pa.Table
    label_names: tuple[str, ...]
    unit: str  # "author" or "review"
    limit: int  # the most words that a unit may give to their selection

    def __len__(self) -> int:
        return self.table.num_rows

    @cached_property
    def words(self) -> list[list[str]]:
        """Each review's keywords. A word is one Python string, however often it is used."""
        lists = self.table["words"].combine_chunks()
        encoded = lists.flatten().dictionary_encode()
        vocabulary = np.array(encoded.dictionary.to_pylist(), object)
        uses = vocabulary[encoded.indices.to_numpy()].tolist()
        ends = np.cumsum(lists.value_lengths().to_numpy()).tolist()
        return [uses[start:end] for start, end in pairwise([0, *ends])]

    @property
    def labels(self) -> np.ndarray:
        return self.table["label"].to_numpy()

    @property
    def units(self) -> np.ndarray:
        return self.table["unit"].to_numpy()

    def take(self, indices: np.ndarray) -> "Rows":
        return Rows(self.table.take(indices), self.label_names, self.unit, self.limit)

    @cached_property
    def corpus(self) -> Corpus:
        """As the parts of a release read them."""
        words = self.table.select(["words"])
        return Corpus(self.labels, self.units, self.limit, *coded([words], "words"))


def check_vocabulary(keywords: pa.Table) -> None:
    if not any(len(chunk.flatten()) for chunk in keywords["corrected"].chunks):
        raise DptextError(EMPTY_VOCABULARY)


def join_keywords(
    reviews: pd.DataFrame, keywords: pa.Table, label_names: tuple[str, ...]
) -> pa.Table:
    """The keyword table with each review's label and author as codes, and without its text."""
    codes = pd.Index(label_names).get_indexer(reviews["label"])
    table = keywords.append_column("label", pa.array(codes, pa.int64()))
    if "author" in reviews:
        table = table.append_column("author", pa.array(pd.factorize(reviews["author"])[0]))
    if "label_source" in reviews:
        table = table.append_column("crowd", pa.array(reviews["label_source"] == "crowd"))
    return table


def make_rows(
    table: pa.Table,
    *,
    method: str,
    labels: tuple[str, ...],
    max_per_review: int,
    unit: str = "review",
    max_words_per_author: int = 0,
) -> Rows:
    """The rows that `method` sees, from the table of `join_keywords`."""
    unit = privacy_unit(unit, "author" in table.column_names)
    by_author = unit == "author"
    columns = {
        "words": table[method],
        "label": table["label"],
        "unit": table["author"] if by_author else np.arange(table.num_rows),
    }
    for name in ("vector_rows", "leaning", "crowd"):
        if name in table.column_names:
            columns[name] = table[name]
    limit = max_words_per_author if by_author else max_per_review
    return Rows(pa.table(columns).combine_chunks(), tuple(labels), unit, limit)


def read_rows(path: PathLike, settings: dict) -> Rows:
    return make_rows(pq.read_table(path), **settings)
