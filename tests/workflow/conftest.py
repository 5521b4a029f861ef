import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from dptext._config.loading import merge

NAME = "口コミ 2026"
# Labels that would be a formula, markup, mathematics or a path if they were not kept as text.
LABELS = {"positive": "良い", "neutral": "=1+1 $x$", "negative": "<b>../悪い</b>"}
CONFIG = {
    "methods": ["article", "corrected"],
    "datasets": {NAME: {"labels": LABELS}},
    "counts": {"epsilons": [1, 30], "repetitions": 2, "noise": "seeded"},
    "classification": {
        "epsilons": [1, 30],
        "repetitions": 2,
        "models": ["majority", "logistic_regression", "vector_logistic"],
    },
    "attack": {"epsilons": [1], "trials": 100},
    "synthetic": {"epsilons": [30], "repetitions": 1},
    "shards": {"tagging": 2, "fits": 1},
}


@dataclass
class Installation:
    """A clone of dptext and an environment, each with a space in its path."""

    clone: Path
    python: Path

    def start(self, *arguments, module="dptext", **options):
        return subprocess.Popen(
            [self.python, "-m", module, *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": str(self.clone / "src")},
            umask=0o022,
            **options,
        )

    def __call__(self, *arguments, ok=True, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        process = self.start(*arguments, **pipes, **options)
        stdout, stderr = process.communicate()
        assert (process.returncode == 0) == ok, stderr[-4000:]
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


@pytest.fixture(scope="session")
def installation(tmp_path_factory, checkout):
    folder = tmp_path_factory.mktemp("installation")
    clone, environment = folder / "my clone", folder / "my environment"
    for name in ("src", "scripts", "workflow", "profiles"):
        shutil.copytree(checkout / name, clone / name)
    (clone / "data").mkdir()
    for name in ("Snakefile", "config.yaml", "environment.yml", "data/synthetic_reviews.csv"):
        shutil.copy(checkout / name, clone / name)
    environment.symlink_to(sys.prefix)
    return Installation(clone, environment / Path(sys.executable).relative_to(sys.prefix))


@dataclass
class Project:
    """A folder outside the checkout, with a file of reviews and the results made from it."""

    folder: Path
    command: Installation

    def __post_init__(self):
        self.file = self.folder / f"{NAME}.csv"
        self.out = self.folder / "結果 out"
        self.study, self.private = self.out / NAME / "study", self.out / NAME / "private"

    def arguments(self, *tables, **config):
        text = yaml.safe_dump(merge(CONFIG, config), sort_keys=False)
        (self.folder / "settings.yaml").write_text(text)
        targets = [f"{NAME}/study/{table}.csv" for table in tables]
        fixed = ["--out", self.out.name, "--configfile", "settings.yaml", "-j", "2"]
        return ["run", self.file.name, *fixed, *targets]

    def run(self, *tables, flags=(), ok=True, **config):
        """Make the named tables, or else everything. Returns the rules of the jobs."""
        earlier = set(self.out.glob(".snakemake/log/*"))
        result = self.command(*self.arguments(*tables, **config), *flags, cwd=self.folder, ok=ok)
        self.printed = result.stdout + result.stderr
        logs = set(self.out.glob(".snakemake/log/*")) - earlier
        logged = "".join(path.read_text("utf-8") for path in logs)
        # A dry run has no log, and indents the jobs of a group.
        return set(re.findall(r"^ *(?:local)?rule (\w+):$", logged or self.printed, re.MULTILINE))

    def stamps(self, pattern):
        return {path: path.stat().st_mtime_ns for path in self.private.glob(pattern)}


@pytest.fixture(scope="session")
def finished(tmp_path_factory, sample, installation):
    # Snakemake would read the brackets as its own, and take `default` for its profile.
    project = Project(tmp_path_factory.mktemp("study") / "作業 {フォルダ} <old> $x", installation)
    (project.folder / "default").mkdir(parents=True)
    sample.head(900).to_csv(project.file, index=False)
    project.run()
    project.first_output = project.printed
    shutil.copytree(project.folder, project.folder.with_name("backup"))
    return project


@pytest.fixture
def project(finished):
    """The finished study, put back as it was after the test."""
    yield finished
    shutil.rmtree(finished.folder)
    shutil.copytree(finished.folder.with_name("backup"), finished.folder)


@pytest.fixture
def small_config():
    models = {"classification": {"models": ["majority", "count_nb"]}}
    quick = {
        "methods": ["corrected"],
        "keywords": {"tagger": "dictionary"},
        "shards": {"tagging": 1},
    }
    return merge(CONFIG, models | quick) | {"datasets": {}}
