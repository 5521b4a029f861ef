"""How much of the true top k survives the noise."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from dptext._files import PathLike


def read_top_draws(path: PathLike, k: int) -> pd.DataFrame:
    return pd.read_parquet(path, filters=[("rank", "<=", k)])


def private_top_words(draws: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """The first repetition: the article, too, shows one draw at each ε."""
    first = draws[draws["repetition"] == 0]
    order = first["label"].map(list(labels).index)
    first = first.assign(order=order).sort_values(["order", "epsilon", "rank"])
    return first[["label", "epsilon", "rank", "word", "count"]]


def overlap_table(
    truth: pd.DataFrame,
    draws: pd.DataFrame,
    epsilons: Sequence[float],
    repetitions: int,
    top_k: Sequence[int],
) -> pd.DataFrame:
    """`label, epsilon, k, repetition, overlap`: the share of the true top k in a draw's top k.

    A label with fewer than k words is measured against the words it has.
    """
    ranked = draws.sort_values("rank").groupby(["label", "epsilon", "repetition"])["word"]
    drawn_words = {key: list(words) for key, words in ranked}
    records = []
    for label, words in truth.groupby("label", sort=False)["word"]:
        for epsilon, k in product(epsilons, top_k):
            true_top = set(words.iloc[:k])
            for repetition in range(repetitions):
                noisy_top = drawn_words.get((label, epsilon, repetition), [])[:k]
                found = true_top.intersection(noisy_top)
                records.append((label, epsilon, k, repetition, len(found) / len(true_top)))
    return pd.DataFrame(records, columns=["label", "epsilon", "k", "repetition", "overlap"])
