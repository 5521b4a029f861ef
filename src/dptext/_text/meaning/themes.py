"""The themes of a bank that each review states."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import softmax

from dptext._progress import log
from dptext._text.meaning.bank import MODELS, TRADES, Bank
from dptext._text.meaning.evidence import PieceEvidence
from dptext._text.meaning.model import ClauseModel
from dptext._text.meaning.stances import Stances
from dptext._text.meaning.training import fit_themes

# Chosen on the tuning texts of benchmarks/meaning.py.
LEAST_CHANCE = 0.5
_LEAST_CHANCE_OF_A_TRADE = 0.2
CODES_OF_A_BANK = 1024


@dataclass(frozen=True)
class ThemeCoder:
    """A bank, ready to be applied. A built-in model is loaded by each process that needs it."""

    name: str
    is_praise: tuple[bool, ...]  # for each theme
    own_model: ClauseModel | None = None

    def chances(self, evidence: PieceEvidence, stances: Stances) -> np.ndarray:
        """Reviews × themes: the highest chance that a piece or a clause of the review gives.

        A theme also has to agree with the stance of its piece.
        """
        clauses, model = evidence.clauses, self.own_model or _stored_model(self.name)
        alone, together = model.scores(evidence, [clauses.single_pieces, clauses.whole_clauses])
        of_pieces = np.maximum(
            softmax(alone, axis=1), softmax(together, axis=1)[clauses.clause_of_piece]
        )
        agreement = np.where(self.is_praise, stances.happy[:, None], stances.unhappy[:, None])
        of_pieces = of_pieces[:, : len(self.is_praise)] * agreement
        best = np.zeros((clauses.n_reviews, len(self.is_praise)))
        reviews, first_pieces = np.unique(clauses.review_of_piece, return_index=True)
        if len(reviews):
            best[reviews] = np.maximum.reduceat(of_pieces, first_pieces)
        return best


@cache
def _stored_model(name: str) -> ClauseModel:
    return ClauseModel.load(MODELS / f"{name}.npz")


@lru_cache(maxsize=16)
def coder_of(bank: Bank) -> ThemeCoder:
    """The user's own bank is fitted here, once."""
    is_praise = tuple(theme.stance == "praise" for theme in bank.themes)
    if not bank.examples:
        return ThemeCoder(bank.name, is_praise)
    log.info("Learning %d themes from %d examples.", len(bank.themes), len(bank.examples))
    return ThemeCoder(bank.name, is_praise, fit_themes(bank))


def best_banks(evidence: PieceEvidence, chances: Mapping[str, np.ndarray]) -> np.ndarray:
    """For each review, the place of its likeliest trade whose themes take it, or -1 for none.

    `chances` holds reviews × themes for some of the TRADES.
    """
    (scores,) = _stored_model("trades").scores(evidence, [evidence.clauses.whole_reviews])
    of_trades = softmax(scores, axis=1)[:, list(map(TRADES.index, chances))]
    is_taken = np.column_stack([(own > LEAST_CHANCE).any(axis=1) for own in chances.values()])
    fits = np.where(is_taken, of_trades, 0)
    return np.where(fits.max(axis=1) > _LEAST_CHANCE_OF_A_TRADE, fits.argmax(axis=1), -1)
