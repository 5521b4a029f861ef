"""`dptext run`: Snakemake on the packaged workflow, working inside the output folder."""

import csv
import io
import json
import logging
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stderr
from pathlib import Path

from snakemake import cli as snakemake
from snakemake.logging import logger

from dptext._cli.flags import given_flags
from dptext._config.loading import config_for_file, load_config, workflow_root
from dptext._errors import DptextError
from dptext._progress import log
from dptext._workflow.workspace import Launch, Workspace

_TARGETS = ("all", "paper", "release")
# With any of these, the user has asked for Snakemake's own output.
_OUTPUT_OPTIONS = ("dryrun", "touch", "verbose", "printshellcmds", "debug_dag", "logger")


def run(arguments: Namespace, extra: list[str]) -> int:
    file = None
    if extra and not extra[0].startswith("-") and extra[0] not in _TARGETS:
        file, extra = Path(extra[0]), extra[1:]
    out = arguments.out.resolve()
    if out.exists() and not out.is_dir():
        raise DptextError(f"--out {arguments.out} is a file. Name a folder.")
    own = ["--snakefile", str(workflow_root() / "Snakefile"), "--directory", str(out)]
    parser, options = _parse([*own, *extra])
    for target in options.targets:
        if file is None and target not in _TARGETS and Path(target).is_file():
            raise DptextError(f"Put the file first: dptext run {target} --out DIR …")
    if options.cores is None and options.jobs is None:
        options.cores = snakemake.parse_cores("all")
    # Snakemake and its jobs would read these from inside the output folder.
    if isinstance(options.report, str | Path):
        options.report = Path(options.report).resolve()
    if jalan := os.environ.get("DPTEXT_JALAN_DIR"):
        os.environ["DPTEXT_JALAN_DIR"] = str(Path(jalan).expanduser().resolve())

    layers = [*(options.configfile or []), snakemake.parse_config(options.config)]
    config, reading = load_config(*layers), given_flags(arguments)
    name = config.dataset
    if file is not None:
        name = config_for_file(file, layers, reading).dataset
        reading |= {"path": str(file.resolve())}
        if not file.is_file():
            raise DptextError(f"There is no file {file}.")
    Launch(
        str(Path.cwd()),
        defaults={"methods": ["corrected"]} if file else {},
        overrides={"dataset": name, "datasets": {name: reading}} if reading else {},
        brief=options.quiet is None and not any(vars(options)[each] for each in _OUTPUT_OPTIONS),
    ).export()

    workspace, targets = Workspace({}, layers), set(options.targets or ["all"])
    releases = targets & {"release", f"{name}/release"}
    if releases:
        workspace.check_release()
    if targets - releases - {"paper"}:
        # A dataset that the config itself chooses may well have a new file each month.
        is_chosen = name == config.dataset and not config.is_built_in(name)
        _guard_study(workspace, out, may_replace=options.forceall or is_chosen)
        _check_input(workspace, out)
    logger.addFilter(watch := _Watch())
    if not snakemake.args_to_api(options, parser):
        return 1
    if watch.has_run and "all" in targets and not (options.dryrun or options.touch):
        _conclude(workspace, out / name)
    return 0


def _parse(arguments: list[str]) -> tuple[ArgumentParser, Namespace]:
    """Without Snakemake's remark about the packaged profile, which would precede every message."""
    remarks = io.StringIO()
    try:
        with redirect_stderr(remarks):
            return snakemake.parse_args(arguments)
    finally:
        sys.stderr.write(re.sub(r"Using workflow specific profile .*\n", "", remarks.getvalue()))


class _Watch(logging.Filter):
    """Tells a run from --list or --report, and drops two remarks that come with every run."""

    has_run = False

    def filter(self, record: logging.LogRecord) -> bool:
        self.has_run |= getattr(record, "event", None) == "workflow_started"
        return not str(record.msg).startswith(("Config file", "Assuming unrestricted"))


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
