"""What about the three tables could mislead the measures."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from dptext._audit.columns import Column, drifts, row_codes
from dptext._audit.comparability import Comparison
from dptext._audit.groups import Groups
from dptext._audit.reuse import singles_out
from dptext._audit.verdicts import FEWEST_ROWS, OF_THE_SECRET, RULES
from dptext._errors import DptextError
from dptext._pages.wording import Text, Wording

_REPEATS_LEVEL = 1e-6
_TELLING_LEAD = 0.05


def check_held_out(columns: Sequence[Column], in_train: np.ndarray) -> None:
    """Training rows among the held-out ones would make a copy look like the population."""
    codes = row_codes(columns, lambda column: column.compared)[: len(in_train)]
    trained, held = np.bincount(codes, in_train), np.bincount(codes, ~in_train)
    pairs = trained + held == 2
    split = np.sum(pairs & (trained == 1))
    chance = stats.binom.sf(split - 1, pairs.sum(), 2 * in_train.mean() * (1 - in_train.mean()))
    # Beside other ids or texts, equal counts may only mean that the split was stratified.
    has_ids = any(column.kind == "identifier" for column in columns)
    is_same = len(trained) > 1 and np.array_equal(trained, held) and not has_ids
    if chance < _REPEATS_LEVEL or is_same:
        raise DptextError(
            "The held-out table repeats rows of the training table, which would hide a copy. "
            "Hold out real rows that the generator never saw."
        )


def named(columns: Sequence[str]) -> Text:
    return Text(Wording("en").quoted(columns), Wording("ja").quoted(columns))


@dataclass(frozen=True)
class Caution:
    """A problem with some columns, and the measures that cannot pass because of it."""

    key: str
    columns: Sequence[str] = ()
    withholds: Collection[str] = tuple(RULES)

    @property
    def problem(self) -> Text:
        return Text.of(f"audit.problems.{self.key}", columns=named(self.columns))

    @property
    def remedy(self) -> Text:
        return Text.of(f"audit.remedies.{self.key}")

    @property
    def text(self) -> Text:
        return Text.of("audit.caution", problem=self.problem, remedy=self.remedy)


def _varies(codes: np.ndarray) -> bool:
    return len(np.unique(codes[codes >= 0])) > 1


def column_cautions(
    columns: Sequence[Column], in_train: np.ndarray, units: np.ndarray
) -> list[Caution]:
    one_each = np.unique(units, return_index=True)[1]
    sides = one_each[in_train[one_each]], one_each[~in_train[one_each]]
    compare = Comparison(in_train, units)

    def is_free(column: Column) -> bool:
        """Ids and texts, of which an honest generator makes new ones."""
        is_text = column.numbers is None and singles_out(column, units)
        return is_text or column.kind == "identifier"

    checks: list[tuple[str, Collection[str], Callable[[Column], bool]]] = [
        ("drift", RULES, lambda c: c.compared and drifts(c, *sides)),
        ("foreign", RULES, lambda c: c.compared and not is_free(c) and compare.is_foreign(c)),
        ("rescaled", RULES, lambda c: c.compared and compare.on_another_scale(c)),
        ("disguised", ["exact_match"], lambda c: is_free(c) and compare.disguised(c)),
    ]
    return [
        Caution(key, names, withholds)
        for key, withholds, applies in checks
        if (names := [column.name for column in columns if applies(column)])
    ]


def attack_cautions(
    known: Sequence[Column], secret: Column | None, in_train: np.ndarray
) -> list[Caution]:
    """An attack with nothing to guess, or to guess from, fails for no merit of the table."""
    cautions = []
    if not any(len(np.unique(column.codes[: len(in_train)])) > 1 for column in known):
        cautions.append(Caution("empty_known", withholds=["k_anonymity", *OF_THE_SECRET]))
    if secret is not None:
        real, made = np.split(secret.codes, [len(in_train)])
        tables = real[in_train], real[~in_train], made
        sparse = any(np.sum(codes >= 0) < min(FEWEST_ROWS, len(codes) / 2) for codes in tables)
        if sparse or not (_varies(real) and _varies(made)):
            cautions.append(Caution("empty_secret", withholds=OF_THE_SECRET))
    return cautions


def telling_columns(columns: Sequence[Column], groups: Groups) -> list[str]:
    """Columns whose exact values reappear more often for training people than for others."""
    names = []
    for column in columns:
        real, made = np.split(column.codes, [len(groups.units)])
        if column.compared and groups.difference(np.isin(real, made)).low > _TELLING_LEAD:
            names.append(column.name)
    return names
