"""Running dptext for a benchmark, and reading what its jobs used."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import psutil

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # resident, summed over all its processes, sampled five times a second
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.0f} CPU s), {self.peak_mb:.0f} MB"


def python(*arguments: object, executable: object = sys.executable, **environment: str) -> Run:
    sizes, finished = [0], threading.Event()

    def sample_memory(top: psutil.Process) -> None:
        while not finished.wait(0.2):
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                sizes.append(sum(member.memory_info().rss for member in family))

    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        command = list(map(str, [executable, *arguments]))
        process = subprocess.Popen(
            command, stdout=printed, stderr=errors, env=os.environ | environment
        )
        threading.Thread(
            target=sample_memory, args=[psutil.Process(process.pid)], daemon=True
        ).start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        finished.set()
        printed.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read()[-3000:])
        return Run(seconds, usage.ru_utime + usage.ru_stime, max(sizes) / 2**20, printed.read())


def dptext(*arguments: object, executable: object = sys.executable) -> Run:
    return python("-m", "dptext", *arguments, executable=executable)


@cache
def older_python(against: str, scratch: Path) -> Path:
    """The interpreter of a checkout, which is made and built first if `against` is a commit."""
    checkout = Path(against).resolve()
    if not checkout.is_dir():
        checkout = scratch / "older"
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, checkout], check=True)
        subprocess.run(["git", "-C", checkout, "checkout", "--quiet", against], check=True)
    if not (checkout / ".venv").exists():
        subprocess.run([checkout / "run", "true"], check=True, capture_output=True)
    return checkout / ".venv/bin/python"


def made_up(kind: str, path: Path, count: int, seed: int = 1) -> Path:
    """A file of short `hotel` reviews, or of long `product` reviews."""
    if not path.exists():
        python(ROOT / f"tools/{kind}_reviews.py", path, "--reviews", count, "--seed", seed)
    return path


def run_sections(
    parser: argparse.ArgumentParser, *sections: Callable[[Path, argparse.Namespace], None]
) -> None:
    """Run those that the command line names, or else all, in one scratch folder."""
    named = {section.__name__: section for section in sections}
    described = "; ".join(f"{name}: {section.__doc__}" for name, section in named.items())
    parser.add_argument("sections", nargs="*", default=list(named), help=described)
    parser.add_argument("--against", default="a233f36", help="an older commit, or a checkout")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(named):
        parser.error(f"no such section: {', '.join(unknown)}")
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sections:
            print(f"\n=== {name}", flush=True)
            named[name](Path(scratch), options)


def stages(results: Path) -> pd.DataFrame:
    """CPU seconds and peak memory for each rule of one dataset, start-up included."""
    jobs = []
    for log in results.glob("private/logs/*.log"):
        if used := re.search(r"Finished: ([\d.]+) CPU s, at most (\d+) MB", log.read_text()):
            name = re.sub(r"^plot_.*", "plot", log.stem)
            name = re.sub(r"\.\d+$", "", name) if name.startswith("fit") else name.split(".")[0]
            jobs.append((name, float(used[1]), int(used[2])))
    table = pd.DataFrame(jobs, columns=["stage", "cpu_s", "peak_mb"]).groupby("stage")
    totals = table.agg(jobs=("cpu_s", "size"), cpu_s=("cpu_s", "sum"), peak_mb=("peak_mb", "max"))
    return totals.sort_values("cpu_s", ascending=False)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.1f}'.format)}", flush=True)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = name[1] if name else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"
