"""Every game at every stated ε."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from dptext._measure.games import Game
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget, epsilon_of
from dptext._privacy.noise import SeededNoise
from dptext._progress import progress
from dptext._seeds import derive_seed
from dptext._study.attack.bound import CONFIDENCE, epsilon_lower_bound, mu_lower_bound
from dptext._study.attack.games import GAMES


class ScaledNoise(SeededNoise):
    """With a factor below 1, the deliberate bug that the attack has to find."""

    def __init__(self, seed: int, factor: float) -> None:
        super().__init__(seed)
        self._factor = factor

    def gaussian(self, values: np.ndarray, scale: float) -> np.ndarray:
        return super().gaussian(values, scale * self._factor)


def _scores(
    game: Game, claim: Budget, trials: int, noise: ScaledNoise
) -> tuple[np.ndarray, np.ndarray]:
    """The attacker's scores for units that are planted, and for units that are not."""
    planted = np.arange(game.units) % 2 == 0
    runs, budget = [game.build(mask, claim) for mask in (planted, ~planted)], claim
    direction = np.ones((game.units, 1))
    if game.statistic:
        # The attacked draws get the whole of the claim, so that the part's others hide nothing.
        rehearsal = Accountant(claim, ScaledNoise(0, 0))
        runs[0](rehearsal)
        # A draw that holds two statistics has both names, as in `selection+counts`.
        share = sum(
            charge.rho
            for charge in rehearsal.charges
            if game.statistic in charge.statistic.split("+")
        )
        budget = Budget(claim.rho**2 / share, claim.selection_delta)
        first, second = (run(Accountant(budget, ScaledNoise(0, 0))) * 1.0 for run in runs)
        if first.shape[1] > 1:  # Look where a planted unit moves the outputs.
            direction = np.where(planted[:, None], first - second, second - first)
    with_planted, without = [], []
    for _ in range(math.ceil(trials / game.units)):
        first, second = ((run(Accountant(budget, noise)) * direction).sum(axis=1) for run in runs)
        with_planted.append(np.where(planted, first, second))
        without.append(np.where(planted, second, first))
    return np.concatenate(with_planted)[:trials], np.concatenate(without)[:trials]


def attack(name: str, epsilon: float, delta: float, trials: int, seed: int) -> dict:
    game, claim = GAMES[name], Budget.within(epsilon, delta, selects=True)
    trials = max(trials // game.cost, 100)
    noise = ScaledNoise(derive_seed(seed, "attack", name, epsilon), game.noise_factor)
    scores = _scores(game, claim, trials, noise)
    if game.statistic:
        mu = mu_lower_bound(*scores)
        bound = epsilon_of(mu**2 / 2, delta - claim.selection_delta) if mu else 0.0
    else:
        mu, bound = math.nan, epsilon_lower_bound(*scores, delta)
    return {
        "mechanism": name,
        "epsilon": epsilon,
        "lower_bound": bound,
        "verdict": "exceeds" if bound > epsilon else "within",
        "meant_to_be": "faulty" if game.noise_factor < 1 or name.startswith("article") else "sound",
        "delta": delta,
        "trials": trials,
        "confidence": CONFIDENCE,
        "mu": math.sqrt(2 * claim.rho) if game.statistic else math.nan,
        "mu_lower_bound": mu,
    }


def attack_table(epsilons: Sequence[float], delta: float, trials: int, seed: int) -> pd.DataFrame:
    cells = progress(list(product(GAMES, epsilons)), "Attacking the mechanisms")
    return pd.DataFrame(attack(name, epsilon, delta, trials, seed) for name, epsilon in cells)
