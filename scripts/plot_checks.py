from dptext._pages.figures.parts import parts_figure
from dptext._pages.figures.style import save_figure
from dptext._parts import PARTS
from dptext._study.figures.attack import attack_figure
from dptext._study.figures.captions import Look
from dptext._study.report.privacy_utility import privacy_utility_figure
from dptext._tables import read_csv
from dptext._workflow.job import job, png_and_pdf

with job(snakemake) as params:
    look, paths = Look(**params.look), png_and_pdf(snakemake)
    forecast = read_csv(snakemake.input.parts)
    save_figure(parts_figure(forecast, PARTS.values(), look.language, look.dataset), next(paths))
    save_figure(attack_figure(read_csv(snakemake.input.attack), look), next(paths))
    for audit in snakemake.input.audit:
        figure = privacy_utility_figure(read_csv(audit), look.language)
        figure.suptitle(look.dataset)
        save_figure(figure, next(paths))
