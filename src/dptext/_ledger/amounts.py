"""Amounts of ε and δ, kept exactly as the decimals that the user typed."""

import math
from decimal import Context, Decimal
from fractions import Fraction

DEFAULT_DELTA_BUDGET = 1e-5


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
