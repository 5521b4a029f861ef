"""The command line's grammar.

A command is a module with `add_arguments` and `run`, which may return an exit code. Only the
command that was typed is imported, so that `dptext --help` is instant.
"""

import argparse
from collections.abc import Sequence
from importlib import import_module
from typing import Any

COMMANDS = {
    "check": "show how a file is read, and whether it is large enough",
    "plan": "simulate the release that the same flags describe, to choose ε; spends nothing",
    "release": "spend privacy budget on a bundle that can be published",
    "report": "make new pages from bundles, or compare several; spends nothing",
    "predict": "apply a bundle's classifier; prints each row's label and scores as CSV",
    "ledger": "show what each dataset has spent, or change a budget",
    "terms": "print each review's terms, phrases, aspects, stances or themes as CSV",
    "keywords": "print each review's keywords as CSV: row,word",
    "run": "run the full study of methods and ε on your file; its results stay internal",
    "audit": "test any synthetic table for leaks of its training rows",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"dptext {version('dptext')}")
        parser.exit()


def build_parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """A parser for these words of a command line."""
    parser = argparse.ArgumentParser(
        prog="dptext",
        description="Differentially private analysis of Japanese text.",
        epilog="A usual order: check your file, plan to choose ε, then release. "
        "`dptext COMMAND --help` describes a command.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    typed = next((word for word in words if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        if name == typed:
            module = import_module(f"dptext._cli.{name}")
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser
