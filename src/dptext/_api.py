"""The public functions. They import on use, so that `import dptext` and --help are instant."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from dptext._workers import available_cores

if TYPE_CHECKING:
    import pandas as pd

    from dptext._release.stored import Bundle

    PathLike = str | os.PathLike[str]
    Source: TypeAlias = PathLike | pd.DataFrame
    # A config file, or the same keys as a mapping.
    Settings = PathLike | Mapping[str, Any] | None


def _path_of(file: Source | None) -> PathLike | None:
    return file if isinstance(file, str | os.PathLike) else None


def read_reviews(file: Source, *, config: Settings = None, **reading: Any) -> pd.DataFrame:
    """The cleaned table: `row`, `text`, `label`, and `author` if the file has one.

    `reading` takes the keys of a `datasets` entry, such as `text_column` or `labels`.
    """
    from dptext._config.flags import READING_KEYWORDS, config_with_flags
    from dptext._input import reviews

    settings = config_with_flags(_path_of(file), [config or {}], reading, READING_KEYWORDS)
    read = reviews.read_reviews(file, settings.dataset_settings(settings.dataset))
    read.log_notes()
    return read.table


def keywords(texts: Iterable[str], *, config: Settings = None) -> list[list[str]]:
    """Each text's keywords by method `corrected`, most typical first. They are not private."""
    from dptext._config.loading import load_config
    from dptext._input.texts import given_texts
    from dptext._text.extract import extract

    settings = load_config(config or {}).keywords
    table = extract(given_texts(texts), settings.tagger, settings.max_per_review, available_cores())
    return table["corrected"].to_pylist()


def terms(texts: Iterable[str], *, config: Settings = None) -> list[list[str]]:
    """Each text's terms, as a release counts them. They are not private."""
    from dptext._config.loading import load_config
    from dptext._input.texts import given_texts
    from dptext._text.extract import all_features
    from dptext._text.features import FeatureSpec
    from dptext._text.terms.term_rules import load_term_rules

    settings = load_config(config or {})
    rules, chosen = load_term_rules(settings.terms), settings.keywords
    wanted = FeatureSpec(chosen.tagger, chosen.max_per_review, rules=rules)
    return all_features(given_texts(texts), wanted, available_cores())["terms"].to_pylist()


def phrases(texts: Iterable[str], *, config: Settings = None) -> list[list[tuple[str, str]]]:
    """Each text's (target, opinion) pairs, as a release counts them. They are not private."""
    from dptext._config.loading import load_config
    from dptext._input.texts import given_texts
    from dptext._text.listing import phrases_of
    from dptext._text.terms.term_rules import load_term_rules

    rules = load_term_rules(load_config(config or {}).terms)
    return phrases_of(given_texts(texts), rules, available_cores())


def run_study(
    file: Source | None = None,
    *,
    out: PathLike,
    config: Settings = None,
    cores: int | None = None,
    dataset: str | None = None,
    **reading: Any,
) -> Path:
    """Run the study as `dptext run` does, and return its `study` folder."""
    from dptext._config.flags import READING_KEYWORDS
    from dptext._settings import check_keywords
    from dptext._workflow.calling import run_study

    check_keywords(reading, READING_KEYWORDS)
    return run_study(file, Path(out).expanduser(), config or {}, cores, dataset, reading)


def release(
    file: Source,
    *,
    epsilon: float,
    out: PathLike,
    config: Settings = None,
    configfile: PathLike | None = None,
    **flags: Any,
) -> dict[str, Any]:
    """Spend from the ledger, write a publishable bundle to `out`, and return its privacy label.

    `flags` are those of `dptext release`, such as `budget=6`, `parts=["counts"]` or `by=[…]`.
    """
    from dptext._config.flags import config_with_flags
    from dptext._release.request import release_file

    layers = [configfile or {}, config or {}]
    settings = config_with_flags(_path_of(file), layers, {"epsilon": epsilon, **flags})
    return release_file(file, settings.dataset, settings, Path(out), available_cores())


def plan(
    file: Source,
    *,
    out: PathLike,
    people: int | None = None,
    config: Settings = None,
    configfile: PathLike | None = None,
    **flags: Any,
) -> pd.DataFrame:
    """Simulate the release that `flags` describe, and return the table of plan.csv.

    Its `attrs` hold the recommended `epsilon`, `parts` and `command`. Nothing is spent.
    """
    from dptext._plan.command import write_plan

    layers = [configfile or {}, config or {}]
    return write_plan(file, layers, flags, Path(out), people, available_cores())


def predict(bundle: PathLike, texts: Iterable[str]) -> pd.DataFrame:
    """A bundle's classifier on each text, with the index of `texts` if they are a Series.

    Two classes give `label`, and a `score` that is above 0 for the target. A model of every label
    gives `label`, and each class's probability as `score_<class>`.
    """
    from dptext._release.stored import predictions

    return predictions(Path(bundle).expanduser(), texts)


def load(bundle: PathLike) -> Bundle:
    """Open a bundle of any version: its folder, or a ZIP file of it. Nothing is spent.

    The result has `tables`, `privacy`, `figures`, `figure(name)` and `predict(texts)`.
    """
    from dptext._release.stored import Bundle

    return Bundle(Path(bundle).expanduser())


def report(bundles: PathLike | Iterable[PathLike], *, out: PathLike, **flags: Any) -> Path:
    """Write a report of one bundle, or a comparison of several, and return the path of its page.

    `flags` are those of `dptext report`, such as `title` or `leave_out`. Nothing is spent.
    """
    from dptext._report.command import write_report

    paths = [bundles] if isinstance(bundles, str | os.PathLike) else bundles
    return write_report([Path(path).expanduser() for path in paths], Path(out).expanduser(), flags)


def audit(
    *, train: Source, holdout: Source, synthetic: Source, out: PathLike, **flags: Any
) -> pd.DataFrame:
    """Audit a synthetic table as `dptext audit` does, and return the table of audit.csv.

    `flags` are the command's, such as `known=["age", "city"]` or `secret="illness"`. The table's
    `attrs` hold the overall `verdict`, and the `decision`, `reason` and `next_step` in words.
    """
    from dptext._audit.command import audit_files

    return audit_files(train, holdout, synthetic, out, **flags)
