import pyarrow.parquet as pq

from dptext._files import atomic
from dptext._progress import log
from dptext._study.cells import CellStore
from dptext._study.noisy_counts import sweep
from dptext._study.rows import read_rows
from dptext._workflow.job import job

with job(snakemake) as params:
    log.debug("Count noise: %s.", params.noise)
    draws = sweep(
        read_rows(snakemake.input.keywords, params.rows),
        CellStore(snakemake.input.store[0]),
        params.epsilons,
        params.repetitions,
        method=snakemake.wildcards.method,
        noise=params.noise,
        seed=params.seed,
        delta=params.delta,
    )
    with atomic(snakemake.output[0]) as scratch:
        pq.write_table(draws, scratch)
