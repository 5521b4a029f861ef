"""A privacy budget in zCDP, and its conversion to and from (ε, δ), which OpenDP does."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

# OpenDP's conversion overflows not far above this. Spending less than allowed is always safe.
_LARGEST_EPSILON = 1000.0
_LARGEST_CONVERTED_RHO = 1000.0
# A guarantee is called weak if it lets an even-odds guess be right more often than this.
WEAK_GUESS = 0.9


@dataclass(frozen=True)
class Budget:
    """ρ-zCDP, except with probability `selection_delta` that a word of one unit is selected."""

    rho: float
    selection_delta: float = 0.0

    @classmethod
    def within(cls, epsilon: float, delta: float, *, selects: bool) -> "Budget":
        """The largest budget that is (ε, δ)-DP. An infinite ε means no noise."""
        selection_delta = delta / 2 if selects else 0.0
        if math.isinf(epsilon):
            return cls(math.inf, selection_delta)
        rho = _largest_rho(min(epsilon, _LARGEST_EPSILON), delta - selection_delta)
        return cls(rho, selection_delta)

    def __truediv__(self, parts: int) -> "Budget":
        return Budget(self.rho / parts, self.selection_delta / parts)


def best_guess(budget: Budget, plain_epsilon: float = 0, plain_delta: float = 0) -> float:
    """How often, at most, an even-odds guess at whether one unit is in the data can be right.

    The guesser sees results that cost `budget`, and any others of which only an (ε, δ) is known.
    docs/ledger.md has the argument.
    """
    pinsker = math.sqrt(budget.rho / 2)
    bretagnolle_huber = math.sqrt(-math.expm1(-budget.rho))
    # Each factor is a chance that the results are the same with and without the unit.
    alike = (1 - min(pinsker, bretagnolle_huber)) * (1 - budget.selection_delta)
    alike *= (1 - math.tanh(plain_epsilon / 2)) * (1 - plain_delta)
    return 1 - max(alike, 0) / 2


def guess_percentage(chance: float) -> str:
    """A result of `best_guess` for people, rounded up so that it stays a bound."""
    return f"{math.ceil(chance * 10_000) / 100:g}%"


@cache
def epsilon_of(rho: float, delta: float) -> float:
    """The ε at which ρ-zCDP is (ε, δ)-DP."""
    if rho > _LARGEST_CONVERTED_RHO:  # Bun and Steinke's looser conversion cannot overflow.
        return rho + 2 * math.sqrt(-rho * math.log(delta))

    from opendp import combinators

    from dptext._privacy.noise import gaussian_measurement

    converted = combinators.make_zCDP_to_approxDP(gaussian_measurement(1.0))
    return float(converted.map(math.sqrt(2 * rho)).epsilon(delta))


@cache
def _largest_rho(epsilon: float, delta: float) -> float:
    # Canonne, Kamath and Steinke's conversion, solved for ρ at many orders, saves a search.
    excess = np.geomspace(1e-2, 1e13, 20_000)
    orders = 1 + excess
    slack = np.log1p(1 / excess) + np.log(delta * orders) / excess
    rho, step = float(np.max((epsilon + slack) / orders)), 1e-9
    while epsilon_of(rho, delta) > epsilon:
        rho, step = rho / (1 + step), 10 * step
    return rho
