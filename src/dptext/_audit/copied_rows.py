"""Real people's rows in the synthetic table, whole or nearly so, that chance does not explain.

Training and held-out rows count alike, so a copy of all the real data cannot cancel out.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit import chance
from dptext._audit.chance import Copies, standing_out
from dptext._audit.columns import Column, row_codes
from dptext._audit.groups import sample_rows
from dptext._audit.reuse import holds_ids
from dptext._audit.rows import blocks

# Information is minus the natural log of a chance. A row with this much more than all the pairs
# of rows make likely would not match by luck, if its cells were independent.
_BEYOND_LUCK = 4
_CELLS_COMPARED = 200_000_000
_FEWEST_LOOKED_UP = 200
_ROWS_FOR_ECHOES = 3_000


def _shares(column: Column, real_rows: int) -> np.ndarray:
    """For each row, the share of rows that have its cell. An empty cell says nothing.

    Synthetic rows count too, or a cell that one shares with a real row would seem rarer than a
    cell that two real rows share. They count only so far, or repeating a copy would hide it.
    """
    sides = np.split(column.codes + 1, [real_rows])
    real, made = (np.bincount(side, minlength=column.codes.max() + 2) for side in sides)
    counts = real + np.minimum(made, real + 1)
    return np.where(column.codes < 0, 1, counts[column.codes + 1] / counts.sum())


def _information(columns: Sequence[Column], real_rows: int) -> np.ndarray:
    return -np.sum([np.log(_shares(column, real_rows)) for column in columns], axis=0)


def _whole_table(columns: Sequence[Column], in_train: np.ndarray, units: np.ndarray) -> Copies:
    """A real table itself, each row as often as it is there. Any one row may be a common one."""
    codes = row_codes(columns, lambda column: column.compared)
    if not np.any(np.bincount(codes[: len(units)]) == 1):
        # Beside other texts, equal counts of a few labels may only mean a balanced design.
        codes = row_codes(columns, lambda column: column.kind != "counter")
    real, made = np.split(codes, [len(units)])
    for part in (np.ones_like(in_train), in_train, ~in_train):
        if np.array_equal(np.sort(real[part]), np.sort(made)):
            counts = np.unique(made, return_counts=True)[1]
            p_value = stats.multinomial.pmf(counts, len(made), counts / len(made))
            return Copies("table", p_value, np.arange(len(made)), len(np.unique(units[part])))
    return Copies("table")


def _whole_rows(columns: Sequence[Column], units: np.ndarray) -> Iterator[Copies]:
    """Equal rows among the rarer half, and among rows that are rare beyond luck. Common rows are
    left aside, since an honest generator may favour them."""
    real_rows, codes = len(units), row_codes(columns)
    information = _information(columns, real_rows)
    cells = np.column_stack([column.codes[:real_rows] for column in columns])
    beyond_luck = np.log(real_rows * (len(codes) - real_rows)) + _BEYOND_LUCK
    for least in (np.median(information[:real_rows]), beyond_luck):
        real, made = np.split(information >= least, [real_rows])
        holdings = pd.DataFrame({"value": codes[:real_rows], "person": units})[real]
        tried = np.unique(codes[real_rows:][made])
        matched = holdings[holdings["value"].isin(tried)]
        if len(matched):
            rate = chance.match_rate(holdings, cells[real])
            p_value = stats.binom.sf(matched.nunique().min() - 1, len(tried), rate)
            rows = np.flatnonzero(np.isin(codes[real_rows:], matched["value"]))
            yield Copies("rows", p_value, rows, matched["person"].nunique())


def _ranks(numbers: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Mid-ranks from 0 to 2, so that a difference counts the rows on both sides of a number."""
    among = np.sort(among[~np.isnan(among)])
    ends = np.searchsorted(among, numbers, "left") + np.searchsorted(among, numbers, "right")
    return np.where(np.isnan(numbers), np.nan, ends / max(1, len(among))).astype(np.float32)


