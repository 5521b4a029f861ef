"""Where the words of the co-occurrence network go, so that no label covers another."""

from dataclasses import dataclass
from unicodedata import east_asian_width

import networkx as nx
import numpy as np

from dptext._pages.published import Published
from dptext._pages.wording import one_line

LETTER, NODE_HEIGHT = 14, 26
_MOST_EDGES, _MOST_NODES, _MOST_NEIGHBOURS, _LONGEST_WORD, _GAP = 45, 36, 5, 10, 16


@dataclass(frozen=True)
class WordNode:
    word: str
    x: float
    y: float
    width: float
    colour: str


@dataclass(frozen=True)
class WordNetwork:
    width: int
    height: int
    nodes: list[WordNode]
    edges: list[tuple[WordNode, WordNode, float]]  # with the line's thickness


def _strongest(published: Published) -> nx.Graph:
    pairs = published.rows("pairs")
    graph = nx.Graph()
    if len(pairs):
        clear = pairs[pairs["low"] > 0].sort_values("jaccard", ascending=False, kind="stable")
        for word, other, jaccard in clear[["word", "other", "jaccard"]].to_numpy():
            # The commonest words occur with everything, and would tie the rest in a knot.
            degrees = [graph.degree[end] for end in (word, other) if end in graph]
            fits = len(graph) + 2 - len(degrees) <= _MOST_NODES and len(graph.edges) < _MOST_EDGES
            if fits and max(degrees, default=0) < _MOST_NEIGHBOURS:
                graph.add_edge(word, other, jaccard=max(jaccard, 1e-6))
    return graph


def _spread(graph: nx.Graph) -> np.ndarray:
    """Positions in the unit square, with the longer extent along the first axis."""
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
    return 0.5 + (points - points.min(axis=0) - extent / 2) / np.maximum(extent, 0.05)


def _separated(points: np.ndarray, sizes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Push overlapping boxes apart, each pair in the direction in which it overlaps less."""
    needed = (sizes[:, None] + sizes[None]) / 2 + _GAP
    order = np.sign(np.subtract.outer(*[np.arange(len(points))] * 2))[..., None]
    for _ in range(500):
        offsets = points[:, None] - points[None] + 1e-3 * order
        overlap = needed - np.abs(offsets)
        touching = (overlap > 1).all(axis=2, keepdims=True) & (order != 0)
        if not touching.any():
            break
        lesser = overlap == overlap.min(axis=2, keepdims=True)
        # A little of the other direction frees boxes that are wedged in a row.
        push = np.sign(offsets) * np.where(lesser, 0.55 * overlap, 0.5) * touching
        points = np.clip(points + push.sum(axis=1), sizes / 2 + 2, frame - sizes / 2 - 2)
    return points


def word_networks(published: Published, *widths: int) -> list[WordNetwork]:
    """The same network laid out for each width, or none if no pair is clear of the noise."""
    graph = _strongest(published)
    if not graph:
        return []
    words = [one_line(word, _LONGEST_WORD) for word in graph]
    letters = [
        sum(0.7 if east_asian_width(c) in ("Na", "H") else 1 for c in word) for word in words
    ]
    sizes = np.array([(LETTER * count + 18, NODE_HEIGHT) for count in letters])
    colours = list(map(published.word_colour, graph))
    spread, strongest = _spread(graph), max(nx.get_edge_attributes(graph, "jaccard").values())
    networks = []
    for width in widths:
        area = (sizes + _GAP).prod(axis=1).sum()
        height = int(max(60 + 14 * len(graph), 3 * area / width))
        frame = np.array([width, height])
        inner = (frame - sizes.max(axis=0) - 8) * min(1, 0.3 + len(graph) / 15)
        points = frame / 2 + (spread[:, :: 1 if width > height else -1] - 0.5) * inner
        points = _separated(points, sizes, frame).round(1)
        placed = zip(words, *points.T.tolist(), sizes[:, 0].tolist(), colours, strict=True)
        nodes = {word: WordNode(*node) for word, node in zip(graph, placed, strict=True)}
        edges = [
            (nodes[word], nodes[other], round(0.8 + 4.2 * jaccard / strongest, 1))
            for word, other, jaccard in graph.edges(data="jaccard")
        ]
        networks.append(WordNetwork(width, height, list(nodes.values()), edges))
    return networks
