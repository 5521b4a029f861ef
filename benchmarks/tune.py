"""Check vector_logistic's constants on Jalan sentences that the study does not use.

Usage: python benchmarks/tune.py JALAN_FOLDER [CONSTANT ...]

Each constant is halved and doubled in turn. Sentences are model-labelled, and ρ is scaled up so
that the ratio of signal to noise is that of the study's larger training split.

The constants were chosen on these 15,100 sentences, never on a test split, as were those for
selecting and counting words (words.py --tuning). Many of them paraphrase study sentences, so they
are the same kind of text. The made-up hotel and product reviews are the check on other kinds.
"""

import sys
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
from simulation import Jalan, show

from dptext._measure.leaning import starting_weights
from dptext._parts.classifier import classifier_quality, features_of, targets_of
from dptext._privacy.accountant import sole_allowance
from dptext._privacy.budget import Budget
from dptext._privacy.logistic import Schedule, private_logistic
from dptext._privacy.noise import SeededNoise
from dptext._study.published import REVIEWS

EPSILONS = (0.03, 0.1, 0.3, 1, 10)
REPETITIONS = 4


def candidates(names: list[str]) -> dict[str, Schedule]:
    default = Schedule()
    schedules = {"default": default}
    for name in names or [field.name for field in fields(Schedule)]:
        value = getattr(default, name)
        for factor in (0.5, 2):
            changed = 1 - (1 - value) * factor if name == "momentum" else value * factor
            schedules[f"{name} = {changed:g}"] = replace(default, **{name: changed})
    return schedules


def main(folder: Path, names: list[str]) -> None:
    forecast = Jalan(folder, tuning=True).forecast((), parts=["classifier"])
    corpus, results = forecast.corpus, []
    boost = (REVIEWS / corpus.n_units) ** 2
    budgets = [Budget(Budget.within(each, 1e-6, selects=False).rho * boost) for each in EPSILONS]
    for seed in range(REPETITIONS):
        units = np.random.default_rng(seed).permutation(corpus.n_units)
        test, train = map(corpus.of_units, np.split(units, [len(units) // 5]))
        features, held_out = (features_of(side, np.float32) for side in (train, test))
        for name, schedule in candidates(names).items():
            for wanted, classes in (("auc", "two"), ("macro_f1", "all")):
                settings = forecast.recipe.settings.model_copy(update={"classes": classes})
                recipe = replace(forecast.recipe, settings=settings)
                allowances = [sole_allowance(budget, SeededNoise(seed)) for budget in budgets]
                targets = targets_of(train.labels, recipe)
                start = starting_weights(recipe.labels, 0 if classes == "two" else None)
                models = private_logistic(
                    features, targets, train.units, allowances, schedule, start
                )
                for epsilon, model in zip(EPSILONS, models, strict=True):
                    scores = held_out.times(model.weights) + model.intercepts
                    found = {
                        key: value
                        for key, _, value in classifier_quality(test.labels, scores, recipe)
                    }
                    results.append((wanted, name, epsilon, found[wanted]))
    table = pd.DataFrame(results, columns=["measure", "schedule", "ε", "value"])
    show("Means", table.pivot_table("value", ["measure", "schedule"], "ε", sort=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
