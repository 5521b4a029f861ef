"""The sentences and the section that the part `groups` gives for each `--by`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dptext._input.groupings import OTHER
from dptext._measure.differences import Difference
from dptext._pages.breakdowns import Breakdown
from dptext._pages.charts.panels import (
    FROM_THEN_ON,
    HIGHER,
    LOWER,
    Estimate,
    Panel,
    estimates,
    label_panels,
    on_one_axis,
    round_ticks,
)
from dptext._pages.charts.tables import Bars, HeatMap
from dptext._pages.charts.trend import Trend
from dptext._pages.findings import Finding, about_share, bold, named, rounded_count
from dptext._pages.labels import NAVY
from dptext._pages.points import STANCE_COLOURS, Whereabouts
from dptext._pages.published import Published, beyond_doubt, largest_first, size_of, summed
from dptext._pages.results import under_question
from dptext._pages.sections import Bullets, CountedLists, Details, Piece, Remark, Section
from dptext._pages.wording import Wording
from dptext._parts.aspects import aspect_names
from dptext._parts.mean import mean_digits, mean_title

_MOST_TOLD, _MOST_LISTED = 4, 50  # differences among the findings, and in the section
_MOST_CHANGES, _MOST_GROUP_WORDS = 4, 6
_WIDEST_SHARE = 0.35  # of an interval in a heat map, whose shades are otherwise mostly noise
_MOST_DISTORTION = 0.2  # in the lower side's share, as a part of the higher side's
_HEAT = "#3b3fb0"


class BreakdownPage:
    """What the page says and shows of one `--by`."""

    def __init__(self, breakdown: Breakdown, bundle: Published, say: Wording) -> None:
        self.breakdown, self.bundle, self.say = breakdown, bundle, say
        self.keys = [*breakdown.keys, OTHER]
        self.names = {key: breakdown.name(key, say) for key in self.keys}
        self.aspects = aspect_names(bundle, say)
        # A report may leave out differences, or their table. Their absence is then no finding.
        self.has_all_differences = not bundle.privacy.get("lacks_differences")
        rows = (
            self._rows("differences")
            if "differences" in bundle.tables
            else pd.DataFrame(columns=Difference._fields)
        )
        # A bundle may lack these columns, and a row of a label or a mean has nothing in them.
        self.differences = rows.assign(
            **{
                name: rows[name].astype("str").fillna("") if name in rows else ""
                for name in ("stance", "question")
            }
        )
        self.marks: dict[tuple[str, str, str], str] = {}
        for row in self.differences.itertuples():
            mark = HIGHER if row.direction == "higher" else LOWER
            if row.pattern == "from":
                mark += FROM_THEN_ON
            self.marks.setdefault(
                (row.kind + row.stance + row.question, row.group, row.subject), mark
            )

    def _rows(self, table: str) -> pd.DataFrame:
        return self.bundle.rows(table, by=self.breakdown.column)

    # Sentences.

    def findings(self) -> Iterator[Finding | Whereabouts]:
        say, period = self.say, self.breakdown.period
        for row in self.differences.itertuples():
            if row.stance and row.direction == "higher":
                words = say(f"groups.whereabouts.{self._where(row)}", name=self.names[row.group])
                yield Whereabouts((row.kind, row.subject, row.stance), words, self._sentence(row))
        sentences = [self._sentence(row) for row in self._telling()]
        if not sentences and self.has_all_differences:
            sentences = [self._nothing_found()]
        heading = say("groups.card.changed") if period else say("groups.card.differs")
        for sentence in sentences:
            yield Finding(sentence, heading=heading, order=45 if period else 40)

    def _nothing_found(self) -> str:
        say, column, period = self.say, self.breakdown.column, self.breakdown.period
        said = [say("groups.no_difference", column=column)]
        if period:
            said = [say("groups.no_change", period=say(f"by.periods.{period}"), column=column)]
        rise = self.bundle.privacy.get("detectable_differences", {}).get(column)
        if rise == 1:
            said.append(say("groups.missed.any"))
        elif rise:
            said.append(say(f"groups.missed.{'period' if period else 'group'}", share=0.05 + rise))
        return say.sentences(said)

    def _where(self, row: Any) -> str:
        if row.pattern == "from":
            return "from"
        return "period" if self.breakdown.period else "group"

    def _telling(self) -> list[Any]:
        """Where complaints rose, then each group's strongest difference before any one's second."""
        looks = self.bundle.looks

        def is_more_complaints(row: Any) -> bool:
            if row.direction != "higher":
                return False
            if row.kind == "label":
                return looks[row.subject].meaning == "negative"
            return row.stance in ("complaint", "request")

        # The same thing under a second question is no news.
        distinct = self.differences.drop_duplicates(["kind", "subject", "stance", "group"])
        rows = [row for row in distinct.itertuples() if row.group != OTHER]
        # A theme says what a subject only names, and either says more than a word or an aspect.
        for kind in ("theme", "subject"):
            if any(row.kind == kind for row in rows):
                rows = [row for row in rows if row.kind in (kind, "label", "mean")]
        rows.sort(key=lambda row: (not is_more_complaints(row), not row.stance))
        turns: list[tuple[int, Any]] = []
        taken: Counter[str] = Counter()
        told_of_labels = set()
        for row in rows:
            if row.kind == "label":
                # One label's rise is another's fall, so a group has one sentence on its labels.
                if row.group in told_of_labels:
                    continue
                told_of_labels.add(row.group)
            if is_more_complaints(row):
                turns.append((0, row))
            else:
                taken[row.group] += 1
                turns.append((taken[row.group], row))
        chosen = [row for _, row in sorted(turns, key=lambda turn: turn[0])[:_MOST_TOLD]]
        groups = [row.group for row in chosen]
        return sorted(chosen, key=lambda row: groups.index(row.group))

    def _sentence(self, row: Any) -> str:
        """One row of differences.csv in words."""
        say, differences = self.say, self.differences
        where = self._where(row)
        name = bold(self.names[row.group])
        place = say(f"groups.place.{where}", name=name, column=self.breakdown.column)
        alike = (differences["kind"] == row.kind) & (differences["subject"] == row.subject)
        alike &= (differences["stance"] == row.stance) & (differences["question"] == row.question)
        # If another group differs in the same thing, that one may have been set aside.
        others = say("groups.others.compared") if alike.sum() > 1 else say(f"groups.others.{where}")
        if row.kind == "label":
            subject = bold(say(self.bundle.looks[row.subject].reviews))
        else:
            subject = named([self._subject_name(row.kind, row.subject)], say)
        if row.kind == "subject":
            subject = say(f"groups.stance.{row.stance}", subject=subject)
        of_people = self._tells_people(row)
        # Older bundles have no `rate`, but their `value` is one.
        numbers = getattr(row, "rate", row.value), getattr(row, "rest_rate", row.rest)
        # Those who chose several are divided for comparing, but a reader counts them in full.
        agrees = (row.value > row.rest) == (row.direction == "higher")
        if of_people or (self.breakdown.is_multi_select and agrees):
            numbers = row.value, row.rest
        if of_people:
            subject = say(f"groups.of_people.{row.kind}", subject=subject)
        elif row.kind == "mean" and self.bundle.public.get("mean_is_nps"):
            subject = say("groups.subject.nps", subject=subject)
        else:
            subject = say(f"groups.subject.{row.kind}", subject=subject)
        if row.kind == "mean":
            digits = mean_digits(self.bundle)
            value, rest = (say("findings.about", value=f"{each:z,.{digits}f}") for each in numbers)
        else:
            value, rest = (about_share(number, say) for number in numbers)
        difference = say(
            f"groups.difference.{row.direction}",
            place=place,
            subject=subject,
            value=value,
            rest=rest,
            others=others,
        )
        sentence = say.sentences([difference, self._size_of_side(row)])
        if row.question:
            return say("questions.under", question=row.question, sentence=sentence)
        return sentence

    def _size_of_side(self, row: Any) -> str:
        """How many say a topic in the marked group. Periods are not added: people may repeat."""
        is_sum = row.pattern == "from"
        if (
            not row.stance
            or row.direction == "lower"
            or (is_sum and self.bundle.counts_authors_once)
        ):
            return ""
        keys = (
            self.breakdown.keys[self.breakdown.keys.index(row.group) :] if is_sum else [row.group]
        )
        cells = self._cells(row)
        count, margin = summed(cells[cells["group"].isin(keys)])
        everywhere = self.bundle.rows(f"{row.kind}s", **{row.kind: row.subject}, stance=row.stance)
        if row.question:
            everywhere = everywhere[everywhere["question"] == row.question]
        count = min(count, everywhere["count"].max())
        margin = min(margin, count / 10)  # Two digits, so that it is not rounded past that count.
        return self.say(
            "groups.size", size=rounded_count(count, margin, self.bundle.unit, self.say)
        )

    def _cells(self, row: Any) -> pd.DataFrame:
        """The rows of a difference's word, aspect, theme or subject in this column's groups."""
        names = {row.kind: row.subject, "stance": row.stance, "question": row.question}
        given = {column: name for column, name in names.items() if name}
        return self.bundle.rows(f"group_{row.kind}s", by=self.breakdown.column, **given)

    def _tells_people(self, row: Any) -> bool:
        """Whether the shares of people tell the difference that was found among reviews.

        Where one side writes more, they can overstate it, hide it or even turn it round.
        """
        if row.kind == "mean" or not self.bundle.counts_authors_once:
            return False
        people, reviews = (row.value, row.rest), (row.rate, row.rest_rate)
        if row.direction == "lower":
            people, reviews = people[::-1], reviews[::-1]
        lower_among_people = people[1] / max(people[0], 1e-9)
        lower_among_reviews = reviews[1] / max(reviews[0], 1e-9)
        is_alike = abs(lower_among_people - lower_among_reviews) < _MOST_DISTORTION
        return is_alike and people[0] > people[1]

    def _subject_name(self, kind: str, subject: str) -> str:
        if kind == "theme" and self.say.language == "en":
            return self.bundle.rows("themes", theme=subject)["english"].iloc[0]
        return self.aspects[subject] if kind == "aspect" else subject

    # The section.

    def section(self, anchor: str) -> Section:
        say, breakdown, measure = self.say, self.breakdown, self.bundle.measure(self.say)
        topic = say("groups.topic.trends") if breakdown.period else say("groups.topic.results")
        title, notes = breakdown.heading(topic, say), [say("groups.marks")]
        bars = Bars(
            file=None if breakdown.period else "groups",
            title=title,
            notes=notes,
            heading=breakdown.column,
            is_in_time_order=bool(breakdown.period),
            measure=measure,
            panels=self._totals(self.keys) + self._sizes(),
        )
        pieces: list[Piece] = [bars]
        if breakdown.period:
            panels = self._changes(breakdown.keys) + self._totals(breakdown.keys)
            trend = Trend(file="trends", title=title, notes=notes, measure=measure, panels=panels)
            pieces = [trend, Details(say("groups.as_table"), [bars])]
        elif changes := self._changes(self.keys):
            pieces.insert(0, replace(bars, file="differences", panels=changes))
        by_question = [BreakdownPage(breakdown, own, say) for own in self.bundle.by_question]
        if "group_aspects" in self.bundle.tables:
            for page in by_question:
                pieces += under_question(page._heat_map(), page.bundle.question, say)
        if len(self.differences):
            listed = list(map(self._sentence, self.differences.head(_MOST_LISTED).itertuples()))
            summary = say("groups.listed", count=len(listed))
            pieces.append(Details(summary, [Bullets(listed), Remark(say("groups.compared"))]))
        if "group_words" in self.bundle.tables:
            summary = breakdown.heading(say("groups.topic.words"), say)
            lists: list[Piece] = []
            for page in by_question:
                lists += under_question([page._frequent_words()], page.bundle.question, say)
            pieces.append(Details(summary, lists))
        said = [say("groups.introduction", measure=measure)]
        if breakdown.is_multi_select:
            said.append(say("groups.several_choices"))
        if self.bundle.counts_authors_once:
            said.append(say("groups.once"))
        elif self.bundle.unit == "author":
            said.append(say("groups.divided"))
        if len(self.differences):
            said.append(say("groups.marked", marks=say("groups.marks")))
        elif self.has_all_differences:
            said.append(say("groups.unmarked"))
        return Section(anchor, title, pieces, say.sentences(said), order=60)

    def _by_group(
        self, rows: pd.DataFrame, kind: str, subject: str, keys: Sequence[str]
    ) -> list[Estimate]:
        """One subject's estimate in each of the groups `keys`, from its rows, with any mark."""
        known = {
            row.name: row for row in estimates(rows, "group", "mean" if kind == "mean" else "count")
        }
        return [
            known.get(key, Estimate(key))._replace(
                name=self.names[key], mark=self.marks.get((kind, key, subject), "")
            )
            for key in keys
        ]

    def _counts(self, table: str, kind: str, subject: str, keys: Sequence[str]) -> list[Estimate]:
        rows = self._rows(table)
        return self._by_group(rows[rows[kind] == subject], kind, subject, keys)

    def _totals(self, keys: Sequence[str]) -> list[Panel]:
        """A panel for each label, and one for the mean."""
        counts = {
            label: self._counts("groups", "label", label, keys) for label in self.bundle.looks
        }
        panels = label_panels(self.bundle, counts, self.say)
        if "group_means" in self.bundle.tables:
            panels.append(self._means(keys))
        return panels

    def _sizes(self) -> list[Panel]:
        """Panels of what each group's shares and mean are of, where its labels do not show that."""
        titles = {"group_means": self.say("mean.people")}
        if self.bundle.counts_authors_once and len(self.bundle.looks) > 1:
            titles = {"groups": self.say("groups.everyone"), **titles}
        panels = []
        for table, title in titles.items():
            rows = self._rows(table)
            if "people" in rows:
                sizes = rows.assign(
                    count=rows["people"], low=rows["people_low"], high=rows["people_high"]
                )
                panels.append(Panel(title, NAVY, self._by_group(sizes, "size", "", self.keys)))
        return on_one_axis(panels)

    def _means(self, keys: Sequence[str]) -> Panel:
        column = self.bundle.public["mean_column"]
        least, most = self.bundle.privacy["contribution_bounds"]["value_bounds"]
        # An interval over most of the scale says nothing of the mean.
        rows = [
            row if row.high - row.low < 0.8 * (most - least) else row.withheld()
            for row in self._by_group(self._rows("group_means"), "mean", column, keys)
        ]
        ends = [end for row in rows if row.is_known for end in (row.low, row.high)] or [least, most]
        room = (most - least) / 20
        ticks = round_ticks(max(min(ends) - room, least), min(max(ends) + room, most))
        return Panel(mean_title(self.bundle, self.say), NAVY, rows, "mean", ticks)

    def _changes(self, keys: Sequence[str]) -> list[Panel]:
        """The things that differ most clearly: themes first, then subjects, words and aspects."""
        rows = self.differences
        rows = rows[~rows["kind"].isin(["label", "mean"]) & (rows["group"] != OTHER)]
        rows = rows.sort_values(
            "kind", key=lambda kinds: kinds.map({"theme": 0, "subject": 1}), kind="stable"
        )
        panels = []
        for row in (
            rows.drop_duplicates(["kind", "subject", "stance"]).head(_MOST_CHANGES).itertuples()
        ):
            marked_as = row.kind + row.stance + row.question
            counts = self._by_group(self._cells(row), marked_as, row.subject, keys)
            name = self._subject_name(row.kind, row.subject)
            if row.kind == "subject":
                title = self.say(f"subjects.point.{row.stance}", subject=name)
            else:
                title = self.say(f"groups.trend.{row.kind}", name=name)
            if row.question:
                title = self.say("questions.titled", title=title, question=row.question)
            panels.append(Panel(title, STANCE_COLOURS.get(row.stance, NAVY), counts))
        return on_one_axis(panels)

    def _heat_map(self) -> list[Piece]:
        """The share of each group that mentions each aspect, if the group is large enough."""
        say, cells = self.say, self._rows("group_aspects")
        sizes = {key: size_of(rows) for key, rows in self._rows("groups").groupby("group")}
        usual_width = 2 * (cells["count"] - cells["low"]).median()
        is_large = {
            key: size > 2 * margin and usual_width <= _WIDEST_SHARE * size
            for key, (size, margin) in sizes.items()
        }
        if "share" in cells:
            cells = cells.assign(
                count=cells["share"], low=cells["share_low"], high=cells["share_high"]
            )
        else:  # an older bundle
            size, margin = np.reshape([sizes[key] for key in cells["group"]], (-1, 2)).T
            cells = cells.assign(
                count=cells["count"] / np.maximum(size, 1),
                low=cells["low"] / np.maximum(size + margin, 1),
                high=cells["high"] / np.maximum(size - margin, 1),
            )

        shares, marked_as = {}, "aspect" + self.bundle.question
        for aspect, rows in cells.groupby("aspect", sort=False):
            by_group = zip(
                self.keys, self._by_group(rows, marked_as, aspect, self.keys), strict=True
            )
            shares[self.aspects[aspect]] = [
                row if is_large[key] else row.withheld() for key, row in by_group
            ]
        darkest = max([0.05, *(row.value for own in shares.values() for row in own if row.low > 0)])
        title, measure = (
            self.breakdown.heading(say("groups.topic.aspects"), say),
            say("groups.heat.measure"),
        )
        heat_map = HeatMap(
            file="heat_map",
            title=title,
            notes=[say("groups.heat.note"), say("groups.marks")],
            heading=self.breakdown.column,
            is_in_time_order=bool(self.breakdown.period),
            measure=measure,
            panels=[Panel(name, _HEAT, own, "share", (0, darkest)) for name, own in shares.items()],
        )
        if heat_map.is_empty:
            return [Remark(say("groups.heat.too_small"))]
        return [Remark(say("groups.heat.introduction", measure=measure), title), heat_map]

    def _frequent_words(self) -> CountedLists:
        ranked = largest_first(beyond_doubt(self._rows("group_words")))
        lists, marked_as = {}, "word" + self.bundle.question
        for key in self.keys:
            words = estimates(ranked[ranked["group"] == key].head(_MOST_GROUP_WORDS), "word")
            if words:
                lists[self.names[key]] = [
                    word._replace(mark=self.marks.get((marked_as, key, word.name), ""))
                    for word in words
                ]
        return CountedLists(lists)
