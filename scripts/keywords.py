from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dptext._files import atomic
from dptext._study.rows import check_vocabulary, join_keywords
from dptext._text.blocks import read_blocks
from dptext._text.features import study_table
from dptext._workflow.job import job

with job(snakemake) as params:
    corpus, store = pd.read_parquet(snakemake.input.corpus), Path(snakemake.input.store[0])
    texts = corpus.pop("text")
    keywords = pa.concat_tables(
        study_table(tokens, params.max_per_review) for tokens in read_blocks(texts, store)
    )
    check_vocabulary(keywords)
    with atomic(snakemake.output[0]) as scratch:
        pq.write_table(join_keywords(corpus, keywords, params.labels), scratch)
