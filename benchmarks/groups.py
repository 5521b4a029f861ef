"""Series, planted differences, false marks and the time that groups take, on made-up reviews.

Usage: python benchmarks/groups.py
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import dptext
from simulation import DRAWS, forecast_of, made_up, show

REVIEWS, EPSILON, DATASETS = 20_000, 3, 5
BY = ["店舗=渋谷,新宿,池袋,横浜", "投稿日=month:2026-01..2026-12"]
PARTS = ["counts", "phrases", "pairs", "aspects", "mean", "groups", "classifier"]
SETTINGS = {"parts": PARTS, "groups": BY, "aspects": "hotel", "mean": "rating=1..5"}


def marked(incident: float) -> list[pd.DataFrame]:
    """The differences of releases of several datasets, whose branches are otherwise alike."""
    tables = []
    for seed in range(DATASETS):
        reviews = made_up("hotel", REVIEWS, seed, incident=incident, alike=True)
        columns = {"group:店舗": reviews["店舗"], "date:投稿日": pd.to_datetime(reviews["投稿日"])}
        reviews = reviews.assign(value=reviews["rating"].astype(float), **columns)
        forecast = forecast_of(reviews, (EPSILON,), SETTINGS, leaving=("phrases", "pairs"))
        tables += [
            forecast.simulated(EPSILON, draw + 100 * seed)[0].tables["differences"]
            for draw in range(DRAWS)
        ]
    return tables


def differences() -> None:
    found = [
        set(table.query("subject == '工事' and direction == 'higher'")["group"])
        for table in marked(0.2)
    ]
    shares = {
        "planted: its branch is marked": np.mean(["池袋" in groups for groups in found]),
        "planted: its month is marked": np.mean(["2026-07" in groups for groups in found]),
        "none planted: anything is marked": np.mean([not table.empty for table in marked(0)]),
    }
    show(f"Shares of {DATASETS * DRAWS} releases at ε = {EPSILON}", pd.Series(shares))


def costs(folder: Path) -> None:
    rng, reviews = np.random.default_rng(0), made_up("hotel", REVIEWS, 0)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(730, size=REVIEWS), "D")
    reviews.assign(店舗=rng.integers(50, size=REVIEWS), 投稿日=days).to_csv(
        folder / "a.csv", index=False
    )

    def release(name: str, *flags: object) -> tuple[float, float]:
        places = "--ledger", folder / f"{name}.json", "--out", folder / name
        run = dptext("release", folder / "a.csv", "--budget", 6, "--ignore-author", *places, *flags)
        label = json.loads((folder / name / "privacy.json").read_bytes())
        return run.seconds, label["split"]["counts"]["noise_scales"]["counts"][0]

    series = "--epsilon", 6, "--series", "s", "--editions", 12, "--edition", "2026-04"
    monthly = release("monthly", "--epsilon", 0.5)[1]  # First, so that no timed run starts cold.
    seconds, single = release("single", "--epsilon", 6)
    by = "--by", f"店舗={','.join(map(str, range(50)))}", "--by", "投稿日=month:2025-01..2026-12"
    ratios = {
        "noise: an edition of 12 at ε = 6, over a release at 0.5": release("shared", *series)[1]
        / monthly,
        "noise: a disjoint edition, over a release at 6": release(
            "disjoint", *series, "--period-column", "投稿日"
        )[1]
        / single,
        "time: 50 groups and 24 months, over none": release("grouped", "--epsilon", 6, *by)[0]
        / seconds,
    }
    show("Ratios", pd.Series(ratios))


if __name__ == "__main__":
    differences()
    with tempfile.TemporaryDirectory() as scratch:
        costs(Path(scratch))
