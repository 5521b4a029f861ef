"""What every rule's script needs: a log, progress on the console, and readable errors."""

import logging
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dptext._errors import DptextError
from dptext._progress import log


@contextmanager
def job(snakemake: Any) -> Iterator[Any]:
    """Yield the rule's params."""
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
        sys.exit(1)
    except Exception as error:
        # An unforeseen error may quote a review, so its message goes to the console only.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.debug("Failed with %s at:\n%s", type(error).__name__, frames)
        raise
    # Snakemake's benchmark only samples these, every 30 s in a long job.
    usage = resource.getrusage(resource.RUSAGE_SELF)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    log.debug("Finished: %.2f CPU s, at most %.0f MB", usage.ru_utime + usage.ru_stime, peak)
