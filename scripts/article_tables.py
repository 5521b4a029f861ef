from dptext._files import write_text
from dptext._study.article_tables import article_tables
from dptext._tables import read_csv
from dptext._workflow.job import job

with job(snakemake) as params:
    title = f"{params.title}, method {snakemake.wildcards.method}"
    tables = {name: read_csv(path) for name, path in snakemake.input.items()}
    write_text(
        snakemake.output[0], article_tables(**tables, epsilons=params.epsilons, subtitle=title)
    )
