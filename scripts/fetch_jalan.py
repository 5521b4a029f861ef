from pathlib import Path

from dptext._corpus.jalan import fetch
from dptext._workflow.job import job

with job(snakemake):
    fetch(Path(snakemake.output[0]).parent)
