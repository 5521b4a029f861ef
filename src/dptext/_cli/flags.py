"""Flags as a layer of config."""

from argparse import Namespace
from typing import Any

from dptext._cli.parser import READING_FLAGS


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def reading_flags(arguments: Namespace) -> dict[str, Any]:
    return given(arguments, *READING_FLAGS)
