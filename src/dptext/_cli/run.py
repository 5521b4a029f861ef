"""`dptext run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import READING, add_flags
from dptext._cli.shared import FILE_HELP
from dptext._config.schema import Dataset


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "dptext run [FILE] --out DIR [options] [Snakemake arguments]"
    parser.epilog = (
        f"FILE holds {FILE_HELP}; without it, the study runs on a synthetic sample. Other "
        "arguments go to Snakemake, such as -j 2, -n, --configfile YAML, --config language=ja, "
        "--report PAGE, or the target `paper` or `release`. Its log is in DIR/.snakemake/log."
    )
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the results folder")
    parser.add_argument("--dataset", metavar="NAME", help="names the folder in DIR, and the budget")
    add_flags(parser, Dataset, READING)


def run(arguments: Namespace) -> int:
    from dptext._cli import launch

    return launch.run(arguments, arguments.extra)
