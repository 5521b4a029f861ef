"""What several releases cost together. docs/ledger.md has the argument for each step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_UP
from fractions import Fraction

from dptext._ledger.amounts import exact, to_digits
from dptext._privacy.budget import Budget, epsilon_of

# The range and the steps of the search for the largest ρ that fits. It ends within 0.1%.
_LEAST_RHO, _MOST_RHO, _SEARCH_STEPS = 1e-12, 1000.0, 15


@dataclass(frozen=True)
class Spend:
    """The charge of one release, or of a whole series. Without `noise`, ε and δ simply add."""

    unit: str
    epsilon: Fraction
    delta: Fraction
    noise: Budget | None = None


@dataclass(frozen=True)
class Loss:
    """A dataset's total. `epsilon` and `delta` cover both `noise` and the plain sums."""

    epsilon: Fraction
    delta: Fraction
    noise: Budget
    plain_epsilon: Fraction
    plain_delta: Fraction


def composed(spends: Sequence[Spend], per_review: bool) -> Loss:
    """The total of these spends, for each review or for each author."""
    counted = [_for_one_review(each) if per_review else each for each in spends]
    plain = [each for each in counted if each.noise is None]
    plain_epsilon = sum((each.epsilon for each in plain), Fraction(0))
    plain_delta = sum((each.delta for each in plain), Fraction(0))

    gaussian = [each for each in counted if each.noise is not None]
    noises = [each.noise for each in gaussian if each.noise is not None]
    noise = Budget(
        math.fsum(each.rho for each in noises),
        math.fsum(each.selection_delta for each in noises),
    )
    delta = sum((each.delta for each in gaussian), Fraction(0))
    epsilon = max((each.epsilon for each in gaussian), default=Fraction(0))
    # A lone release costs what it says, unless it is counted for another unit than its own.
    if len(gaussian) > 1 or any(each not in spends for each in gaussian):
        converted = epsilon_of(noise.rho, _conversion_delta(gaussian))
        epsilon = max(epsilon, to_digits(converted, 4, ROUND_UP))
    return Loss(plain_epsilon + epsilon, plain_delta + delta, noise, plain_epsilon, plain_delta)


def _for_one_review(spend: Spend) -> Spend:
    """To a release per author, one more review replaces its author: a removal and an addition."""
    if spend.unit == "review":
        return spend
    if spend.noise is not None:
        doubled = Budget(4 * spend.noise.rho, 2 * spend.noise.selection_delta)
        return Spend("review", spend.epsilon, 2 * spend.delta, doubled)
    factor = math.ceil(1 + math.exp(min(float(spend.epsilon), 700)) * (1 + 1e-12))
    return Spend("review", 2 * spend.epsilon, min(factor * spend.delta, Fraction(1)))


def _conversion_delta(spends: Sequence[Spend]) -> float:
    """The δ at which the summed ρ is turned into ε. Any value up to half the summed δ is valid.

    A small release lends only a part of its half, or else adding it would lower the total ε.
    The largest lends at least the δ that its own ε was converted at.
    """
    noises = [(float(each.delta), each.noise) for each in spends if each.noise is not None]
    delta_of_largest, largest = max(noises, key=lambda pair: pair[1].rho)
    lent = math.fsum(delta / 2 * noise.rho / largest.rho for delta, noise in noises)
    lent = max(lent, delta_of_largest - largest.selection_delta)
    half = math.fsum(delta for delta, _ in noises) / 2
    return min(lent, half, 0.5)  # A δ of 1 has no ε, and no budget allows it.


def largest_next_epsilon(
    spends: Sequence[Spend], per_review: bool, budget: Fraction, unit: str, delta: float
) -> Fraction:
    """An ε that one more release can have at this δ, whatever its parts, within an ε budget."""
    spent = composed(spends, per_review)
    if spent.epsilon >= budget:
        return Fraction(0)
    ceiling = budget - spent.plain_epsilon
    if spent.noise.rho == 0 and (unit == "review") == per_review:
        return ceiling

    # A release that selects words lends the least δ to the total, and one that selects none
    # has the most ρ for its ε. The answer allows for both.
    def fits(rho: float) -> bool:
        trial = Spend(unit, Fraction(0), exact(delta), Budget(rho, delta / 2))
        return composed([*spends, trial], per_review).epsilon <= budget

    low, high = _LEAST_RHO, _MOST_RHO
    for _ in range(_SEARCH_STEPS):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if fits(middle) else (low, middle)
    if low == _LEAST_RHO:
        return Fraction(0)
    return min(to_digits(epsilon_of(low, delta), 3, ROUND_DOWN), ceiling)
