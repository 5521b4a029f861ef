"""The Python that jobs run in."""

import json
import os
import re
import sys
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from dptext._config.loading import workflow_root
from dptext._files import write_text
from dptext._workflow.code import installed_version


def call_python_by_name() -> None:
    """Let jobs start although this Python's path holds a space, or anything else to be quoted.

    Snakemake puts `sys.executable` into shell commands as it is, here and on a cluster. A bare
    name needs no quotes, and means the same Python once its folder leads PATH.
    """
    python = Path(sys.executable)
    if re.search(r"[^\w/\\:.+-]", str(python.parent)):
        os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        sys.executable = python.name


def pinned_conda_environment() -> str:
    """Write an environment file for `--sdm conda`, and return its path.

    It has the versions that Snakemake runs with, since those are what a study records.
    """
    names = [Requirement(text).name for text in requires("dptext") or ()]
    pins = [f"{name}=={version}" for name in names if (version := installed_version(name))]
    # Snakemake shows its jobs an installed dptext, but not a checkout.
    if (workflow_root() / "pyproject.toml").exists():
        pins.append(f"--editable {workflow_root().as_uri()}")
    python = f"python={sys.version_info.major}.{sys.version_info.minor}"
    content = {"channels": ["conda-forge"], "dependencies": [python, "pip", {"pip": pins}]}
    path = Path(".snakemake/dptext-environment.yaml").resolve()
    write_text(path, json.dumps(content))
    return str(path)
