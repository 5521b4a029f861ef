from pathlib import Path

from dptext._files import write_text
from dptext._study.figures.captions import Look
from dptext._study.report.page import report_page
from dptext._workflow.job import job

with job(snakemake) as params:
    study = Path(snakemake.output[0]).parent
    look = Look(**params.look)
    page = report_page(study, look, params.label_files, params.target, params.release_delta)
    write_text(snakemake.output[0], page)
