"""Tables 1-7 laid out as the article has them, as Markdown."""

from collections.abc import Iterable, Sequence

import pandas as pd

from dptext._tables import markdown_text

_TOP = 5


def side_by_side(
    truth: pd.DataFrame, private: pd.DataFrame, label: str, k: int, epsilons: Iterable[float]
) -> pd.DataFrame:
    """A label's top k by rank: a `word count` column without noise, then one for each ε."""
    columns = {float("inf"): truth[truth["label"] == label]}
    if "authors" in truth:
        columns = {key: table.assign(count=table["authors"]) for key, table in columns.items()}
    for epsilon in epsilons:
        columns[epsilon] = private[(private["label"] == label) & (private["epsilon"] == epsilon)]
    cells = {
        epsilon: pd.Series(
            list(zip(table["word"][:k], table["count"][:k], strict=True)), dtype=object
        )
        for epsilon, table in columns.items()
    }
    return pd.DataFrame(cells)


def _markdown(title: str, header: list[str], lines: Iterable[Iterable[object]]) -> str:
    rows = [header, ["---"] * len(header), *lines]
    body = "".join("| " + " | ".join(map(markdown_text, row)) + " |\n" for row in rows)
    return f"## {markdown_text(title)}\n\n{body}"


def article_tables(
    labels: pd.DataFrame,
    truth: pd.DataFrame,
    private: pd.DataFrame,
    epsilons: Sequence[float],
    subtitle: str,
) -> str:
    shares = zip(labels["label"], (100 * labels["share"]).round(2), strict=True)
    tables = [_markdown("Table 1: labels", ["label", "share (%)"], shares)]
    for shown in ([], [epsilon for epsilon in epsilons if epsilon <= 1] or epsilons):
        for label in labels["label"]:
            top = side_by_side(truth, private, label, _TOP, shown)
            words = top.map(lambda cell: f"{cell[0]} {cell[1]}", na_action="ignore").fillna("")
            header = ["rank", "no noise", *(f"ε = {epsilon:g}" for epsilon in top.columns[1:])]
            lines = ([rank + 1, *line] for rank, *line in words.itertuples())
            title = f"Table {len(tables) + 1}: top {_TOP} words, {label}"
            tables.append(_markdown(title, header, lines))
    return "\n".join([f"# {markdown_text(subtitle)}\n", *tables])
