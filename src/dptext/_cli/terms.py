"""`dptext terms`."""

from argparse import ArgumentParser, Namespace

from dptext._cli.flags import READING, add_flags
from dptext._cli.shared import add_config, add_file, print_csv
from dptext._cli.source import config_of, read_texts
from dptext._config.schema import Keywords
from dptext._input.settings import TextSettings
from dptext._text.listing import list_stances, list_terms, list_themes
from dptext._text.meaning.bank import TRADES, bank_named
from dptext._text.terms.aspects import load_aspects
from dptext._text.terms.term_rules import load_term_rules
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
        help=f"print row,aspect for {', '.join(TRADES)}, or a YAML file of `aspect: [words]`",
    )
    instead.add_argument(
        "--stances",
        action="store_true",
        help="print what is complained of, asked for or praised: row,subject,stance",
    )
    instead.add_argument(
        "--themes",
        metavar="BANK",
        help="print row,theme,stance for a trade, or a YAML file of themes",
    )
    add_flags(parser, Keywords)
    add_config(parser)
    add_flags(parser, TextSettings, READING)


def run(arguments: Namespace) -> None:
    config = config_of(arguments)
    rules, workers = load_term_rules(config.terms), available_cores()
    aspects = None if arguments.aspects is None else load_aspects(arguments.aspects)
    bank = None if arguments.themes is None else bank_named(arguments.themes)
    table = read_texts(arguments.file, config).table
    texts, rows = table["text"], table["row"]
    questions = config.dataset_settings(config.dataset).questions
    asks_for = questions[0].asks_for if questions else None
    if bank:
        listed = list_themes(texts, rows, bank, workers, asks_for)
    elif arguments.stances:
        listed = list_stances(texts, rows, rules, workers, asks_for)
    else:
        listed = list_terms(
            texts, rows, rules, phrases=arguments.phrases, aspects=aspects, workers=workers
        )
    print_csv(listed)
