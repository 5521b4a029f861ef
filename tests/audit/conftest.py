import numpy as np
import pandas as pd
import pytest

from dptext._audit.settings import AuditSettings
from dptext._audit.tables import audit_tables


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


def _regulars(count, rng):
    """People with 1 to 40 rows each, which differ in two columns only."""
    table = _people(count, rng).assign(author=[f"u{n:x}" for n in rng.integers(2**40, size=count)])
    table = table.loc[table.index.repeat(np.minimum(rng.zipf(2, count), 40))]
    visits, jobs = rng.poisson(3, len(table)), rng.choice(["clerk", "nurse"], len(table))
    return table.assign(visits=visits.astype(str), job=jobs).reset_index(drop=True)


@pytest.fixture(scope="session")
def people():
    return _people


@pytest.fixture(scope="session")
def binary():
    return _binary


@pytest.fixture(scope="session")
def regulars():
    return _regulars


@pytest.fixture(scope="session")
def audited():
    def audited(*tables, effort=None, **options):
        texts = (table.astype(str).fillna("") for table in tables)
        return audit_tables(*texts, AuditSettings(**options), effort)

    return audited


@pytest.fixture(scope="session")
def audit(audited):
    """The audit's table, by measure."""
    return lambda *tables, **options: audited(*tables, **options).measures.set_index("measure")