class _Linkage:
    """Record linkage. A row agrees with a real one by the information in their equal cells and
    close numbers: minus the log of the share of real rows that come as close, over the columns.

    With `own_scale`, synthetic numbers are ranked among themselves, which undoes a rescaling.
    """

    def __init__(self, columns: Sequence[Column], units: np.ndarray, *, own_scale: bool) -> None:
        order = np.argsort(units, kind="stable")
        self._people, self._starts = np.unique(units[order], return_index=True)
        self._real_rows, self._numbers, self._categories = len(units), [], []
        for column in columns:
            shares = _shares(column, len(units))[order].astype(np.float32)
            if column.numbers is None:
                codes = column.codes.astype(np.int32)
                self._categories.append((codes, codes[order], -np.log(shares)))
                continue
            real, made = np.split(column.numbers, [len(units)])
            ranks = np.append(_ranks(real, real), _ranks(made, made if own_scale else real))
            self._numbers.append((ranks, ranks[order], shares))

    def closest(self, rows: np.ndarray, owners: np.ndarray | None = None) -> pd.DataFrame:
        """For each `row`, the `person` it agrees with most, and as `score` their lead over the
        next person and over luck. The rows' own people, `owners`, are passed over."""
        parts = []
        for block in blocks(len(rows), self._real_rows):
            by_person = self._agreement(rows[block])
            if len(self._people) < self._real_rows:
                by_person = np.maximum.reduceat(by_person, self._starts, axis=1)
            each = np.arange(len(by_person))
            if owners is not None:
                by_person[each, np.searchsorted(self._people, owners[block])] = 0
            best = by_person.argmax(axis=1)
            highest = by_person[each, best]
            by_person[each, best] = np.log(self._real_rows)
            parts.append((self._people[best], highest - by_person.max(axis=1)))
        people, leads = map(np.concatenate, zip(*parts, strict=True))
        return pd.DataFrame({"row": rows, "person": people, "score": leads.astype(float)})

    def _agreement(self, rows: np.ndarray) -> np.ndarray:
        total = np.zeros((len(rows), self._real_rows), np.float32)
        everyone = np.ones(self._real_rows, np.float32)
        for codes, real_codes, information in self._categories:
            # Several times quicker than a masked addition.
            total += information * (codes[rows, None] == real_codes).astype(np.float32)
        for ranks, real_ranks, shares in self._numbers:
            as_close = ranks[rows, None] - real_ranks
            np.abs(as_close, out=as_close)
            as_close += shares
            np.fmin(as_close, everyone, out=as_close)
            total -= np.log(as_close, out=as_close)
        return total


def _suspects(columns: Sequence[Column], real_rows: int) -> np.ndarray:
    """The rarest synthetic rows that differ from a real row in one cell at most."""
    rng = np.random.default_rng(0)
    hashes = [rng.integers(2**63, size=c.codes.max() + 2)[c.codes] for c in columns]
    whole, information = np.bitwise_xor.reduce(hashes), _information(columns, real_rows)
    shared = np.zeros(len(whole))
    for column, hashed in zip(columns, hashes, strict=True):
        rest = pd.Series(whole ^ hashed)
        in_the_rest = information + np.log(_shares(column, real_rows))
        shared = np.maximum(shared, np.where(rest.isin(rest[:real_rows]), in_the_rest, 0))
    return real_rows + np.argsort(-shared[real_rows:], kind="stable")[:_FEWEST_LOOKED_UP]


def _near_rows(
    columns: Sequence[Column], units: np.ndarray, rng: np.random.Generator
) -> Iterator[Copies]:
    """Rows that single out a real person far more clearly than any other real person's row does."""
    real_rows, linkage = len(units), _Linkage(columns, units, own_scale=False)
    most = max(_FEWEST_LOOKED_UP, _CELLS_COMPARED // (real_rows * len(columns)))
    codes = row_codes(columns)
    holders = pd.Series(units).groupby(codes[:real_rows]).transform("nunique").to_numpy()
    beyond_luck = np.log(real_rows**2) + _BEYOND_LUCK
    twice = (holders > 1) & (_information(columns, real_rows)[:real_rows] >= beyond_luck)
    # Someone who was entered twice would make a copy look like chance.
    are_few = twice.mean() <= chance.ENTERED_TWICE
    usable = np.flatnonzero(~twice) if are_few else np.arange(real_rows)
    probes = sample_rows(usable, most, rng)
    if len(probes) < chance.SCORES_IN_THE_TAIL:
        return
    yardstick = linkage.closest(probes, units[probes])["score"].to_numpy()

    made = np.arange(real_rows, len(codes))
    sample = sample_rows(made, most, rng)
    looks = [(linkage, sample, len(sample))]
    if len(sample) < len(made):
        looks.append((linkage, _suspects(columns, real_rows), len(made)))
    if any(column.numbers is not None for column in columns):
        looks.append((_Linkage(columns, units, own_scale=True), sample, len(sample)))
    for linked_by, rows, tries in looks:
        links = linked_by.closest(rows).assign(row=rows - real_rows)
        yield standing_out("near", links, tries, yardstick, least_scale=1)


def _without_echoes(columns: Sequence[Column], units: np.ndarray) -> list[Column]:
    """Leave out each column that another decides, as a town decides its county: to agree on both
    is one coincidence."""
    people = pd.DataFrame({"row": row_codes(columns)[: len(units)], "person": units})
    rows = people.drop_duplicates("row").drop_duplicates("person").index[:_ROWS_FOR_ECHOES]
    kept: list[Column] = []
    for column in sorted(columns, key=lambda column: -len(np.unique(column.codes[rows]))):
        if not any(chance.decides(each.codes[rows] + 1, column.codes[rows] + 1) for each in kept):
            kept.append(column)
    return kept


def copied_rows(
    columns: Sequence[Column], in_train: np.ndarray, units: np.ndarray, rng: np.random.Generator
) -> Iterator[Copies]:
    """The result of each search. `units` holds the person of each real row."""
    yield _whole_table(columns, in_train, units)
    if compared := [column for column in columns if column.compared]:
        yield from _whole_rows(_without_echoes(compared, units), units)
        # A name or a text that agrees is evidence too. Ids may be numbering, which is none.
        texts = [c for c in columns if not c.compared and c.numbers is None]
        linked = compared + [column for column in texts if not holds_ids(column, len(units))]
        yield from _near_rows(_without_echoes(linked, units), units, rng)
