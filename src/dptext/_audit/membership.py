"""Membership inference: can a model tell training rows from held-out rows?"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve
from sklearn.preprocessing import StandardScaler

from dptext._audit.groups import Groups, wilson
from dptext._audit.rows import TokenRows
from dptext._audit.verdicts import Bracketed, Evidence, sampled

FALSE_POSITIVE_RATE = 0.01
_ONE_LEARNER_IN = 3
_TOP_SHARES = (0.01, 0.03, 0.1)


def _features(targets: TokenRows, synthetic: TokenRows, surprisal: np.ndarray) -> np.ndarray:
    """What the synthetic table shows of each target. A match counts for more if it is rare."""
    (targets, place), distinct = targets.distinct(), synthetic.distinct()[0]
    distance = np.concatenate([block.min(axis=1) for block in targets.distances(distinct)])
    # Record linkage: rare values found together betray a row even if its other cells are changed.
    linked = np.concatenate([block.max(axis=1) for block in targets.overlaps(distinct, surprisal)])
    rarity = targets.tokens @ surprisal
    exact = distance == 0
    linked_share = linked / np.maximum(rarity, 1e-6)
    features = [distance, exact, np.where(exact, rarity, 0), linked, linked_share, rarity]
    # Rounded so that the error of float32 sums is not scaled up into a feature.
    return np.column_stack(features).round(4)[place]


def _learners(groups: Groups, rng: np.random.Generator) -> np.ndarray:
    """The rows that the attack learns from: whole people, from both tables."""
    people = [
        rng.permutation(np.unique(groups.units[side]))[1::_ONE_LEARNER_IN]
        for side in (groups.in_train, ~groups.in_train)
    ]
    return np.isin(groups.units, np.concatenate(people))


def _share_below(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Mid-ranks from 0 to 1. Their training mean less their held-out mean is the AUC less ½."""
    level = np.unique(scores, return_inverse=True)[1]
    mass = np.bincount(level, weights) / weights.sum()
    return (np.cumsum(mass) - mass / 2)[level]


def _true_positive_rate(scores: np.ndarray, groups: Groups) -> Bracketed:
    false_rates, true_rates, _ = roc_curve(
        groups.in_train, scores, sample_weight=groups.row_weights
    )
    # Interpolating the curve is an attacker who breaks ties at random.
    thresholds = wilson(FALSE_POSITIVE_RATE, groups.holdout_people)
    value, at_lowest, at_highest = np.interp(thresholds, false_rates, true_rates)
    # Both the threshold and the count above it are uncertain.
    counted = wilson(value, groups.train_people)
    low = value - np.hypot(value - at_lowest, value - counted.low)
    high = value + np.hypot(at_highest - value, counted.high - value)
    return Bracketed(value, low, high).clipped(0, 1)


def membership(
    real: TokenRows,
    synthetic: TokenRows,
    losses: np.ndarray | None,
    groups: Groups,
    most_rows: int,
    rng: np.random.Generator,
) -> list[Evidence]:
    """`losses` holds the generator's loss on each real row (any number of columns), if known."""
    rows = groups.sample(most_rows, rng)
    notes = sampled("real", len(rows), len(real))
    groups = groups.take(rows)
    features = _features(real.take(rows), synthetic, real.token_surprisal())
    if losses is not None:
        features = np.column_stack([features, losses[rows]])
    features = StandardScaler().fit_transform(features.astype(float))

    # Scoring only people whom the attack never saw keeps the test exact, unlike cross-validation.
    learners = _learners(groups, rng)
    attack = LogisticRegression(class_weight="balanced", solver="newton-cholesky")
    attack.fit(features[learners], groups.in_train[learners], groups.row_weights[learners])
    scores = attack.decision_function(features[~learners]).round(9)
    groups = groups.take(np.flatnonzero(~learners))

    ranks = _share_below(scores, groups.row_weights)
    lead = groups.difference(ranks).clipped(-0.5, 0.5)
    rate = _true_positive_rate(scores, groups)
    on_top = scores[:, None] >= np.quantile(scores, 1 - np.array(_TOP_SHARES))
    return [
        Evidence("membership", lead.plus(0.5), 0.5, lead, groups.p_value(ranks, rng), notes),
        Evidence(
            "membership_tpr",
            rate,
            FALSE_POSITIVE_RATE,
            rate.plus(-FALSE_POSITIVE_RATE),
            groups.p_value(on_top, rng),
            notes,
        ),
    ]
