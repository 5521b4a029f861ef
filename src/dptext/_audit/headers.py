"""Matches the three tables' columns by name.

Messages quote names only if both real tables have the same ones. Otherwise a first row may be
someone's data, and columns are given by their position.
"""

from collections.abc import Iterable, Sequence

import pandas as pd

from dptext._errors import DptextError
from dptext._input.spelling import column_key

# A table's columns by the key of their name.
Table = dict[str, pd.Series]

TABLES = ("training", "held-out", "synthetic")


def by_key(table: pd.DataFrame, which: str) -> Table:
    if table.empty:
        raise DptextError(f"The {which} table has no rows. Check that it is the right file.")
    return {column_key(name): table[name] for name in table}


def _quoted(names: Iterable[object]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _positions(table: Table, keys: Iterable[str]) -> str:
    return ", ".join(f"column {list(table).index(key) + 1}" for key in keys)


def check_columns(tables: Sequence[Table]) -> None:
    train, problems = tables[0], []
    for which, table in zip(TABLES[1:], tables[1:], strict=True):
        if lacking := [key for key in train if key not in table]:
            shown = _positions(train, lacking)
            if train.keys() == tables[1].keys():
                shown = _quoted(train[key].name for key in lacking)
            problems.append(f"the {which} table lacks {shown} of the training table")
        if extra := [key for key in table if key not in train]:
            problems.append(f"the training table lacks {_positions(table, extra)} of the {which}")
    if problems:
        raise DptextError(
            f"The columns do not match: {'; '.join(problems)}. Start each table with a row of "
            "column names, and rename or remove columns so that all three have the same ones."
        )


def keys_of(names: Sequence[str], flag: str, tables: Sequence[Table]) -> list[str]:
    """The columns that a flag names, which both real tables must have."""
    for which, table in zip(TABLES[:2], tables[:2], strict=True):
        if unknown := [name for name in names if column_key(name) not in table]:
            advice = "Check that its first row holds the column names."
            if tables[0].keys() == tables[1].keys():
                advice = f"Use {_quoted(cells.name for cells in table.values())}."
            raise DptextError(
                f"{flag}: there is no column {_quoted(unknown)} in the {which} table. {advice}"
            )
    return list(dict.fromkeys(map(column_key, names)))
