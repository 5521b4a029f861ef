"""Totals, themes, subjects, words, aspects and the mean for each public group or period."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field, field_validator
from scipy import sparse

from dptext._errors import DptextError
from dptext._input.groupings import OTHER, Grouping, MultiSelect, as_typed, parse_groupings
from dptext._input.reviews import Reviews
from dptext._measure.comparison import Tally
from dptext._measure.corpus import Corpus, Ratings
from dptext._measure.differences import Rates, detectable, differences
from dptext._measure.findings import Findings, Topics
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
from dptext._measure.people import ItemsOf, Mentions, count_heads
from dptext._measure.questions import for_each_question
from dptext._measure.recipe import Needs, Rating, Recipe
from dptext._measure.scoring import (
    Score,
    Tables,
    Truth,
    count_errors,
)
from dptext._measure.words import words_in_each_question
from dptext._messages import message
from dptext._pages.breakdowns import breakdowns
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published
from dptext._pages.results import Said
from dptext._pages.sections import Section
from dptext._pages.wording import Text, Wording
from dptext._parts.aspects import aspect_items
from dptext._parts.base import Part
from dptext._parts.groups_page import BreakdownPage
from dptext._parts.mean import WEIGHT_OF_NPS
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.counts import private_counts
from dptext._privacy.mean import mean_columns, private_sums
from dptext._privacy.noisy import Interval, Noisy, ratio
from dptext._settings import Flag, Settings

# Groups × (labels, topics, words, aspects and the mean's two sums), over all columns.
_MOST_CELLS = 100_000
_MOST_WORDS = 120
# Comparing a few things leaves each less noise, and a lower bar against chance.
_MOST_UNHAPPY_TOPICS, _MOST_PRAISE = 10, 2
_WEIGHTS = {"label": 1, "word": 4, "aspect": 2, "mean": 1}
# Beside themes or subjects, which a reader can act on, the rest give way.
_WEIGHT_OF_LEADING_TOPICS, _WEIGHT_OF_OTHER_TOPICS = 24, 3
_WEIGHT_IN_A_RELEASE_OF_TOPICS = 3
# A column weighs as many as its groups, since smaller groups drown sooner.
_MOST_GROUPS_WEIGHED = 12
_LEAST_WEIGHT = 0.01  # for a table without rows
# Where authors write several reviews, the totals are measured three ways, and need more.
_WEIGHT_OF_REPEATED_TOTALS = 2
_TYPICAL_SHARES = {"word": 0.05, "aspect": 0.3, "theme": 0.1, "subject": 0.1}
_FOR_COMPARING = {"word": 0.8, "aspect": 0.5, "theme": 0.8, "subject": 0.8, "mean": 0.75}


class _Subjects(NamedTuple):
    """Things of one kind that are counted in each group."""

    rows: pd.DataFrame  # the columns that name each, of which the first is named like the kind
    items_of: ItemsOf
    weight: float
    in_all: Interval | None = None  # the counts over all groups, which no group's can exceed


def _leading_topics(topics: Topics, weight: float) -> _Subjects:
    """The largest complaints and requests, and a little praise."""
    rows = topics.rows.assign(count=topics.counts.count)[topics.is_clear]
    rows = rows.sort_values("count", ascending=False, kind="stable")
    is_praise = rows["stance"] == "praise"
    chosen = [*rows[~is_praise].index[:_MOST_UNHAPPY_TOPICS], *rows[is_praise].index[:_MOST_PRAISE]]
    # The last place is for the item -1, which is no topic.
    places = np.full(len(topics.rows) + 1, -1)
    places[chosen] = np.arange(len(chosen))

    def items_of(corpus_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at, items = topics.items_of(corpus_rows)
        return at, places[items]

    return _Subjects(topics.rows.loc[chosen], items_of, weight, topics.counts[chosen])


def _subjects(corpus: Corpus, recipe: Recipe, found: Findings) -> dict[str, _Subjects]:
    subjects: dict[str, _Subjects] = {}
    for kind, topics in found.topics.items():
        leads = all(earlier.rows.empty for earlier in subjects.values())
        weight = _WEIGHT_OF_LEADING_TOPICS if leads else _WEIGHT_OF_OTHER_TOPICS
        subjects[kind] = _leading_topics(topics, weight if topics.is_clear.any() else _LEAST_WEIGHT)
    if "counts" in recipe.shares:
        leading = found.words.leading(_MOST_WORDS // len(recipe.labels) // recipe.n_questions)
        words = [found.words.words[place] for place in leading]
        rows = for_each_question(pd.DataFrame({"word": words}, dtype="str"), recipe)
        subjects["word"] = _Subjects(rows, words_in_each_question(corpus, words), _WEIGHTS["word"])
    if recipe.needs.aspects:
        subjects["aspect"] = _Subjects(*aspect_items(corpus, recipe), _WEIGHTS["aspect"])
    return subjects


class _Column:
    """Measures the groups of one column, into `tables` and the `rates` that are compared."""

    def __init__(
        self, corpus: Corpus, recipe: Recipe, found: Findings, number: int, for_totals: Allowance
    ) -> None:
        self._corpus, self._found, self._number = corpus, found, number
        self._grouping, self._groups = recipe.needs.groupings[number], corpus.groups[number]
        self._n_groups, self._repeats = len(self._grouping.names), found.repeats
        self._rows = np.arange(len(corpus.labels))  # for each row of `_corpus`, that of `corpus`
        if isinstance(self._grouping, MultiSelect):
            # A row with several choices is measured like an author with a review in each group.
            self._rows, self._groups = np.nonzero(self._groups)
            labels, units = corpus.labels[self._rows], corpus.units[self._rows]
            self._corpus = Corpus(labels, units, corpus.limit, corpus.vocabulary, {})
            self._repeats = "often"
        self._ratings = corpus.ratings

        shape = self._n_groups, len(recipe.labels)
        heads = count_heads(self._corpus, self._groups, shape, self._repeats, for_totals)
        by_label, in_all = heads.published()
        self._sizes = in_all.within(found.everyone)[:, None]
        self._divided_sizes = heads.divided.summed()[:, None]
        by_label = by_label.within(self._sizes).within(found.label_sizes)

        people = self._sizes[:, np.zeros(len(recipe.labels), int)].columns("people")
        names = pd.DataFrame({"label": recipe.labels}, dtype="str")
        self.tables = {"groups": self._table(names, by_label).assign(**people)}
        self.rates = [self._rates(names, heads.divided, by_label)]

    def add_subjects(self, kind: str, subjects: _Subjects, allowance: Allowance) -> None:
        names, found = subjects.rows, self._found

        def items_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return subjects.items_of(self._rows[rows])

        mentions = Mentions.of(
            self._corpus, items_of, len(names), self._groups, self._n_groups, self._repeats
        )
        usual_group = found.totals.values.sum() / len(self._grouping.keys)
        typical = np.full(self._n_groups, _TYPICAL_SHARES[kind] * usual_group)
        counts, divided = mentions.count_and_divide(typical, allowance, _FOR_COMPARING[kind])
        people = counts.transposed().interval().within(self._sizes)
        if subjects.in_all:
            people = people.within(subjects.in_all)
        share, low, high = (each.ravel().round(4) for each in ratio(people, self._sizes))
        table = self._table(names, people)
        self.tables[f"group_{kind}s"] = table.assign(share=share, share_low=low, share_high=high)
        self.rates.append(self._rates(names, divided.transposed(), people))

    def add_mean(self, rating: Rating, allowance: Allowance) -> None:
        ratings, found = self._ratings, self._found
        assert ratings
        if isinstance(self._grouping, MultiSelect):
            self._add_mean_of_choices(ratings, rating, allowance)
            return
        groups = ratings.groups[self._number]
        if found.repeats == "often":
            allowance, for_people = allowance.split(
                _FOR_COMPARING["mean"], 1 - _FOR_COMPARING["mean"]
            )
        sums = private_sums(
            ratings.values, rating.bounds, groups, self._n_groups, ratings.units, allowance
        )
        sizes = people = sums.summed()
        if found.repeats == "often":
            people = _count_raters(ratings.units, groups, sizes, for_people)
        elif found.repeaters:
            people = sizes.short_by(found.repeaters)
        self._add_means(rating, sums, sums, people)

    def _add_mean_of_choices(self, ratings: Ratings, rating: Rating, allowance: Allowance) -> None:
        """Each choice's mean has a draw of its own, in which all who chose it count in full."""
        rows, groups = np.nonzero(ratings.groups[self._number])
        values, units = ratings.values[rows], ratings.units[rows]
        for_comparing, for_showing = allowance.split(1, 2)
        divided = private_sums(values, rating.bounds, groups, self._n_groups, units, for_comparing)
        sums = []
        for group, share in enumerate(for_showing.split(*[1] * self._n_groups)):
            own = groups == group
            one_cell = np.zeros(own.sum(), int)
            sums.append(private_sums(values[own], rating.bounds, one_cell, 1, units[own], share))
        shown = reduce(Noisy.followed_by, sums)
        self._add_means(rating, shown, divided, shown.summed())

    def _add_means(self, rating: Rating, sums: Noisy, divided: Noisy, people: Noisy) -> None:
        """`sums` are published, and the `divided` sums are compared. Both are groups × 2."""
        self.tables["group_means"] = pd.DataFrame(
            {
                "by": self._grouping.column,
                "group": self._grouping.names,
                **mean_columns(sums, rating.bounds),
                **people.interval().columns("people"),
            }
        )
        compared, shown = (Tally.of(own[:, :1], own.summed()[:, None]) for own in (divided, sums))
        self.rates.append(
            Rates(self._grouping, "mean", [rating.column], compared, shown, rating.bounds)
        )

    def _table(self, names: pd.DataFrame, counts: Interval) -> pd.DataFrame:
        """A row for each group and each row of `names`, from counts of groups × names."""
        groups = pd.DataFrame(
            {"by": self._grouping.column, "group": self._grouping.names}, dtype="str"
        )
        return groups.merge(names, how="cross").assign(**counts.columns())

    def _rates(self, names: pd.DataFrame, divided: Noisy, people: Interval) -> Rates:
        kind, stances = names.columns[0], list(names.get("stance", ()))
        compared = shown = Tally.of(divided, self._divided_sizes)
        if self._repeats == "often":
            shown = Tally.of(Noisy(people.count, 0), Noisy(self._sizes.count, 0))
        rates = Rates(self._grouping, kind, list(names[kind]), compared, shown, stances=stances)
        return replace(rates, questions=list(names.get("question", ())))


