"""The word cloud."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dptext._pages.charts.chart import Chart, Drawing, japanese_font
from dptext._pages.page import render_piece
from dptext._pages.wording import Wording, one_line

_FEWEST_WORDS, _MOST_WORDS, _LONGEST_WORD = 4, 60, 12
# The search for free space is the cost, so it runs on a grid of cells of several pixels.
_CELLS_ACROSS, _CELL = 400, 2.1


class PlacedWord(NamedTuple):
    word: str
    x: float
    baseline: float
    size: float
    length: float  # the browser's font is held to this, so that no word covers another


@lru_cache(maxsize=1)  # Both languages and the file show the same layout.
def _layout(counts: tuple[tuple[str, float], ...], cells_down: int) -> list[PlacedWord]:
    from PIL import ImageFont
    from wordcloud import WordCloud

    cloud = WordCloud(
        font_path=japanese_font(),
        width=_CELLS_ACROSS,
        height=cells_down,
        margin=3,
        prefer_horizontal=1,
        relative_scaling=1,
        max_font_size=44,
        random_state=0,
        color_func=lambda *_, **__: "black",  # The default would import pyplot.
    ).generate_from_frequencies({word: count**0.5 for word, count in counts})
    placed = []
    for (word, _), size, (y, x), _, _ in cloud.layout_:
        font = ImageFont.truetype(japanese_font(), size)
        left, top, _, _ = font.getbbox(word, anchor="ls")
        placed.append(PlacedWord(word, x - left, y - top, size, font.getlength(word)))
    return placed


@dataclass(frozen=True, kw_only=True)
class Cloud(Chart):
    """The commonest of `counts`, each word with an area in proportion to its positive count."""

    counts: Mapping[str, float]
    colour_of: Callable[[str], str]

    @property
    def is_empty(self) -> bool:
        return len(self.counts) < _FEWEST_WORDS

    def drawings(self, say: Wording) -> list[Drawing]:
        commonest = sorted(self.counts, key=self.counts.__getitem__, reverse=True)[:_MOST_WORDS]
        words = {one_line(word, _LONGEST_WORD): word for word in commonest}
        cells_down = 60 + 2 * len(words)
        counts = tuple((shown, self.counts[word]) for shown, word in words.items())
        placed = _layout(counts, cells_down)
        colours = {shown: self.colour_of(word) for shown, word in words.items()}
        body = render_piece("cloud.svg", say, words=placed, colours=colours, scale=_CELL)
        description = say("chart.cloud", words=say.listed(each.word for each in placed))
        return [Drawing(_CELL * _CELLS_ACROSS, _CELL * cells_down, body, description=description)]
