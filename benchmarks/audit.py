"""Wall time and peak memory of the audit on large tables, of which a tenth is copied.

    ./run python benchmarks/audit.py [--rows N]

Exits with 1 if a target is missed or the copy is not caught.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

TARGET_SECONDS = 120
TARGET_BYTES = 2e9
TABLES = ("train", "holdout", "synthetic")


def population(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Ten numeric and ten categorical columns, correlated, with 3% of the cells missing."""
    trait = rng.normal(size=(rows, 1))
    numbers = pd.DataFrame((trait + rng.normal(size=(rows, 10))).round(4)).add_prefix("number_")
    levels = np.array([2, 2, 3, 4, 5, 8, 12, 20, 47, 200])
    codes = (rng.integers(levels, size=(rows, 10)) + (trait > 0)) % levels
    categories = ("level " + pd.DataFrame(codes).astype(str)).add_prefix("category_")
    return numbers.join(categories).mask(rng.random((rows, 20)) < 0.03)


def write_tables(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    train, holdout = population(rows, rng), population(rows, rng)
    copies = train.sample(rows // 10, random_state=rng)
    synthetic = pd.concat([population(rows - len(copies), rng), copies])
    for name, table in zip(TABLES, (train, holdout, synthetic), strict=True):
        table.to_csv(folder / f"{name}.csv", index=False)


def measure(folder: Path) -> tuple[pd.DataFrame, float, int]:
    from dptext._audit.command import audit_files

    table = audit_files(
        *(folder / f"{name}.csv" for name in TABLES), folder / "audit", secret="category_4"
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return table, time.process_time(), peak * (1 if sys.platform == "darwin" else 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000, help="rows in each table")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder), rows)
        start = time.monotonic()
        # A process of its own, so that imports count and making the tables does not.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            table, cpu_seconds, peak = pool.submit(measure, Path(folder)).result()
        seconds = time.monotonic() - start

    print(table[["measure", "value", "excess", "verdict", "note"]].to_string(index=False))
    cost = f"{seconds:.0f} s, {cpu_seconds:.0f} CPU s, {peak / 1e9:.2f} GB"
    print(f"{rows:,} rows × 20 columns: {cost}")
    caught = "risk" in set(table.loc[table["measure"].isin(["dcr", "membership"]), "verdict"])
    return 0 if caught and seconds < TARGET_SECONDS and peak < TARGET_BYTES else 1


if __name__ == "__main__":
    sys.exit(main())
