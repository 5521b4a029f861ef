"""What the known columns give away: attribute disclosure, k-anonymity and l-diversity.

Only rows that have a secret are scored on it, or a mostly empty column would drown a leak.
"""

import warnings
from collections.abc import Iterator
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
_RESAMPLES = 100
_GROUPS_TRIED_FIRST = 200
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


def _smallest_group(group: np.ndarray, cells: np.ndarray, distinct: bool) -> int:
    sizes = np.bincount(group, cells > 0 if distinct else cells)
    return int(sizes[sizes > 0].min(initial=cells.sum()))


def _resampled_smallest(
    group: np.ndarray, cells: np.ndarray, distinct: bool, rng: np.random.Generator
) -> Iterator[int]:
    first = group < _GROUPS_TRIED_FIRST
    tried, rest = (group[first], cells[first]), (group[~first], cells[~first])
    for _ in range(_RESAMPLES):
        drawn = rng.poisson(tried[1])
        # No group is smaller than 1, so the other groups seldom need drawing.
        if _smallest_group(tried[0], drawn, distinct) == 1:
            yield 1
        else:
            drawn = np.append(drawn, rng.poisson(rest[1]))
            yield _smallest_group(np.append(tried[0], rest[0]), drawn, distinct)


def _group_cells(known: np.ndarray, secret: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The group and the size of each distinct pair of known values and secret."""
    sizes = pd.DataFrame({"known": known, "secret": secret}).value_counts(sort=False)
    return pd.factorize(sizes.index.get_level_values("known"))[0], sizes.to_numpy()


def _anonymity(
    measure: str,
    synthetic: tuple[np.ndarray, np.ndarray],
    held_out: tuple[np.ndarray, np.ndarray],
    exposed: np.ndarray,
    groups: Groups,
    rng: np.random.Generator,
) -> Evidence:
    """The smallest group is 1 in most honest tables, so the verdict rests on who is `exposed`."""
    distinct = measure == "l_diversity"
    group, cells = _group_cells(*synthetic)
    value = _smallest_group(group, cells, distinct)
    resampled = list(_resampled_smallest(group, cells, distinct, rng))
    low, high = np.quantile(resampled, [0.025, 0.975], method="nearest")
    return Evidence(
        measure,
        Bracketed(value, max(1, min(low, value)), max(high, value)),
        _smallest_group(*_group_cells(*held_out), distinct),
        groups.difference(exposed).clipped(-1, 1),
        groups.p_value(exposed, rng),
    )


def k_anonymity(
    real: Records, synthetic: Records, groups: Groups, rng: np.random.Generator
) -> Evidence:
    sizes = pd.Series(synthetic.known).value_counts()
    exposed = np.isin(real.known, sizes.index[sizes < SMALL_GROUP])
    held_out = real.known[~groups.in_train]
    return _anonymity(
        "k_anonymity",
        (synthetic.known, synthetic.known),
        (held_out, held_out),
        exposed,
        groups,
        rng,
    )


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
    made = synthetic.known[telling], synthetic.secret[telling]
    extremes = pd.Series(made[1]).groupby(made[0]).agg(["min", "max"])
    only_secret = extremes.loc[extremes["min"] == extremes["max"], "min"]
    exposed = only_secret.reindex(known).to_numpy() == secret
    held_out = ~groups.in_train
    return _anonymity(
        "l_diversity", made, (known[held_out], secret[held_out]), exposed, groups, rng
    )
