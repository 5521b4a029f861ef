"""The body of a release's page, gathered from what each of its parts has to say."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Protocol

import pandas as pd

from dptext._pages.charts.chart import Chart
from dptext._pages.findings import Finding, KeyFigure, cards, overview
from dptext._pages.points import Point, Whereabouts, point_lists
from dptext._pages.published import Published
from dptext._pages.sections import Piece, Remark, Section
from dptext._pages.wording import Text, Wording
from dptext._tables import csv_bytes, read_table

Said = Point | Whereabouts | Finding | KeyFigure  # at the top of a page


class PagePart(Protocol):
    """What the page needs of a part. `_parts/base.py` explains each."""

    name: ClassVar[str]
    title: ClassVar[Text]
    mechanism: ClassVar[Text]
    is_by_question: ClassVar[bool]

    def findings(self, bundle: Published, say: Wording) -> Iterable[Said]: ...

    def sections(self, bundle: Published, say: Wording) -> Iterable[Section]: ...


def as_published(tables: Mapping[str, pd.DataFrame], privacy: Mapping[str, Any]) -> Published:
    """The tables as their files give them back, so that a stored bundle gives the same page."""
    stored = {name: read_table(csv_bytes(table)) for name, table in tables.items()}
    return Published(stored, privacy)


def _said(part: PagePart, bundle: Published, say: Wording) -> Iterator[Said]:
    """What a part says at the top of the page, with the question that each thing is about."""
    for own in bundle.by_question if part.is_by_question else [bundle]:
        for said in part.findings(own, say):
            if isinstance(said, Point):
                yield replace(said, question=own.question)
            elif isinstance(said, Finding) and own.question:
                sentence = say("questions.under", question=own.question, sentence=said.sentence)
                yield replace(said, sentence=sentence)
            else:
                yield said


def _sections(part: PagePart, bundle: Published, say: Wording) -> Iterator[Section]:
    """A part's sections. With several questions, each has the questions' pieces in turn."""
    if not part.is_by_question or len(bundle.by_question) == 1:
        yield from part.sections(bundle, say)
        return
    questions = [own.question for own in bundle.by_question]
    for versions in zip(*(part.sections(own, say) for own in bundle.by_question), strict=True):
        if versions[0].pools_questions:
            yield versions[0]
            continue
        pieces: list[Piece] = []
        remarks: list[Piece] = []  # These are alike for every question, and come once at the end.
        for question, section in zip(questions, versions, strict=True):
            remarks += [piece for piece in section.pieces if isinstance(piece, Remark)]
            shown = [piece for piece in section.pieces if not isinstance(piece, Remark)]
            pieces += under_question(shown, question, say)
        yield replace(versions[0], pieces=[*pieces, *dict.fromkeys(remarks)])


def under_question(pieces: Sequence[Piece], question: str, say: Wording) -> list[Piece]:
    """The pieces below the name of their question, which the title of a figure file gets too."""
    if not question or all(piece.is_empty for piece in pieces):
        return list(pieces)
    titled = [
        replace(piece, title=say("questions.titled", title=piece.title, question=question))
        if isinstance(piece, Chart)
        else piece
        for piece in pieces
    ]
    return [Remark("", say("questions.heading", question=question)), *titled]


class Results:
    """What templates/results.html shows, in one language."""

    def __init__(self, bundle: Published, parts: Sequence[PagePart], say: Wording) -> None:
        self.bundle = bundle
        self.overview = overview(bundle, say)
        said = [(part, each) for part in parts for each in _said(part, bundle, say)]
        points = [each for _, each in said if isinstance(each, Point)]
        whereabouts = [each for _, each in said if isinstance(each, Whereabouts)]
        self.point_lists = point_lists(points, whereabouts, bundle, say)
        self.key_figures = [each for _, each in said if isinstance(each, KeyFigure)]
        findings = [
            replace(each, heading=each.heading or say(part.title))
            for part, each in said
            if isinstance(each, Finding) and each.sentence
        ]
        if self.point_lists:  # These say what the labels' words only hint at.
            findings = [finding for finding in findings if finding.label is None]
        self.cards = cards(findings, bundle, say)
        sections = [section for part in parts for section in _sections(part, bundle, say)]
        self.sections = sorted(sections, key=lambda section: section.order)

    def charts(self) -> dict[str, Chart]:
        """The charts that are figure files, by the file's stem. A second of a kind ends in _2."""
        pieces = [
            piece for section in self.sections for outer in section.pieces for piece in outer.walk()
        ]
        charts, seen = {}, Counter[str]()
        for chart in pieces:
            if not isinstance(chart, Chart) or not chart.file:
                continue
            if chart.is_saved_when_empty or not chart.is_empty:
                seen[chart.file] += 1
                number = seen[chart.file]
                charts[chart.file if number == 1 else f"{chart.file}_{number}"] = chart
        return charts
