"""A folder of token tables, one file a block, named by the block's content.

The names do not cover the tagger: empty the folder when that changes.

A block holds some hundreds of reviews, and is as secret as they are. Only the workflow stores
blocks: `dptext keywords`, `terms` and `release` do not.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq

from dptext._errors import DptextError
from dptext._files import atomic
from dptext._progress import progress
from dptext._text.tokens.cutting import Block, Texts, cut
from dptext._text.tokens.table import TOKEN_SCHEMA


def tag_shard(
    texts: Texts,
    store: Path,
    shard: int,
    shards: int,
    tagger: Literal["ginza", "dictionary"],
) -> list[str]:
    """Tag the missing blocks of one share of the corpus, and return the digests of all its blocks.

    `shard` counts from 0.
    """
    if not 0 <= shard < shards:
        raise DptextError(f"There is no shard {shard} of {shards}. Count shards from 0.")
    store.mkdir(parents=True, exist_ok=True)
    blocks = list(cut(texts))
    missing = [block for block in _shares(blocks, shards)[shard] if not _is_stored(block, store)]
    for block in progress(missing, f"Tagging blocks of shard {shard}"):
        from dptext._text.tagging import tag  # a shard with nothing to do loads no tagger

        tokens = tag(block.texts, tagger)
        with atomic(_path(block.digest, store)) as scratch, scratch.open("wb") as file:
            pq.write_table(tokens, file, compression="zstd", write_page_checksum=True)
    return [block.digest for block in blocks]


def read_blocks(texts: Texts, store: Path) -> Iterator[pa.Table]:
    """The token tables of the corpus, in its order."""
    return (read_block(block.digest, store) for block in cut(texts))


def read_block(digest: str, store: Path) -> pa.Table:
    try:
        with _path(digest, store).open("rb") as file:
            reader = pq.ParquetFile(file, page_checksum_verification=True)
            return reader.read(use_threads=False).cast(TOKEN_SCHEMA)
    except (OSError, ValueError):
        raise DptextError(
            f"A block of tagged reviews in {store} is missing or damaged. "
            "Run again with --forceall, after deleting that folder."
        ) from None


def _shares(blocks: Iterable[Block], shards: int) -> list[list[Block]]:
    """Deal out the distinct blocks, largest first, each to the share that is smallest so far.

    What is already stored plays no part, so shards agree whenever they start.
    """
    distinct = {block.digest: block for block in blocks}
    shares: list[list[Block]] = [[] for _ in range(shards)]
    sizes = [0] * shards
    for block in sorted(distinct.values(), key=lambda block: -block.size):
        smallest = sizes.index(min(sizes))
        shares[smallest].append(block)
        sizes[smallest] += block.size
    return shares


def _path(digest: str, store: Path) -> Path:
    return store / f"{digest}.parquet"


def _is_stored(block: Block, store: Path) -> bool:
    # A power cut can leave a renamed file empty or short.
    try:
        with _path(block.digest, store).open("rb") as file:
            stored = pq.ParquetFile(file)
            is_current = stored.schema_arrow.names == TOKEN_SCHEMA.names
            return is_current and stored.metadata.num_rows == len(block.column)
    except (OSError, ValueError):
        return False
