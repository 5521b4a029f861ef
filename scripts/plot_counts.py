from dptext._pages.figures.style import save_figure
from dptext._study.figures.captions import Captioner
from dptext._study.figures.counts import density_figure, overlap_figure
from dptext._tables import read_csv
from dptext._workflow.job import files_by_figure, job

with job(snakemake) as params:
    overlap = read_csv(snakemake.input[0])
    captioner, paths = Captioner(**params.captions), files_by_figure(snakemake)
    save_figure(density_figure(params.sensitivity, captioner), next(paths))
    for label in params.labels:
        figure = overlap_figure(overlap, label, snakemake.wildcards.method, captioner)
        save_figure(figure, next(paths))
