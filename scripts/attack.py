from dptext._study.attack.run import attack_table
from dptext._tables import write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    table = attack_table(params.epsilons, params.delta, params.trials, params.seed)
    write_csv(snakemake.output[0], table)
