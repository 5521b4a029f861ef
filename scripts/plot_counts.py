from dptext._pages.figures.style import save_figure
from dptext._study.figures.captions import Look
from dptext._study.figures.counts import density_figure, overlap_figure
from dptext._tables import read_csv
from dptext._workflow.job import job, png_and_pdf

with job(snakemake) as params:
    overlap, look, paths = read_csv(snakemake.input[0]), Look(**params.look), png_and_pdf(snakemake)
    save_figure(density_figure(params.sensitivity, look), next(paths))
    for label in params.labels:
        save_figure(overlap_figure(overlap, label, snakemake.wildcards.method, look), next(paths))
