"""Reviews to corrected keywords in one call, in memory."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from dptext._errors import DptextError
from dptext._keywords.cutting import Block, cut
from dptext._keywords.selection import keyword_table
from dptext._keywords.tagging import Tagger, tag
from dptext._progress import progress

# With fewer blocks than this, starting workers costs more than it saves.
_BLOCKS_WORTH_WORKERS = {"ginza": 6, "dictionary": 60}
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def extract(texts: Iterable[str], tagger: Tagger, limit: int, workers: int = 1) -> pa.Table:
    """The columns `corrected` and `vector_rows`, one row a text. Nothing is written to disk."""
    if workers < 1:
        raise DptextError(f"{workers} workers cannot tag anything. Use 1 or more.")
    tables = [_keywords([], tagger, limit)]  # checks the arguments, and fixes the columns
    blocks = list(cut(texts))
    if workers > 1 and len(blocks) >= _BLOCKS_WORTH_WORKERS[tagger]:
        tables += _in_workers(blocks, tagger, limit, min(workers, len(blocks)))
    else:
        tables += (_keywords(block.texts, tagger, limit) for block in _with_progress(blocks))
    return pa.concat_tables(tables)


def _keywords(texts: list[str], tagger: Tagger, limit: int) -> pa.Table:
    return keyword_table(tag(texts, tagger), limit, methods=["corrected"])


def _with_progress(blocks: list[Block]) -> Iterator[Block]:
    return progress(blocks, "Finding keywords in blocks of reviews")


def _in_workers(blocks: list[Block], tagger: Tagger, limit: int, workers: int) -> list[pa.Table]:
    # Unlike multiprocessing, loky neither forks the caller's state nor runs its script again.
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_exit_with_parent, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    tables = []
    pending: deque[Any] = deque()
    try:
        for block in _with_progress(blocks):
            pending.append(pool.submit(_keywords, block.texts, tagger, limit))
            if len(pending) > 3 * workers:
                tables.append(pending.popleft().result())
        return tables + [future.result() for future in pending]
    except BrokenProcessPool:
        raise DptextError(
            "A tagging process was killed, probably for lack of memory. Use fewer workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _exit_with_parent(parent: int) -> None:
    """Keep a worker, and the reviews it holds, from outliving a caller that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
