from pathlib import Path

from dptext._input.fitness import check_fit_for_study
from dptext._input.reviews import read_reviews
from dptext._input.settings import InputSettings
from dptext._tables import write_parquet
from dptext._workflow.job import job

with job(snakemake) as params:
    file = Path(params.files[0])
    reviews = read_reviews(file, InputSettings(**params.reading))
    reviews.log_notes()
    check_fit_for_study(reviews, file.name, params.target)
    write_parquet(snakemake.output[0], reviews.table)
