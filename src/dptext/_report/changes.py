"""Shares in several releases, and the changes that neither noise nor chance can explain.

A change is a test between two releases. Its error has three sources: the noise of each count, the
noise of each number of people, and the chance of who wrote. All the tests of a report share one
chance of a false alarm, by Bonferroni's inequality, which needs no independence between them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from dptext._pages.published import Published
from dptext._privacy.noisy import Z_95

FALSE_ALARMS = 0.05  # of reports in which nothing changed
KEYS = ["table", "label", "stance", "kind", "item", "question"]
# Text that describes a row without telling it from another.
_DESCRIPTIONS = ("english", "example", "part_of_speech")
# These only add detail to other tables, and would thin out the chance of a false alarm.
_NOT_COMPARED = ("pairs", "subject_words", "unthemed")
# A number of people whose margin is a larger part of it than this gives no usable share.
_WIDEST_MARGIN = 0.4
_MEASURES = ["share", "low", "high", "error_below", "error_above", "people", "least", "most"]


def _items(name: str, table: pd.DataFrame) -> pd.DataFrame | None:
    """The columns `KEYS` of a table of counts, and its `english`. None if it is not compared."""
    text = [
        column for column in table.select_dtypes(exclude="number") if column not in _DESCRIPTIONS
    ]
    is_counts = {"count", "low", "high"} <= set(table)
    if not is_counts or not text or table.empty or "by" in table or name in _NOT_COMPARED:
        return None
    naming = ["theme"] if "theme" in table else [column for column in text if column not in KEYS]
    items = table.reindex(columns=[*KEYS, "english"], fill_value="").assign(table=name)
    return items.assign(item=table[naming].agg(" – ".join, axis=1) if naming else "")


def _shares(bundle: Published) -> list[pd.DataFrame]:
    """Each count as a share of all the people, with the noise's standard error on each side."""
    people, margin = bundle.everyone
    if people <= 0 or margin > _WIDEST_MARGIN * people:
        return []
    found = []
    for name, table in bundle.tables.items():
        items = _items(name, table)
        if items is None or (name == "label_totals" and len(table) == 1):
            continue
        # Noise may take it below zero. Only what is shown is cut off, so that no test is biased.
        share = table["count"] / people
        from_people = share.clip(0, 1) * margin
        below = np.hypot(table["count"] - table["low"], from_people) / people
        above = np.hypot(table["high"] - table["count"], from_people) / people
        below = below.where(above.notna())
        found.append(
            items.assign(
                share=share,
                low=share - below,
                high=share + above,
                error_below=below / Z_95,
                error_above=above / Z_95,
                people=people,
                least=0.0,
                most=1.0,
                is_clear=table["clear"] == 1 if "clear" in table else table["low"] > 0,
            )
        )
    return found


def _means(bundle: Published) -> list[pd.DataFrame]:
    """Any mean, in the same columns. Older bundles do not say how many people it is over."""
    if "mean" not in bundle.tables:
        return []
    table = bundle.tables["mean"].dropna(subset="mean")
    least, most = bundle.privacy["contribution_bounds"]["value_bounds"]
    means = table.reindex(columns=[*KEYS, "english"], fill_value="").assign(
        table="mean",
        item=table["column"],
        share=table["mean"],
        low=table["low"],
        high=table["high"],
        # An interval may be cut off at a bound, so its longer side stands for both.
        error_below=np.maximum(table["mean"] - table["low"], table["high"] - table["mean"]) / Z_95,
        people=table["people"].clip(lower=1) if "people" in table else np.nan,
        least=least,
        most=most,
        is_clear=True,
    )
    return [means.assign(error_above=means["error_below"])]


def shares_of(bundles: Sequence[Published]) -> pd.DataFrame:
    """A row for each thing in each bundle that lists it. `release` is the bundle's place."""
    tables = [
        table.assign(release=place)
        for place, bundle in enumerate(bundles)
        for table in (*_shares(bundle), *_means(bundle))
    ]
    if not tables:
        text = pd.DataFrame(columns=[*KEYS, "english"], dtype="str")
        numbers = pd.DataFrame(columns=[*_MEASURES, "release"], dtype=float)
        return text.join(numbers).assign(is_clear=False)
    return pd.concat(tables, ignore_index=True)


