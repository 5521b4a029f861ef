"""`paper` from cold on 2 cores, against the article's procedure, in one run on the Jalan corpus."""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from measure import ONE_THREAD, dptext, hardware, python, show, stages

HERE = Path(__file__).parent


def main(out: Path, sentences: int) -> None:
    print(hardware())
    command = "run", "paper", "--out", out, "-j", 2
    cold = dptext(*command).seconds
    idle = min(dptext(*command).seconds for _ in range(3))
    show("The pipeline", stages(out / "jalan"))

    private = out / "jalan" / "private"
    plain = json.loads(python(HERE / "plain_study.py", private, sentences, **ONE_THREAD).printed)
    plain_stages = pd.DataFrame(plain["stages"]).T
    show("The plain procedure", plain_stages)
    taggers = python(HERE / "taggers.py", private / "corpus.parquet", **ONE_THREAD).printed

    total, tagging = plain_stages["cpu_s"].sum(), plain_stages["cpu_s"]["tag"]
    print(f"\npaper: {cold:.0f} s against {total:.0f} s, {total / cold:.1f} times as fast")
    print(f"with nothing to do: {idle:.1f} s")
    for tagger, seconds in json.loads(taggers)["cpu_s"].items():
        print(f"tagger {tagger}: {seconds:.1f} CPU s, {tagging / seconds:.0f} times as fast a core")
    for method, share in plain["agreement"].items():
        print(f"same {method} keywords as the plain procedure: {share:.2%} of {sentences}")
    for name, value in json.loads(taggers)["dictionary"].items():
        print(f"dictionary against ginza, {name}: {value}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=5000, help="for the plain procedure")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args().sentences)
