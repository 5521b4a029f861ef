"""Config files laid over the defaults, and errors that name the key."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from dptext._config.schema import UNSAFE_IN_NAME, Config, Dataset, Mean, Model
from dptext._errors import DptextError
from dptext._files import PathLike


def workflow_root() -> Path:
    """The folder of the Snakefile: the checkout if there is one, else the copy in the wheel."""
    package = Path(__file__).resolve().parent.parent
    checkout = package.parent.parent
    in_checkout = package.parent.name == "src" and (checkout / "Snakefile").exists()
    return checkout if in_checkout else package / "_bundled"


def merge(base: Mapping[str, Any], overlay: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overlay.items():
        both_mappings = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        # Half of one label mapping and half of another would misread the file.
        merged[key] = merge(merged[key], value) if both_mappings and key != "labels" else value
    return merged


def read_config_file(path: PathLike) -> dict[str, Any]:
    try:
        content = yaml.safe_load(Path(path).read_bytes())
    except OSError as error:
        raise DptextError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise DptextError(f"{path} is not valid YAML in UTF-8: {error}") from None
    if not isinstance(content, dict | None):
        raise DptextError(f"{path} should hold keys and values, as config.yaml does.")
    return content or {}


def load_config(*layers: PathLike | Mapping[str, Any]) -> Config:
    """The defaults, overlaid in order by config files and mappings."""
    merged = read_config_file(workflow_root() / "config.yaml")
    for layer in layers:
        merged = merge(merged, layer if isinstance(layer, Mapping) else read_config_file(layer))
    try:
        return Config.model_validate(merged)
    except ValidationError as error:
        problems = [_describe(problem) for problem in error.errors()]
        raise DptextError("The config is not valid:\n  " + "\n  ".join(problems)) from None


def dataset_name(path: PathLike) -> str:
    return UNSAFE_IN_NAME.sub("_", Path(path).stem) or "_"


def _describe(problem: Any) -> str:
    location = [part for part in problem["loc"] if part != "value"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
    similar = difflib.get_close_matches(str(location[-1]), _keys_beside(location), n=1)
    return f"{key}: unknown key" + (f"; did you mean {similar[0]}?" if similar else "")


def _keys_beside(location: Sequence[str | int]) -> list[str]:
    parents = [part for part in location[:-1] if isinstance(part, str)]
    if not parents:
        return list(Config.model_fields)
    nested = {"datasets": Dataset, "models": Model, "mean": Mean}
    section = next((nested[name] for name in parents if name in nested), None)
    return list(getattr(section or Config.model_fields[parents[0]].annotation, "model_fields", ()))


def config_for_file(
    file: PathLike,
    layers: Sequence[PathLike | Mapping[str, Any]],
    reading: Mapping[str, Any],
    name: str | None = None,
) -> Config:
    """The config with `dataset` set to the file's entry, and `reading` laid over that entry.

    The entry is the one with this name, else the one with this path, else the file's stem.
    """
    entries = load_config(*layers).datasets
    target = Path(file).resolve()
    by_path = [
        key
        for key, entry in entries.items()
        if entry.path and Path(entry.path).expanduser().resolve() == target
    ]
    stem = dataset_name(file)
    name = name or (by_path[0] if by_path and stem not in entries else stem)
    return load_config(
        *layers, {"dataset": name, "datasets": {name: {**reading, "path": str(target)}}}
    )
