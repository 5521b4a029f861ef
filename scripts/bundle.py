from pathlib import Path

from dptext._config.loading import load_config
from dptext._release.request import release_file
from dptext._workflow.job import job

with job(snakemake) as params:
    file, out = Path(params.files[0]), Path(snakemake.output[0])
    release_file(
        file, snakemake.wildcards.dataset, load_config(params.config), out, snakemake.threads
    )
