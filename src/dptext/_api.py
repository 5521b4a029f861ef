"""The public functions. They import on use, so that `import dptext` and --help are instant."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from dptext._errors import DptextError
from dptext._workers import available_cores

if TYPE_CHECKING:
    import pandas as pd

    PathLike = str | os.PathLike[str]
    # A config file, or the same keys as a mapping.
    Settings = PathLike | Mapping[str, Any] | None


def _texts(texts: Iterable[str]) -> list[str]:
    from dptext._input.spelling import clean_text

    listed = [] if isinstance(texts, str) else list(texts)
    if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
        raise DptextError("texts should be a list of strings, one for each review.")
    return [clean_text(text) for text in listed]


def read_reviews(file: PathLike, *, config: Settings = None, **reading: Any) -> pd.DataFrame:
    """The cleaned table: `row`, `text`, `label`, and `author` if the file has one.

    `reading` takes the keys of a `datasets` entry, such as `text_column` or `labels`.
    """
    from dptext._config.loading import config_for_file
    from dptext._input import reviews

    settings = config_for_file(file, [config or {}], reading)
    read = reviews.read_reviews(file, settings.dataset_settings(settings.dataset))
    read.log_notes()
    return read.table


def keywords(texts: Iterable[str], *, config: Settings = None) -> list[list[str]]:
    """Each text's keywords by method `corrected`, most typical first. They are not private."""
    from dptext._config.loading import load_config
    from dptext._keywords.extract import extract

    settings = load_config(config or {}).keywords
    table = extract(_texts(texts), settings.tagger, settings.max_per_review, available_cores())
    return table["corrected"].to_pylist()


def run_study(
    file: PathLike | None = None,
    *,
    out: PathLike,
    config: Settings = None,
    cores: int | None = None,
) -> Path:
    """Run the study as `dptext run` does, and return its `study` folder."""
    import subprocess
    import tempfile

    import yaml

    from dptext._config.loading import config_for_file, load_config, read_config_file

    layer = config if isinstance(config, Mapping) else read_config_file(config) if config else {}
    name = (config_for_file(file, [layer], {}) if file else load_config(layer)).dataset
    Path(out).mkdir(parents=True, exist_ok=True)
    # Inside `out`, where a cluster's nodes can read it too.
    with tempfile.TemporaryDirectory(prefix=".config-", dir=out) as folder:
        path = Path(folder, "config.yaml")
        path.write_text(yaml.safe_dump(dict(layer), sort_keys=False), encoding="utf-8")
        command = [sys.executable, "-m", "dptext", "run"]
        command += [str(Path(file).resolve())] if file else []
        command += ["--out", str(Path(out).resolve()), "--cores", str(cores or "all")]
        if subprocess.run([*command, "--configfile", path], check=False).returncode:
            raise DptextError("The study failed; the cause is printed above.")
    return Path(out) / name / "study"


def release(
    file: PathLike,
    *,
    epsilon: float,
    out: PathLike,
    budget: float | None = None,
    delta: float | None = None,
    ledger: PathLike | None = None,
    dataset: str | None = None,
    config: Settings = None,
    **reading: Any,
) -> dict[str, Any]:
    """Spend from the ledger, write a publishable bundle to `out`, and return its privacy label."""
    from dptext._config.loading import config_for_file
    from dptext._release.request import release_file

    given = {"budget": budget, "delta": delta, "ledger": ledger and os.fspath(ledger)}
    spend = {"epsilon": epsilon} | {key: value for key, value in given.items() if value is not None}
    settings = config_for_file(file, [config or {}, {"release": spend}], reading, dataset)
    return release_file(Path(file), settings.dataset, settings, Path(out), available_cores())


def predict(bundle: PathLike, texts: Iterable[str]) -> pd.DataFrame:
    """A bundle's classifier on each text: `label`, and a `score` that is above 0 for the target."""
    from dptext._release import classifier

    return classifier.predict(Path(bundle), _texts(texts), available_cores())


def audit(
    *,
    train: PathLike,
    holdout: PathLike,
    synthetic: PathLike,
    out: PathLike,
    known: Sequence[str] | None = None,
    secret: str | None = None,
    author: str | None = None,
    seed: int = 0,
    language: Literal["en", "ja"] = "en",
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Audit a synthetic table as `dptext audit` does, and return the table of audit.csv."""
    from dptext._audit.command import audit_files

    return audit_files(
        train,
        holdout,
        synthetic,
        out,
        known=known,
        secret=secret,
        author=author,
        seed=seed,
        language=language,
        sheet=sheet,
        encoding=encoding,
    )
