"""The code that a rule depends on. Snakemake by itself ignores imported modules."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from dptext._errors import DptextError
from dptext._files import sha256

_SOURCE_ROOT = Path(__file__).resolve().parents[2]
# Libraries whose version can change a result, by the name they are imported under.
_DISTRIBUTIONS = {
    **{name: (name,) for name in ("diffprivlib", "matplotlib", "numpy", "opendp", "pandas")},
    **{name: (name,) for name in ("networkx", "pyarrow", "scipy", "seaborn", "wordcloud")},
    "charset_normalizer": ("charset-normalizer",),
    "pydp": ("python-dp",),
    "python_calamine": ("python-calamine",),
    "sklearn": ("scikit-learn",),
    "sudachipy": ("sudachipy", "sudachidict-core", "ja-ginza"),
}
# The ways in which a module can reach the files that lie beside it.
_READS_DATA = re.compile(
    r"__file__|__package__|__name__[,)]|importlib.*resources|pkgutil\.get_data|_pages\.page\b"
    r"|[\"']dptext\.[\w.]+[\"']"
)


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All that can run. Imports are statements, so expressions need no visit."""
    for node in nodes:
        yield node
        for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
        for name in ("orelse", "handlers", "finalbody", "cases", *([] if for_types else ["body"])):
            yield from _statements(getattr(node, name, ()))


@cache
def _imports(path: Path) -> set[tuple[int, str]]:
    """What may name a module, each with its number of leading dots."""
    try:
        module = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise DptextError(f"{path}, line {error.lineno}: {error.msg}.") from None
    found: set[tuple[int, str]] = set()
    for node in _statements(module.body):
        if isinstance(node, ast.Import):
            found.update((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = f"{node.module}." if node.module else ""
            found.update((node.level, parent + alias.name) for alias in node.names)
    return found


@cache
def _module_files(root: Path, module: str) -> list[Path]:
    """What importing it runs: the packages on the way, and then the module."""
    parts = module.split(".")
    places = [root.joinpath(*parts[:length]) for length in range(1, len(parts) + 1)]
    paths = [path for at in places for path in (at / "__init__.py", Path(f"{at}.py"))]
    # The package's own __init__ is the public API, which no rule runs.
    return [path for path in paths if path.is_file() and path != root / "dptext/__init__.py"]


def _data_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "_")) or (path / "__init__.py").exists():
            continue
        if path.is_dir():
            yield from _data_files(path)
        elif path.suffix != ".py":
            yield path


@cache
def _own_parts(path: Path) -> set[str]:
    """Hashes of a module and of the data that it reads, and its libraries' versions."""
    files = [path]
    if path.is_relative_to(_SOURCE_ROOT / "dptext") and _READS_DATA.search(path.read_text("utf-8")):
        files += _data_files(path.parent)
    packages = {module.split(".")[0] for dots, module in _imports(path) if not dots}
    libraries = {name for package in packages for name in _DISTRIBUTIONS.get(package, ())}
    return {*map(sha256, files), *(f"{name} {installed_version(name)}" for name in libraries)}


@cache
def installed_version(distribution: str) -> str:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""


@cache
def code_digest(*files: Path, user_root: Path | None = None) -> str:
    """A hash of the files, of all they import from dptext or `user_root`, and of key versions."""
    seen, waiting = set(), set(files)
    while waiting:
        seen.add(path := waiting.pop())
        for dots, module in _imports(path):
            if dots:
                package = path.parents[dots - 1]
                found = _module_files(package.parent, f"{package.name}.{module}")
            else:
                root = _SOURCE_ROOT if module.split(".")[0] == "dptext" else user_root
                found = _module_files(root, module) if root else []
            waiting.update(set(found) - seen)
    parts = sorted(part for path in seen for part in _own_parts(path))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def source_of(import_path: str, user_root: Path) -> Path:
    """The file that defines `module:function`, found without importing it."""
    module, function = re.split(r"[:.](?=\w+$)", import_path)
    roots, package = [user_root], module.split(".")[0]
    if package and (spec := find_spec(package)):
        roots.append(
            Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent
        )
    places = [root.joinpath(*module.split(".")) for root in roots]
    paths = [path for at in places for path in (Path(f"{at}.py"), at / "__init__.py")]
    found = next(filter(Path.is_file, paths), None)
    if found is None:
        raise DptextError(
            f"classification.models: the module of {import_path!r} is neither installed nor in "
            f"{user_root}."
        )
    if not re.search(rf"\b{function}\b|import \*|__getattr__", found.read_text("utf-8", "replace")):
        raise DptextError(f"classification.models: {found} has no {function!r}.")
    return found
