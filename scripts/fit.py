import sys

from dptext._study.cells import CellStore
from dptext._study.classification import sweep
from dptext._study.rows import read_rows
from dptext._tables import write_parquet
from dptext._workflow.job import job

with job(snakemake) as params:
    if params.user_folder:
        sys.path.append(params.user_folder)
    scores = sweep(
        read_rows(snakemake.input.keywords, params.rows),
        CellStore(snakemake.input.store[0]),
        params.epsilons,
        range(int(snakemake.wildcards.shard), params.repetitions, params.shards),
        model=params.model,
        target=params.target,
        test_size=params.test_size,
        delta=params.delta,
        seed=params.seed,
    )
    write_parquet(snakemake.output[0], scores)
