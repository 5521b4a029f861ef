"""`dptext release`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import READING, add_flags, given_flags
from dptext._cli.shared import add_config, add_file
from dptext._config.schema import About, Config, Content, Dataset, Keywords, Spending
from dptext._workers import available_cores


def add_release_flags(parser: ArgumentParser) -> None:
    add_file(parser)
    add_config(parser)
    add_flags(parser, Config)
    add_flags(parser, Keywords)
    add_flags(parser, Spending, "spending")
    add_flags(parser, Content, "content")
    add_flags(parser, About, "for the label")
    add_flags(parser, Dataset, READING)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the bundle")
    add_release_flags(parser)


def run(arguments: Namespace) -> None:
    from dptext._config.flags import config_with_flags
    from dptext._release.request import release_file

    config = config_with_flags(arguments.file, arguments.configfile, given_flags(arguments))
    release_file(arguments.file, config.dataset, config, arguments.out, available_cores())
