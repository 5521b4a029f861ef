from pathlib import Path

import pyarrow.parquet as pq

from dptext._files import write_text
from dptext._text.blocks import tag_shard
from dptext._workflow.job import job

with job(snakemake) as params:
    with pq.ParquetFile(snakemake.input.corpus) as corpus:
        texts = corpus.read(["text"])["text"]
    store, shard = Path(snakemake.input.store[0]), int(snakemake.wildcards.shard)
    digests = tag_shard(texts, store, shard, params.shards, params.tagger)
    write_text(snakemake.output[0], "".join(f"{digest}\n" for digest in digests))
