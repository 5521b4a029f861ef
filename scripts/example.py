from pathlib import Path

from dptext._config.loading import load_config
from dptext._files import atomic
from dptext._release.request import example_files
from dptext._workflow.job import job
from dptext._workflow.secrecy import publishing

with job(snakemake) as params:
    config = load_config(params.config, {"datasets": {"sample": params.reading}})
    files = example_files(Path(params.files[0]), config, Path(snakemake.input.store[0]))
    for name, content in files.items():
        with publishing(), atomic(Path(snakemake.output[0]).with_name(name)) as scratch:
            scratch.write_bytes(content)
