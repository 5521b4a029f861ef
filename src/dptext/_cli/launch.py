"""`dptext run`: Snakemake on the packaged workflow, working inside the output folder."""

import csv
import json
import logging
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from snakemake import cli as snakemake
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from dptext._cli.flags import given_flags
from dptext._config.loading import Layer, config_for_file, load_config, workflow_root
from dptext._errors import DptextError
from dptext._files import refuse_bundle
from dptext._progress import log
from dptext._workflow import console
from dptext._workflow.secrecy import keep_new_files_secret, refuse_results_in_a_bundle
from dptext._workflow.workspace import Launch, Workspace

_TARGETS = ("all", "paper", "release")
# What profiles/default says. Snakemake would prefer any folder named `default` to that profile.
_PROFILE = ("--workflow-profile=none", "--rerun-incomplete", "--nolock", "--scheduler=greedy")
# With any of these, Snakemake's own output is what the user wants to see.
_OUTPUT_OPTIONS = (
    "dryrun",
    "touch",
    "verbose",
    "printshellcmds",
    "debug_dag",
    "logger",
    "software_deployment_method",
)


def run(arguments: Namespace, extra: list[str]) -> int:
    """Run the workflow and return an exit code. `extra` is FILE, then Snakemake's arguments."""
    file = None
    if extra and not extra[0].startswith("-") and extra[0] not in _TARGETS:
        file, extra = Path(extra[0]), extra[1:]
    refuse_bundle(arguments.out)
    out = arguments.out.resolve()
    if out.exists() and not out.is_dir():
        raise DptextError(f"--out {arguments.out} is a file. Name a folder.")
    parser, options = _snakemake_options(out, extra)
    for target in options.targets:
        if file is None and target not in _TARGETS and Path(target).is_file():
            raise DptextError(f"Put the file first: dptext run {target} --out DIR …")

    layers = [*(options.configfile or []), snakemake.parse_config(options.config)]
    _launch_for(file, arguments.dataset, layers, given_flags(arguments)).export()
    workspace = Workspace({}, layers)
    name, targets = workspace.settings.dataset, set(options.targets or ["all"])
    refuse_results_in_a_bundle(out / name)
    releases = targets & {"release", f"{name}/release"}
    if releases:
        workspace.check_release()
    if targets - releases - {"paper"}:
        # A dataset that is named, here or in the config, may well have a new file each month.
        config = load_config(*layers)
        is_chosen = name in (arguments.dataset, config.dataset) and not config.is_built_in(name)
        _guard_study(workspace, out, may_replace=options.forceall or is_chosen)
        _check_input(workspace, out)

    out.mkdir(parents=True, exist_ok=True)
    keep_new_files_secret()  # Snakemake opens its log before it reads the Snakefile.
    logger.addFilter(seen := _SeenEvents())
    succeeded = snakemake.args_to_api(options, parser)
    # Neither --list nor --report starts the workflow.
    if LogEvent.WORKFLOW_STARTED not in seen.events or options.dryrun or options.touch:
        return 0 if succeeded else 1
    if not succeeded:
        log.error("The run did not finish. Snakemake's log is in %s", out / ".snakemake/log")
        return 1
    if LogEvent.JOB_INFO not in seen.events and options.logger == ["dptext"]:
        log.info("Nothing to be done: every result is up to date.")
    if "all" in targets:
        _conclude(workspace, out / name)
    if "paper" in targets:
        print(f"The report on the article: {out / 'jalan/study/article/report.html'}")
    return 0


