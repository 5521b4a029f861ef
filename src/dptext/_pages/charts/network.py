"""A network of words, laid out so that no word covers another."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dptext._pages.charts.chart import Chart, Drawing
from dptext._pages.page import render_piece
from dptext._pages.wording import Wording, one_line, text_width

NODE_HEIGHT = 26
DESK, PHONE = 900, 350  # the widths that the network is laid out for
_LETTER = 14
_MOST_LINKS, _MOST_NODES, _MOST_NEIGHBOURS, _LONGEST_WORD, _GAP = 45, 36, 5, 10, 16


class WordLink(NamedTuple):
    word: str
    other: str
    strength: float


class WordNode(NamedTuple):
    shown: str
    x: float
    y: float
    width: float


def strongest_links(links: Sequence[WordLink]) -> tuple[WordLink, ...]:
    """As many of the strongest links as can be read."""
    kept: list[WordLink] = []
    neighbours: Counter[str] = Counter()
    for link in sorted(links, key=lambda link: link.strength, reverse=True):
        ends = link.word, link.other
        fits = len({*neighbours, *ends}) <= _MOST_NODES and len(kept) < _MOST_LINKS
        # The commonest words occur with everything, and would tie the rest in a knot.
        if fits and all(neighbours[end] < _MOST_NEIGHBOURS for end in ends):
            kept.append(link)
            neighbours.update(ends)
    return tuple(kept)


@lru_cache(maxsize=1)  # Both languages, both widths and the file start from the same positions.
def _spread(links: tuple[WordLink, ...]) -> tuple[list[str], np.ndarray]:
    """The words, and their positions in the unit square, with the longer extent along x."""
    import networkx as nx

    graph = nx.Graph([(link.word, link.other) for link in links])
    steps = dict(nx.shortest_path_length(graph))
    # Shortening long paths keeps small clusters near, and leaves the large ones room.
    distances = {
        word: {other: min(steps[word].get(other, 7), 7) ** 0.55 for other in graph}
        for word in graph
    }
    start = nx.spring_layout(graph, seed=0)
    layout = nx.kamada_kawai_layout(graph, dist=distances, pos=start)
    points = np.array([layout[word] for word in graph])
    points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T
    extent = np.ptp(points, axis=0)
    return list(graph), 0.5 + (points - points.min(axis=0) - extent / 2) / np.maximum(extent, 0.05)


def _separated(points: np.ndarray, sizes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Push overlapping boxes apart, each pair in the direction in which it overlaps less."""
    needed = (sizes[:, None] + sizes[None]) / 2 + _GAP
    # Of two boxes in the same place, the later one goes one way and the earlier one the other.
    numbers = np.arange(len(points))
    order = np.sign(numbers[:, None] - numbers[None])[..., None]
    for _ in range(500):
        offsets = points[:, None] - points[None] + 1e-3 * order
        overlap = needed - np.abs(offsets)
        touching = (overlap > 1).all(axis=2, keepdims=True) & (order != 0)
        if not touching.any():
            break
        lesser = overlap == overlap.min(axis=2, keepdims=True)
        # A little of the other direction frees boxes that are wedged in a row.
        push = np.where(touching, np.sign(offsets) * np.where(lesser, 0.55 * overlap, 0.5), 0)
        points = np.clip(points + push.sum(axis=1), sizes / 2 + 2, frame - sizes / 2 - 2)
    return points


@lru_cache(maxsize=2)
def network_layout(links: tuple[WordLink, ...], width: int) -> tuple[dict[str, WordNode], int]:
    """Each word's place in a frame of this width, and the height that the frame needs."""
    words, spread = _spread(links)
    shown = [one_line(word, _LONGEST_WORD) for word in words]
    sizes = np.array([(text_width(word, _LETTER) + 18, NODE_HEIGHT) for word in shown])
    area = (sizes + _GAP).prod(axis=1).sum()
    height = int(max(60 + 14 * len(words), 3 * area / width))
    if height >= width:
        spread = spread[:, ::-1]
    frame = np.array([width, height])
    inner = (frame - sizes.max(axis=0) - 8) * min(1, 0.3 + len(words) / 15)
    points = _separated(frame / 2 + (spread - 0.5) * inner, sizes, frame).round(1)
    nodes = {
        word: WordNode(name, x, y, size[0])
        for word, name, (x, y), size in zip(words, shown, points, sizes, strict=True)
    }
    return nodes, height


@dataclass(frozen=True, kw_only=True)
class WordNetwork(Chart):
    """The strongest of `links`, as lines between their words. A stronger link is thicker."""

    template = "network.html"
    links: Sequence[WordLink]
    colour_of: Callable[[str], str]
    description: str  # for a screen reader

    @property
    def is_empty(self) -> bool:
        return not self.links

    def drawings(self, say: Wording) -> list[Drawing]:
        return [self._drawing(DESK, say)]

    def for_phone(self, say: Wording) -> Drawing:
        return self._drawing(PHONE, say)

    def _drawing(self, width: int, say: Wording) -> Drawing:
        links = strongest_links(self.links)
        nodes, height = network_layout(links, width)
        strongest = max(links[0].strength, 1e-6)
        lines = [
            (nodes[link.word], nodes[link.other], 0.8 + 4.2 * max(link.strength, 0) / strongest)
            for link in links
        ]
        body = render_piece("network.svg", say, piece=self, nodes=nodes, lines=lines)
        return Drawing(width, height, body, description=self.description)
