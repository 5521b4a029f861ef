"""Flags, which are the keywords of the Python functions too, as a layer of config."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from dptext._config.loading import Layer, config_for_file
from dptext._config.schema import Config, Dataset, Keywords, Release
from dptext._files import PathLike
from dptext._settings import check_keywords, flag_keys

READING_KEYWORDS = tuple(flag_keys(Dataset))
# The section and the key that each other keyword sets. Python can also set those without a flag.
_PLACES = {
    **{key: ("release", key) for key in Release.model_fields},
    **{keyword: ("release", key) for keyword, key in flag_keys(Release).items()},
    **{keyword: ("keywords", key) for keyword, key in flag_keys(Keywords).items()},
}
FLAG_KEYWORDS = (*READING_KEYWORDS, *flag_keys(Release), *flag_keys(Keywords), *flag_keys(Config))
_ALL_KEYWORDS = (*FLAG_KEYWORDS, *_PLACES)


def config_with_flags(
    file: PathLike | None,
    layers: Sequence[Layer],
    flags: Mapping[str, Any],
    allowed: Collection[str] = _ALL_KEYWORDS,
) -> Config:
    """The config for reading `file` (None for a DataFrame), with `flags` laid over `layers`."""
    check_keywords(flags, allowed)
    layer: dict[str, Any] = {}
    reading = {}
    for keyword, value in flags.items():
        if value is None:
            continue
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if keyword in READING_KEYWORDS:
            reading[keyword] = value
        elif keyword in _PLACES:
            section, key = _PLACES[keyword]
            layer.setdefault(section, {})[key] = value
        else:
            layer[keyword] = value
    dataset = layer.pop("dataset", None)
    return config_for_file(file, [*layers, layer], reading, dataset)
