from dptext._pages.figures.parts import parts_figure
from dptext._pages.figures.style import save_figure
from dptext._parts import PARTS
from dptext._study.figures.attack import attack_figure
from dptext._study.figures.captions import Captioner
from dptext._study.figures.privacy_utility import privacy_utility_figure
from dptext._tables import read_csv
from dptext._workflow.job import files_by_figure, job

with job(snakemake) as params:
    captioner, paths = Captioner(**params.captions), files_by_figure(snakemake)
    forecast = read_csv(snakemake.input.parts)
    figure = parts_figure(forecast, PARTS.values(), captioner.language, captioner.dataset)
    save_figure(figure, next(paths))
    save_figure(attack_figure(read_csv(snakemake.input.attack), captioner), next(paths))
    for audit in snakemake.input.audit:
        save_figure(privacy_utility_figure(read_csv(audit), captioner), next(paths))
