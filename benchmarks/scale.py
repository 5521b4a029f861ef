"""Made-up reviews, few and many: the study's growth, and releases against others' time."""

import math
import os
import pkgutil
import shutil
import statistics
import subprocess
import sys
import time
import timeit
from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd
import yaml
from measure import ROOT, Run, dptext, made_up, older_python, python, run_sections, show, stages
from threadpoolctl import threadpool_limits

from dptext._input.settings import DEFAULT_LABELS
from dptext._study.models.catalogue import BUILT_IN_NAMES, find_model
from dptext._study.models.split import split_rows
from dptext._study.rows import read_rows

# A cell costs the same on any grid, so a small one shows the growth.
SMALL_GRID = {
    "methods": ["article", "corrected"],
    "counts": {"epsilons": [0.1, 1, 10], "repetitions": 2},
    "classification": {"epsilons": [0.1, 1, 10], "repetitions": 2},
    "attack": {"epsilons": [1], "trials": 100},
    "synthetic": {"epsilons": [1], "repetitions": 1},
    "shards": {"fits": 1},
}
SPENDING = {"epsilon": 1, "budget": 2, "ledger": "ledger.json"}


def reviews(scratch: Path, count: int) -> Path:
    return made_up("hotel", scratch / f"{count}.csv", count)


def single_fits(results: Path) -> pd.Series:
    """CPU milliseconds for one fit of each corrected model."""
    bounds = {"max_per_review": 5, "unit": "auto", "max_words_per_author": 5}
    settings = {"method": "corrected", "labels": DEFAULT_LABELS, **bounds}
    rows = read_rows(results / "private/keywords.parquet", settings)
    split, times = split_rows(rows, "positive", 0.2, 1e-6, 0, 0), {}
    for name in BUILT_IN_NAMES:
        if (entry := find_model("corrected", name, None)).neighbours:
            fit = pkgutil.resolve_name(entry.fitter)(split)
            for epsilon in (0.1, 1, 10, math.inf):
                timer = timeit.Timer(partial(fit, epsilon, 0), timer=time.process_time)
                times[name, epsilon] = 1000 * statistics.median(timer.repeat(9, 1))
    return pd.Series(times)


