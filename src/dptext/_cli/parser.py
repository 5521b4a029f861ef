"""The command line's grammar. It imports nothing heavy, so that --help is instant."""

import argparse
from pathlib import Path
from typing import Any

READING_FLAGS = (
    *("text_column", "label_column", "author_column", "ignore_author"),
    *("labels", "target", "sheet", "encoding"),
)
_FILE = "reviews as CSV, TSV, xlsx, JSON Lines or Parquet"


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"dptext {version('dptext')}")
        parser.exit()


def _label_mapping(text: str) -> dict[str, str]:
    pairs = [pair.rpartition("=") for pair in text.split(",")]
    mapping = {value.strip(): label.strip() for value, _, label in pairs}
    if "" in mapping or len(mapping) < len(pairs):
        raise argparse.ArgumentTypeError("give each value once, as in '1=negative,5=positive'")
    return mapping


def _add_reading(parser: argparse.ArgumentParser, *, labelled: bool = True) -> None:
    group = parser.add_argument_group("reading the file (usual names are found without these)")
    group.add_argument("--text-column", metavar="NAME", help="the column of review text")
    if labelled:
        group.add_argument("--label-column", metavar="NAME", help="the column of labels")
        group.add_argument("--author-column", metavar="NAME", help="the column of author ids")
        group.add_argument(
            "--ignore-author",
            action="store_true",
            default=None,
            help="protect single reviews, though there is an author column",
        )
        group.add_argument(
            "--labels",
            metavar="MAP",
            type=_label_mapping,
            help="what each value means, as in '0=negative,1=neutral,2=positive'",
        )
        group.add_argument(
            "--target", metavar="LABEL", help="the label that classifiers tell from the rest"
        )
    _add_format(group)


def _add_format(group: argparse._ActionsContainer) -> None:
    group.add_argument("--sheet", metavar="NAME", help="the worksheet of an xlsx file")
    group.add_argument("--encoding", metavar="NAME", help="such as euc-jp")


def _add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--configfile",
        metavar="YAML",
        type=Path,
        action="append",
        default=[],
        help="settings laid over the defaults; may be repeated",
    )


def _add_tagger(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tagger",
        choices=("ginza", "dictionary"),
        help="ginza (the default), or the much faster dictionary",
    )


def _add_ledger(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ledger",
        metavar="PATH",
        help="the ledger file (default: $DPTEXT_LEDGER, or else the user's data folder)",
    )


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dptext",
        description="Differentially private analysis of Japanese text.",
        epilog="A usual order: check your file, run the study to choose ε, then release. "
        "`dptext COMMAND --help` describes a command.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, **details: Any) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False, **details
        )

    check = command("check", "show how a file is read, and whether it suits a study")
    check.add_argument("file", metavar="FILE", type=Path, help=_FILE)
    check.add_argument("--print", action="store_true", help="print the cleaned table as CSV")

    run = command(
        "run",
        "run the study, which tells you which ε to choose; its results stay internal",
        usage="dptext run [FILE] --out DIR [options] [Snakemake arguments]",
        epilog=f"FILE holds {_FILE}; without it, the study runs on a synthetic sample. Other "
        "arguments go to Snakemake, such as -j 2, -n, --configfile YAML, --config language=ja, "
        "--report PAGE, or the target `paper`.",
    )
    run.add_argument("--out", metavar="DIR", type=Path, required=True, help="the results folder")

    keywords = command("keywords", "print each review's keywords as CSV: row,word")
    keywords.add_argument("file", metavar="FILE", type=Path, help=_FILE)

    release = command("release", "spend privacy budget on a bundle that can be published")
    release.add_argument("file", metavar="FILE", type=Path, help=_FILE)
    release.add_argument("--epsilon", metavar="E", type=float, help="the ε of this release")
    release.add_argument(
        "--budget", metavar="B", type=float, help="the total ε of all releases of this dataset"
    )
    release.add_argument("--out", metavar="DIR", type=Path, required=True, help="the bundle")
    release.add_argument("--delta", metavar="D", type=float, help="the δ (default: 1e-6)")
    release.add_argument(
        "--delta-budget", metavar="D", type=float, help="the total δ (default: 1e-5)"
    )
    release.add_argument(
        "--dataset", metavar="NAME", help="the dataset's name (default: the file's stem)"
    )
    release.add_argument(
        "--edition", metavar="NAME", help="such as 2026-04; each edition is drawn and paid for anew"
    )

    predict = command("predict", "apply a bundle's classifier; prints CSV: row,label,score")
    predict.add_argument("bundle", metavar="BUNDLE", type=Path, help="a folder made by release")
    predict.add_argument("file", metavar="FILE", type=Path, help=_FILE)

    ledger = command("ledger", "show what each dataset has spent, or change a budget")
    ledger.add_argument("--json", action="store_true", help="print JSON")
    ledger.add_argument("--dataset", metavar="NAME", help="the dataset whose budget to change")
    ledger.add_argument("--set-budget", metavar="B", type=float, help="its new total ε")
    ledger.add_argument("--set-delta-budget", metavar="D", type=float, help="its new total δ")

    _add_audit(command("audit", "test any synthetic table for leaks of its training rows"))

    for each in (release, ledger):
        _add_ledger(each)
    for each in (keywords, release):
        _add_tagger(each)
    for each in (check, keywords, release, predict, ledger):
        _add_config(each)
    for each in (check, run, release, keywords, predict):
        _add_reading(each, labelled=each not in (keywords, predict))
    return parser


def _add_audit(audit: argparse.ArgumentParser) -> None:
    for flag, meaning in (
        ("--train", "the real rows that the synthetic table was made from"),
        ("--holdout", "real rows of the same kind that it never saw"),
        ("--synthetic", "the table to audit"),
    ):
        audit.add_argument(flag, metavar="FILE", type=Path, required=True, help=meaning)
    audit.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="for audit.csv and audit.html"
    )
    audit.add_argument(
        "--known", metavar="COLS", nargs="+", help="columns an outsider knows, such as age,city"
    )
    audit.add_argument("--secret", metavar="COL", help="the column an outsider tries to guess")
    audit.add_argument("--author", metavar="COL", help="the column that says whose row it is")
    audit.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    audit.add_argument("--language", choices=("en", "ja"), default="en", help="of the page")
    _add_format(audit)
