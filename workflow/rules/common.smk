# The settings, the folders, and what several rules need.
#
# A rule's params are the settings that it uses and no others, so that a change reruns only what it
# affects. A `*_store` rule makes a folder that later jobs fill with finished pieces. Snakemake
# empties it when the store's own inputs or params change, which a change of the grid does not.

import math
import re

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

from dptext._config.loading import workflow_root
from dptext._errors import DptextError
from dptext._workflow.code import code, factory_hash, hash_of
from dptext._workflow.console import step_titles
from dptext._workflow.environment import call_python_by_name, pinned_conda_environment
from dptext._workflow.lock import lock_working_folder
from dptext._workflow.secrecy import keep_new_files_secret, prepare_folders
from dptext._workflow.tokens import prune_tokens
from dptext._workflow.workspace import MISREAD_IN_PATH, Workspace

keep_new_files_secret()
call_python_by_name()


def without_traceback(action, *arguments):
    """Call `action`, and let Snakemake show a refusal without a traceback."""
    try:
        return action(*arguments)
    except DptextError as error:
        raise WorkflowError(str(error)) from None


workspace = without_traceback(
    Workspace, config, [*workflow.overwrite_configfiles, dict(workflow.config_settings.config)]
)
settings = workspace.settings

RESULTS = workspace.results
PRIVATE = RESULTS / "{dataset}/private"
STUDY = RESULTS / "{dataset}/study"
TABLES = STUDY / "{method}/tables"
ARTICLE = STUDY / "article"
CORRECTED = STUDY / "corrected"
CORPUS = PRIVATE / "corpus.parquet"
KEYWORDS = PRIVATE / "keywords.parquet"
LOGS = PRIVATE / "logs"
BENCHMARKS = PRIVATE / "benchmarks"

# The packages behind a number, and behind a figure or a page. A rule names its own in `code`.
MEASURING = ["_config", "_input", "_text", "_privacy", "_measure", "_parts", "_study"]
SHOWING = [*MEASURING, "_audit", "_pages"]

if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    ENVIRONMENT = pinned_conda_environment()
else:
    ENVIRONMENT = "../../environment.yml"


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=any_of(workspace.datasets),
    method="article|corrected",
    model=any_of(model.name for model in settings.classification.models),
    corpus="corpus|release_texts",
    shard=r"\d+",


onstart:
    without_traceback(lock_working_folder)
    jobs = list(workflow.dag.jobs)
    datasets = {job.wildcards.get("dataset") for job in jobs} - {None}
    examples = [Path(job.output[0]).parent for job in jobs if job.rule.name == "example"]
    without_traceback(prepare_folders, [RESULTS / dataset for dataset in datasets], examples)
    for each in workflow.rules:
        if each.script:
            step_titles[each.name] = each.docstring.rstrip(".")
    if workspace.noise() != settings.counts.noise:
        logger.warning(
            "PyDP is not installed on this platform, so OpenDP draws the count noise."
        )


onsuccess:
    for dataset in workspace.datasets:
        prune_tokens(RESULTS / dataset / "private")
        # See release_receipt.
        (RESULTS / dataset / "private/delivered").unlink(missing_ok=True)


def script_hash(name):
    """For a store, since Snakemake ties a script only to the rule that runs it."""
    return hash_of([workflow_root() / "scripts" / f"{name}.py"])


def entry(wildcards):
    return settings.dataset_settings(wildcards.dataset)


def reading(wildcards):
    """How the dataset's file is read."""
    return entry(wildcards).model_dump(mode="json", exclude={"path"})


def is_labelled(dataset):
    return len(settings.dataset_settings(dataset).label_set) > 1


def captions(wildcards):
    return dict(
        dataset=workspace.title(wildcards.dataset, settings.language), language=settings.language
    )


def delta(wildcards):
    return settings.privacy.delta if wildcards.method == "corrected" else 0.0


def count_grid(wildcards):
    return settings.counts.grid(wildcards.method)


def count_seed(wildcards):
    """None where the noise takes no seed, so that another seed keeps the stored draws."""
    is_used = wildcards.method == "corrected" or workspace.noise() == "seeded"
    return settings.seed if is_used else None


def rows(wildcards, method="corrected"):
    """How keywords become the rows that a method sees. The article's protects no author."""
    method = wildcards.get("method", method)
    options = dict(
        method=method,
        labels=entry(wildcards).label_set,
        max_per_review=settings.keywords.max_per_review,
    )
    if method == "corrected":
        options["unit"] = settings.privacy.unit
        options["max_words_per_author"] = settings.privacy.keywords_per_author
    return options


def own_file(wildcards):
    return [str(without_traceback(workspace.source, wildcards.dataset))]


def source_files(wildcards):
    if workspace.is_jalan(wildcards.dataset):
        return [str(path) for path in rules.fetch_jalan.output]
    return own_file(wildcards)


def released_file(wildcards):
    is_jalan = workspace.is_jalan(wildcards.dataset)
    return [CORPUS.as_posix().format(**wildcards)] if is_jalan else own_file(wildcards)


def source_hash(wildcards):
    return workspace.source_hash(wildcards.dataset)


def as_input(files):
    """Leave out a file whose path Snakemake would misread. Its hash alone tracks it."""
    return lambda wildcards: [path for path in files(wildcards) if not MISREAD_IN_PATH.search(path)]


def tagged(corpus):
    """The outputs of all the jobs that tag this corpus."""
    shards = range(settings.shards.tagging)
    return expand(rules.tag.output, corpus=corpus, shard=shards, allow_missing=True)


