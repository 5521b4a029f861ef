"""`dptext predict`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dptext._cli.flags import READING, add_flags
from dptext._cli.shared import add_config, add_file, print_csv
from dptext._input.settings import TextSettings
from dptext._workers import available_cores


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE", type=Path, help="a folder made by release")
    add_file(parser)
    parser.add_argument(
        "--keep", metavar="COLS", nargs="+", help="columns to copy, such as id,date"
    )
    add_config(parser)
    add_flags(parser, TextSettings, READING)


def run(arguments: Namespace) -> None:
    from dptext._cli.source import config_of, read_texts
    from dptext._measure import classifier_file as classifier

    kept = [name for names in arguments.keep or () for name in names.split(",") if name]
    reviews = read_texts(arguments.file, config_of(arguments), kept)
    predictions = classifier.predict(
        arguments.bundle.expanduser(), reviews.table["text"], available_cores()
    )
    # A copied column gives way to the results, so that `label` always means the prediction.
    taken = {"row", *predictions}
    copies = {name + "_input" * (name in taken): reviews.table[f"kept:{name}"] for name in kept}
    print_csv(reviews.table[["row"]].join(predictions).assign(**copies))
