"""`dptext audit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._audit.settings import AuditSettings
from dptext._cli.flags import READING, add_flags, given_flags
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
    own = [name for name in AuditSettings.model_fields if name not in TableSettings.model_fields]
    add_flags(parser, AuditSettings, only=own)
    parser.add_argument(
        "--fail-on",
        choices=("risk", "inconclusive"),
        help=f"exit with {_FAILED} on this overall verdict, or a worse one",
    )
    add_flags(parser, TableSettings, READING)


def run(arguments: Namespace) -> int:
    from dptext._audit.command import audit_files
    from dptext._pages.wording import Wording
    from dptext._tables import aligned_text

    flags = given_flags(arguments)
    if arguments.known:
        flags["known"] = ",".join(arguments.known).split(",")
    table = audit_files(
        arguments.train, arguments.holdout, arguments.synthetic, arguments.out, **flags
    )
    say = Wording(arguments.language or "en")
    measures = table[["measure", "value", "verdict"]]
    if say.language == "ja":  # English shows the names of audit.csv, and Japanese the page's.
        measures = measures.assign(
            measure=[say(f"audit.names.{name}") for name in measures["measure"]],
            verdict=[say(f"audit.verdicts.{name}") for name in measures["verdict"]],
        )
    measures = measures.rename(columns=lambda name: say(f"cli.audit.headings.{name}"))
    print(aligned_text(measures, decimals=3, index=False))
    print("\n{decision}\n{reason}\n{next_step}".format_map(table.attrs), flush=True)
    verdict = table.attrs["verdict"]
    log.info(say(f"cli.audit.overall.{verdict}", page=arguments.out / "audit.html"))
    return _FAILED if arguments.fail_on and verdict in (arguments.fail_on, "risk") else 0
