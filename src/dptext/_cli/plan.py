"""`dptext plan`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import given_flags
from dptext._cli.release import add_release_flags
from dptext._workers import available_cores


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Several ε are tried, unless --epsilon names one."
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="for plan.csv and plan.html"
    )
    parser.add_argument(
        "--people",
        metavar="N",
        type=int,
        help="resample a public or older FILE to N people, so that the private data stays unread",
    )
    add_release_flags(parser)


def run(arguments: Namespace) -> None:
    from dptext._plan.command import write_plan

    flags, layers = given_flags(arguments), arguments.configfile
    table = write_plan(
        arguments.file, layers, flags, arguments.out, arguments.people, available_cores()
    )
    print(table.attrs["command"])
