from dptext._files import json_text, write_text
from dptext._study.provenance import provenance
from dptext._workflow.job import job

with job(snakemake) as params:
    write_text(snakemake.output[0], json_text(provenance(params.record, params.files)))
