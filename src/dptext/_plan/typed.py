"""The `dptext release` command that a plan advises, ready to be typed."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from dptext._config.flags import FLAG_KEYWORDS
from dptext._config.loading import Layer, merge
from dptext._config.schema import Release
from dptext._files import PathLike, write_text
from dptext._settings import as_flag, flag_keys
from dptext._shell import command_line


def release_command(
    file: PathLike | None, layers: Sequence[Layer], flags: Mapping[str, Any], out: Path
) -> str:
    """The command for these settings. What no flag can say is saved as `out`/settings.yaml."""
    given = {
        name: value for name, value in flags.items() if value is not None and value is not False
    }
    words = ["dptext", "release", "YOUR_FILE" if file is None else os.fspath(file)]
    saved: dict[str, Any] = {}
    for layer in layers:
        if isinstance(layer, Mapping):
            saved = merge(saved, layer)
    for keyword, value in given.items():
        key = flag_keys(Release).get(keyword, keyword)
        if key in Release.model_fields and (
            keyword not in FLAG_KEYWORDS or isinstance(value, Mapping)
        ):
            saved = merge(saved, {"release": {key: value}})
        else:
            words += _as_words(keyword, value)
    words += _as_words("configfile", [each for each in layers if not isinstance(each, Mapping)])
    if saved:
        settings = yaml.safe_dump(saved, allow_unicode=True, sort_keys=False)
        write_text(out / "settings.yaml", settings, secret=True)
        words += _as_words("configfile", out / "settings.yaml")
    return command_line([*words, "--out", "bundle"])


def _as_words(keyword: str, value: Any) -> list[str]:
    flag = as_flag(keyword)
    if value is True:
        return [flag]
    if isinstance(value, list | tuple):
        if keyword == "parts":
            return [flag, ",".join(value)]
        return [word for each in value for word in _as_words(keyword, each)]
    if isinstance(value, Mapping):
        value = ",".join(f"{key}={meaning}" for key, meaning in value.items())
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