def _count_raters(
    units: np.ndarray, groups: np.ndarray, divided: Noisy, allowance: Allowance
) -> Noisy:
    """The people with a value in each group, given each value's unit and group."""
    n_groups = len(divided.values)
    shape = units.max(initial=0) + 1, n_groups
    rated = sparse.csr_array((np.ones(len(units)), (units, groups)), shape) > 0
    typical = np.array([divided.values.mean()])
    return private_counts(
        [rated], lambda block: block, typical, allowance, n_groups, "often", "people"
    )[:, 0]


def _said_by_the_planted(planted: np.ndarray, words: list[str]) -> Corpus:
    """Every unit writes many reviews, and only the planted ones use the `words`.

    A published count is cut down to the size of its group. Were the other units absent, that size
    would tell of them too, through draws that are not the ones attacked.
    """
    other_words = own_words(1)
    return planted_corpus(
        np.ones_like(planted),
        lambda unit: [{"words": words if planted[unit] else other_words}] * 10,
    )


def _groups_game(planted: np.ndarray, _: Budget, table: str, column: str = "count") -> Run:
    """Each unit has a group to itself, and many reviews in it. One `table` is attacked."""
    words = own_words(0)
    if table == "group_words":
        corpus = _said_by_the_planted(planted, words)
    else:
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


