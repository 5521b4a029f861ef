from pathlib import Path

from dptext._corpus.jalan_labels import build_corpus
from dptext._files import json_text, write_text
from dptext._progress import log
from dptext._tables import write_parquet
from dptext._workflow.job import job

with job(snakemake):
    corpus, labeller = build_corpus(Path(snakemake.input[0]).parent)
    log.info("The labeller's accuracy on pn.tsv's test split is %.3f.", labeller["accuracy"])
    write_parquet(snakemake.output.corpus, corpus)
    write_text(snakemake.output.labeller, json_text(labeller))
