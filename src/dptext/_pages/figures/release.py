"""The figure files of a release.

Every release waits for these, so each is one canvas measured in points, with few artists: axes,
ticks and a layout engine would take several times as long.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import Affine2D

from dptext._pages.charts import Chart, Panel
from dptext._pages.cloud import Cloud
from dptext._pages.figures.style import DPI
from dptext._pages.labels import NAVY, SLATE
from dptext._pages.network import LETTER, NODE_HEIGHT, WordNetwork
from dptext._pages.wording import one_line

_TEXT, _RULE = "#1d2733", "#dde3ea"
_MARGIN, _TOP, _PANEL, _LEAST_WIDTH = 20, 64, 270, 640
_MOST_PANELS, _MOST_LINES, _MOST_NUMBERS, _MOST_ASPECTS = 12, 60, 240, 30

Point = tuple[float, float]


def _tint(colour: str, strength: float) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - channel) for channel in to_rgb(colour))


class Canvas:
    """A figure under a title and small print. y runs down from the top."""

    def __init__(self, width: float, height: float, title: str, small_print: str) -> None:
        width = max(width, _LEAST_WIDTH)
        self.figure = Figure(figsize=(width / 72, height / 72), dpi=DPI)
        flip = Affine2D().scale(1 / width, -1 / height).translate(0, 1)
        self.points = flip + self.figure.transFigure
        self.text(_MARGIN, 22, one_line(title, 40), 15, color=NAVY)
        for line, text in enumerate(small_print.splitlines()):
            self.text(_MARGIN, 41 + 11 * line, text, 8, color=SLATE)

    def text(self, x: float, y: float, text: str, size: float = 9, **style: Any) -> None:
        style = {"color": _TEXT, "transform": self.points, **style}
        self.figure.text(x, y + 0.36 * size, text, fontsize=size, **style)

    def lines(self, lines: Sequence[Sequence[Point]], colour: Any, width: Any = 0.8) -> None:
        self.figure.add_artist(
            LineCollection(lines, colors=colour, linewidths=width, transform=self.points, zorder=1)
        )

    def shapes(self, shapes: Sequence[Sequence[Point]], colour: Any) -> None:
        self.figure.add_artist(
            PolyCollection(shapes, facecolors=colour, linewidths=0, transform=self.points, zorder=1)
        )

    def legend(self, y: float, colours: dict[str, str]) -> None:
        x, right = float(_MARGIN), 72 * self.figure.get_figwidth() - _MARGIN
        for name, colour in colours.items():
            shown = one_line(name, 28)
            if x + _extent(shown) > right:
                x, y = _MARGIN, y + 12
            self.shapes([_box(x, y - 4, 8, 8)], colour)
            self.text(x + 12, y, shown, 8)
            x += _extent(shown) + 24


def _extent(text: str) -> float:
    """About how wide the text is at the usual size."""
    return sum(5.5 if letter.isascii() else 9 for letter in text)


def _box(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _grid(panels: list[Panel]) -> tuple[int, int]:
    across = 4 if len(panels) == 4 else min(len(panels), 3)
    return across, math.ceil(len(panels) / across)


def _cut(small_print: str, **sizes: tuple[int, int]) -> str:
    cuts = [f"{shown}/{size}" for shown, size in sizes.values() if shown < size]
    return small_print + "".join(f" · {cut}" for cut in cuts)


def _bars(canvas: Canvas, panel: Panel, left: float, top: float, width: float, lines: int) -> None:
    def x(value: float) -> float:
        return left + width * panel.place(value)

    bottom = top + 15 * lines
    canvas.lines([[(x(tick), top), (x(tick), bottom)] for tick in panel.ticks], _RULE)
    for tick in panel.ticks:
        canvas.text(x(tick), bottom + 8, panel.tick(tick), 7.5, ha="center", color=SLATE)
    rows = [(top + 15 * line + 7.5, row) for line, row in enumerate(panel.rows[:lines])]
    known = [(y, row) for y, row in rows if not math.isnan(row.value)]
    if panel.kind == "mean":
        canvas.shapes([_box(x(row.value) - 2.5, y - 2.5, 5, 5) for y, row in known], panel.colour)
    elif known:
        shades = [_tint(panel.colour, 0.3 if row.low <= 0 else 0.85) for _, row in known]
        canvas.shapes([_box(left, y - 5, x(row.value) - left, 10) for y, row in known], shades)
    spans = [[(x(row.low), y), (x(row.high), y)] for y, row in known if not math.isnan(row.low)]
    canvas.lines(spans, _TEXT)
    others = [(x(row.reference), y) for y, row in known if not math.isnan(row.reference)]
    canvas.shapes([[(at, y + 1), (at + 3, y + 7), (at - 3, y + 7)] for at, y in others], _TEXT)
    for y, row in known:
        if text := (panel.written(row.value) if lines <= 25 else "") + row.mark:
            canvas.text(x(np.fmax(row.value, row.high)) + 3, y, text, 7.5, color=SLATE)


def bars_figure(chart: Chart, small_print: str, nothing: str) -> Figure:
    """A panel of bars for each label. Panels that list the same things share their names."""
    panels = chart.panels[:_MOST_PANELS]
    across, down = _grid(panels)
    longest = max(len(panel.rows) for panel in panels)
    lines = min(max(longest, 3), _MOST_LINES)
    names = [
        [one_line(row.name, 24 if row.name.isascii() else 16) for row in panel.rows[:lines]]
        for panel in panels
    ]
    shared = all(own == names[0] for own in names)
    room = 8 + max([0, *(_extent(name) for own in names for name in own)])
    bar = max(150, (_LEAST_WIDTH - 2 * _MARGIN - room) / across - 40)
    step, height = bar + 40 + (0 if shared else room), 15 * lines + 50
    cut = _cut(small_print, panels=(len(panels), len(chart.panels)), rows=(lines, longest))
    width = 2 * _MARGIN + across * step + (room if shared else 0)
    canvas = Canvas(width, _TOP + down * height + 4, chart.title, cut)
    for index, panel in enumerate(panels):
        row, column = divmod(index, across)
        left, top = _MARGIN + room + column * step, _TOP + row * height + 24
        canvas.text(left, top - 11, one_line(panel.title, 16), 11, color=panel.colour)
        if not panel.rows:
            canvas.text(left, top + 12, nothing, 8, color=SLATE)
            continue
        _bars(canvas, panel, left, top, bar, lines)
        for line, name in enumerate(names[index] if column == 0 or not shared else ()):
            canvas.text(left - 5, top + 15 * line + 7.5, name, ha="right")
    return canvas.figure


def _trend(canvas: Canvas, panel: Panel, left: float, top: float, width: float) -> None:
    height, rows = 110, panel.rows

    def y(value: float) -> float:
        return top + height * (1 - panel.place(value))

    canvas.text(left, top - 14, one_line(panel.title, 22), 11, color=panel.colour)
    canvas.lines([[(left, y(tick)), (left + width, y(tick))] for tick in panel.ticks], _RULE)
    for tick in panel.ticks:
        canvas.text(left - 4, y(tick), panel.tick(tick), 7.5, ha="right", color=SLATE)
    slot = width / len(rows)
    placed = [(left + slot * (index + 0.5), row) for index, row in enumerate(rows)]
    for index in sorted(panel.named_periods):
        x, row = placed[index]
        canvas.text(x, top + height + 9, row.name, 7.5, ha="center", color=SLATE)
    known = [(x, row) for x, row in placed if not math.isnan(row.value)]
    bands = [_box(x - slot / 2, y(row.high), slot, y(row.low) - y(row.high)) for x, row in known]
    canvas.shapes(bands, [_tint(panel.colour, 0.22)])
    canvas.lines([[(x, y(row.value)) for x, row in known]] if known else [], panel.colour, 1.5)
    canvas.shapes([_box(x - 1.5, y(row.value) - 1.5, 3, 3) for x, row in known], panel.colour)
    for x, row in known:
        if row.mark:
            canvas.text(x - 3.5, y(row.high) - 6, row.mark)


def trends_figure(chart: Chart, small_print: str) -> Figure:
    panels = chart.panels[:_MOST_PANELS]
    across, down = _grid(panels)
    cut = _cut(small_print, panels=(len(panels), len(chart.panels)))
    step = max(_PANEL, (_LEAST_WIDTH - _MARGIN) / across)
    canvas = Canvas(_MARGIN + across * step, _TOP + 166 * down + 4, chart.title, cut)
    for index, panel in enumerate(panels):
        row, column = divmod(index, across)
        _trend(canvas, panel, _MARGIN + 32 + column * step, _TOP + 30 + 166 * row, step - 66)
    return canvas.figure


def heat_map_figure(chart: Chart, small_print: str) -> Figure:
    panels, groups = chart.panels[:_MOST_ASPECTS], chart.panels[0].rows
    lines = min(len(groups), _MOST_LINES)
    left, top, wide, tall = _MARGIN + 105, _TOP + 56, 44, 20 if lines <= 25 else 13
    cut = _cut(small_print, panels=(len(panels), len(chart.panels)), rows=(lines, len(groups)))
    canvas = Canvas(left + wide * len(panels) + 60, top + tall * lines + 44, chart.title, cut)
    for line, group in enumerate(groups[:lines]):
        canvas.text(left - 5, top + tall * (line + 0.5), one_line(group.name, 12), ha="right")
    boxes, shades = [], []
    for column, panel in enumerate(panels):
        x = left + wide * column
        canvas.text(
            x + 14,
            top - 9,
            one_line(panel.title, 18 if panel.title.isascii() else 10),
            rotation=35,
            rotation_mode="anchor",
        )
        for line, cell in enumerate(panel.rows[:lines]):
            y, depth = top + tall * line, panel.place(cell.value) if cell.low > 0 else 0
            boxes.append(_box(x, y, wide - 1, tall - 1))
            shades.append(_tint(panel.colour, 0.03 + 0.5 * depth))
            if cell.mark or (cell.low > 0 and lines * len(panels) <= _MOST_NUMBERS):
                text = panel.written(cell.value) + cell.mark
                canvas.text(x + wide / 2, y + tall / 2, text, 8, ha="center")
    key, y = panels[0], top + tall * lines + 16
    boxes += [_box(left + 12 * step, y, 12, 9) for step in range(11)]
    canvas.shapes(boxes, shades + [_tint(key.colour, 0.03 + 0.05 * step) for step in range(11)])
    canvas.text(left - 5, y + 4.5, key.written(0), 8, ha="right")
    canvas.text(left + 137, y + 4.5, key.written(key.ticks[-1]), 8)
    return canvas.figure


def network_figure(
    network: WordNetwork, title: str, small_print: str, legend: dict[str, str]
) -> Figure:
    scale = 0.75

    def at(x: float, y: float) -> Point:
        return _MARGIN + scale * x, _TOP + scale * y

    right, bottom = at(network.width, network.height)
    canvas = Canvas(right + _MARGIN, bottom + 36, title, small_print)
    edges = [[at(one.x, one.y), at(other.x, other.y)] for one, other, _ in network.edges]
    canvas.lines(edges, "#b4bfcb", [scale * thickness for *_, thickness in network.edges])
    for node in network.nodes:
        corner = at(node.x - node.width / 2, node.y - NODE_HEIGHT / 2)
        pill = FancyBboxPatch(
            corner,
            scale * node.width,
            scale * NODE_HEIGHT,
            f"round,pad=0,rounding_size={scale * NODE_HEIGHT / 2}",
            facecolor=_tint(node.colour, 0.14),
            edgecolor=node.colour,
            transform=canvas.points,
            zorder=2,
        )
        canvas.figure.add_artist(pill)
        canvas.text(*at(node.x, node.y), node.word, scale * LETTER, ha="center")
    canvas.legend(bottom + 12, legend)
    return canvas.figure


def cloud_figure(cloud: Cloud, title: str, small_print: str, legend: dict[str, str]) -> Figure:
    width, height = (72 / DPI * pixels for pixels in cloud.image.size)
    canvas = Canvas(width + 2 * _MARGIN, _TOP + height + 36, title, small_print)
    canvas.figure.figimage(np.asarray(cloud.image), _MARGIN * DPI // 72, 36 * DPI // 72)
    canvas.legend(_TOP + height + 12, legend)
    return canvas.figure
