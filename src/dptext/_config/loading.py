"""Config files laid over the defaults, and errors that name the key."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import PathLike
from dptext._settings import nearest

# A config file, or the same keys as a mapping.
Layer = PathLike | Mapping[str, Any]

UNNAMED_DATASET = "dataframe"
# These mappings are one value each: half of one and half of another would be neither.
_NOT_MERGED = ("labels", "groups", "aspects")
_REPLACED_IN_STEM = re.compile(r"[/\\{}\x00-\x1f]|^[.\s]|\s$")


def workflow_root() -> Path:
    """The folder of the Snakefile: the checkout if there is one, else the copy in the wheel."""
    package = Path(__file__).resolve().parent.parent
    checkout = package.parent.parent
    in_checkout = package.parent.name == "src" and (checkout / "Snakefile").exists()
    return checkout if in_checkout else package / "_bundled"


def merge(base: Mapping[str, Any], overlay: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in overlay.items():
        both_are_mappings = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        if both_are_mappings and key not in _NOT_MERGED:
            value = merge(merged[key], value)
        merged[key] = value
    return merged


def read_config_file(path: PathLike) -> dict[str, Any]:
    """A YAML file of keys and values. A key given twice is refused, where YAML would drop one."""
    try:
        source = Path(path).read_bytes()
        content = yaml.safe_load(source)
    except OSError as error:
        raise DptextError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise DptextError(f"{path} is not valid YAML in UTF-8: {error}") from None
    if not isinstance(content, dict | None):
        raise DptextError(f"{path} should hold keys and values, as config.yaml does.")
    for key, first, second in _repeated_keys(yaml.compose(source, yaml.SafeLoader), "", set()):
        lines = f"line {first}" if first == second else f"lines {first} and {second}"
        raise DptextError(
            f"{path} gives the key `{key}` twice, on {lines}, and the first would be ignored. "
            "Give it once, with all that belongs under it."
        )
    return content or {}


def _repeated_keys(
    node: yaml.Node | None, above: str, visited: set[yaml.Node | None]
) -> Iterator[tuple[str, int, int]]:
    if node in visited:  # by way of an alias
        return
    visited.add(node)
    if isinstance(node, yaml.SequenceNode):
        for position, item in enumerate(node.value):
            yield from _repeated_keys(item, f"{above}[{position}]", visited)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[Any, int] = {}
        for key, value in node.value:
            name, line = f"{above}.{key.value}".removeprefix("."), key.start_mark.line + 1
            # YAML takes 1 and 1.0 as one key, and the schema takes 1 and "1" as one.
            readings = {key.value}
            if key.tag in yaml.SafeLoader.yaml_constructors:
                readings.add(yaml.SafeLoader("").construct_object(key))
            yield from ((name, lines[each], line) for each in readings & lines.keys())
            lines |= dict.fromkeys(readings, line)
            yield from _repeated_keys(value, name, visited)


@cache
def _defaults() -> dict[str, Any]:
    return read_config_file(workflow_root() / "config.yaml")


def load_config(*layers: Layer) -> Config:
    """The defaults, overlaid in order by config files and mappings."""
    merged = deepcopy(_defaults())
    for layer in layers:
        merged = merge(merged, layer if isinstance(layer, Mapping) else read_config_file(layer))
    try:
        return Config.model_validate(merged)
    except ValidationError as error:
        problems = [_describe(problem) for problem in error.errors()]
        raise DptextError("The config is not valid:\n  " + "\n  ".join(problems)) from None


def dataset_name(path: PathLike) -> str:
    """Ledgers know datasets by these names, so the rule is fixed."""
    return _REPLACED_IN_STEM.sub("_", Path(path).stem) or "_"


def _describe(problem: Any) -> str:
    location = [part for part in problem["loc"] if part != "value"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
    return f"{key}: unknown key" + nearest(str(location[-1]), _keys_beside(location))


def _keys_beside(location: Sequence[str | int]) -> list[str]:
    """The keys that the config allows where an unknown one stands."""
    section: type[BaseModel] = Config
    for step in location[:-1]:
        # Any other step is a place in a list, or the name of a dataset.
        if field := section.model_fields.get(str(step)):
            section = _section_in(field.annotation) or section
    return list(section.model_fields)


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def config_for_file(
    file: PathLike | None,
    layers: Sequence[Layer],
    reading: Mapping[str, Any],
    name: str | None = None,
) -> Config:
    """The config with `dataset` set to the file's entry, and `reading` laid over that entry.

    The entry is the one with this name, else one that has the file's path or stem, else the
    config's own `dataset`, else a new one named after the stem. A DataFrame has no file.
    """
    before = load_config(*layers)
    chosen = _as_listed(name, before) if name else _entry_for(file, before)
    path = {} if file is None else {"path": str(Path(file).resolve())}
    config = load_config(*layers, {"dataset": chosen, "datasets": {chosen: {**reading, **path}}})
    is_configured = chosen in before.datasets or (
        chosen == before.dataset and not before.is_built_in(chosen)
    )
    config._is_named_after_file = not name and not is_configured
    return config


def _entry_for(file: PathLike | None, config: Config) -> str:
    own = None if config.is_built_in(config.dataset) else config.dataset
    if file is None:
        return own or UNNAMED_DATASET
    by_path = [
        name
        for name, entry in config.datasets.items()
        if entry.path and Path(entry.path).expanduser().resolve() == Path(file).resolve()
    ]
    if config.dataset in by_path:
        return config.dataset
    stem = _as_listed(dataset_name(file), config)
    return stem if stem in config.datasets else next(iter(by_path), own or stem)


def _as_listed(name: str, config: Config) -> str:
    """The config's spelling of a name, since macOS decomposes ガ in file names."""
    listed = {unicodedata.normalize("NFC", key): key for key in config.datasets}
    return listed.get(unicodedata.normalize("NFC", name), name)
