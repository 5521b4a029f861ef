"""How often the audit passes honest tables, and how often it catches leaks, at 600 rows a table.

    ./run python benchmarks/audit_rates.py [--seeds N] [--only KIND ...] [--file TABLE]

Prints `ok`/`inconclusive`/`risk` counts. `--file` measures a table of your own, which needs 1,800
rows of different people. Exits with 1 if honest tables of some kind pass less than 9 times in 10.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit.settings import AuditSettings
from dptext._audit.tables import audit_tables
from dptext._input.table import read_table

ROWS = 600
HONEST = ("fresh", "fitted")
SAMPLE = Path(__file__).parents[1] / "data/synthetic_reviews.csv"
Rng = np.random.Generator


def customers(rows: int, rng: Rng) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "mail": [f"p{number}@example.com" for number in range(rows)],
            "age": rng.integers(18, 91, rows),
            "income": rng.integers(200, 901, rows),
            "area": rng.choice([*"NSEW"], rows),
        }
    )


def patients(rows: int, rng: Rng) -> pd.DataFrame:
    """Columns that depend on each other, some of them wholly."""
    age, postcode = rng.integers(18, 90, rows), rng.integers(3000, size=rows)
    height = rng.normal(165, 9, rows)
    return pd.DataFrame(
        {
            "age": age,
            "age band": [f"{years // 10}0s band" for years in age],
            "height": height.round(1),
            "weight": (0.9 * height - 88 + rng.normal(0, 8, rows)).round(1),
            "visits": rng.poisson(3, rows),
            "town": [f"town{code // 30}" for code in postcode],
            "county": [f"county{code // 300}" for code in postcode],
            "illness": np.where(age + rng.normal(0, 15, rows) > 60, "heart", "none found"),
        }
    )


def survey(rows: int, rng: Rng) -> pd.DataFrame:
    """Few distinct rows, so that many match by chance."""
    sizes = {"age": 7, "sex": 2, "region": 9, "visits": 3, "answer": 5}
    return pd.DataFrame({name: rng.choice([*"abcdefghi"[:n]], rows) for name, n in sizes.items()})


def flags(rows: int, rng: Rng) -> pd.DataFrame:
    return pd.DataFrame(np.where(rng.random((rows, 20)) < 0.15, "y", "n")).add_prefix("flag")


def reviews(rows: int, rng: Rng) -> pd.DataFrame:
    sample = pd.read_csv(SAMPLE, dtype=str).drop_duplicates("author")
    return sample[["text", "rating", "label"]].sample(rows, random_state=rng)


def fitted(train: pd.DataFrame, fresh: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    """A Gaussian copula, with smoothed numbers. Ids and texts are new ones, from `fresh`."""
    columns = {}
    for name, cells in train.items():
        numbers = pd.to_numeric(cells, errors="coerce")
        if numbers.notna().all():
            columns[name] = numbers
        elif cells.nunique() <= 100 and cells.str.len().max() <= 30:
            columns[name] = cells
    scores = stats.norm.ppf(pd.DataFrame(columns).rank() / (len(train) + 1))
    covariance = np.atleast_2d(np.corrcoef(scores, rowvar=False))
    draws = stats.norm.cdf(rng.multivariate_normal(np.zeros(len(columns)), covariance, len(fresh)))
    table = fresh.copy()
    for (name, values), draw in zip(columns.items(), draws.T, strict=True):
        made = np.sort(values)[(draw * len(train)).astype(int)]
        if values.dtype.kind in "if" and values.nunique() > 20:
            made = made + rng.normal(0, values.std() / 4, len(made))
            made = made.round(1 if values.dtype.kind == "f" else 0)
        table[name] = made.astype(str)
    return table


def changed(rows: pd.DataFrame, fresh: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    """The rows with one cell each taken from someone else."""
    replaced = rng.integers(rows.shape[1], size=(len(rows), 1)) == np.arange(rows.shape[1])
    return rows.mask(replaced, fresh.to_numpy()[: len(rows)])


def synthetic_tables(
    train: pd.DataFrame, holdout: pd.DataFrame, fresh: pd.DataFrame, rng: Rng
) -> dict[str, pd.DataFrame]:
    everyone = pd.concat([train, holdout]).sample(frac=1, random_state=rng)
    five = everyone[:5]
    return {
        "fresh": fresh,
        "fitted": fitted(train, fresh, rng),
        "half of everyone": everyone[:ROWS],
        "a tenth": pd.concat([train[: ROWS // 10], fresh[ROWS // 10 :]]),
        "five": pd.concat([five, fresh[5:]]),
        "five changed": pd.concat([changed(five, fresh, rng), fresh[5:]]),
    }


def main() -> int:
    kinds = {kind.__name__: kind for kind in (customers, patients, survey, flags, reviews)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=kinds, default=list(kinds))
    parser.add_argument("--file", type=Path)
    arguments = parser.parse_args()
    kinds = {name: kinds[name] for name in arguments.only}
    if arguments.file:
        own = read_table(arguments.file)
        kinds = {arguments.file.name: lambda rows, rng: own.sample(rows, random_state=rng)}

    has_missed = False
    for kind, draw in kinds.items():
        verdicts: dict[str, Counter[str]] = {}
        for seed in range(arguments.seeds):
            rng = np.random.default_rng([ROWS, seed])
            people = draw(3 * ROWS, rng).astype(str).reset_index(drop=True)
            train, holdout, fresh = (people[part * ROWS :][:ROWS] for part in range(3))
            # Every other audit has a secret, and with it two more measures to pass.
            settings = AuditSettings(secret=train.columns[-1] if seed % 2 else None)
            for name, table in synthetic_tables(train, holdout, fresh, rng).items():
                if name not in HONEST and seed >= arguments.seeds / 2:
                    continue  # Half as many leaks, to save time.
                verdict = audit_tables(train, holdout, table, settings).decision.verdict
                verdicts.setdefault(name, Counter())[verdict] += 1
        counts = (f"{n} {c['ok']}/{c['inconclusive']}/{c['risk']}" for n, c in verdicts.items())
        print(f"{kind}: {', '.join(counts)}", flush=True)
        passes = sum(verdicts[name]["ok"] for name in HONEST)
        has_missed |= passes < 0.9 * len(HONEST) * arguments.seeds
    return 1 if has_missed else 0


if __name__ == "__main__":
    sys.exit(main())
