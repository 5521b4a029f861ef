"""`dptext terms`."""

from argparse import ArgumentParser, Namespace

from dptext._cli.flags import READING, add_flags
from dptext._cli.shared import add_config, add_file, print_csv
from dptext._config.schema import Keywords
from dptext._input.settings import TextSettings
from dptext._workers import available_cores


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--phrases",
        action="store_true",
        help="print what is said of what (row,target,opinion) in place of row,term",
    )
    instead.add_argument(
        "--aspects",
        metavar="LIST",
        help="print row,aspect for hotel, product, restaurant, app, workplace, "
        "or a YAML file of `aspect: [words]`",
    )
    add_flags(parser, Keywords)
    add_config(parser)
    add_flags(parser, TextSettings, READING)


def run(arguments: Namespace) -> None:
    from dptext._cli.source import config_of, read_texts
    from dptext._text.listing import list_terms
    from dptext._text.terms.aspects import load_aspects
    from dptext._text.terms.term_rules import load_term_rules

    config = config_of(arguments)
    rules = load_term_rules(config.terms)
    aspects = None if arguments.aspects is None else load_aspects(arguments.aspects)
    table = read_texts(arguments.file, config).table
    print_csv(
        list_terms(
            table["text"],
            table["row"],
            rules,
            phrases=arguments.phrases,
            aspects=aspects,
            workers=available_cores(),
        )
    )
