"""The files of a bundle. This module never sees the data, only released findings."""

import json
from typing import Any

from dptext._files import json_text
from dptext._measure.findings import Findings
from dptext._measure.recipe import Recipe
from dptext._pages.release import release_files, release_workbook
from dptext._parts import parts_of
from dptext._tables import csv_bytes, read_table
from dptext._workers import ALONE, Workers


def bundle_files(
    found: Findings, label: dict[str, Any], recipe: Recipe, workers: Workers = ALONE
) -> dict[str, bytes]:
    """Each file's name and content: the tables, the parts' own files, the label and the pages."""
    files = {f"{name}.csv": csv_bytes(table) for name, table in found.tables.items()}
    for part in parts_of(recipe):
        files |= part.files(found, recipe)
    tables = {
        name.removesuffix(".csv"): read_table(content)
        for name, content in files.items()
        if name.endswith(".csv")
    }
    # The list lets a later report tell the released tables from files that were put beside them.
    files["privacy.json"] = json_text(label | {"tables": list(tables)}).encode()
    stored_label, language = json.loads(files["privacy.json"]), label["language"]
    files["tables.xlsx"] = release_workbook(tables, stored_label, language)
    return files | release_files(
        found.tables, stored_label, parts_of(recipe), language, workers=workers
    )
