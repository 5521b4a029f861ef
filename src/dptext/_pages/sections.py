"""A section of a page, and the pieces in it that are not charts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd
from markupsafe import Markup

from dptext._pages.charts.panels import Estimate
from dptext._pages.page import render_piece
from dptext._pages.published import Published
from dptext._pages.wording import Wording

_MOST_TABLE_ROWS = 200


class Piece:
    """Something in a section. Its template, in templates/pieces, is given it as `piece`."""

    template: ClassVar[str]

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to show. The page then leaves the piece out."""
        return False

    def html(self, say: Wording) -> Markup:
        return render_piece(self.template, say, piece=self)

    def walk(self) -> Iterator["Piece"]:
        """This piece, and any inside it."""
        yield self


@dataclass(frozen=True)
class Section:
    """`anchor` is the id that links point to. A lower `order` comes first on the page.

    A section whose pieces are all empty is only named, in the notice of what the noise hid.
    """

    anchor: str
    title: str
    pieces: Sequence[Piece]
    introduction: str = ""
    order: int = 50
    pools_questions: bool = False  # It is shown once, though its part is shown by question.

    @property
    def is_empty(self) -> bool:
        return all(piece.is_empty for piece in self.pieces)


@dataclass(frozen=True)
class Remark(Piece):
    """A paragraph of small print, under a subheading if there is one."""

    template = "remark.html"
    words: str
    heading: str = ""


@dataclass(frozen=True)
class Bullets(Piece):
    template = "bullets.html"
    sentences: Sequence[str]


@dataclass(frozen=True)
class Details(Piece):
    """A line that opens into other pieces."""

    template = "details.html"
    summary: str
    pieces: Sequence[Piece]

    @property
    def is_empty(self) -> bool:
        return all(piece.is_empty for piece in self.pieces)

    def walk(self) -> Iterator[Piece]:
        yield self
        for piece in self.pieces:
            yield from piece.walk()


@dataclass(frozen=True)
class CountedLists(Piece):
    """For each name, a few words with their counts, all on one line."""

    template = "counted_lists.html"
    lists: Mapping[str, Sequence[Estimate]]

    @property
    def is_empty(self) -> bool:
        return not self.lists


@dataclass(frozen=True)
class PlainTable(Piece):
    """The first rows of a table. `headings` maps each column to be shown to its heading.

    The columns `low` and `high` are shown as the interval of the column that stands before them.
    """

    template = "plain_table.html"
    table: pd.DataFrame
    headings: Mapping[str, str]

    @property
    def is_empty(self) -> bool:
        return self.table.empty

    @property
    def rows(self) -> list[dict[Any, Any]]:
        return self.table.head(_MOST_TABLE_ROWS).to_dict("records")

    @property
    def estimated(self) -> str | None:
        """The column that has the interval."""
        columns = list(self.table)
        return columns[columns.index("low") - 1] if {"low", "high"} <= set(columns) else None

    @property
    def patterns(self) -> dict[str, str]:
        """How each column of numbers is written."""
        patterns = {}
        for column, cells in self.table.select_dtypes("number").items():
            if (cells.dropna() % 1 == 0).all():
                patterns[column] = "{:,.0f}"
            else:
                patterns[column] = "{:,.2f}" if cells.abs().max() >= 0.1 else "{:.2g}"
        return patterns


def table_section(bundle: Published, name: str, title: str, say: Wording) -> Section:
    """A section that shows the table `name` as it is stored, but for the names of its labels."""
    table = bundle.tables[name]
    headings = {column: column for column in table if column not in ("low", "high")}
    if "label" in table:
        names = {label: say(look.name) for label, look in bundle.looks.items()}
        table = table.replace({"label": names})
        headings["label"] = say("chart.label")
    if "count" in table:
        headings["count"] = bundle.measure(say)
    return Section(name, title, [PlainTable(table, headings)])
