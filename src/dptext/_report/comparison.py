"""What the page of several releases says and shows, in one language."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from dptext._pages.charts.panels import HIGHER, LOWER, Estimate, Panel, on_one_axis, round_ticks
from dptext._pages.charts.tables import Bars
from dptext._pages.charts.trend import Trend
from dptext._pages.findings import Card, bold, named, rounded_count
from dptext._pages.labels import NAVY, SLATE
from dptext._pages.points import STANCE_COLOURS
from dptext._pages.published import Published
from dptext._pages.sections import Bullets, Details, Piece, Remark, Section
from dptext._pages.wording import Wording
from dptext._pages.workbook import table_title
from dptext._report.changes import KEYS, Changes
from dptext._text.terms.aspects import AspectList

# What a reader can act on comes first. Any other table follows these.
_ORDER = ("themes", "subjects", "label_totals", "mean", "phrases", "aspects", "top_words")
_MOST_TOLD, _MOST_ROWS, _MOST_TRENDS, _MOST_NEW = 4, 24, 6, 10


def _key(row: Any) -> tuple[str, ...]:
    return tuple(getattr(row, column) for column in KEYS)


def _place_of(table: str) -> int:
    return _ORDER.index(table) if table in _ORDER else len(_ORDER)


class ComparisonPage:
    """`names` are what the page calls the `bundles`, which are in the order of time."""

    def __init__(
        self,
        bundles: Sequence[Published],
        names: Sequence[str],
        shares: pd.DataFrame,
        changes: Changes,
        say: Wording,
    ) -> None:
        self.bundles, self.names, self.say = bundles, names, say
        self.shares, self.changes = shares, changes
        self.looks = {label: look for bundle in bundles for label, look in bundle.looks.items()}
        self.marked = sorted(
            changes.marked.itertuples(),
            key=lambda row: (self._urgency(row), not row.rose, _place_of(row.table)),
        )
        self.tables = sorted(dict.fromkeys(shares["table"]), key=_place_of)

    def _urgency(self, row: Any) -> int:
        """Complaints, requests, negative reviews, and so on to praise."""
        if row.stance:
            return {"complaint": 0, "request": 1, "praise": 5}[row.stance]
        meaning = self.looks[row.label].meaning if row.label else None
        return {"negative": 2, None: 3, "neutral": 4, "positive": 6}[meaning]

    # Names.

    def _side(self, row: Any) -> tuple[str, str]:
        """The title and the colour of the stance or the label that a row is under."""
        if row.stance:
            return self.say(f"stance.{row.stance}"), STANCE_COLOURS[row.stance]
        if row.label:
            return self.say(self.looks[row.label].name), self.looks[row.label].colour
        return table_title(row.table, self.say), NAVY

    def _item(self, row: Any) -> str:
        item = row.item
        if row.english and self.say.language == "en":
            item = row.english
        elif row.table == "aspects" or row.kind == "aspect":
            item = AspectList.title(item, self.say.language)
        if row.kind == "aspect":
            item = self.say("report.aspect", name=item)
        if row.question:
            item = self.say("report.in_question", name=item, question=row.question)
        return item

    def _row_name(self, row: Any) -> str:
        side, item = self._side(row)[0], self._item(row)
        if row.stance or (row.label and len(self.looks) > 1):
            return self.say("report.row", side=side, name=item) if item else side
        return item

    # Sentences.

    def overview(self) -> str:
        say = self.say
        said = [say("report.compares", first=self.names[0], last=self.names[-1])]
        if len(self.names) > 2:
            said = [
                say(
                    "report.follows",
                    first=self.names[0],
                    last=self.names[-1],
                    count=len(self.names),
                )
            ]
        if self.changes.tests.empty:
            said.append(say("report.nothing_tested"))
        elif not self.marked:
            said.append(say("report.nothing_marked"))
        return say.sentences(said)

    def sizes(self) -> Iterator[tuple[str, str]]:
        """Each release's name, and how many people its shares are of."""
        for name, bundle in zip(self.names, self.bundles, strict=True):
            people, margin = bundle.everyone
            if people <= 2 * margin:
                yield name, self.say("report.too_few")
            else:
                size = rounded_count(people, margin, bundle.unit, self.say)
                yield name, self.say("findings.about", value=size)

    def cards(self) -> list[Card]:
        sentences: dict[tuple[str, str], list[str]] = {}
        for row in self.marked:
            sentences.setdefault(self._side(row), []).append(self._sentence(row))
        cards = []
        for (title, colour), said in sentences.items():
            more = len(said) - _MOST_TOLD
            rest = [self.say("report.more", count=more)] if more > 0 else []
            cards.append(Card(title, colour, said[:_MOST_TOLD] + rest))
        return cards

    def _subject(self, row: Any) -> str:
        say, item = self.say, named([self._item(row)], self.say)
        if row.table == "mean":
            return say("report.subject.mean", name=item)
        if row.table == "themes":
            return item
        if row.stance:
            return say(f"report.subject.{row.stance}", name=item)
        if not row.label:
            return item
        reviews = self.looks[row.label].reviews
        if not row.item:
            return say("report.subject.label", reviews=bold(say(reviews)))
        if row.table == "aspects":
            return say("report.subject.aspect", name=item, reviews=reviews)
        return say("report.subject.words", name=item, reviews=reviews)

    def _sentence(self, row: Any) -> str:
        say, direction = self.say, "rose" if row.rose else "fell"
        if row.table == "mean":
            before, after = f"{row.share_before:,.2f}", f"{row.share_after:,.2f}"
            interval = say("report.interval.mean", low=row.change_low, high=row.change_high)
        else:
            before, after = _percent(row.share_before), _percent(row.share_after)
            low, high = 100 * row.change_low, 100 * row.change_high
            interval = say("report.interval.share", low=low, high=high)
        return say(
            f"report.change.{direction}",
            subject=self._subject(row),
            before=before,
            after=after,
            earlier=self.names[row.release_before],
            later=self.names[row.release_after],
            interval=interval,
        )

    # Sections.

    def sections(self) -> list[Section]:
        return [self._section(table) for table in self.tables]

    def _section(self, table: str) -> Section:
        say, title = self.say, table_title(table, self.say)
        rows = self._shown(table)
        measure = say("report.measure", measure=self.bundles[-1].measure(say))
        chart: dict[str, Any] = {
            "title": title,
            "notes": [say("report.marks")],
            "measure": title if table == "mean" else measure,
        }
        lines = [self._line(row) for row in rows]
        pieces: list[Piece] = []
        if rows:
            by_release = self._by_release(rows, lines)
            pieces = [Bars(file=table, heading=title, panels=by_release, **chart)]
        if rows and len(self.names) > 2:
            trends = [
                Panel(self._row_name(row), self._side(row)[1], line)
                for row, line in zip(rows[:_MOST_TRENDS], lines, strict=False)
            ]
            bars = Bars(heading=title, panels=by_release, **chart)
            trend = Trend(file=table, panels=self._scaled(trends, table), **chart)
            pieces = [trend, Details(say("report.as_table"), [bars])]
        if told := [self._sentence(row) for row in self.marked if row.table == table]:
            pieces.append(Details(say("report.listed", count=len(told)), [Bullets(told)]))
        if new := self._newly_listed(table):
            pieces.append(Remark(say("report.new", name=self.names[-1], items=say.quoted(new))))
        return Section(table, title, pieces, self._introduction(table))

    def _introduction(self, table: str) -> str:
        say, tests = self.say, self.changes.tests
        needed, said = tests.loc[tests["table"] == table, "needed"], []
        if table in self.changes.untested:
            said.append(say("report.untested"))
        elif needed.empty:
            said.append(say("report.listed_once"))
        if len(needed) and table == "mean":
            said.append(say("report.missed.mean", size=needed.median()))
        elif len(needed):
            said.append(say("report.missed.share", size=100 * needed.median()))
        return say.sentences(said)

    def _shown(self, table: str) -> list[Any]:
        """A row for each thing to draw: those that changed, then the largest of each side."""
        clear = self.shares[(self.shares["table"] == table) & self.shares["is_clear"]]
        largest = clear.sort_values("share", ascending=False).drop_duplicates(KEYS)
        sides = largest.groupby(["label", "stance"])
        largest = sides.head(max(_MOST_ROWS // max(sides.ngroups, 1), 1))
        rows = [row for row in self.marked if row.table == table][:_MOST_ROWS]
        rows += sorted(largest.itertuples(), key=self._urgency)
        distinct: dict[tuple[str, ...], Any] = {}
        for row in rows:
            distinct.setdefault(_key(row), row)
        return list(distinct.values())

    def _line(self, row: Any) -> list[Estimate]:
        """One thing's estimate in each release. A mark stands where its change ended."""
        own = self.shares[(self.shares[KEYS] == list(_key(row))).all(axis=1)]
        line = [Estimate(name) for name in self.names]
        for each in own.itertuples():
            line[each.release] = Estimate(self.names[each.release], each.share, each.low, each.high)
        for change in self.marked:
            if _key(change) == _key(row):
                mark = HIGHER if change.rose else LOWER
                line[change.release_after] = line[change.release_after]._replace(mark=mark)
        return line

    def _by_release(self, rows: Sequence[Any], lines: Sequence[list[Estimate]]) -> list[Panel]:
        panels = []
        for place, name in enumerate(self.names):
            cells = [
                line[place]._replace(name=self._row_name(row))
                for row, line in zip(rows, lines, strict=True)
            ]
            panels.append(Panel(name, NAVY if name == self.names[-1] else SLATE, cells))
        return self._scaled(panels, rows[0].table)

    def _scaled(self, panels: Sequence[Panel], table: str) -> list[Panel]:
        """The panels as shares on one axis, or as means on the scale of their column."""
        if table != "mean":
            return on_one_axis([replace(panel, kind="share") for panel in panels])
        means = self.shares[self.shares["table"] == "mean"]
        ticks = round_ticks(means["least"].min(), means["most"].max())
        return [replace(panel, kind="mean", ticks=ticks) for panel in panels]

    def _newly_listed(self, table: str) -> list[str]:
        """The largest things that only the last release lists, if an earlier one has the table.

        They are named but not marked: the others may have had them below the end of their lists.
        """
        own, last = self.shares[self.shares["table"] == table], len(self.names) - 1
        once = own.drop_duplicates(KEYS, keep=False)
        new = once[(once["release"] == last) & once["is_clear"]]
        if (own["release"] == last).all():
            return []
        rows = sorted(new.sort_values("share", ascending=False).itertuples(), key=self._urgency)
        return [self._row_name(row) for row in rows[:_MOST_NEW]]


def _percent(share: float) -> str:
    share = min(max(share, 0), 1)
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"
