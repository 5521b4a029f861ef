"""`dptext keywords`."""

from argparse import ArgumentParser, Namespace

from dptext._cli.reading import add_reading
from dptext._cli.shared import add_config, add_file, add_tagger, print_csv
from dptext._workers import available_cores

SUMMARY = "print each review's keywords as CSV: row,word"


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_tagger(parser)
    add_config(parser)
    add_reading(parser, labelled=False)


def run(arguments: Namespace) -> None:
    from dptext._cli.source import config_of, read_texts
    from dptext._text.extract import extract

    config = config_of(arguments)
    reviews = read_texts(arguments.file, config)
    tagger, limit = config.keywords.tagger, config.keywords.max_per_review
    words = extract(reviews.table["text"], tagger, limit, available_cores())["corrected"]
    table = reviews.table[["row"]].assign(word=words.to_pandas())
    print_csv(table.explode("word").dropna())
