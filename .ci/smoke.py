"""python .ci/smoke.py FOLDER: a release and a study by the installed dptext, on any system."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(sys.argv[1])
SAMPLE = Path(__file__).resolve().parents[1] / "data/synthetic_reviews.csv"
FILE, REVIEWS = "口コミ 1.csv", 800
SMALL_STUDY = """
counts: {epsilons: [10], repetitions: 2}
classification:
  epsilons: [10]
  repetitions: 2
  models: [majority, gaussian_nb, logistic_regression]
attack: {epsilons: [1], trials: 100}
synthetic: {epsilons: [10], repetitions: 1}
shards: {tagging: 1, fits: 1}
"""


def dptext(*arguments):
    """Returns what the command printed."""
    command = [sys.executable, "-m", "dptext", *arguments]
    return subprocess.run(command, cwd=FOLDER, check=True, stdout=subprocess.PIPE).stdout


FOLDER.mkdir(exist_ok=True)
lines = SAMPLE.read_bytes().splitlines(keepends=True)
(FOLDER / FILE).write_bytes(b"".join(lines[: 1 + REVIEWS]))
(FOLDER / "small.yaml").write_text(SMALL_STUDY)

spending = ["--epsilon", "10", "--budget", "10", "--ledger", "ledger.json"]
dptext("release", FILE, *spending, "--aspects", "hotel", "--out", "bundle")
assert len(dptext("predict", "bundle", FILE).splitlines()) == 1 + REVIEWS

dptext("run", FILE, "--out", "結果", "--configfile", "small.yaml", "-j", "2")
assert (FOLDER / "結果/口コミ 1/study/report.html").stat().st_size