def _method(privacy: Mapping[str, Any], table: str, has_labels: bool) -> list[Any]:
    """All that a label shows of how a table was measured. A change needs this to be the same."""
    public = privacy["treated_as_public"]
    method = [privacy["unit"], privacy["format_version"]]
    if has_labels:
        method.append(sorted(public["labels"]))
    if table == "mean":
        method.append(privacy["contribution_bounds"]["value_bounds"])
    elif table != "label_totals":
        lists = public.get("term_list_sizes") or {}
        method += [privacy["dptext_version"].split(".")[:2], public["dictionary"]]
        method += [public.get("words"), lists.get("synonyms"), lists.get("keep_together")]
        if public.get("words", "keywords") == "keywords":
            method += [public["tagger"], privacy["contribution_bounds"].get("keywords_per_review")]
    if table == "themes":  # The coder chooses among the themes of one bank.
        method.append(privacy["themes"]["bank"])
    return method


@dataclass(frozen=True)
class Changes:
    """`tests` has a row for each thing in each two releases that measured it alike.

    Its columns are `KEYS`, those of `shares_of` with the endings _before and _after, and:
    `change` with its 95% interval `change_low` to `change_high`; `score`, the change in standard
    errors; `needed`, the change that would be marked; and `marked`.
    `untested` names the tables of which some two releases could not be compared.
    """

    tests: pd.DataFrame
    untested: set[str]

    @property
    def marked(self) -> pd.DataFrame:
        """Each thing's clearest rise and clearest fall, the clearest first."""
        marked = self.tests[self.tests["marked"]].sort_values("score", ascending=False)
        return marked.assign(rose=marked["change"] > 0).drop_duplicates([*KEYS, "rose"])


def changes_between(bundles: Sequence[Published], shares: pd.DataFrame) -> Changes:
    pairs = shares.merge(shares.drop(columns="english"), on=KEYS, suffixes=("_before", "_after"))
    pairs = pairs[pairs["release_before"] < pairs["release_after"]]
    needs = [f"{name}_{side}" for name in ("high", "people") for side in ("before", "after")]
    is_testable = pairs[needs].notna().all(axis=1)
    for table, rows in pairs.groupby("table"):
        has_labels = bool((rows["label"] != "").any())
        places = sorted({*rows["release_before"], *rows["release_after"]})
        methods = {place: _method(bundles[place].privacy, table, has_labels) for place in places}
        for before, after in combinations(places, 2):
            if methods[before] != methods[after]:
                is_pair = (pairs["release_before"] == before) & (pairs["release_after"] == after)
                is_testable &= ~(is_pair & (pairs["table"] == table))
    return Changes(_tested(pairs[is_testable]), set(pairs.loc[~is_testable, "table"]))


def _variance_by_chance(pairs: pd.DataFrame) -> pd.Series:
    """Of the difference, if each release's people were a random draw.

    A share's variance is p(1 - p), and a bounded value's is at most the like (Bhatia and Davis).
    Of the pooled estimate and the separate ones, the larger is used: the pooled one is too small
    for a rare thing that a small release happens to hold.
    """
    least, most = pairs["least_before"], pairs["most_before"]

    def of_one_person(mean: pd.Series) -> pd.Series:
        mean = mean.clip(least, most)
        return (mean - least) * (most - mean)

    before, after = pairs["share_before"], pairs["share_after"]
    n_before, n_after = pairs["people_before"], pairs["people_after"]
    overall = (before * n_before + after * n_after) / (n_before + n_after)
    pooled = of_one_person(overall) * (1 / n_before + 1 / n_after)
    separate = of_one_person(before) / n_before + of_one_person(after) / n_after
    return pooled.clip(lower=separate)


def _tested(pairs: pd.DataFrame) -> pd.DataFrame:
    change, chance = pairs["share_after"] - pairs["share_before"], _variance_by_chance(pairs)
    # The change is smaller than it looks if the later value is too high, or the earlier too low.
    below = (pairs["error_below_after"] ** 2 + pairs["error_above_before"] ** 2 + chance) ** 0.5
    above = (pairs["error_above_after"] ** 2 + pairs["error_below_before"] ** 2 + chance) ** 0.5
    error = below.where(change > 0, above)
    # Each table has an equal part, so that many words do not drown three labels.
    tests = pairs["table"].nunique() * pairs["table"].map(pairs["table"].value_counts())
    needed = -ndtri(FALSE_ALARMS / 2 / tests.astype(float)) * error
    return pairs.assign(
        change=change,
        change_low=change - Z_95 * below,
        change_high=change + Z_95 * above,
        score=change.abs() / error,
        needed=needed,
        marked=change.abs() > needed,
    )
