from pathlib import Path

from dptext._files import write_text
from dptext._study.figures.captions import Captioner
from dptext._study.report.page import report_page
from dptext._workflow.job import job

with job(snakemake) as params:
    study = Path(snakemake.output[0]).parent
    captioner = Captioner(**params.captions)
    page = report_page(study, captioner, params.label_files, params.target, params.release_delta)
    write_text(snakemake.output[0], page)
