from dptext._study.faults import faults_table
from dptext._study.rows import read_rows
from dptext._tables import write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    write_csv(snakemake.output[0], faults_table(read_rows(snakemake.input[0], params.rows)))
