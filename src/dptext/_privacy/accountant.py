"""The only way to noise. It hands out shares of a budget, and records each draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from dptext._privacy.budget import Budget
from dptext._privacy.noise import GRAIN, GaussianNoise
from dptext._privacy.noisy import Noisy

# Every statistic is scaled so that one unit moves it by at most 1 in L2 norm. The excess covers
# rounding: in the classifier's sums, and of up to two million of its values to the noise's grid.
SENSITIVITY = 1 + 1e-4


@dataclass(frozen=True)
class Charge:
    part: str
    statistic: str
    scale: float = math.inf
    selection_delta: float = 0.0

    @property
    def rho(self) -> float:
        return (SENSITIVITY / self.scale) ** 2 / 2 if self.scale else math.inf


class Accountant:
    def __init__(self, budget: Budget, noise: GaussianNoise) -> None:
        self.budget, self.noise = budget, noise
        self.charges: list[Charge] = []
        self._whole = Allowance(self, "", budget.rho)
        self._has_selected = False

    def allowances(self, weights: dict[str, float]) -> dict[str, "Allowance"]:
        """The whole budget, divided among named parts. It can be handed out once."""
        shares = self._whole.split(*weights.values())
        return {
            part: Allowance(self, part, share.rho)
            for part, share in zip(weights, shares, strict=True)
        }

    def take_selection_delta(self, part: str) -> float:
        if self._has_selected or not self.budget.selection_delta:
            raise RuntimeError("the budget has no δ left for selecting words")
        self._has_selected = True
        self.charges.append(Charge(part, "threshold", selection_delta=self.budget.selection_delta))
        return self.budget.selection_delta

    def spent(self, part: str | None = None) -> Budget:
        """What the recorded draws cost: those of one part, or all."""
        charges = [charge for charge in self.charges if part in (None, charge.part)]
        return Budget(
            math.fsum(charge.rho for charge in charges),
            math.fsum(charge.selection_delta for charge in charges),
        )


class Allowance:
    """A share of ρ. It is either split or spent, once, so the shares cannot exceed the whole."""

    def __init__(self, accountant: Accountant, part: str, rho: float) -> None:
        self._accountant, self._part, self.rho = accountant, part, rho
        self._is_used = False

    @property
    def scale(self) -> float:
        """Of the noise, if all of this goes to one draw. Rounded up, past errors in the shares."""
        return SENSITIVITY / math.sqrt(2 * self.rho) * (1 + 1e-9)

    def _use(self) -> None:
        if self._is_used:
            raise RuntimeError("an allowance can be used only once")
        self._is_used = True

    def split(self, *weights: float) -> list["Allowance"]:
        if not all(0 < weight < math.inf for weight in weights):
            raise ValueError("weights must be positive")
        self._use()
        total = math.fsum(weights)
        return [Allowance(self._accountant, self._part, self.rho * (w / total)) for w in weights]

    def joined(self, others: Sequence["Allowance"]) -> "Allowance":
        """One allowance in place of this and some others, none of which has been used."""
        for allowance in (self, *others):
            allowance._use()
        rho = math.fsum(allowance.rho for allowance in (self, *others))
        return Allowance(self._accountant, self._part, rho)

    def gaussian(self, statistic: str, values: np.ndarray) -> Noisy:
        """Spend all of this on values that one unit moves by at most 1 in L2 norm."""
        self._use()
        scale = self.scale
        self._accountant.charges.append(Charge(self._part, statistic, scale))
        return Noisy(self._accountant.noise.gaussian(values, scale) if scale else values, scale)

    def thresholds(
        self, scales: Sequence[float], chances: Sequence[float], words: int
    ) -> list[float]:
        """Spend the selection δ: see `thresholds`."""
        return thresholds(scales, chances, words, self._accountant.take_selection_delta(self._part))


def thresholds(
    scales: Sequence[float], chances: Sequence[float], words: int, delta: float
) -> list[float]:
    """A level for each noise scale. Except with probability δ, no value of at most 1 passes any.

    There are up to `words` such values, and `chances` divides δ among the levels.
    """
    tails = delta * np.divide(chances, sum(chances)) / words
    # Noise on a grid is no larger than continuous noise plus one step of the grid.
    return list(1 + 2 * GRAIN - np.multiply(scales, ndtri(tails)))


def sole_allowance(budget: Budget, noise: GaussianNoise) -> Allowance:
    """For the study, where one mechanism at a time has the whole budget."""
    return Accountant(budget, noise).allowances({"all": 1})["all"]
