"""Reviews to their features, block by block, in worker processes if that pays."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from dptext._errors import DptextError
from dptext._progress import progress
from dptext._text.features import FeatureSpec, feature_table, text_features
from dptext._text.tagging import Tagger
from dptext._text.tokens.cutting import Texts, cut, even_slices

# A task is about a fifth of a second's work, and with few of them workers cost more than they save.
_TASK_SIZE = {"ginza": 25_000, "dictionary": 150_000}
_TASKS_WORTH_WORKERS = {"ginza": 6, "dictionary": 10}
_STORED_BLOCKS_IN_A_TASK = 8
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def extract(texts: Texts, tagger: Tagger, limit: int, workers: int = 1) -> pa.Table:
    """The columns `corrected` and `vector_rows`, one row a text. Nothing is written to disk."""
    return all_features(texts, FeatureSpec(tagger, limit, keywords=True, vectors=True), workers)


def all_features(texts: Texts, spec: FeatureSpec, workers: int = 1) -> pa.Table:
    empty = pa.Table.from_batches([], spec.schema)
    return pa.concat_tables([empty, *feature_blocks(texts, spec, workers)])


def feature_blocks(
    texts: Texts, spec: FeatureSpec, workers: int, store: Path | None = None
) -> Iterator[pa.Table]:
    """Feature tables in the order of the texts. With `store`, tokens are read and not made."""
    if workers < 1:
        raise DptextError(f"{workers} workers cannot tag anything. Use 1 or more.")
    pace = spec.tagger if spec.keywords and store is None else "dictionary"
    work: Callable[[list[str]], pa.Table]
    if store is None:
        work = partial(text_features, spec=spec)
        tasks = even_slices(texts, _TASK_SIZE[pace])
    else:
        work = partial(_stored_features, store=store, spec=spec)
        digests = pa.chunked_array([[block.digest for block in cut(texts)]], pa.string())
        step = _STORED_BLOCKS_IN_A_TASK
        tasks = [digests[start : start + step] for start in range(0, len(digests), step)]
    inputs = (task.to_pylist() for task in progress(tasks, "Reading blocks of reviews"))
    if workers > 1 and len(tasks) >= _TASKS_WORTH_WORKERS[pace]:
        return _in_workers(work, inputs, min(workers, len(tasks)))
    return map(work, inputs)


def _stored_features(digests: list[str], store: Path, spec: FeatureSpec) -> pa.Table:
    from dptext._text.blocks import read_block

    tokens = pa.concat_tables(read_block(digest, store) for digest in digests)
    return feature_table(tokens.combine_chunks(), spec)


def _in_workers(
    work: Callable[[list[str]], pa.Table], inputs: Iterable[list[str]], workers: int
) -> Iterator[pa.Table]:
    # Unlike multiprocessing, loky neither forks the caller's state nor runs its script again.
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    pending: deque[Any] = deque()
    try:
        for each in inputs:
            pending.append(pool.submit(work, each))
            if len(pending) > 3 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise DptextError(
            "A tagging process was killed, probably for lack of memory. Use fewer workers."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Keep a worker, and the reviews it holds, from outliving a caller that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
