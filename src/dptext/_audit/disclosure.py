"""What the known columns give away: attribute disclosure, k-anonymity and l-diversity.

Only rows that have a secret are scored on it, or a mostly empty column would drown a leak.
"""

import warnings
from math import isqrt

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from dptext._audit.groups import Groups, sample_rows
from dptext._audit.rows import Features, Records
from dptext._audit.verdicts import Bracketed, Evidence, sampled
from dptext._pages.wording import Text

# A group of fewer synthetic rows than this singles out the people whom it matches.
SMALL_GROUP = 5
# A tree stores rows × classes numbers, so a secret with many values is modelled on fewer rows.
_ROWS_TIMES_CLASSES = 600_000
_ROWS_PER_PREDICTION = 10_000


def _guesses(
    features: Features,
    known: np.ndarray,
    secret: np.ndarray,
    targets: Features,
    forest: RandomForestClassifier,
) -> np.ndarray:
    """The forest does not bootstrap: every tree has seen every row, as an attacker would want.
    So equal rows can be fitted as one, with their number as its weight."""
    pairs = np.column_stack([pd.factorize(known)[0], secret])
    _, rows, copies = np.unique(pairs, axis=0, return_index=True, return_counts=True)
    # Words that no synthetic row holds only cost time. A split tries the same share of the rest.
    forest.set_params(max_features=features.shape[1] ** -0.5)
    used = np.union1d(0, features.nonzero()[1])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        forest.fit(features[rows][:, used], secret[rows], copies)
    starts = range(0, targets.shape[0], _ROWS_PER_PREDICTION)
    batches = (targets[start : start + _ROWS_PER_PREDICTION][:, used] for start in starts)
    return np.concatenate([forest.predict(batch) for batch in batches])


def attribute(
    real: Records,
    synthetic: Records,
    groups: Groups,
    most_rows: int,
    trees: int,
    rng: np.random.Generator,
) -> Evidence:
    if (
        real.secret is None
        or synthetic.secret is None
        or real.known_features is None
        or synthetic.known_features is None
    ):
        return Evidence("attribute", notes=(Text.of("audit.notes.needs_secret"),))
    holders, telling = np.flatnonzero(real.secret >= 0), np.flatnonzero(synthetic.secret >= 0)
    groups = groups.take(holders)
    if not min(groups.train_people, groups.holdout_people, len(telling)):
        return Evidence("attribute")
    classes = min(len(np.unique(synthetic.secret)), isqrt(_ROWS_TIMES_CLASSES))
    most_rows = min(most_rows, _ROWS_TIMES_CLASSES // classes)
    fitted = sample_rows(telling, most_rows, rng)
    targets = groups.sample(4 * most_rows, rng)
    notes = sampled("synthetic", len(fitted), len(telling))
    notes += sampled("real", len(targets), len(holders))
    guesses = _guesses(
        synthetic.known_features[fitted],
        synthetic.known[fitted],
        synthetic.secret[fitted],
        real.known_features[holders[targets]],
        RandomForestClassifier(trees, bootstrap=False, random_state=rng.integers(2**32)),
    )
    right = guesses == real.secret[holders[targets]]
    groups = groups.take(targets)
    excess = groups.difference(right)
    # A forest that saw a fifth of the rows can have memorised only a fifth of the copies.
    highest = max(excess.high, excess.high * len(telling) / len(fitted))
    excess = excess._replace(high=highest).clipped(-1, 1)
    return Evidence("attribute", *groups.rates(right), excess, groups.p_value(right, rng), notes)


def _anonymity(
    measure: str,
    sizes: pd.Series,
    held_out_sizes: pd.Series,
    exposed: np.ndarray,
    groups: Groups,
    rng: np.random.Generator,
) -> Evidence:
    """The smallest group is 1 in most honest tables, so the verdict rests on who is `exposed`."""
    smallest = sizes.min()  # counted, not estimated, so its interval has no width
    value, excess = Bracketed(smallest, smallest, smallest), groups.difference(exposed)
    p_value = groups.p_value(exposed, rng)
    return Evidence(measure, value, held_out_sizes.min(), excess.clipped(-1, 1), p_value)


def k_anonymity(
    real: Records, synthetic: Records, groups: Groups, rng: np.random.Generator
) -> Evidence:
    sizes = pd.Series(synthetic.known).value_counts()
    exposed = np.isin(real.known, sizes.index[sizes < SMALL_GROUP])
    held_out = pd.Series(real.known[~groups.in_train]).value_counts()
    return _anonymity("k_anonymity", sizes, held_out, exposed, groups, rng)


def l_diversity(
    real: Records, synthetic: Records, groups: Groups, rng: np.random.Generator
) -> Evidence:
    if real.secret is None or synthetic.secret is None:
        return Evidence("l_diversity", notes=(Text.of("audit.notes.needs_secret"),))
    holders, telling = real.secret >= 0, synthetic.secret >= 0
    groups = groups.take(np.flatnonzero(holders))
    if not min(groups.train_people, groups.holdout_people, telling.sum()):
        return Evidence("l_diversity")
    known, secret = real.known[holders], real.secret[holders]
    made = pd.Series(synthetic.secret[telling]).groupby(synthetic.known[telling])
    sizes = made.nunique()
    exposed = made.first()[sizes == 1].reindex(known).to_numpy() == secret
    held_out = pd.Series(secret[~groups.in_train]).groupby(known[~groups.in_train]).nunique()
    return _anonymity("l_diversity", sizes, held_out, exposed, groups, rng)
