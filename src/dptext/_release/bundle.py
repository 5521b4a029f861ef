"""The files of a bundle. This module never sees the data, only noisy findings."""

import json
from typing import Any

import numpy as np
import pandas as pd

from dptext._config.schema import Config
from dptext._files import json_text
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._measure.synthetic.generator import generator_of
from dptext._pages.release import release_files
from dptext._release.classifier import classifier_record
from dptext._tables import csv_bytes


def bundle_files(
    found: Findings, label: dict[str, Any], recipe: Recipe, config: Config
) -> dict[str, bytes]:
    tables, release = dict(found.tables), config.release
    if "counts" in recipe.shares and release.series:
        tables["vocabulary"] = pd.DataFrame({"word": found.words.words})
    if "counts" in recipe.shares and release.synthetic_rows != 0:
        rng = np.random.default_rng()
        tables["synthetic"] = generator_of(found, recipe, rng).sample(release.synthetic_rows, rng)
    files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
    files["privacy.json"] = json_text(label).encode()
    if recipe.classifier:
        files["classifier.json"] = json_text(classifier_record(found, recipe)).encode()
    return files | release_files(found.tables, json.loads(files["privacy.json"]), config.language)
