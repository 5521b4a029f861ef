"""Every game: those of the parts, and controls with a known fault, which must be caught."""

import numpy as np
import pyarrow as pa

from dptext._measure.games import LIMIT, Game, Run, is_among, own_words
from dptext._parts import PARTS
from dptext._parts.classifier import logistic_game
from dptext._parts.counts import counts_game
from dptext._privacy.budget import Budget
from dptext._study.noisy_counts import article_draw
from dptext._study.rows import Rows


def _article_vocabulary_game(planted: np.ndarray, _: Budget) -> Run:
    words = [own_words(unit)[0] for unit in range(len(planted))]
    kept = [["other"], *([words[unit]] for unit in np.flatnonzero(planted))]
    table = pa.table({"words": kept, "label": [0] * len(kept), "unit": range(len(kept))})
    draw = article_draw(Rows(table, ("all",), "review", LIMIT))
    # Its noise is not the accountant's, and no ε hides which words are listed.
    return lambda accountant: is_among(words, draw(1.0, accountant.noise)["word"].tolist())


GAMES = {
    **{name: game for part in PARTS.values() for name, game in part.games.items()},
    "counts_halved_noise": Game(counts_game, "counts", noise_factor=1 / 2),
    "vector_logistic_halved_noise": Game(logistic_game, "gradient", noise_factor=1 / 2),
    "article_vocabulary": Game(_article_vocabulary_game, None, cost=10),
}
