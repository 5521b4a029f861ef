"""Amounts of ε and δ, kept exactly as the decimals that the user typed."""

import math
import sys
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Real

from dptext._errors import DptextError

DEFAULT_DELTA_BUDGET = 1e-5


def validate(
    epsilon: float, delta: float, budget: float | None, delta_budget: float | None
) -> None:
    """Refuse amounts that give no guarantee. Touches no file."""
    _require_positive("ε (epsilon)", epsilon)
    _require_probability("δ (delta)", delta)
    validate_budgets(budget, delta_budget)


def validate_budgets(budget: float | None, delta_budget: float | None) -> None:
    if budget is not None:
        _require_positive("The budget", budget)
    if delta_budget is not None:
        _require_probability("The δ (delta) budget", delta_budget)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _require_positive(what: str, value: float) -> None:
    if not (_is_number(value) and 0 < value <= sys.float_info.max):
        raise DptextError(f"{what} must be a finite number above 0, such as 1; got {value!r}.")


def _require_probability(what: str, value: float) -> None:
    if not (_is_number(value) and 0 < value < 1):
        raise DptextError(f"{what} must be above 0 and below 1, such as 1e-6; got {value!r}.")


def text(amount: float) -> str:
    """The shortest decimal that reads back as `amount`."""
    return repr(float(amount)).removesuffix(".0")


def exact(amount: float) -> Fraction:
    """0.1 as one tenth, not as the binary number nearest to it."""
    return Fraction(text(amount))


def to_digits(amount: float, digits: int, rounding: str) -> Fraction:
    """`amount` with this many significant digits, in a direction such as `decimal.ROUND_UP`."""
    return Fraction(Context(digits, rounding).plus(Decimal(text(amount))))


def rounded_up(amount: Fraction) -> float:
    """For what is spent, which must never be understated."""
    nearest = float(amount)
    return nearest if exact(nearest) >= amount else math.nextafter(nearest, math.inf)


def remaining(budget: Fraction, spent: Fraction) -> float:
    """What is left, rounded down so that a request for exactly this much fits."""
    left = max(budget - spent, Fraction(0))
    nearest = float(left)
    return nearest if exact(nearest) <= left else math.nextafter(nearest, 0)
