import pandas as pd

from dptext._config.schema import Advice
from dptext._study.advice import advice_table
from dptext._study.overlap import overlap_table, read_top_draws
from dptext._tables import read_csv, write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    k, truth = params.targets["top_k"], read_csv(snakemake.input.truth)
    draws = read_top_draws(snakemake.input.draws, k)
    overlap = overlap_table(truth, draws, params.epsilons, params.repetitions, [k])
    scores = read_csv(snakemake.input.scores) if snakemake.input.scores else None
    trials = pd.read_parquet(snakemake.input.trials)
    advice = advice_table(overlap, scores, trials, Advice(**params.targets), params.classifier)
    write_csv(snakemake.output[0], advice)
