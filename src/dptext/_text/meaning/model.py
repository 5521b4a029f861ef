"""A linear model of pieces: how it is fitted, stored and applied."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from dptext._files import atomic
from dptext._text.meaning.evidence import Bag, PieceEvidence

# The length of a text's vector part, against 1 for its letters and words.
_VECTOR_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class ClauseModel:
    """Scores a piece, or a run of pieces, for each of some classes."""

    keys: np.ndarray  # sorted hashes of the features that it knows
    rarity: np.ndarray  # for each key, and then for any unknown one: the inverse document frequency
    weights: np.ndarray  # keys × classes
    vector_weights: np.ndarray  # 2 × dimensions × classes: for every word, and more if negated
    intercepts: np.ndarray
    reads_grammar: bool

    def scores(self, evidence: PieceEvidence, runs: Sequence[sparse.csr_array]) -> list[np.ndarray]:
        """For each of `runs`, which are texts × pieces: texts × classes.

        The last digits of a product can depend on the other rows in it. In double precision the
        chance that this tips a review over a cut-off is far below any δ.
        """
        sums, squares = 0, 0
        for bag in _bags(evidence, self.reads_grammar):
            places = _places(self.keys, bag.keys)
            rarity, known = (
                self.rarity[places].astype(float),
                np.flatnonzero(places < len(self.keys)),
            )
            weights = self.weights[places[known]] * rarity[known, None]
            sums += bag.uses @ (bag.features[:, known] @ weights)
            squares += bag.uses @ (bag.features @ rarity**2)
        uses, vectors, is_negated = evidence.vectors
        of_words = vectors @ self.vector_weights[0]
        of_words[is_negated] *= _when_negated(self.reads_grammar)
        of_words[is_negated] += vectors[is_negated] @ self.vector_weights[1]
        vector_sums, vector_squares = uses @ of_words, uses @ (vectors**2).sum(axis=1)
        return [
            (run @ sums) * _scaling(run @ squares)
            + (run @ vector_sums) * _scaling(run @ vector_squares) * _VECTOR_WEIGHT
            + self.intercepts
            for run in runs
        ]

    def save(self, path: Path, about: dict[str, Any]) -> None:
        """Weights are kept as bytes, with the weakest dropped, so that the file is small."""
        step = np.abs(self.weights).max() / 127
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(
                file,
                keys=self.keys.astype(np.uint32),
                rarity=self.rarity.astype(np.float16),
                weights=np.rint(self.weights / step).astype(np.int8),
                step=step,
                vector_weights=self.vector_weights.astype(np.float16),
                intercepts=self.intercepts,
                reads_grammar=self.reads_grammar,
                about=json.dumps(about, ensure_ascii=False),
            )

    @classmethod
    def load(cls, path: Path) -> "ClauseModel":
        with np.load(path) as stored:
            return cls(
                keys=stored["keys"].astype(np.int64),
                rarity=stored["rarity"].astype(np.float32),
                weights=stored["weights"] * np.float32(stored["step"]),
                vector_weights=stored["vector_weights"].astype(np.float32),
                intercepts=stored["intercepts"],
                reads_grammar=bool(stored["reads_grammar"]),
            )


def stored_about(path: Path) -> dict[str, Any]:
    """What `ClauseModel.save` was told, without loading the weights."""
    with np.load(path) as stored:
        return json.loads(str(stored["about"]))


def fit(
    evidence: PieceEvidence,
    texts: sparse.csr_array,
    classes: np.ndarray,
    *,
    reads_grammar: bool,
    strength: float,
) -> ClauseModel:
    """Logistic regression. `texts` is examples × pieces, and `classes` numbers them from 0."""
    from sklearn.linear_model import LogisticRegression

    bags = _bags(evidence, reads_grammar)
    keys = np.unique(np.concatenate([bag.keys for bag in bags]))
    counts: sparse.csr_array = sum(
        texts @ bag.uses @ bag.features @ _into(keys, bag.keys) for bag in bags
    )
    holders = np.append((counts > 0).sum(axis=0), 1)
    rarity = (np.log(texts.shape[0] / (holders + 1)) + 1).astype(np.float32)
    letters = counts.multiply(rarity[:-1]).multiply(_scaling(counts @ rarity[:-1] ** 2))

    uses, vectors, is_negated = evidence.vectors
    uses = texts @ uses
    scaling = _scaling(uses @ (vectors**2).sum(axis=1)) * _VECTOR_WEIGHT
    negated = uses @ (vectors * is_negated[:, None])
    stated = uses @ vectors - (1 - _when_negated(reads_grammar)) * negated
    table = sparse.hstack([letters, stated * scaling, negated * scaling], "csr", np.float32)

    # A small class counts for more than its size, though not for as much as a large one.
    emphasis = np.bincount(classes)[classes] ** -0.7
    regression = LogisticRegression(C=strength, tol=3e-4, max_iter=300)
    regression.fit(table, classes, emphasis / emphasis.mean())
    weights = regression.coef_.T.astype(np.float32)
    return ClauseModel(
        keys=keys,
        rarity=rarity,
        weights=weights[: len(keys)],
        vector_weights=weights[len(keys) :].reshape(2, vectors.shape[1], -1),
        intercepts=regression.intercept_.astype(np.float32),
        reads_grammar=reads_grammar,
    )


def _when_negated(reads_grammar: bool) -> float:
    """How many of the plain word a negated one counts as, beside what is learned of negations.

    Negation turns a stance round, but leaves a theme's topic as it is.
    """
    return -0.5 if reads_grammar else 1


def _bags(evidence: PieceEvidence, reads_grammar: bool) -> list[Bag]:
    return [evidence.words, evidence.neighbours] if reads_grammar else [evidence.words]


def _places(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key among the sorted `known`, or one past the last."""
    places = np.searchsorted(known, keys)
    return np.where(known[places.clip(max=len(known) - 1)] == keys, places, len(known))


def _into(known: np.ndarray, keys: np.ndarray) -> sparse.csr_array:
    """The matrix that takes columns in the order of `keys` to the order of `known`."""
    ones, starts = np.ones(len(keys), np.float32), np.arange(len(keys) + 1)
    return sparse.csr_array((ones, _places(known, keys), starts), (len(keys), len(known)))


def _scaling(squared_lengths: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.maximum(squared_lengths, 1e-9))[:, None]
