"""The entry point: arguments in, a message and an exit code out."""

import logging
import os
import sys
from collections.abc import Sequence

from dptext._cli.parser import build_parser
from dptext._errors import DptextError
from dptext._progress import log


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
