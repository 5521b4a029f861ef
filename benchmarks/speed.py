"""The study from cold on 2 cores, against an older commit and against the article's procedure."""

import json
from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

import pandas as pd
from measure import (
    ONE_THREAD,
    Run,
    dptext,
    made_up,
    older_python,
    python,
    run_sections,
    show,
    stages,
)

HERE = Path(__file__).parent
# What `paper` computes from seeds alone. PyDP's counts cannot be seeded.
SEEDED_TABLES = ("labels", "true_counts", "faults", "classification", "summary")


@cache
def study(out: Path, *arguments: object, **where: Path) -> Run:
    return dptext("run", *arguments, "--out", out, "-j", 2, **where)


def settings(options: Namespace) -> list[object]:
    return ["--configfile", options.configfile] if options.configfile else []


def compare(out: Path, options: Namespace, dataset: str, *arguments: object) -> None:
    arguments = (*arguments, *settings(options))
    old = study(out / "old", *arguments, executable=older_python(options.against, out.parent))
    new = study(out / "new", *arguments)
    both = {options.against: stages(out / "old" / dataset), "now": stages(out / "new" / dataset)}
    show("Stages", pd.concat(both, axis=1))
    print(f"\n{options.against}: {old}\nnow: {new}")
    print(f"{old.seconds / new.seconds:.2f} times as fast; in CPU time, ", end="")
    print(f"{old.cpu_seconds / new.cpu_seconds:.2f} times")


def long(scratch: Path, options: Namespace) -> None:
    """the default study of long reviews"""
    file = made_up("product", scratch / "long.csv", options.reviews)
    compare(scratch / "long", options, "long", file)


def sample(scratch: Path, options: Namespace) -> None:
    """the default study of the sample, by both methods"""
    compare(scratch / "sample", options, "sample")


def jalan(scratch: Path, options: Namespace) -> None:
    """the whole study on the Jalan corpus"""
    compare(scratch / "jalan", options, "jalan", "--config", "dataset=jalan")


def paper(scratch: Path, options: Namespace) -> None:
    """the target `paper`, and whether its seeded tables are the same"""
    out = scratch / "paper"
    compare(out, options, "jalan", "paper")
    for name in SEEDED_TABLES:
        old, new = (
            out / side / f"jalan/study/article/tables/{name}.csv" for side in ("old", "new")
        )
        print(f"{name}.csv: {'the same' if old.read_bytes() == new.read_bytes() else 'DIFFERENT'}")


def plain(scratch: Path, options: Namespace) -> None:
    """`paper` against the article's procedure, written plainly"""
    out, sentences = scratch / "paper/new", options.sentences
    cold = study(out, "paper", *settings(options)).seconds
    idle = min(study.__wrapped__(out, "paper", *settings(options)).seconds for _ in range(3))
    show("The pipeline", stages(out / "jalan"))

    private = out / "jalan" / "private"
    result = json.loads(python(HERE / "plain_study.py", private, sentences, **ONE_THREAD).printed)
    plain_stages = pd.DataFrame(result["stages"]).T
    show("The plain procedure", plain_stages)
    taggers = python(HERE / "taggers.py", private / "corpus.parquet", **ONE_THREAD).printed

    total, tagging = plain_stages["cpu_s"].sum(), plain_stages["cpu_s"]["tag"]
    print(f"\npaper: {cold:.0f} s against {total:.0f} s, {total / cold:.1f} times as fast")
    print(f"with nothing to do: {idle:.1f} s")
    for tagger, seconds in json.loads(taggers)["cpu_s"].items():
        print(f"tagger {tagger}: {seconds:.1f} CPU s, {tagging / seconds:.0f} times as fast a core")
    for method, share in result["agreement"].items():
        print(f"same {method} keywords as the plain procedure: {share:.2%} of {sentences}")
    for name, value in json.loads(taggers)["dictionary"].items():
        print(f"dictionary against ginza, {name}: {value}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=6000, help="for `long`")
    parser.add_argument("--sentences", type=int, default=5000, help="that `plain` tags")
    parser.add_argument("--configfile", type=Path, help="for both commits, such as a small grid")
    run_sections(parser, long, sample, jalan, paper, plain)
