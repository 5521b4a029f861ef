"""Tokens to each review's stances, themes and leaning."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dptext._text.meaning.bank import STANCES
from dptext._text.meaning.clauses import Clauses
from dptext._text.meaning.evidence import PieceEvidence
from dptext._text.meaning.stances import NO_STANCE, Stances
from dptext._text.meaning.themes import CODES_OF_A_BANK, LEAST_CHANCE, ThemeCoder, best_banks
from dptext._text.tokens.table import as_lists


class Meaning:
    """What a batch of reviews means. Each result depends on its own review alone."""

    def __init__(self, tokens: pa.RecordBatch, asks_for: str | None = None) -> None:
        self._clauses = Clauses(tokens)
        self._evidence = PieceEvidence(self._clauses)
        self._stances = Stances(self._evidence)
        # A classifier is applied without the question, so the leanings do not heed that.
        self._leanings = self._stances.leanings
        if asks_for:
            self._stances.take_as_answers(STANCES.index(asks_for))

    @property
    def stance_of_token(self) -> np.ndarray:
        # A mark has the piece -1, and so the value at the end.
        return np.append(self._stances.codes, NO_STANCE)[self._clauses.piece_of_token]

    def leaning_column(self) -> pa.ListArray:
        """One number a review; see `Stances.leanings`."""
        leanings = self._leanings
        return as_lists(pa.array(leanings, pa.float32()), np.ones(len(leanings), int))

    def theme_columns(self, coders: Sequence[ThemeCoder]) -> dict[str, pa.Array]:
        """`stances`, `themes` (as bank × CODES_OF_A_BANK + theme) and `best_bank`, if any."""
        codes = self._stances.codes
        takes = np.zeros((self._clauses.n_reviews, len(STANCES)), bool)
        takes[self._clauses.review_of_piece[codes >= 0], codes[codes >= 0]] = True
        chances = [coder.chances(self._evidence, self._stances) for coder in coders]
        theme_codes = [
            bank * CODES_OF_A_BANK + np.arange(own.shape[1]) for bank, own in enumerate(chances)
        ]
        banks, best = np.arange(len(coders)), np.full(self._clauses.n_reviews, -1)
        if len(coders) > 1:
            names = [coder.name for coder in coders]
            best = best_banks(self._evidence, dict(zip(names, chances, strict=True)))
        return {
            "stances": _listed(takes, np.arange(len(STANCES))),
            "themes": _listed(np.hstack(chances) > LEAST_CHANCE, np.concatenate(theme_codes)),
            "best_bank": _listed(best[:, None] == banks, banks),
        }


def _listed(holds: np.ndarray, codes: np.ndarray) -> pa.ListArray:
    """From reviews × codes to each review's list of the codes that it holds."""
    return as_lists(pa.array(codes[np.nonzero(holds)[1]], pa.int32()), holds.sum(axis=1))
