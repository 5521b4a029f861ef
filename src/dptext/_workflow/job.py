"""What every rule's script needs: a log, progress on the console, and readable errors."""

import gc
import logging
import os
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from dptext._errors import DptextError
from dptext._progress import log

# In the log of a job that could say what went wrong, unlike one that was killed.
FAILED = "Failed with"


@contextmanager
def job(snakemake: Any) -> Iterator[Any]:
    """Run the block as the job of a rule, and yield the rule's params."""
    gc.freeze()  # The libraries stay to the end, so searching them for garbage is waste.
    # A relative path starts with the dataset's name, and pandas takes ~x or s3:x for another place.
    snakemake.input, snakemake.output = (
        type(paths)(toclone=paths, custom_map=os.path.abspath)
        for paths in (snakemake.input, snakemake.output)
    )
    to_file = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    to_console = logging.StreamHandler()
    to_console.addFilter(lambda record: record.levelno > logging.DEBUG)
    log.handlers, log.propagate = [to_file, to_console], False
    log.setLevel(logging.DEBUG)
    log.debug("Started %s", snakemake.rule)
    try:
        yield snakemake.params
    except DptextError as error:
        log.error("dptext: %s", error)
        log.debug("%s the message above", FAILED)
        sys.exit(1)
    except Exception as error:
        # An unforeseen error may quote a review, so its message goes to the console only.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.debug("%s %s at:\n%s", FAILED, type(error).__name__, frames)
        raise
    # Snakemake's benchmark only samples these, and misses the end of a short job.
    log.debug("Finished: %.2f CPU s%s", time.process_time(), _peak_memory())


def files_by_figure(snakemake: Any) -> Iterator[list[str]]:
    """The outputs of a rule that draws several figures: those of one figure at a time."""
    for _, files in groupby(snakemake.output, key=lambda file: Path(file).stem):
        yield list(files)


def _peak_memory() -> str:
    """The end of a job's last line. It is empty on any system but Linux."""
    status = Path("/proc/self/status")
    peak = re.search(rb"VmHWM:\s*(\d+) kB", status.read_bytes()) if status.exists() else None
    return f", at most {int(peak[1]) / 1024:.0f} MB" if peak else ""
