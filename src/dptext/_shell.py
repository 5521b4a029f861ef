"""Commands that are printed for the user to type."""

import shlex
import subprocess
import sys
from collections.abc import Iterable


def quoted(value: str) -> str:
    """A value as this system's shell takes it."""
    return subprocess.list2cmdline([value]) if sys.platform == "win32" else shlex.quote(value)


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))
