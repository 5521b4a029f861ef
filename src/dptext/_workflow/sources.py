"""The code that a rule depends on. Snakemake by itself ignores imported modules."""

import hashlib
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from dptext._errors import DptextError

_SOURCE_ROOT = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(
    r"^\s*(?:import ([\w.]+)|from ([\w.]+) import (?:\(([^)]*)\)|(.*)))", flags=re.MULTILINE
)
# Libraries whose version can change a result, by the name they are imported under.
_DISTRIBUTIONS = {
    "diffprivlib": ("diffprivlib",),
    "matplotlib": ("matplotlib",),
    "numpy": ("numpy",),
    "opendp": ("opendp",),
    "scipy": ("scipy",),
    "sklearn": ("scikit-learn",),
    "sudachipy": ("sudachipy", "sudachidict-core", "ja-ginza"),
}


@cache
def _module_file(root: Path, module: str) -> Path | None:
    base = root.joinpath(*module.split("."))
    candidates = base.with_name(f"{base.name}.py"), base / "__init__.py"
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(path: Path) -> set[str]:
    modules = set()
    for plain, parent, bracketed, names in _IMPORT.findall(path.read_text("utf-8", "replace")):
        if parent.startswith("."):
            continue
        modules.add(plain or parent)
        modules.update(f"{parent}.{name}" for name in re.findall(r"\w+", bracketed or names))
    return modules


@cache
def _version(distribution: str) -> str:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""


@cache
def code_digest(*files: Path, user_root: Path | None = None) -> str:
    """A hash of the files, of all they import from dptext or `user_root`, and of key versions."""
    seen, waiting = set(), set(files)
    libraries: set[str] = set()
    while waiting:
        path = waiting.pop()
        seen.add(path)
        for module in _imports(path):
            package = module.split(".")[0]
            libraries.update(_DISTRIBUTIONS.get(package, ()))
            root = _SOURCE_ROOT if package == "dptext" else user_root
            # The package's own __init__ is the public API, which no rule runs.
            found = _module_file(root, module) if root and module != "dptext" else None
            if found and found not in seen:
                waiting.add(found)
    parts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in seen]
    parts += [f"{name} {_version(name)}" for name in libraries]
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


def source_of(import_path: str, user_root: Path) -> Path:
    """The file that defines `module:function`, found without importing it."""
    module, function = re.split(r"[:.](?=\w+$)", import_path)
    package = module.split(".")[0]
    found = _module_file(user_root, module)
    if found is None and package and (spec := find_spec(package)):
        places = spec.submodule_search_locations or [spec.origin or ""]
        found = _module_file(Path(next(iter(places))).parent, module)
    if found is None:
        raise DptextError(
            f"classification.models: the module of {import_path!r} is neither installed nor in "
            f"{user_root}."
        )
    if not re.search(rf"\b{function}\b|import \*|__getattr__", found.read_text("utf-8", "replace")):
        raise DptextError(f"classification.models: {found} has no {function!r}.")
    return found
