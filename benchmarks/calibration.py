"""How often each kind of interval holds the truth, how wide it is, and how often chance is stated.

Usage: python benchmarks/calibration.py [FUKUI_SURVEY.csv] [--draws N] [--parts NAME ...]

The reviews and their truths are those of tests/calibration, which runs fewer draws.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from simulation import show

sys.path.append(str(Path(__file__).parents[1] / "tests" / "calibration"))

from trials import Releases, with_real_differences
from writers import WRITERS, fukui

EPSILONS = (1, 3)


def main(survey: Path | None, draws: int, parts: list[str] | None) -> pd.DataFrame:
    tables = {name: with_real_differences(writers.table()) for name, writers in WRITERS.items()}
    if survey:
        tables["Fukui"] = fukui(survey)
    found, false_alarms = [], {}
    for seed, (name, table) in enumerate(tables.items()):
        releases = Releases(table, parts=parts)
        found.append(releases.intervals(EPSILONS, draws, seed).assign(writers=name))
        stated = [releases.states_a_difference_at_random(3, (seed, draw)) for draw in range(draws)]
        false_alarms[name] = np.mean(stated)
    rows = pd.concat(found)
    rows = rows.assign(
        width=rows["high"] - rows["low"], error=(rows["value"] - rows["truth"]).abs()
    )
    for title, column in (("Coverage", "holds"), ("Width", "width"), ("Error", "error")):
        means = rows.pivot_table(column, "kind", "writers", sort=False)
        show(f"{title}: means of {draws} releases at each ε of {EPSILONS}", means)
    show("Releases that state a difference among random labels and groups", pd.Series(false_alarms))
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("survey", type=Path, nargs="?")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--parts", nargs="+", help="with aspects, groups and counts among them")
    main(**vars(parser.parse_args()))
