"""Flags made from the fields of settings; see `dptext._settings`."""

import argparse
from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from dptext._settings import as_flag, flag_keys, flag_of

READING = "reading the file (usual names are found without these)"


class _Once(argparse.Action):
    """For a flag that names a column: argparse would silently read the last one alone."""

    def __call__(
        self, parser: argparse.ArgumentParser, arguments: Any, value: Any, flag: str | None = None
    ) -> None:
        if getattr(arguments, self.dest) not in (None, value):
            parser.error(f"{flag} is given twice, and takes one column")
        setattr(arguments, self.dest, value)


def add_flags(
    parser: argparse.ArgumentParser,
    model: type[BaseModel],
    title: str | None = None,
    only: Iterable[str] | None = None,
) -> None:
    """Add the flags of `model`, or `only` some, under the heading `title` of the help.

    `given_flags` later finds those that were typed.
    """
    group = parser.add_argument_group(title) if title else parser
    keys = flag_keys(model)
    keywords = list(keys if only is None else only)
    for keyword in keywords:
        details = _details(model.model_fields[keys[keyword]])
        if keyword.endswith("_column"):
            details.setdefault("action", _Once)
        group.add_argument(as_flag(keyword), **details)
    parser.set_defaults(keywords=[*(parser.get_default("keywords") or ()), *keywords])


def given_flags(arguments: argparse.Namespace) -> dict[str, Any]:
    """The typed flags of `add_flags`, as the keywords that the Python functions take."""
    values = {keyword: getattr(arguments, keyword) for keyword in arguments.keywords}
    return {keyword: value for keyword, value in values.items() if value is not None}


def _details(field: FieldInfo) -> dict[str, Any]:
    """What argparse needs to know. The field itself checks the value afterwards."""
    flag, kind = flag_of(field), _plain_type(field.annotation)
    meaning = str(field.description)
    if kind is bool:
        # None, so that a flag that is left out does not undo the config.
        return {"action": "store_true", "default": None, "help": meaning}
    if isinstance(field.default, str | int | float):
        meaning += f" (default: {field.default})"
    details: dict[str, Any] = {"help": meaning.replace("%", "%%")}
    if get_origin(kind) is Literal:
        details["choices"] = get_args(kind)
    else:
        details["metavar"] = flag.metavar
    if kind in (int, float):
        details["type"] = kind
    if flag.is_repeated:
        details["action"] = "append"
    if flag.takes_several:
        details["nargs"] = "+"
    return details


def _plain_type(annotation: Any) -> Any:
    """The first type inside a union or an `Annotated`: int for `Count | None`."""
    if get_origin(annotation) in (None, Literal, list, dict):
        return annotation
    return _plain_type(get_args(annotation)[0])
