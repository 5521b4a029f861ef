"""`dptext audit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import READING, add_flags, given_flags
from dptext._cli.shared import given
from dptext._input.settings import TableSettings
from dptext._progress import log

_FAILED = 3


def add_arguments(parser: ArgumentParser) -> None:
    for flag, meaning in (
        ("--train", "the real rows that the synthetic table was made from"),
        ("--holdout", "real rows of the same kind that it never saw"),
        ("--synthetic", "the table to audit"),
    ):
        parser.add_argument(flag, metavar="FILE", type=Path, required=True, help=meaning)
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="for audit.csv and audit.html"
    )
    parser.add_argument(
        "--known", metavar="COLS", nargs="+", help="columns an outsider knows, such as age,city"
    )
    parser.add_argument("--secret", metavar="COL", help="the column an outsider tries to guess")
    parser.add_argument("--author", metavar="COL", help="the column that says whose row it is")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    parser.add_argument("--language", choices=("en", "ja"), default="en", help="of the page")
    parser.add_argument(
        "--fail-on",
        choices=("risk", "inconclusive"),
        help=f"exit with {_FAILED} on this overall verdict, or a worse one",
    )
    add_flags(parser, TableSettings, READING)


def run(arguments: Namespace) -> int:
    from dptext._audit.command import audit_files
    from dptext._audit.verdicts import overall_verdict

    known = arguments.known and [name for names in arguments.known for name in names.split(",")]
    table = audit_files(
        arguments.train,
        arguments.holdout,
        arguments.synthetic,
        arguments.out,
        known=known,
        **given(arguments, "secret", "author", "seed", "language"),
        **given_flags(arguments),
    )
    print(
        table[["measure", "value", "verdict"]].to_string(index=False, float_format="{:.3f}".format)
    )
    verdict = overall_verdict(table, secret=bool(arguments.secret))
    log.info("Overall: %s. The details are in %s", verdict, arguments.out / "audit.html")
    return _FAILED if arguments.fail_on and verdict in (arguments.fail_on, "risk") else 0
