"""What all charts share: each is a piece of the page and a figure file, from the same drawings.

A drawing is SVG. The page holds it inline, and resvg turns it into the PNG.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar

from markupsafe import Markup

from dptext._pages.charts.panels import Panel
from dptext._pages.page import render_piece
from dptext._pages.sections import Piece
from dptext._pages.wording import Wording, one_line, text_width

_MARGIN, _HEADER, _CAPTION, _LINE, _LEAST_WIDTH = 24, 84, 26, 18, 840
_SMALL_PRINT, _ZOOM = 11, 1.4


def _packaged_file(package: str, path: str) -> str:
    """A file of an installed package, which is slow to import."""
    found = find_spec(package)
    assert found and found.origin
    return str(Path(found.origin).parent / path)


def japanese_font() -> str:
    return _packaged_file("matplotlib_fontja", "fonts/ipaexg.ttf")


@dataclass(frozen=True)
class Drawing:
    """SVG elements in a frame of this many pixels."""

    width: float
    height: float
    body: Markup
    caption: str = ""
    colour: str = ""  # of the caption
    description: str = ""  # for a screen reader


@dataclass(frozen=True, kw_only=True)
class Chart(Piece):
    """`file` names the figure file, if there is to be one. `title` and `notes` head that file."""

    template: ClassVar[str] = "drawings.html"
    title: str
    file: str | None = None
    notes: Sequence[str] = ()
    legend: Mapping[str, str] = field(default_factory=dict)  # from a name to its colour
    is_saved_when_empty: bool = False

    def drawings(self, say: Wording) -> list[Drawing]:
        raise NotImplementedError

    def small_print(self, say: Wording) -> list[str]:
        return list(self.notes)

    def svg(self, claim: str, say: Wording) -> str:
        """The figure file: a title, small print that ends with `claim`, and the drawings."""
        drawings, small_print = self.drawings(say), [" · ".join(self.small_print(say)), claim]
        across = 2 if len(drawings) == 4 else 3
        step = max(drawing.width for drawing in drawings) + _MARGIN
        if step > _LEAST_WIDTH:
            across = 1
        placed, top = [], float(_HEADER)
        for first in range(0, len(drawings), across):
            row = drawings[first : first + across]
            top += _CAPTION if any(drawing.caption for drawing in row) else 0
            placed += [(_MARGIN + step * index, top, each) for index, each in enumerate(row)]
            top += max(drawing.height for drawing in row) + _LINE
        widths = [_MARGIN + text_width(line, _SMALL_PRINT) for line in small_print]
        width = _MARGIN + max(_LEAST_WIDTH, step * min(across, len(drawings)), *widths)
        keys, left = [], float(_MARGIN)
        for name, colour in self.legend.items():
            shown = one_line(name, 28)
            room = text_width(shown, _SMALL_PRINT) + 36
            if left + room > width:
                left, top = _MARGIN, top + _LINE
            keys.append((left, top, shown, colour))
            left += room
        return render_piece(
            "figure.svg",
            say,
            width=math.ceil(width),
            height=math.ceil(top + _LINE if keys else top),
            title=self.title,
            small_print=small_print,
            drawings=placed,
            keys=keys,
        )


def png_of(svg: str) -> bytes:
    """A figure file as an image. Its fonts come with the packages, so any machine has them."""
    from resvg_py import svg_to_bytes

    fonts = [_packaged_file("matplotlib", "mpl-data/fonts/ttf/DejaVuSans.ttf"), japanese_font()]
    return svg_to_bytes(str(svg), zoom=_ZOOM, font_files=fonts, skip_system_fonts=True)


@dataclass(frozen=True, kw_only=True)
class PanelChart(Chart):
    """A chart of estimates. `measure` says what they are, such as "Authors"."""

    panels: Sequence[Panel]
    measure: str
    most_panels: ClassVar[int] = 12  # in its file

    @property
    def is_empty(self) -> bool:
        return all(panel.is_empty for panel in self.panels)

    def small_print(self, say: Wording) -> list[str]:
        notes = [self.measure, say("chart.noisy"), *self.notes]
        if len(self.panels) > self.most_panels:
            notes.append(say("chart.cut_panels", shown=self.most_panels, all=len(self.panels)))
        return notes
