"""Every command but `run`. Each imports only what it needs."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dptext._cli.flags import given, reading_flags
from dptext._config.loading import config_for_file, load_config
from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._files import json_text
from dptext._progress import log
from dptext._workers import available_cores

if TYPE_CHECKING:
    import pandas as pd

    from dptext._input.reviews import Reviews


def _config(arguments: Namespace, **sections: Any) -> Config:
    return config_for_file(
        arguments.file,
        [*arguments.configfile, {"keywords": given(arguments, "tagger"), **sections}],
        reading_flags(arguments),
        getattr(arguments, "dataset", None),
    )


def _read(file: Path, config: Config, *, labelled: bool) -> "Reviews":
    from dptext._input.reviews import read_reviews

    reviews = read_reviews(file, config.dataset_settings(config.dataset), labelled=labelled)
    reviews.log_notes()
    return reviews


def _warn_unless_japanese(reviews: "Reviews", file: Path) -> None:
    from dptext._input.fitness import check_japanese

    try:
        check_japanese(reviews, file.name)
    except DptextError as problem:
        log.warning("Warning: %s", problem)


def _print_csv(table: "pd.DataFrame") -> None:
    from dptext._tables import csv_text

    # Bytes, so that the locale cannot garble Japanese.
    sys.stdout.buffer.write(csv_text(table).encode())
    sys.stdout.buffer.flush()


def check(arguments: Namespace) -> None:
    from dptext._input.fitness import check_fit_for_study, check_japanese

    config, name = _config(arguments), arguments.file.name
    reviews = _read(arguments.file, config, labelled=True)
    check_japanese(reviews, name)
    try:
        check_fit_for_study(reviews, name, config.dataset_settings(config.dataset).target_label)
    except DptextError as problem:
        log.warning("The file reads well, but a study would be refused. %s", problem)
    if arguments.print:
        _print_csv(reviews.table.filter(["text", "label", "author"]))


def keywords(arguments: Namespace) -> None:
    from dptext._keywords.extract import extract

    config = _config(arguments)
    reviews = _read(arguments.file, config, labelled=False)
    _warn_unless_japanese(reviews, arguments.file)
    tagger, limit = config.keywords.tagger, config.keywords.max_per_review
    words = extract(reviews.table["text"], tagger, limit, available_cores())["corrected"]
    table = reviews.table[["row"]].assign(word=words.to_pandas())
    _print_csv(table.explode("word").dropna())


def release(arguments: Namespace) -> None:
    from dptext._release.request import release_file

    flags = given(arguments, "epsilon", "budget", "delta", "delta_budget", "ledger", "edition")
    config = _config(arguments, release=flags)
    release_file(arguments.file, config.dataset, config, arguments.out, available_cores())


def predict(arguments: Namespace) -> None:
    from dptext._release import classifier

    reviews = _read(arguments.file, _config(arguments), labelled=False)
    _warn_unless_japanese(reviews, arguments.file)
    predictions = classifier.predict(arguments.bundle, reviews.table["text"], available_cores())
    _print_csv(reviews.table[["row"]].join(predictions))


def ledger(arguments: Namespace) -> None:
    from dptext._ledger import commands

    named = arguments.ledger or load_config(*arguments.configfile).release.ledger
    path = commands.ledger_path(named)
    budgets = arguments.set_budget, arguments.set_delta_budget
    if (budgets != (None, None)) != (arguments.dataset is not None):
        raise DptextError("To change a budget, give both --dataset and --set-budget.")
    if arguments.dataset is not None:
        log.info("%s", commands.set_budget(path, arguments.dataset, *budgets))
    text = json_text(commands.summary(path)) if arguments.json else commands.describe(path)
    sys.stdout.buffer.write((text.rstrip("\n") + "\n").encode())


def audit(arguments: Namespace) -> None:
    from dptext._audit.command import audit_files

    known = arguments.known and [name for names in arguments.known for name in names.split(",")]
    table = audit_files(
        *(arguments.train, arguments.holdout, arguments.synthetic, arguments.out),
        known=known,
        **given(arguments, "secret", "author", "seed", "language", "sheet", "encoding"),
    )
    print(
        table[["measure", "value", "verdict"]].to_string(index=False, float_format="{:.3f}".format)
    )
    log.info("The details are in %s", arguments.out / "audit.html")
