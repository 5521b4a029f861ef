"""From a command's arguments to its config and its reviews."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from dptext._cli.flags import given_flags
from dptext._config.flags import config_with_flags
from dptext._config.schema import Config
from dptext._errors import DptextError
from dptext._input.fitness import check_japanese
from dptext._input.reviews import Reviews, read_reviews
from dptext._progress import log


def config_of(arguments: Namespace) -> Config:
    return config_with_flags(arguments.file, arguments.configfile, given_flags(arguments))


def read_texts(file: Path, config: Config, kept: Sequence[str] = ()) -> Reviews:
    """For the commands that need neither labels nor authors."""
    reviews = read_reviews(
        file, config.dataset_settings(config.dataset), labelled=False, kept_columns=kept
    )
    reviews.log_notes()
    try:
        check_japanese(reviews, file.name)
    except DptextError as problem:
        log.warning("Warning: %s", problem)
    return reviews
