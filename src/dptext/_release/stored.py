"""A stored bundle as an object: what `dptext.load` returns. It opens every format."""

import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from dptext._errors import DptextError
from dptext._input.texts import given_texts
from dptext._measure import classifier_file
from dptext._pages.page import render_page
from dptext._release.label import FORMAT_VERSION
from dptext._tables import read_table
from dptext._workers import available_cores

_REMEDY = "Name the folder that `dptext release` wrote, or a ZIP file of it."


def _opened(path: Path) -> Path | zipfile.Path:
    """The folder that holds the bundle's files, on disk or in a ZIP file."""
    if not path.exists():
        raise DptextError(f"{path} does not exist. {_REMEDY}")
    folders: list[Path | zipfile.Path] = [path]
    if path.is_file() and zipfile.is_zipfile(path):
        # A ledger's copy has the files at its top. A folder that was zipped lies one level down.
        top = zipfile.Path(io.BytesIO(path.read_bytes()))
        top.root.filename = str(path)
        folders = [top, *top.iterdir()]
    bundles = [folder for folder in folders if (folder / "privacy.json").exists()]
    if not bundles:
        raise DptextError(f"{path} is not a bundle: it has no privacy.json. {_REMEDY}")
    if len(bundles) > 1:
        raise DptextError(f"{path} holds {len(bundles)} bundles. Unzip it, and name one of them.")
    return bundles[0]


def predictions(bundle: Path | zipfile.Path, texts: Iterable[str]) -> pd.DataFrame:
    """The classifier's table for these texts, with their index if they are a Series."""
    table = classifier_file.predict(bundle, given_texts(texts), available_cores())
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


class Bundle:
    """What a release published. Nothing here reads the reviews or spends from the ledger.

    `tables` holds a DataFrame for each CSV file, by its stem, such as `tables["top_words"]`.
    `privacy` is privacy.json as it was stored, and `figures` lists the names that `figure` takes.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._folder = _opened(path.absolute())
            self._files = {
                file.name: file.read_bytes()
                for file in self._folder.iterdir()
                # macOS and Excel leave files of their own, named after the real ones.
                if file.name.endswith((".csv", ".json", ".png", ".html"))
                and not file.name.startswith((".", "~$"))
                and file.is_file()
            }
        except (OSError, zipfile.BadZipFile) as error:
            raise DptextError(f"Cannot read {path}: {error}") from None
        self.privacy = self._privacy()
        self.tables = {stem: self._table(stem) for stem in self._stems(".csv")}
        self.figures = self._stems(".png")

    def _stems(self, ending: str) -> list[str]:
        return sorted(name.removesuffix(ending) for name in self._files if name.endswith(ending))

    def _damaged(self, name: str) -> DptextError:
        return DptextError(f"{self.path / name} is not as dptext wrote it. Copy the bundle again.")

    def _privacy(self) -> dict[str, Any]:
        try:
            privacy = json.loads(self._files["privacy.json"])
            is_newer = privacy["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError):
            raise self._damaged("privacy.json") from None
        if is_newer:
            raise DptextError(
                f"{self.path} has format {privacy['format_version']}, and this dptext reads "
                f"formats up to {FORMAT_VERSION}. Upgrade dptext."
            )
        if not {"epsilon", "delta", "unit"} <= privacy.keys():
            raise self._damaged("privacy.json")
        return privacy

    def _table(self, stem: str) -> pd.DataFrame:
        try:
            return read_table(self._files[f"{stem}.csv"])
        except ValueError:
            raise self._damaged(f"{stem}.csv") from None

    def file(self, name: str) -> bytes | None:
        """The content of one of its CSV, JSON, PNG or HTML files, or None if it is absent."""
        return self._files.get(name)

    def figure(self, name: str) -> Image.Image:
        """A figure such as "top_words", as a Pillow image, which a notebook shows."""
        stem = name.removesuffix(".png")
        if stem not in self.figures:
            held = ", ".join(self.figures) or "none"
            raise DptextError(f"{self.path} has no figure {name!r}. Its figures: {held}.")
        return Image.open(io.BytesIO(self._files[f"{stem}.png"]))

    def predict(self, texts: Iterable[str]) -> pd.DataFrame:
        """The bundle's classifier on each text, as `dptext.predict` gives it."""
        if "classifier.json" not in self._files:
            raise DptextError(f"{self.path} was released without the part `classifier`.")
        return predictions(self._folder, texts)

    def __repr__(self) -> str:
        epsilon, delta, unit = (self.privacy[key] for key in ("epsilon", "delta", "unit"))
        lines = [
            f"<Bundle {str(self.path)!r}: ε = {epsilon:g} and δ = {delta:g} for each {unit}",
            f"  tables: {', '.join(self.tables) or 'none'}",
            f"  figures: {', '.join(self.figures) or 'none'}",
        ]
        if "classifier.json" in self._files:
            lines.append("  a classifier, for predict(texts)")
        return "\n".join(lines) + ">"

    def _repr_html_(self) -> str:
        """For a notebook: the first rows of each table, and the page as it was published."""
        page_name = "report.ja.html" if self.privacy.get("language") == "ja" else "report.html"
        page = self._files.get(page_name, b"").decode(errors="replace")  # Format 1 has none.
        return render_page("dptext._pages", "notebook.html", "en", bundle=self, page=page)
