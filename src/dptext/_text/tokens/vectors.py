"""ja_ginza's public word vectors, read straight from the installed package."""

from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from dptext._errors import DptextError

_MODEL = "ja_ginza"


def package_folder(name: str) -> Path:
    """Where a package is installed. Importing ja_ginza to ask would import spaCy."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise DptextError(f"The package {name} is not installed. Reinstall dptext.")
    return Path(spec.origin).parent


def model_folder() -> Path:
    return package_folder(_MODEL) / vectors_id()


@cache
def vectors_id() -> str:
    """The model's name and version, which give the rows of the table their meaning."""
    package_folder(_MODEL)
    return f"{_MODEL}-{version(_MODEL)}"


@cache
def load_vectors() -> np.ndarray:
    """The read-only float32 table. It is mapped, so processes share one copy."""
    return np.asarray(np.load(model_folder() / "vocab" / "vectors", mmap_mode="r"))


def whitened_vectors(rows: np.ndarray) -> np.ndarray:
    """These rows as unit vectors in which every direction has equal weight, in double precision."""
    centre, whitening = _whitening()
    return _to_unit_length(
        (_to_unit_length(load_vectors()[rows].astype(float)) - centre) @ whitening
    )


@cache
def _whitening() -> tuple[np.ndarray, np.ndarray]:
    """The centre of the table's unit vectors, and the matrix that evens out their spread."""
    vectors = _to_unit_length(load_vectors().astype(float))
    centre = vectors.mean(axis=0)
    vectors -= centre
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    return centre, (axes / np.sqrt(variances)) @ axes.T


def _to_unit_length(vectors: np.ndarray) -> np.ndarray:
    """In place, since a copy of the table takes longer than the sums."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors
