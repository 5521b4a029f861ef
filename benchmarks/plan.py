"""How often real releases fall within the plan's ranges, and how long the plan takes.

Usage: python benchmarks/plan.py

The releases use OpenDP's noise, and their classifiers are tested on newly made reviews.
"""

import tempfile
from pathlib import Path

import pandas as pd
from measure import dptext as command
from simulation import forecast_of, made_up, show

import dptext
from dptext._measure.metrics import metrics
from dptext._tables import read_csv

EPSILONS, RELEASES = (1.0, 3.0), 5


def coverage(folder: Path, kind: str, size: int) -> dict[str, float]:
    reviews, unseen = made_up(kind, size, 0), made_up(kind, 2000, 1)
    file, flags = folder / f"{kind}.csv", ["--aspects", kind]
    reviews.to_csv(file, index=False)
    planning = command("plan", file, "--out", folder / "plan", *flags).seconds
    plan = read_csv(folder / "plan/plan.csv").fillna({"label": ""})
    truth = forecast_of(dptext.read_reviews(file), (), {"aspects": kind})
    values, seconds = [], []
    for epsilon in EPSILONS:
        for number in range(RELEASES):
            out = folder / f"{kind}-{epsilon}-{number}"
            spend = "--epsilon", epsilon, "--budget", epsilon, "--ledger", f"{out}.json"
            seconds.append(command("release", file, "--out", out, *spend, *flags).seconds)
            tables = dptext.load(out).tables
            scores = dptext.predict(out, unseen["text"])["score"].to_numpy()
            auc = metrics(unseen["label"].eq("positive").to_numpy(), scores)["auc"]
            values += [(epsilon, *value) for value in [*truth.quality(tables), ("auc", "", auc)]]
    measured = pd.DataFrame(values, columns=["epsilon", "measure", "label", "value"])
    both = measured.merge(plan, "left")  # A measure that the plan lacks counts as missed.
    covered = both["value"].round(4).between(both["low"], both["high"])
    return {
        **covered.groupby(both["measure"]).mean(),
        "all measures": covered.mean(),
        "time over a release's": planning / pd.Series(seconds).median(),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {"product": 6000, "hotel": 20_000}
        results = {
            f"{size} {kind}": coverage(Path(scratch), kind, size) for kind, size in sizes.items()
        }
    show("Share of releases within the plan's range", pd.DataFrame(results))