def _choices_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit ticks several choices that no other does, in many reviews."""
    words, n_choices = own_words(0)[:2], 3 * len(planted)
    corpus = _said_by_the_planted(planted, words)
    corpus = replace(corpus, groups=[corpus.units[:, None] == np.arange(n_choices + 1) // 3])
    grouping = MultiSelect("used", None, tuple(map(str, range(n_choices))))
    recipe = Recipe(("all",), {"counts": 1}, needs=Needs(groupings=(grouping,)))

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words(words)
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        counts = found.tables["group_words"]["count"].to_numpy()
        return counts[: -len(words)].reshape(len(planted), -1)

    return run


class GroupsSettings(Settings):
    groups: Annotated[list[str], Flag("COL=KEYS", name="by", is_repeated=True)] = Field(
        default=[],
        description="such as '店舗=渋谷,新宿', '投稿日=month:2026-01..2026-12' or, for cells with "
        "several choices, '施設=any:図書館,プール'; may be repeated",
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
        "group_choices": Game(_choices_game, "counts", units=300),
        "group_means": Game(partial(_groups_game, table="group_means", column="high"), "mean"),
    }

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        return None if settings.groups else "groups: give --by (config: release.groups)"

    def needs(self, settings: Any) -> Needs:
        return Needs(groupings=parse_groupings(settings.groups))

    def weight(self, settings: Any, labels: Sequence[str]) -> float:
        """Where themes or subjects are released, who says them is worth as much as they are."""
        has_topics = settings.parts is None or {"themes", "subjects"} & set(settings.parts)
        return super().weight(settings, labels) * (
            _WEIGHT_IN_A_RELEASE_OF_TOPICS if has_topics else 1
        )

    def check(self, recipe: Recipe) -> None:
        per_group = len(recipe.labels) + 2 * (_MOST_UNHAPPY_TOPICS + _MOST_PRAISE)
        if "counts" in recipe.shares:
            per_group += _MOST_WORDS
        if recipe.needs.aspects:
            per_group += len(recipe.needs.aspects.names) * recipe.n_questions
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
            rows = dict(zip(grouping.names, grouping.sizes(reviews.table), strict=True))
            if rows[OTHER]:
                yield message(
                    "releasing.cautions.ungrouped",
                    column=grouping.column,
                    count=rows[OTHER],
                    other=OTHER,
                )
            empty = [key for key in grouping.keys if not rows[key]]
            if empty and not grouping.period:
                yield message(
                    "releasing.cautions.empty_groups",
                    column=grouping.column,
                    groups=", ".join(empty),
                )

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        subjects, rating = _subjects(corpus, recipe, found), recipe.needs.rating
        weights: dict[str, float] = {"label": _WEIGHTS["label"]}
        weights |= {kind: own.weight for kind, own in subjects.items()}
        if rating:
            weights["mean"] = WEIGHT_OF_NPS if rating.nps else _WEIGHTS["mean"]
        has_choices = any(isinstance(each, MultiSelect) for each in recipe.needs.groupings)
        if found.repeats == "often" or has_choices:
            weights["label"] = _WEIGHT_OF_REPEATED_TOTALS

        sizes = [min(len(each.keys), _MOST_GROUPS_WEIGHED) for each in recipe.needs.groupings]
        columns = []
        for number, share in enumerate(allowance.split(*sizes)):
            allowances = dict(zip(weights, share.split(*weights.values()), strict=True))
            column = _Column(corpus, recipe, found, number, allowances["label"])
            for kind in subjects:
                column.add_subjects(kind, subjects[kind], allowances[kind])
            if rating:
                column.add_mean(rating, allowances["mean"])
            columns.append(column)

        for name in columns[0].tables:
            pieces = [column.tables[name] for column in columns]
            found.tables[name] = pd.concat(pieces, ignore_index=True)
        rates = [each for column in columns for each in column.rates]
        found.tables["differences"] = differences(rates, names_questions=recipe.n_questions > 1)
        found.detectable = detectable(rates)

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        return {"detectable_differences": found.detectable}

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        yield from super().score(released, truth)
        errors = count_errors(released["groups"], truth.tables["groups"])
        for column, error in errors.groupby(released["groups"]["by"], sort=False).mean().items():
            yield Score("group_error", str(column), error)

    def findings(self, bundle: Published, say: Wording) -> Iterator[Said]:
        for breakdown in breakdowns(bundle):
            yield from BreakdownPage(breakdown, bundle, say).findings()

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        for number, breakdown in enumerate(breakdowns(bundle), start=1):
            yield BreakdownPage(breakdown, bundle, say).section(f"by-{number}")


PART = GroupsPart()
