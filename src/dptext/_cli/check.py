"""`dptext check`."""

from argparse import ArgumentParser, Namespace

from dptext._cli.flags import READING, add_flags, given_flags
from dptext._cli.shared import add_config, add_file, print_csv
from dptext._config.schema import Config, Content, Dataset, Spending
from dptext._errors import DptextError
from dptext._messages import message, messages_in
from dptext._progress import log


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("--print", action="store_true", help="print the cleaned table as CSV")
    parser.epilog = (
        "Give the flags of the release to check. Its size is judged at ε = 1 by default."
    )
    add_flags(parser, Config)
    add_flags(parser, Spending, "spending")
    add_flags(parser, Content, "content")
    add_config(parser)
    add_flags(parser, Dataset, READING)


def run(arguments: Namespace) -> None:
    from dptext._config.flags import config_with_flags

    config = config_with_flags(arguments.file, arguments.configfile, given_flags(arguments))
    with messages_in(config.language):
        _check(arguments, config)


def _check(arguments: Namespace, config: Config) -> None:
    from dptext._input.fitness import check_fit_for_study
    from dptext._input.report import listed
    from dptext._measure.recipe import privacy_unit
    from dptext._release.ledger_request import ledger_refusal
    from dptext._release.preparation import read_source
    from dptext._release.recipes import budget_of, make_recipe
    from dptext._release.warnings import warn_of_parts

    reviews = read_source(arguments.file, config.dataset, config)
    reviews.log_notes()
    target = config.dataset_settings(config.dataset).target_label
    try:
        check_fit_for_study(reviews, reviews.name, target)
    except DptextError as problem:
        log.warning(message("cli.check.study_refused", problem=problem))
    unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
    recipe, epsilon = make_recipe(config, config.dataset, unit), config.release.epsilon or 1
    warn_of_parts(reviews, recipe, budget_of(config.release, recipe, epsilon))
    if refusal := ledger_refusal(arguments.file, reviews, recipe, config):
        log.warning(message("cli.check.ledger_refuses", refusal=refusal))
    if reviews.faults:
        raise DptextError(listed([*reviews.faults, *reviews.undecided]))
    if reviews.undecided:
        log.warning(message("cli.check.release_refused", problems=listed(reviews.undecided)))
    if arguments.print:
        print_csv(reviews.table.filter(["text", "label", "author"]))
