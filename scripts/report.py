from pathlib import Path

from dptext._files import atomic, write_text
from dptext._study.figures.captions import Captioner
from dptext._study.report.page import report_files
from dptext._workflow.job import job

with job(snakemake) as params:
    page, tables = report_files(
        Path(snakemake.input.provenance).parent,
        params.methods,
        Captioner(**params.captions),
        params.label_files,
        params.target,
        params.release_delta,
        folder=Path(snakemake.output.page).parent,
    )
    for name, content in tables.items():
        with atomic(Path(snakemake.output.tables, name)) as scratch:
            scratch.write_bytes(content)
    write_text(snakemake.output.page, page)
