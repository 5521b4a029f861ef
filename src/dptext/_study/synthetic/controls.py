"""Tables that are known to leak. An audit that passes one of them is worth nothing."""

import numpy as np

from dptext._study.synthetic.keyword_rows import KeywordRows

COPIED_SHARE = 0.1


def changed_copy(train: KeywordRows, rng: np.random.Generator) -> KeywordRows:
    """The training rows, each with one word replaced by a word from another row."""
    words = train.words.copy()
    rows = np.flatnonzero((words >= 0).any(axis=1))
    places = np.where(words[rows] >= 0, rng.random(words[rows].shape), -1).argmax(axis=1)
    replacements = rng.choice(words[words >= 0], len(rows))
    # A word that the row holds already cannot be added, so the cell is emptied instead.
    repeated = (words[rows] == replacements[:, None]).any(axis=1)
    words[rows, places] = np.where(repeated, -1, replacements)
    return KeywordRows(train.labels, words)


def partial_copy(train: KeywordRows, fresh: KeywordRows, rng: np.random.Generator) -> KeywordRows:
    """Fresh real rows, a tenth of them replaced by training rows."""
    copies = min(round(COPIED_SHARE * len(fresh)), len(train))
    kept = fresh.take(rng.permutation(len(fresh))[copies:])
    return kept.followed_by(train.take(rng.permutation(len(train))[:copies]))
