"""Charts that are tables: rankings, bars side by side, and heat maps.

Each gives its `grids`, and no more. Any grid is typeset as an HTML table on the page, so that it
wraps and sorts, and as SVG in the file. Both take their bars and axes from pieces/shapes.svg.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import pandas as pd

from dptext._pages.charts.chart import Drawing, PanelChart
from dptext._pages.charts.panels import Estimate, Panel, estimates, label_panels
from dptext._pages.page import render_piece
from dptext._pages.published import Published, largest_first
from dptext._pages.wording import Wording, fitted, text_width

_MOST_RANKED, _MOST_FILE_ROWS = 20, 60
_ROW, _LETTER, _LONGEST_NAME = 20, 12, 200  # pixels of the file


@dataclass(frozen=True)
class PanelGrid:
    """A column for each panel, and a row for each name. The panels list the same names."""

    columns: Sequence[Panel]
    caption: str = ""

    @property
    def names(self) -> list[str]:
        return [row.name for row in self.columns[0].rows]


@dataclass(frozen=True, kw_only=True)
class TableChart(PanelChart):
    """`heading` stands over the names of the rows."""

    template = "grids.html"
    heading: str
    is_in_time_order: bool = False  # whether the rows are periods, which do not sort by name
    style: ClassVar[str]  # the class of its table, in results.css
    column_width: ClassVar[int] = 220
    overhang: ClassVar[int] = 0  # of the last heading
    top_and_bottom: ClassVar[tuple[int, int]] = (24, 20)  # room for the headings and for the axis

    @property
    def name_width(self) -> int:
        """How many full-width letters hold 9 names in 10. The rest wrap, to leave the bars room."""
        widths = [text_width(row.name, 1) for panel in self.panels for row in panel.rows]
        return math.ceil(sorted(widths)[len(widths) * 9 // 10])

    def grids(self, panels: Sequence[Panel]) -> list[PanelGrid]:
        return [PanelGrid(panels)]

    def small_print(self, say: Wording) -> list[str]:
        notes, longest = super().small_print(say), max(len(panel.rows) for panel in self.panels)
        if longest > _MOST_FILE_ROWS:
            notes.append(say("chart.cut_rows", shown=_MOST_FILE_ROWS, all=longest))
        return notes

    def drawings(self, say: Wording) -> list[Drawing]:
        panels = self.panels[: self.most_panels]
        panels = [replace(panel, rows=panel.rows[:_MOST_FILE_ROWS]) for panel in panels]
        return [self._typeset(grid, say) for grid in self.file_grids(panels)]

    def file_grids(self, panels: Sequence[Panel]) -> list[PanelGrid]:
        """A file cannot be scrolled, so it may break a wide grid into several."""
        return self.grids(panels)

    def _typeset(self, grid: PanelGrid, say: Wording) -> Drawing:
        names = [fitted(name, _LETTER, _LONGEST_NAME) for name in grid.names]
        left = 10 + max((text_width(name, _LETTER) for name in names), default=0)
        top, bottom = self.top_and_bottom
        body = render_piece(
            "grid.svg", say, piece=self, grid=grid, names=names, left=left, top=top, line=_ROW
        )
        width = left + self.column_width * len(grid.columns) + self.overhang
        height = top + _ROW * max(len(names), 1) + bottom
        return Drawing(width, height, body, grid.caption, grid.columns[0].colour)


@dataclass(frozen=True, kw_only=True)
class Ranking(TableChart):
    """A list of bars for each panel, with names of its own."""

    style = "ranking"
    top_and_bottom = (0, 20)

    def grids(self, panels: Sequence[Panel]) -> list[PanelGrid]:
        return [PanelGrid([panel], panel.title) for panel in panels]


@dataclass(frozen=True, kw_only=True)
class Bars(TableChart):
    """The same names under every panel, with a bar in each cell."""

    style = "matrix"

    def file_grids(self, panels: Sequence[Panel]) -> list[PanelGrid]:
        return [PanelGrid(panels[first : first + 4]) for first in range(0, len(panels), 4)]


@dataclass(frozen=True, kw_only=True)
class HeatMap(TableChart):
    """The same names under every panel, with each cell shaded by its place on the panel's axis."""

    style = "heat"
    most_panels = 30
    column_width = 58
    overhang = 40
    top_and_bottom = (80, 34)

    @staticmethod
    def opacity(place: float) -> float:
        return round(0.03 + 0.45 * place, 2)

    def depth(self, panel: Panel, cell: Estimate) -> float:
        """The opacity of a cell. One that cannot be told from zero is left nearly white."""
        return self.opacity(panel.place(cell.value) if cell.low > 0 else 0)


def ranked_panels(bundle: Published, table: pd.DataFrame, name: str, say: Wording) -> list[Panel]:
    """For a `Ranking`: each label's largest counts in `table`, named by its column `name`."""
    ranked = largest_first(table)
    rows = {
        label: estimates(ranked[ranked["label"] == label].head(_MOST_RANKED), name)
        for label in bundle.looks
    }
    return label_panels(bundle, rows, say)
