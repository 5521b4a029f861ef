from contextlib import chdir
from pathlib import Path

import pandas as pd

from dptext._config.loading import load_config
from dptext._plan.forecast import plan_table
from dptext._study.parts import sweep
from dptext._tables import write_csv, write_parquet
from dptext._workflow.job import job

with job(snakemake) as params, chdir(params.user_folder):
    reviews, store = pd.read_parquet(snakemake.input.corpus), Path(snakemake.input.store[0])
    trials, terms = sweep(reviews, store, load_config(params.config))
    write_parquet(snakemake.output.trials, trials)
    write_csv(snakemake.output.parts, plan_table(trials, params.config["release"]["top_k"]))
    write_csv(snakemake.output.terms, terms)
