"""Reviews to their features, block by block, in worker processes if that pays."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa

from dptext._progress import progress
from dptext._text.features import FeatureSpec, feature_table, text_features
from dptext._text.tagging import Tagger
from dptext._text.tokens.cutting import Texts, cut, even_slices, text_column, total_size
from dptext._workers import ALONE, Workers

# In characters. A task is at most half a second's work, and a process should have two.
_TASK_SIZE = {"ginza": 25_000, "dictionary": 150_000}
_SIZE_WORTH_A_PROCESS = {"ginza": 50_000, "dictionary": 125_000}
# A short file is cut finer, so that no process waits long for another's last task.
_TASKS_OF_A_PROCESS = 6
_STORED_BLOCKS_IN_A_TASK = 8


def extract(texts: Texts, tagger: Tagger, limit: int, workers: int = 1) -> pa.Table:
    """The columns `corrected` and `vector_rows`, one row a text. Nothing is written to disk."""
    return all_features(texts, FeatureSpec(tagger, limit, keywords=True, vectors=True), workers)


def all_features(texts: Texts, spec: FeatureSpec, workers: int = 1) -> pa.Table:
    empty = pa.Table.from_batches([], spec.schema)
    with Workers(workers) as processes:
        return pa.concat_tables([empty, *feature_blocks(texts, spec, processes)])


def start_workers(workers: Workers, texts: Texts, spec: FeatureSpec) -> None:
    """Start as many processes as these texts are worth."""
    wanted = total_size(texts) // _SIZE_WORTH_A_PROCESS[_pace(spec)]
    workers.start(wanted, text_features.__module__)


def _pace(spec: FeatureSpec) -> Tagger:
    return spec.tagger if spec.keywords else "dictionary"


def feature_blocks(
    texts: Texts, spec: FeatureSpec, workers: Workers = ALONE, store: Path | None = None
) -> Iterator[pa.Table]:
    """Feature tables in the order of the texts. With `store`, tokens are read and not made."""
    texts = text_column(texts)
    start_workers(workers, texts, spec)
    work: Callable[[list[str]], pa.Table]
    if store is None:
        work, size = partial(text_features, spec=spec), _TASK_SIZE[_pace(spec)]
        if workers.count > 1:
            size = min(size, total_size(texts) // (_TASKS_OF_A_PROCESS * workers.count) + 1)
        tasks = even_slices(texts, size)
    else:
        work = partial(_stored_features, store=store, spec=spec)
        digests = pa.chunked_array([[block.digest for block in cut(texts)]], pa.string())
        step = _STORED_BLOCKS_IN_A_TASK
        tasks = [digests[start : start + step] for start in range(0, len(digests), step)]
    inputs = (task.to_pylist() for task in progress(tasks, "Reading blocks of reviews"))
    return workers.map(work, inputs)


def _stored_features(digests: list[str], store: Path, spec: FeatureSpec) -> pa.Table:
    from dptext._text.blocks import read_block

    tokens = pa.concat_tables(read_block(digest, store) for digest in digests)
    return feature_table(tokens.combine_chunks(), spec)
