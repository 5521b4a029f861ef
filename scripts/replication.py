from dptext._progress import log
from dptext._study.replication import replication_table
from dptext._tables import read_csv, write_csv
from dptext._workflow.job import job

with job(snakemake):
    table = replication_table(*map(read_csv, snakemake.input))
    write_csv(snakemake.output[0], table)
    verdicts = table["verdict"].value_counts().items()
    log.info("Published claims: %s.", ", ".join(f"{count} {name}" for name, count in verdicts))
