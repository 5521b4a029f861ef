import numpy as np
import pandas as pd
import pytest


def _people(rows, rng):
    """Correlated numbers and categories, with gaps."""
    age = rng.integers(18, 90, rows)
    income = np.round(rng.lognormal(10 + age / 100, 0.6), 0)
    table = pd.DataFrame(
        {
            "age": age,
            "income": np.where(rng.random(rows) < 0.1, "", income.astype(str)),
            "height": rng.normal(165, 9, rows).round(1),
            "visits": rng.poisson(3, rows),
            "sex": rng.choice(["f", "m"], rows),
            "region": rng.choice([f"r{n}" for n in range(12)], rows),
            "job": rng.choice(["clerk", "nurse", "driver", "NA", ""], rows),
            "illness": np.where(age + rng.normal(0, 15, rows) > 60, "heart", "no"),
        }
    )
    return table.astype(str)


def _binary(rows, rng, rates=0.15):
    """Twenty sparse columns, on which nearly every distance ties."""
    return pd.DataFrame((rng.random((rows, 20)) < rates) * 1).add_prefix("w").astype(str)


@pytest.fixture(scope="session")
def people():
    return _people


@pytest.fixture(scope="session")
def binary():
    return _binary