def _snakemake_options(out: Path, extra: list[str]) -> tuple[ArgumentParser, Namespace]:
    LoggerPluginRegistry().register_plugin("snakemake_logger_plugin_dptext", console)
    places = ["--snakefile", str(workflow_root() / "Snakefile"), "--directory", str(out)]
    parser, options = snakemake.parse_args([*places, *_PROFILE, *extra])
    if options.cores is None and options.jobs is None:
        options.cores = snakemake.parse_cores("all")
    if options.quiet is None and not any(getattr(options, each) for each in _OUTPUT_OPTIONS):
        options.logger = ["dptext"]
    # Snakemake and its jobs would read these from inside the output folder.
    if isinstance(options.report, str | Path):
        refuse_bundle(options.report, flag="--report")
        options.report = Path(options.report).resolve()
    if jalan := os.environ.get("DPTEXT_JALAN_DIR"):
        os.environ["DPTEXT_JALAN_DIR"] = str(Path(jalan).expanduser().resolve())
    return parser, options


def _launch_for(file: Path | None, name: str | None, layers: list[Layer], reading: dict) -> Launch:
    """What the Snakefile must know of the command's FILE, --dataset and `reading` flags."""
    folder = str(Path.cwd())
    if file is None:
        name = name or load_config(*layers).dataset
        entries = {name: reading} if reading else {}
        return Launch(folder, overrides={"dataset": name, "datasets": entries})
    config = config_for_file(file, layers, reading, name)
    if not file.is_file():
        raise DptextError(f"There is no file {file}.")
    entry = reading | {"path": str(file.resolve())}
    return Launch(
        folder,
        defaults={"methods": ["corrected"]},
        overrides={"dataset": config.dataset, "datasets": {config.dataset: entry}},
        is_named_after_file=not config.dataset_is_named,
    )


class _SeenEvents(logging.Filter):
    """Notes which kinds of event Snakemake logs, and lets every message pass."""

    def __init__(self) -> None:
        super().__init__()
        self.events: set[LogEvent | None] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        self.events.add(getattr(record, "event", None))
        return True


def _guard_study(workspace: Workspace, out: Path, *, may_replace: bool) -> None:
    """Two files can share a stem, and the study of one must not silently replace the other's."""
    name = workspace.settings.dataset
    try:
        record = json.loads((out / name / "study/provenance.json").read_bytes())
    except (OSError, ValueError):
        return
    before = record["config"]["datasets"].get(name, {}).get("path")
    now = workspace.settings.dataset_settings(name).path
    paths = [path and workspace.user_path(path).resolve() for path in (before, now)]
    if paths[0] == paths[1] or workspace.source_hash(name) in record["inputs"].values():
        return
    found = f"{out / name} holds the study of a different file, {before or 'the built-in ' + name}"
    if not may_replace:
        raise DptextError(
            f"{found}. Choose another --out or rename this file to keep both, or add --forceall "
            "to replace that study."
        )
    log.warning("Warning: %s. This run replaces it.", found)


def _check_input(workspace: Workspace, out: Path) -> None:
    """Say what is wrong with a new file before any result is touched."""
    settings = workspace.settings
    name, entry = settings.dataset, settings.dataset_settings(settings.dataset)
    if settings.is_built_in(name):
        return
    file, corpus = workspace.source(name), out / name / "private" / "corpus.parquet"
    if corpus.exists() and corpus.stat().st_mtime > file.stat().st_mtime:
        return
    from dptext._input.fitness import check_fit_for_study
    from dptext._input.reviews import read_reviews
    from dptext._measure.recipe import privacy_unit

    reviews = read_reviews(file, entry)
    check_fit_for_study(reviews, file.name, entry.target_label)
    privacy_unit(settings.privacy.unit, "author" in reviews.table)


def _conclude(workspace: Workspace, results: Path) -> None:
    if "corrected" in workspace.settings.methods:
        with (results / "study/corrected/tables/advice.csv").open(encoding="utf-8-sig") as file:
            advised = {line["part"]: line["epsilon"] for line in csv.DictReader(file)}
        if advised.get("release"):
            print(f"Advised ε for a release: {float(advised['release']):g}")
        else:
            print("No ε can be advised for these targets; the report says how near each came.")
    if workspace.is_sample(results.name) and (page := results / "example/report.html").exists():
        print(f"An example of a release: {page}")
    print(f"The report: {results / 'study/report.html'}")