def model_of(wildcards):
    model, catalogued = workspace.models(wildcards.method)[wildcards.model]
    return model.model_dump() | vars(catalogued)


def factory_code(wildcards):
    factory = model_of(wildcards)["factory"]
    if factory is None:
        return None
    factories = [model.factory for model in settings.classification.models if model.factory]
    return without_traceback(factory_hash, factory, factories, workspace.user_folder)


def fit_grid(wildcards):
    """A reference model has no privacy, and so no ε."""
    is_private = wildcards.model in workspace.private_models(wildcards.method)
    return settings.classification.grid(wildcards.method) if is_private else []


def fit_shards(method, model):
    shards = settings.shards.fits if model in workspace.private_models(method) else 1
    if method == "corrected" and model in ("gaussian_nb", "logistic_regression", "count_nb"):
        shards = math.ceil(shards / 4)  # Hundreds of their fits take as long as starting a job.
    return min(shards, settings.classification.repetitions)


def fit_parts(wildcards):
    return [
        rules.fit.output[0].format(**wildcards, model=model, shard=shard)
        for model in workspace.models(wildcards.method)
        for shard in range(fit_shards(wildcards.method, model))
    ]


def figure(method, name, caption, category):
    """A figure as PNG, for `snakemake --report`, as PDF and as SVG."""
    folder, labels = STUDY / method / "figures", dict(method=method, figure=name)
    png = report(folder / f"{name}.png", f"../report/{caption}.rst", category, labels=labels)
    return [png, folder / f"{name}.pdf", folder / f"{name}.svg"]


def method_files(dataset, method):
    """Every table and figure of one method's study."""
    tables = ["labels", "true_counts", "private_top_words", "overlap"]
    figures = ["laplace_density", *(f"overlap_{name}" for name in workspace.label_files(dataset))]
    if method == "corrected":
        tables += ["advice", "attack", "parts", "terms"]
        figures += ["attack", "parts"]
    else:
        tables += ["faults", "replication"] if workspace.is_jalan(dataset) else ["faults"]
    if is_labelled(dataset):
        tables += ["classification", "summary"]
        figures += [f"accuracy_{model}" for model in workspace.private_models(method)]
        if method == "corrected":
            tables += ["audit"]
            figures += ["comparison", "privacy_utility"]
    folder = RESULTS / dataset / "study" / method
    return [
        folder / "tables/tables.md",
        *(folder / f"tables/{name}.csv" for name in tables),
        *(
            folder / f"figures/{name}.{ending}"
            for name in figures
            for ending in ("png", "pdf", "svg")
        ),
    ]


def example_page(wildcards):
    wanted = workspace.is_sample(settings.dataset) and "corrected" in settings.methods
    return expand(rules.example.output, dataset="sample") if wanted else []


def user_folder(wildcards):
    return str(workspace.user_folder)


def word_list_hashes(wildcards):
    """Of the files that the settings of a release name, such as stop words and aspects."""
    values = settings.terms.model_dump() | settings.release.model_dump(exclude={"ledger"})
    return workspace.file_hashes(*values.values())


def release_config(wildcards):
    """The config without the study's keys. What the user left unsaid stays unsaid."""
    of_the_study = {"seed", "counts", "classification", "advice", "attack", "synthetic", "shards"}
    config = settings.model_dump(mode="json", exclude=of_the_study, exclude_unset=True)
    own = entry(wildcards).model_dump(mode="json", exclude={"path"}, exclude_unset=True)
    if workspace.is_jalan(wildcards.dataset):
        own["ignore_author"] = True  # The corpus does not say who wrote a sentence.
    return config | dict(dataset=wildcards.dataset, datasets={wildcards.dataset: own})


def simulated_release(wildcards):
    """The release that the config describes. Both built-in datasets are about hotels."""
    unused = {"epsilon", "budget", "delta_budget", "ledger", "edition", "synthetic_rows"}
    release = settings.release.model_dump(mode="json", exclude=unused)
    if settings.is_built_in(wildcards.dataset):
        release["aspects"] = release["aspects"] or "hotel"
    used = dict(
        seed=True,
        keywords=True,
        terms=True,
        privacy=True,
        counts={"epsilons", "repetitions"},
        advice={"top_k"},
    )
    return settings.model_dump(mode="json", include=used) | dict(
        release=release, dataset=wildcards.dataset, datasets={wildcards.dataset: reading(wildcards)}
    )


def release_receipt(dataset):
    """An input function that stands for the bundle, which is no output of Snakemake's."""

    def receipt(wildcards):
        without_traceback(workspace.check_release)
        # Asking for the file that is never kept fetches a deleted bundle again.
        is_there = (RESULTS / dataset / "release/privacy.json").exists()
        wanted = rules.bundle.output.label if is_there else rules.bundle.output.delivered
        return wanted.format(dataset=dataset)

    return receipt


def study_record(wildcards):
    """The config as it bears on one dataset's study."""
    dataset = wildcards.dataset
    config = settings.model_dump(mode="json", exclude={"shards", "release"})
    own = {name: entry for name, entry in config["datasets"].items() if name == dataset}
    package_hashes = code(*SHOWING, "_corpus", "_plan", "_release").values()
    return dict(
        config=config | dict(dataset=dataset, datasets=own),
        synthetic_data=workspace.is_sample(dataset),
        jalan=workspace.is_jalan(dataset),
        count_noise=workspace.noise(),
        code=hash_of(workflow_root().glob("scripts/*.py"), package_hashes),
    )