def growth(scratch: Path, options: Namespace) -> None:
    """each stage of the study on ten times the data, and what appending tags"""
    config, size = scratch / "growth.yaml", options.study
    release = SPENDING | {"ledger": str(scratch / "ledger.json")}
    settings = SMALL_GRID | {"keywords": {"tagger": options.tagger}, "release": release}
    config.write_text(yaml.safe_dump(settings))
    flags = "--out", scratch, "--configfile", config, "-j", 2
    tables, fits = {}, {}
    for name, count in (("small", size // 10), ("large", size)):
        file = made_up("hotel", scratch / f"{name}.csv", count)
        print(f"{count:,} reviews: {dptext('run', file, *flags)}", flush=True)
        tables[name] = stages(scratch / name)[["cpu_s", "peak_mb"]]
        with threadpool_limits(1):
            fits[name] = single_fits(scratch / name)
    table = pd.concat(tables, axis=1)
    table["growth", "cpu_s"] = table["large", "cpu_s"] / table["small", "cpu_s"]
    show("Stages", table)
    show("One fit, CPU ms", pd.DataFrame(fits).eval("growth = large / small"))

    blocks = scratch / "large/private/tokens"
    before = set(blocks.glob("*.parquet"))
    added = made_up("hotel", scratch / "added.csv", size // 100, seed=2)
    with file.open("ab") as stream:
        stream.write(added.read_bytes().split(b"\n", 1)[1])
    edition = dptext("run", file, "release", *flags)
    tagged = sum(len(pd.read_parquet(path)) for path in set(blocks.glob("*.parquet")) - before)
    print(f"With {size // 100:,} reviews more, the target `release` tagged {tagged:,}: {edition}")
    show("Its stages", stages(scratch / "large").filter(regex="release|bundle", axis=0))


def released(file: Path, name: str, *flags: str, **where: Path) -> Run:
    folder = file.with_name(f"{name}-{file.stem}")
    spending = "--epsilon", 1, "--budget", 1, "--ledger", folder / "ledger.json"
    flags = (*flags, "--tagger", "dictionary")
    return dptext("release", file, *spending, "--out", folder / "bundle", *flags, **where)


def survey_cpu_seconds(scratch: Path, questions: int, groups: int, themes: int) -> float:
    """Release a made-up survey of 5,000 rows, with a bank of its own."""
    rows, examples_of_a_theme = 5000, 20
    name = f"survey-{questions}-{groups}-{themes}"
    file, bank = scratch / f"{name}.csv", scratch / f"{name}.yaml"
    texts = pd.read_csv(reviews(scratch, 110_000))["text"].drop_duplicates()

    answers = {f"q{n}": texts.iloc[n * rows : (n + 1) * rows].tolist() for n in range(questions)}
    shops = [f"s{n}" for n in range(groups)]
    shop_of_row = [shops[row % groups] for row in range(rows)]
    pd.DataFrame(answers | {"shop": shop_of_row}).to_csv(file, index=False)

    # A bank refuses long examples.
    examples = texts[texts.str.len() < 50].tail(themes * examples_of_a_theme).to_numpy()
    entries = [
        {"title": f"t{n}", "stance": "complaint", "examples": own.tolist()}
        for n, own in enumerate(examples.reshape(themes, examples_of_a_theme))
    ]
    bank.write_text(yaml.safe_dump({"themes": entries}))

    flags = [f"--text-column={question}" for question in answers]
    flags += [f"--by=shop={','.join(shops)}", f"--themes={bank}", "--no-labels", "--ignore-author"]
    return released(file, "widths", *flags).cpu_seconds


def widths(scratch: Path, options: Namespace) -> None:
    """a release of a survey with ten times the questions, groups or themes"""
    narrow = {"questions": 2, "groups": 5, "themes": 10}
    narrow_seconds = survey_cpu_seconds(scratch, **narrow)
    print(f"{narrow}: {narrow_seconds:.1f} CPU s, start-up included")
    for name, number in narrow.items():
        wide = narrow | {name: 10 * number}
        growth = survey_cpu_seconds(scratch, **wide) / narrow_seconds
        print(f"{wide[name]} {name}: {growth:.1f} times that")


def ordinary(scratch: Path, options: Namespace) -> None:
    """everyday releases and a plan, against the older commit's, taking turns"""
    long, short = (made_up("product", scratch / f"long{n}.csv", n) for n in (6000, 200))
    pythons = {options.against: older_python(options.against, scratch), "now": sys.executable}
    times = []
    for turn, (side, executable) in product(range(5), pythons.items()):
        out = scratch / f"ordinary-{side == 'now'}-{turn}"
        spending = "--epsilon", 3, "--budget", 3, "--out", out / "bundle", "--ledger"
        commands = {
            "release of 6,000": ("release", long, *spending, out / "long.json"),
            "release of 200": ("release", short, *spending, out / "short.json"),
            "plan of 6,000": ("plan", long, "--out", out / "plan"),
        }
        for name, command in commands.items():
            run = dptext(*command, executable=executable)
            times.append((name, side, run.seconds, run.cpu_seconds, run.peak_mb))
            shutil.rmtree(out)
    table = pd.DataFrame(times, columns=["work", "side", "seconds", "cpu_s", "peak_mb"])
    medians = table.groupby(["work", "side"]).median().unstack()
    show("Medians of five", medians)
    ratios = medians["seconds", options.against] / medians["seconds", "now"]
    print(f"\nTimes as fast\n{ratios.round(2).to_string()}")


def release(scratch: Path, options: Namespace) -> None:
    """a default release on `dictionary`, against the older commit's"""
    file = reviews(scratch, options.release)
    old = released(file, "old", executable=older_python(options.against, scratch))
    new = released(file, "new")
    print(f"{options.release:,} reviews\n{options.against}: {old}\nnow: {new}")
    print(f"{new.seconds / old.seconds:.2f} times as long")


def huge(scratch: Path, options: Namespace) -> None:
    """the same release on the largest file"""
    print(f"{options.huge:,} reviews: {released(reviews(scratch, options.huge), 'huge')}")


def peer(scratch: Path, options: Namespace) -> None:
    """from a file to private word counts, against SudachiPy feeding PipelineDP"""
    install = [os.environ.get("UV", "uv"), "sync", "--locked", "--inexact", "--group", "benchmark"]
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": sys.prefix}
    subprocess.run([*install, "--quiet"], cwd=ROOT, env=environment, check=True)
    file = reviews(scratch, options.peer)
    theirs, ours = (
        python(ROOT / "benchmarks/peer.py", file),
        released(file, "peer", "--parts=counts"),
    )
    print(f"{options.peer:,} reviews\npeer: {theirs}; {theirs.printed.strip()}\ndptext: {ours}")
    print(f"{theirs.seconds / ours.seconds:.2f} times as fast")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    sizes = {"study": 400_000, "release": 1_000_000, "huge": 5_000_000, "peer": 400_000}
    for name, size in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=size, help=f"reviews (default: {size})")
    parser.add_argument("--tagger", default="dictionary", help="of the study")
    run_sections(parser, growth, widths, ordinary, release, huge, peer)
