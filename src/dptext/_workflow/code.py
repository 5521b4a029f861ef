"""Hashes of the code that a rule runs. Snakemake by itself ignores imported modules."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from dptext._errors import DptextError
from dptext._files import sha256

_DPTEXT = Path(__file__).resolve().parents[1]
# Folders with these names only show results. In whichever package, they count as `_pages`.
_PAGE_FOLDERS = {"figures", "locales", "report", "templates"}
# Every rule uses these modules and libraries.
_SHARED_MODULES = ("_files.py", "_seeds.py", "_settings.py", "_tables.py")
_SHARED_LIBRARIES = ("numpy", "pandas", "pyarrow", "scipy")
# The other libraries whose version can change a result, by the package that uses them.
_LIBRARIES = {
    "_audit": ("scikit-learn",),
    "_corpus": ("scikit-learn",),
    "_input": ("charset-normalizer", "python-calamine"),
    "_pages": ("matplotlib", "networkx", "resvg-py", "wordcloud"),
    "_privacy": ("opendp", "python-dp"),
    "_study": ("diffprivlib", "scikit-learn"),
    "_text": ("ja-ginza", "sudachidict-core", "sudachipy"),
}


def code(*packages: str) -> dict[str, str]:
    """A hash for each of these packages of dptext. As a param, it reruns a rule after an edit."""
    return {package: _package_hash(package) for package in packages}


@cache
def _package_hash(package: str) -> str:
    files = [_DPTEXT / name for name in _SHARED_MODULES]
    searched = _DPTEXT if package == "_pages" else _DPTEXT / package
    for path in searched.rglob("[!.]*"):
        if path.is_file() and path.parent.name != "__pycache__" and package_of(path) == package:
            files.append(path)
    libraries = _SHARED_LIBRARIES + _LIBRARIES.get(package, ())
    return hash_of(files, [f"{name} {installed_version(name)}" for name in libraries])


def package_of(file: Path) -> str:
    """The package that a file of dptext counts for, or "" for a module at the top."""
    folders = file.relative_to(_DPTEXT).parts[:-1]
    if _PAGE_FOLDERS.intersection(folders):
        return "_pages"
    return folders[0] if folders else ""


def hash_of(files: Iterable[Path], texts: Iterable[str] = ()) -> str:
    """A short hash of the files' contents, wherever they lie, and of the texts."""
    lines = sorted(sha256(path) for path in files) + list(texts)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


@cache
def installed_version(distribution: str) -> str:
    """The version, or "" if it is not installed."""
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""


def factory_hash(factory: str, all_factories: Iterable[str], user_folder: Path) -> str:
    """A hash of the code behind a user's model, given as `module:function`.

    An installed module counts alone. One in `user_folder` may import its neighbours, so its whole
    package counts, or else the modules beside it. Those of the other factories are left out, so
    that adding a model refits no other.
    """
    file = factory_file(factory, user_folder)
    top_name = re.split("[:.]", factory)[0]
    if file.is_relative_to(user_folder / top_name):
        return hash_of((user_folder / top_name).rglob("[!.]*.py"))
    if file.parent == user_folder:
        of_factories = {factory_file(each, user_folder) for each in all_factories}
        return hash_of({file} | (set(user_folder.glob("[!.]*.py")) - of_factories))
    return hash_of([file])


def factory_file(factory: str, user_folder: Path) -> Path:
    """The file that defines `module:function`, found without importing it."""
    module, function = re.split(r"[:.](?=\w+$)", factory)
    names = module.split(".")
    roots = [user_folder]
    if names[0] and (installed := find_spec(names[0])):
        locations = installed.submodule_search_locations or [installed.origin or ""]
        roots += [Path(location).parent for location in locations]
    for root in roots:
        place = root.joinpath(*names)
        for file in (Path(f"{place}.py"), place / "__init__.py"):
            if not file.is_file():
                continue
            source = file.read_text("utf-8", "replace")
            if not re.search(rf"\b{function}\b|import \*|__getattr__", source):
                raise DptextError(f"classification.models: {file} has no {function!r}.")
            return file
    raise DptextError(
        f"classification.models: the module of {factory!r} is neither installed nor in "
        f"{user_folder}."
    )
