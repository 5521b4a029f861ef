from contextlib import chdir
from pathlib import Path

from dptext._config.loading import load_config
from dptext._files import json_text, write_text
from dptext._release.request import release_file
from dptext._workflow.job import job
from dptext._workflow.secrecy import publishing

with job(snakemake) as params:
    file, tokens = Path(params.files[0]).resolve(), Path(snakemake.input.store[0])
    out = Path(snakemake.output.label).parents[1] / "release"
    config, dataset = load_config(params.config), snakemake.wildcards.dataset
    config._is_named_after_file = params.is_named_after_file
    # The config's relative paths start in the user's folder.
    with chdir(params.user_folder), publishing():
        label = release_file(file, dataset, config, out, snakemake.threads, tokens)
    write_text(snakemake.output.label, json_text(label))
