# The config, the folders, and lists of files that several rules need.

import gc
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from dptext._errors import DptextError
from dptext._workflow.lock import lock_working_folder
from dptext._workflow.plan import Plan

# Collecting garbage among Snakemake's imports, here and at exit, takes a fifth of an idle run.
gc.freeze()


def plainly(action, *arguments):
    try:
        return action(*arguments)
    except DptextError as error:
        raise WorkflowError(str(error)) from None


plan = plainly(Plan, config)
settings = plan.config

RESULTS = Path(plan.results)
PRIVATE = RESULTS / "{dataset}/private"
STUDY = RESULTS / "{dataset}/study"
TABLES = STUDY / "{method}/tables"
FIGURES = STUDY / "{method}/figures"
ARTICLE = STUDY / "article"
CORRECTED = STUDY / "corrected"
LOGS = PRIVATE / "logs"
BENCHMARKS = PRIVATE / "benchmarks"
CORPUS = PRIVATE / "corpus.parquet"
KEYWORDS = PRIVATE / "keywords.parquet"

# All rules run in the environment that Snakemake itself runs in; conda users create it from this.
ENVIRONMENT = str(plan.root / "environment.yml")


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=any_of(plan.datasets),
    method="article|corrected",
    model=any_of(model.name for model in settings.classification.models),
    label=r"[\w-]+",
    shard=r"\d+",


onstart:
    plainly(lock_working_folder)
    if plan.noise() != settings.counts.noise:
        logger.warning(
            "PyDP is not installed on this platform, so OpenDP draws the count noise."
        )


def per_method(get):
    return lambda wildcards: get(wildcards.dataset, wildcards.method)


def per_dataset(get, *arguments):
    return lambda wildcards: get(wildcards.dataset, *arguments)


def figure_names(dataset, method):
    names = ["laplace_density"]
    names += [f"overlap_{label}" for label in plan.label_files(dataset)]
    names += [f"accuracy_{model}" for model in plan.private_models(method)]
    return names + (["comparison", "attack", "privacy_utility"] if method == "corrected" else [])


def table_names(dataset, method):
    names = ["labels", "true_counts", "private_top_words", "overlap", "classification", "summary"]
    if method == "corrected":
        return names + ["advice", "attack", "audit"]
    return names + ["faults"] + (["replication"] if plan.is_jalan(dataset) else [])


def method_files(dataset, method):
    folder = f"{str(STUDY).format(dataset=dataset)}/{method}"
    return [
        f"{folder}/tables/tables.md",
        *(f"{folder}/tables/{name}.csv" for name in table_names(dataset, method)),
        *(
            f"{folder}/figures/{name}.{ending}"
            for name in figure_names(dataset, method)
            for ending in ("png", "pdf")
        ),
    ]


def own_file(wildcards):
    return [plainly(plan.source, wildcards.dataset)]


def source_files(wildcards):
    if plan.is_jalan(wildcards.dataset):
        return [str(path) for path in rules.fetch_jalan.output]
    return own_file(wildcards)


def released_file(wildcards):
    is_jalan = plan.is_jalan(wildcards.dataset)
    return expand(CORPUS, dataset=wildcards.dataset) if is_jalan else own_file(wildcards)


def as_input(files):
    """Snakemake takes braces in an input for wildcards. Such a file is tracked by its hash alone."""
    return lambda wildcards: [path for path in files(wildcards) if "{" not in path]


def release_folder(wildcards):
    for key in ("epsilon", "budget"):
        if getattr(settings.release, key) is None:
            raise WorkflowError(f"release.{key}: a release needs it in the config.")
    return RESULTS / settings.dataset / "release"


def fit_parts(wildcards):
    folder = RESULTS / wildcards.dataset / "private" / wildcards.method / "scores"
    return [
        f"{folder}/{model}.{shard}.parquet"
        for model in plan.models(wildcards.method)
        for shard in range(plan.fit_shards(wildcards.method, model))
    ]


def captioned(path, caption, category, **labels):
    """A figure as PNG, for `snakemake --report`, and as PDF."""
    caption = f"../report/{caption}.rst"
    return [report(f"{path}.png", caption, category, labels=labels), f"{path}.pdf"]
