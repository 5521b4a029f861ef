"""`dptext keywords`."""

from argparse import ArgumentParser, Namespace

from dptext._cli.flags import READING, add_flags
from dptext._cli.shared import add_config, add_file, print_csv
from dptext._config.schema import Keywords
from dptext._input.settings import TextSettings
from dptext._workers import available_cores


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_flags(parser, Keywords)
    add_config(parser)
    add_flags(parser, TextSettings, READING)


def run(arguments: Namespace) -> None:
    from dptext._cli.source import config_of, read_texts
    from dptext._text.extract import extract

    config = config_of(arguments)
    reviews = read_texts(arguments.file, config)
    tagger, limit = config.keywords.tagger, config.keywords.max_per_review
    words = extract(reviews.table["text"], tagger, limit, available_cores())["corrected"]
    table = reviews.table[["row"]].assign(word=words.to_pandas())
    print_csv(table.explode("word").dropna())
