"""ja_ginza's part-of-speech network, run on its own weights with NumPy.

Only the encoder and the part-of-speech layer run, on one thread. That gives the tags of the full
pipeline, since GiNZA's other components change neither lemmas nor parts of speech. Each distinct
window of three tokens is computed once a batch. Padding separates the reviews of a batch, so in
real arithmetic a review's tags depend on that review alone.

tests/text/test_against_ginza.py compares tokens, scores and keywords with the full pipeline. Run
it after upgrading ja-ginza, spaCy or Sudachi.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import srsly
from threadpoolctl import ThreadpoolController

from dptext._text.article.embedding import WordFeatures
from dptext._text.article.layers import ROWS_AT_ONCE, Convolution, Maxout
from dptext._text.tokens.morphemes import Morphemes
from dptext._text.tokens.vectors import model_folder

# Rounding in BLAS can depend on a row's place in the batch. When a token's two best scores are
# closer than this, its piece is scored again alone, so that other reviews cannot tip the choice.
CLOSE_CALL = 2e-3

_BATCH_TOKENS = 30_000
_PADDING = 0


def network_pos(morphemes: Morphemes) -> tuple[list[str], np.ndarray]:
    """The names of the universal parts of speech, and an index into them for every token."""
    network = load_network()
    chosen = np.empty(len(morphemes.types), np.int8)
    with _thread_pools().limit(limits=1, user_api="blas"):
        for start, lengths in _batches(morphemes.piece_lengths):
            span = slice(start, start + lengths.sum())
            words = [morphemes.surfaces[number] for number in morphemes.types[span].tolist()]
            chosen[span] = network.choose(words, lengths)
    return network.labels, chosen


def _batches(piece_lengths: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Runs of whole pieces: the position of the first token, and the pieces' lengths."""
    lengths = piece_lengths[piece_lengths > 0]
    starts = np.cumsum(lengths) - lengths
    batches = starts // _BATCH_TOKENS
    for batch in np.unique(batches):
        members = batches == batch
        yield int(starts[members][0]), lengths[members]


class Network:
    def __init__(self) -> None:
        encoder = _read_layers("tok2vec")
        self._embedding = WordFeatures(
            [(layer["E"], srsly.msgpack_loads(layer["seed"])) for layer in encoder["hashembed"]],
            encoder["static_vectors"][0]["W"],
        )
        self._mixer, *others = map(Maxout, encoder["maxout"], encoder["layernorm"])
        self._layers = [Convolution(maxout) for maxout in others]
        (self._output,) = _read_layers("morphologizer")["softmax"]
        labels = srsly.read_json(model_folder() / "morphologizer" / "cfg")["labels_morph"]
        self.labels = [label.removeprefix("POS=") for label in labels]

    def choose(self, words: list[str], lengths: np.ndarray) -> np.ndarray:
        """The best label for each word of some pieces of text, given end to end."""
        scores = self.scores(words, lengths)
        second, best = np.sort(scores, axis=1)[:, -2:].T
        ends = np.cumsum(lengths)
        close = np.flatnonzero(best - second < CLOSE_CALL)
        for piece in np.unique(np.searchsorted(ends, close, side="right")):
            span = slice(ends[piece] - lengths[piece], ends[piece])
            scores[span] = self.scores(words[span], lengths[piece : piece + 1])
        return scores.argmax(axis=1)

    def scores(self, words: list[str], lengths: np.ndarray) -> np.ndarray:
        # Each layer sees one position to either side, so this much padding isolates a piece.
        depth = len(self._layers)
        places = np.arange(len(words)) + depth * np.repeat(np.arange(len(lengths)) + 1, lengths)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words), start=1)}
        states = self._embed(list(numbers))
        state_at = np.full(places[-1] + depth + 2, _PADDING)
        state_at[places] = [numbers[word] for word in words]
        for layer, needed in zip(self._layers, _needed(places, len(state_at), depth), strict=True):
            states = layer(states, state_at, needed)
        return (states @ self._output["W"].T + self._output["b"])[state_at[places]]

    def _embed(self, words: list[str]) -> np.ndarray:
        parts = [np.zeros((1, self._mixer.width), np.float32)]  # the padding
        for start in range(0, len(words), ROWS_AT_ONCE):
            parts.append(self._mixer(self._embedding(words[start : start + ROWS_AT_ONCE])))
        return np.concatenate(parts)


def _needed(places: np.ndarray, size: int, depth: int) -> list[np.ndarray]:
    """For each layer, the positions whose output can still reach a token.

    Padding is among them: spaCy starts it at zero but lets the layers change it.
    """
    reach = np.zeros(size, bool)
    needed = []
    for distance in range(depth):
        reach[places - distance] = reach[places + distance] = True
        needed.append(np.flatnonzero(reach))
    return needed[::-1]


def _read_layers(component: str) -> dict[str, list[dict[str, Any]]]:
    """The weights and attributes of a saved thinc model, by kind of layer, in order."""
    saved = srsly.read_msgpack(model_folder() / component / "model")
    layers: dict[str, list[dict[str, Any]]] = {}
    for node, weights, attrs in zip(saved["nodes"], saved["params"], saved["attrs"], strict=True):
        layers.setdefault(node["name"], []).append(weights | attrs)
    return layers


@cache
def load_network() -> Network:
    return Network()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
