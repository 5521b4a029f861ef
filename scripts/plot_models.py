from dptext._pages.figures.style import save_figure
from dptext._study.figures.captions import Captioner
from dptext._study.figures.classifiers import accuracy_figure, comparison_figure
from dptext._tables import read_csv
from dptext._workflow.job import files_by_figure, job

with job(snakemake) as params:
    summaries = {method: read_csv(path) for method, path in snakemake.input.items()}
    method = params.method
    captioner, paths = Captioner(**params.captions), files_by_figure(snakemake)
    for model in params.models:
        save_figure(accuracy_figure(summaries[method], model, method, captioner), next(paths))
    if method == "corrected":
        save_figure(comparison_figure(summaries, captioner), next(paths))
