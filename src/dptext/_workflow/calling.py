"""`dptext.run_study`: `dptext run` in a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from dptext._config.loading import config_for_file, load_config, merge, read_config_file
from dptext._errors import DptextError
from dptext._files import PathLike, make_secret_folder, refuse_bundle
from dptext._input.reviews import read_reviews
from dptext._input.table import Source
from dptext._tables import write_parquet
from dptext._workflow.secrecy import refuse_results_in_a_bundle


def run_study(
    source: Source | None,
    out: Path,
    config: PathLike | Mapping[str, Any],
    cores: int | None,
    dataset: str | None,
    reading: Mapping[str, Any],
) -> Path:
    """Run the study of `source` in the folder `out`, and return the folder of its report."""
    refuse_bundle(out, flag="out")
    layer = dict(config) if isinstance(config, Mapping) else read_config_file(config)
    file = None if isinstance(source, pd.DataFrame) else source
    if source is None:
        name = dataset or load_config(layer).dataset
    else:
        settings = config_for_file(file, [layer], reading, dataset)
        name = settings.dataset
    if isinstance(source, pd.DataFrame):
        # Jobs read files, so the frame is saved where only the curator looks.
        entry = settings.dataset_settings(name)
        table = read_reviews(source, entry).table
        refuse_results_in_a_bundle(out / name)
        file = out.resolve() / name / "private/frame.parquet"
        make_secret_folder(file.parent)
        if not file.exists() or not pd.read_parquet(file).equals(table):
            write_parquet(file, table, secret=True)
        reading = dict(reading) | {
            "text_column": "text",
            "label_column": "label",
            "author_column": "author" if "author" in table else None,
            "ignore_author": "author" not in table,
            "labels": entry.labels and {label: label for label in entry.label_set},
        }
    entry_keys = dict(reading)
    command = [sys.executable, "-m", "dptext", "run"]
    if file:
        entry_keys["path"] = str(Path(file).resolve())
        command.append(entry_keys["path"])
    if entry_keys:
        layer = merge(layer, {"datasets": {name: entry_keys}})
    # A name that is only the file's stem stays unsaid: choosing it would allow replacing a study.
    if dataset or not file:
        layer["dataset"] = name

    out.mkdir(parents=True, exist_ok=True)
    # Inside `out`, where a cluster's nodes can read it too.
    with tempfile.TemporaryDirectory(prefix=".config-", dir=out) as folder:
        path = Path(folder, "config.yaml")
        path.write_text(yaml.safe_dump(layer, sort_keys=False), encoding="utf-8")
        command += ["--out", str(out.resolve()), "--cores", str(cores or "all")]
        if subprocess.run([*command, "--configfile", path], check=False).returncode:
            raise DptextError("The study failed; the cause is printed above.")
    return out / name / "study"
