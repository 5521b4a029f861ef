from contextlib import chdir
from pathlib import Path

from dptext._config.loading import load_config
from dptext._release.request import read_for_release
from dptext._tables import write_parquet
from dptext._workflow.job import job

with job(snakemake) as params:
    file = Path(params.files[0]).resolve()
    config = load_config(params.config)
    config._is_named_after_file = params.is_named_after_file
    with chdir(params.user_folder):  # where the config's relative paths start
        reviews = read_for_release(file, snakemake.wildcards.dataset, config)
    write_parquet(snakemake.output[0], reviews.table[["text"]])
