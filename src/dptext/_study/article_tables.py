"""Tables 1-7 laid out as the article has them, as Markdown."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from dptext._tables import markdown_text

_TOP = 5


def side_by_side(
    truth: pd.DataFrame, noisy: pd.DataFrame, label: str, k: int, epsilons: Iterable[float]
) -> pd.DataFrame:
    """A label's top k words, a line for each rank. A cell is `(word, count)`, or missing.

    The first column, `inf`, is without noise. One for each ε follows.
    """
    true_words = truth[truth["label"] == label]
    if "authors" in truth:  # That is what the noisy counts estimate.
        true_words = true_words.assign(count=true_words["authors"])
    columns = {math.inf: _top_cells(true_words, k)}
    for epsilon in epsilons:
        drawn = noisy[(noisy["label"] == label) & (noisy["epsilon"] == epsilon)]
        columns[epsilon] = _top_cells(drawn, k)
    return pd.DataFrame(columns)


def epsilons_in_tables(epsilons: Sequence[float]) -> Sequence[float]:
    """Those up to 1, as in Tables 5-7, or all if there is no such one."""
    return [epsilon for epsilon in epsilons if epsilon <= 1] or epsilons


def _top_cells(words: pd.DataFrame, k: int) -> pd.Series:
    top = words.head(k)
    return pd.Series(list(zip(top["word"], top["count"], strict=True)), dtype=object)


def _markdown(title: str, header: list[str], lines: Iterable[Iterable[object]]) -> str:
    rows = [header, ["---"] * len(header), *lines]
    body = "".join("| " + " | ".join(map(markdown_text, row)) + " |\n" for row in rows)
    return f"## {markdown_text(title)}\n\n{body}"


def article_tables(
    labels: pd.DataFrame,
    truth: pd.DataFrame,
    noisy: pd.DataFrame,
    epsilons: Sequence[float],
    subtitle: str,
) -> str:
    """The text of tables.md, from labels.csv, true_counts.csv and private_top_words.csv."""
    shares = zip(labels["label"], (100 * labels["share"]).round(2), strict=True)
    tables = [_markdown("Table 1: labels", ["label", "share (%)"], shares)]
    # The article shows each label without noise, and then again beside its draws.
    for shown in ([], epsilons_in_tables(epsilons)):
        for label in labels["label"]:
            top = side_by_side(truth, noisy, label, _TOP, shown)
            words = top.map(lambda cell: f"{cell[0]} {cell[1]}", na_action="ignore").fillna("")
            header = ["rank", "no noise", *(f"ε = {epsilon:g}" for epsilon in top.columns[1:])]
            lines = ([rank + 1, *line] for rank, *line in words.itertuples())
            title = f"Table {len(tables) + 1}: top {_TOP} words, {label}"
            tables.append(_markdown(title, header, lines))
    return "\n".join([f"# {markdown_text(subtitle)}\n", *tables])
