"""Running dptext for a benchmark, and reading what its jobs used."""

import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_PEAK_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Run(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process
    printed: str


def python(*arguments: object, **environment: str) -> Run:
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(
            command, stdout=printed, stderr=errors, env=os.environ | environment
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        printed.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read()[-3000:])
        return Run(seconds, usage.ru_maxrss / _PEAK_UNITS_PER_MB, printed.read())


def dptext(*arguments: object) -> Run:
    return python("-m", "dptext", *arguments)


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
