"""Totals, words, aspects and the mean for each public group or period.

A unit is divided equally among its reviews, so all of a column's groups cost what one does.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, field_validator
from scipy import sparse

from dptext._errors import DptextError
from dptext._input.groupings import OTHER, Grouping, as_typed, parse_groupings
from dptext._input.reviews import Reviews
from dptext._measure.corpus import Corpus, Lists, UnitBlock
from dptext._measure.differences import Rates, differences
from dptext._measure.findings import Findings
from dptext._measure.games import (
    RATING,
    Game,
    Run,
    given_words,
    own_words,
    planted_corpus,
    planted_ratings,
    whole_allowance,
)
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import (
    Score,
    Tables,
    Truth,
    count_errors,
)
from dptext._pages.breakdowns import breakdowns
from dptext._pages.findings import Finding
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published
from dptext._pages.sections import Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._parts.groups_page import BreakdownPage
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.contributions import row_weights
from dptext._privacy.counts import private_counts, private_totals
from dptext._privacy.mean import mean_columns, private_sums
from dptext._privacy.noisy import Noisy
from dptext._settings import Flag, Settings

# Groups × (labels, words, aspects and the mean's two sums), over all columns.
_MOST_CELLS = 100_000
_MOST_WORDS = 120
_WEIGHTS = {"label": 1, "word": 4, "aspect": 2, "mean": 1}
_TYPICAL_SHARES = {"word": 0.05, "aspect": 0.3}


def _counts(
    corpus: Corpus,
    lists: Lists,
    places: np.ndarray,
    groups: np.ndarray,
    shape: tuple[int, int],
    typical: float,
    allowance: Allowance,
) -> Noisy:
    def cells_of(block: UnitBlock) -> sparse.csr_array:
        at, codes = lists.entries(block.rows)
        item = places[codes]
        cells = np.where(item >= 0, item * shape[0] + groups[block.rows][at], -1)
        return block.uses(at, cells, shape[0] * shape[1], row_weights(block.owners))

    most = max(shape[1], 1)
    counts = private_counts(corpus.blocks, cells_of, np.full(shape[0], typical), allowance, most)
    group, subject = np.indices(shape)
    return counts[subject, group]


def _table(grouping: Grouping, kind: str, names: Sequence[str], counts: Noisy) -> pd.DataFrame:
    group, subject = np.indices(counts.values.shape).reshape(2, -1)
    cells = {"group": pd.array(grouping.names, "str")[group], kind: pd.array(names, "str")[subject]}
    return pd.DataFrame({"by": grouping.column, **cells, **counts.columns()})


def _groups_game(planted: np.ndarray, _: Budget, table: str, column: str = "count") -> Run:
    """Each unit has a group to itself, and many reviews in it. One `table` is attacked."""
    words = own_words(0)
    corpus = planted_corpus(planted, lambda _: [{"words": words}] * 10)
    corpus = replace(corpus, groups=[corpus.units])
    needs = Needs(groupings=(Grouping("branch", None, tuple(map(str, range(len(planted))))),))
    if table == "group_means":
        corpus = replace(corpus, ratings=planted_ratings(planted, others=60))
        needs = replace(needs, rating=RATING)
    recipe = Recipe(("all",), {"counts": 1} if table == "group_words" else {}, needs=needs)

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words(words)
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        return found.tables[table][column].to_numpy().reshape(len(planted) + 1, -1)[:-1]

    return run


class GroupsSettings(Settings):
    groups: Annotated[list[str], Flag("COL=KEYS", name="by", is_repeated=True)] = Field(
        default=[],
        description="such as '店舗=渋谷,新宿' or '投稿日=month:2026-01..2026-12'; may be repeated",
    )

    @field_validator("groups", mode="before")
    @classmethod
    def _groups_as_a_list(cls, groups: Any) -> Any:
        if isinstance(groups, Mapping):
            return as_typed(groups)
        return [groups] if isinstance(groups, str) else groups


class GroupsPart(Part):
    name = "groups"
    title = Text.of("part.groups.title")
    mechanism = Text.of("part.groups.mechanism")
    share = 0.5
    settings = GroupsSettings
    measures = {"group_error": Measure("error", Text.of("measure.group_error"), "error of a group")}
    games = {
        "group_totals": Game(partial(_groups_game, table="groups"), "totals"),
        "group_words": Game(partial(_groups_game, table="group_words"), "counts"),
        "group_means": Game(partial(_groups_game, table="group_means", column="high"), "mean"),
    }

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        return None if settings.groups else "groups: give --by (config: release.groups)"

    def needs(self, settings: Any) -> Needs:
        return Needs(groupings=parse_groupings(settings.groups))

    def check(self, recipe: Recipe) -> None:
        per_group = len(recipe.labels)
        if "counts" in recipe.shares:
            per_group += _MOST_WORDS
        if recipe.needs.aspects:
            per_group += len(recipe.needs.aspects.names)
        if recipe.needs.rating:
            per_group += 2
        groups = sum(len(grouping.names) for grouping in recipe.needs.groupings)
        if groups * per_group > _MOST_CELLS:
            raise DptextError(
                f"--by asks for {groups:,} groups of {per_group:,} cells each, over the limit of "
                f"{_MOST_CELLS:,} cells. List fewer groups, or use longer periods."
            )

    def cautions(self, reviews: Reviews, recipe: Recipe, budget: Budget | None) -> Iterator[str]:
        for grouping in recipe.needs.groupings:
            sizes = np.bincount(grouping.codes(reviews.table), minlength=len(grouping.names))
            rows = dict(zip(grouping.names, sizes, strict=True))
            if rows[OTHER]:
                yield f"{grouping.column}: {rows[OTHER]} rows fit no group, and go to `{OTHER}`."
            empty = [key for key in grouping.keys if not rows[key]]
            if empty and not grouping.period:
                yield f"{grouping.column}: no row is in {', '.join(empty)}. Check the spelling."

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        subjects: dict[str, tuple[Sequence[str], Lists, np.ndarray]] = {}
        if "counts" in recipe.shares:
            leading = found.words.leading(_MOST_WORDS // len(recipe.labels))
            words = [found.words.words[place] for place in leading]
            subjects["word"] = words, corpus.lists["words"], corpus.places_among(words)
        if recipe.needs.aspects:
            aspects = recipe.needs.aspects.names
            subjects["aspect"] = aspects, corpus.lists["aspects"], np.arange(len(aspects))
        kinds = ["label", *subjects, *["mean"] * bool(recipe.needs.rating)]

        tables: dict[str, list[pd.DataFrame]] = defaultdict(list)
        rates = []
        for number, share in enumerate(allowance.split(*[1] * len(recipe.needs.groupings))):
            grouping, groups = recipe.needs.groupings[number], corpus.groups[number]
            allowances = dict(
                zip(kinds, share.split(*(_WEIGHTS[kind] for kind in kinds)), strict=True)
            )
            shape = len(grouping.names), len(recipe.labels)
            cells = groups * shape[1] + corpus.labels
            totals = private_totals(cells, shape[0] * shape[1], corpus.units, allowances["label"])
            totals = Noisy(totals.values.reshape(shape), totals.scale)
            tables["groups"].append(_table(grouping, "label", recipe.labels, totals))
            rates.append(Rates(grouping, "label", recipe.labels, totals, totals))

            for kind, (names, lists, places) in subjects.items():
                typical = _TYPICAL_SHARES[kind] * found.totals.values.sum() / len(grouping.keys)
                size = shape[0], len(names)
                counts = _counts(corpus, lists, places, groups, size, typical, allowances[kind])
                tables[f"group_{kind}s"].append(_table(grouping, kind, names, counts))
                rates.append(Rates(grouping, kind, names, counts, totals))

            if recipe.needs.rating and (rated := corpus.ratings):
                bounds, of = recipe.needs.rating.bounds, rated.groups[number]
                sums = private_sums(
                    rated.values, bounds, of, shape[0], rated.units, allowances["mean"]
                )
                means = {
                    "by": grouping.column,
                    "group": grouping.names,
                    **mean_columns(sums, bounds),
                }
                tables["group_means"].append(pd.DataFrame(means))
                rates.append(
                    Rates(grouping, "mean", [recipe.needs.rating.column], sums[:, :1], sums, bounds)
                )
        found.tables |= {
            name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()
        }
        found.tables["differences"] = differences(rates)

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        yield from super().score(released, truth)
        errors = count_errors(released["groups"], truth.tables["groups"])
        for column, error in errors.groupby(released["groups"]["by"], sort=False).mean().items():
            yield Score("group_error", str(column), error)

    def findings(self, bundle: Published, say: Wording) -> Iterator[Finding]:
        for breakdown in breakdowns(bundle):
            yield from BreakdownPage(breakdown, bundle, say).findings()

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        for number, breakdown in enumerate(breakdowns(bundle), start=1):
            yield BreakdownPage(breakdown, bundle, say).section(f"by-{number}")


PART = GroupsPart()
