from dptext._study.audits import sweep
from dptext._study.cells import CellStore
from dptext._study.rows import read_rows
from dptext._tables import write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    table = sweep(
        read_rows(snakemake.input.keywords, params.rows),
        CellStore(snakemake.input.store[0]),
        params.epsilons,
        params.repetitions,
        target=params.target,
        max_words=params.max_words,
        delta=params.delta,
        seed=params.seed,
    )
    write_csv(snakemake.output[0], table)
