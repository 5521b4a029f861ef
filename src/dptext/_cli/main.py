"""The entry point: arguments in, a message and an exit code out."""

import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from dptext._cli.parser import build_parser
from dptext._errors import DptextError
from dptext._progress import log

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    parser = build_parser(words)
    arguments, extra = parser.parse_known_args(words)
    if extra and arguments.command != "run":
        parser.error(f"unrecognised arguments: {' '.join(extra)}")
    arguments.extra = extra
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:  # as in `dptext keywords FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (DptextError, OSError) as error:
        print(f"dptext: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("dptext: interrupted", file=sys.stderr)
        return 130


def program() -> int:
    """`main`, in a process of its own."""
    # A command makes a million objects that last to its end. By default, Python would search them
    # for garbage again and again, and once more on leaving: a fifth of a small release's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output is in CP932 on Japanese Windows, which cannot write every character.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return main()
    finally:
        gc.freeze()
