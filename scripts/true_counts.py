from dptext._study.rows import read_rows
from dptext._study.true_counts import label_table, true_counts
from dptext._tables import write_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    rows = read_rows(snakemake.input[0], params.rows)
    write_csv(snakemake.output.labels, label_table(rows))
    write_csv(snakemake.output.counts, true_counts(rows, snakemake.wildcards.method))
