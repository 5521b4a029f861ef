"""Estimates over time."""

from dataclasses import dataclass

from dptext._pages.charts.chart import Drawing, PanelChart
from dptext._pages.charts.panels import Panel
from dptext._pages.page import render_piece
from dptext._pages.wording import Wording


@dataclass(frozen=True, kw_only=True)
class Trend(PanelChart):
    """A line with its band for each panel, whose rows are periods in order."""

    template = "trends.html"

    def drawings(self, say: Wording) -> list[Drawing]:
        return [self.drawing(panel, say) for panel in self.panels[: self.most_panels]]

    def drawing(self, panel: Panel, say: Wording) -> Drawing:
        last = len(panel.rows) - 1
        # The periods whose names fit along the axis. Of four, neither inner one is in the middle.
        named = {0, last} if last == 3 else {0, len(panel.rows) // 2, last}
        body = render_piece("trend.svg", say, panel=panel, named=named)
        values = ", ".join(f"{row.name} {panel.written(row.value)}" for row in panel.rows)
        caption = panel.title
        if panel.kind == "count":
            caption = say("chart.measured", title=panel.title, measure=self.measure)
        return Drawing(330, 170, body, caption, panel.colour, f"{panel.title}: {values}")
