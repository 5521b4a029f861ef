import pandas as pd

from dptext._study.summary import gather, summarise
from dptext._tables import write_csv
from dptext._workflow.job import job

with job(snakemake):
    scores = gather([pd.read_parquet(path) for path in snakemake.input])
    write_csv(snakemake.output.scores, scores)
    write_csv(snakemake.output.summary, summarise(scores))
