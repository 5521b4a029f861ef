"""`dptext report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import add_flags, given_flags
from dptext._report.settings import ReportSettings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "bundles",
        metavar="BUNDLE",
        type=Path,
        nargs="+",
        help="a folder made by release, or a ZIP file of it; several are compared, earliest first",
    )
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the report")
    add_flags(parser, ReportSettings)


def run(arguments: Namespace) -> None:
    from dptext._report.command import write_report

    bundles = [bundle.expanduser() for bundle in arguments.bundles]
    write_report(bundles, arguments.out.expanduser(), given_flags(arguments))
