"""Where a run finds the user's files and puts its results, and the settings that it follows."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dptext._config.loading import Layer, load_config, workflow_root
from dptext._config.schema import BUILT_IN_DATASETS, Model
from dptext._errors import DptextError
from dptext._files import sha256
from dptext._study.models.catalogue import Catalogued, find_model
from dptext._workflow.code import factory_file

_LAUNCH_VARIABLE = "_DPTEXT_LAUNCH"
_BUILT_IN_TITLES = {
    "sample": {"en": "synthetic sample", "ja": "合成サンプル"},
    "jalan": {"en": "Jalan", "ja": "じゃらん"},
}
_cached_sha256 = cache(sha256)
# Snakemake reads {name} in a path as a wildcard and <name> as a variable. Neither has an escape.
MISREAD_IN_PATH = re.compile(r"\{|<[a-z][a-z0-9_]*>")


@dataclass(frozen=True)
class Launch:
    """What `dptext run` tells the Snakefile, leaving --config and --configfile to the user."""

    folder: str
    # Config layers below and above the user's.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    overrides: Mapping[str, Any] = field(default_factory=dict)
    # A name that is only the stem of a file opens no new budget.
    is_named_after_file: bool = False

    def export(self) -> None:
        os.environ[_LAUNCH_VARIABLE] = json.dumps(asdict(self))


class Workspace:
    def __init__(self, merged: Mapping[str, Any], layers: Sequence[Layer]) -> None:
        """`merged` is Snakemake's `config`, and `layers` are the user's part of it.

        They are laid over it once more, since Snakemake mixes two label mappings and lets a key
        that is given twice pass.
        """
        told = json.loads(os.environ.get(_LAUNCH_VARIABLE, "{}"))
        launch = Launch(**told) if told else Launch(str(Path.cwd()))
        self.settings = load_config(merged, launch.defaults, *layers, launch.overrides)
        self.is_named_after_file = launch.is_named_after_file
        # Under `dptext run`, Snakemake works inside the output folder.
        self.user_folder = Path(launch.folder)
        self.results = Path("" if told else "results")
        self.downloads = Path(".downloads/jalan" if told else "data/jalan")
        self.datasets = [*dict.fromkeys([*BUILT_IN_DATASETS, *self.settings.datasets])]
        self._check()

    def _check(self) -> None:
        name = self.settings.dataset
        if name not in self.datasets:
            known = ", ".join(self.datasets)
            raise DptextError(f"dataset: {name!r} is not one of {known}. Add it under `datasets`.")
        if misread := MISREAD_IN_PATH.search(name):
            raise DptextError(
                f"The results cannot go into a folder named {name!r}: Snakemake takes {misread[0]} "
                "for a variable. Rename the file, or give --dataset NAME (config: dataset)."
            )
        if not self.is_jalan(name) and not self.source(name).is_file():
            raise DptextError(f"datasets.{name}.path: there is no file {self.source(name)}.")
        for method in self.settings.methods:
            if not self.models(method):
                raise DptextError(f"classification.models: none belongs to method `{method}`.")
        for model in self.settings.classification.models:
            if model.factory:
                factory_file(model.factory, self.user_folder)

    def check_release(self) -> None:
        for key in ("epsilon", "budget"):
            if getattr(self.settings.release, key) is None:
                raise DptextError(
                    f"release.{key}: a release needs it in the config, as in "
                    "--config 'release={epsilon: 1, budget: 3}'."
                )

    def is_jalan(self, dataset: str) -> bool:
        return dataset == "jalan" and self.settings.is_built_in(dataset)

    def is_sample(self, dataset: str) -> bool:
        return dataset == "sample" and self.settings.is_built_in(dataset)

    def user_path(self, path: str) -> Path:
        return self.user_folder / Path(path).expanduser()

    def source(self, dataset: str) -> Path:
        if self.settings.is_built_in(dataset):
            return workflow_root() / "data" / "synthetic_reviews.csv"
        path = self.settings.dataset_settings(dataset).path
        if path is None:
            raise DptextError(f"datasets.{dataset}.path: name the file that holds the reviews.")
        return self.user_path(path)

    def source_hash(self, dataset: str) -> str:
        """Catches an edit that leaves the file's time stamp alone, or sets it back."""
        return "pinned" if self.is_jalan(dataset) else _cached_sha256(self.source(dataset))

    def file_hashes(self, *values: object) -> list[str]:
        """The hashes of the files that these config values name. Other values count for nothing."""
        paths = [self.user_path(value) for value in values if isinstance(value, str)]
        return [_cached_sha256(path) for path in paths if path.is_file()]

    def title(self, dataset: str, language: str) -> str:
        if not self.settings.is_built_in(dataset):
            return dataset
        return _BUILT_IN_TITLES[dataset][language]

    def label_files(self, dataset: str) -> dict[str, str]:
        """File name part -> label. A label that is not a plain word goes by its position."""
        labels = self.settings.dataset_settings(dataset).label_set
        return {
            label if re.fullmatch(r"\w{1,40}", label) else f"label-{position}": label
            for position, label in enumerate(labels, start=1)
        }

    def noise(self) -> str:
        wanted = self.settings.counts.noise
        return "opendp" if wanted == "pydp" and find_spec("pydp") is None else wanted

    def models(self, method: str) -> dict[str, tuple[Model, Catalogued]]:
        return {
            model.name: (model, entry)
            for model in self.settings.classification.models
            if (entry := find_model(method, model.name, model.factory))
        }

    def private_models(self, method: str) -> list[str]:
        return [name for name, (_, entry) in self.models(method).items() if entry.neighbours]
