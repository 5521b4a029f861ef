"""`dptext ledger`."""

import sys
from argparse import ArgumentParser, Namespace

from dptext._cli.flags import add_flags
from dptext._cli.shared import add_config
from dptext._config.schema import Spending
from dptext._errors import DptextError
from dptext._files import json_text
from dptext._progress import log


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--dataset", metavar="NAME", help="the dataset whose account to change")
    parser.add_argument("--set-budget", metavar="B", type=float, help="its new total ε")
    parser.add_argument("--set-delta-budget", metavar="D", type=float, help="its new total δ")
    parser.add_argument(
        "--set-author-column",
        metavar="NAME",
        help="record that this column names the same people as in all its releases so far",
    )
    parser.add_argument(
        "--same-as",
        metavar="NAME",
        help="record for good that it and this name are one dataset, under the smaller budget",
    )
    add_flags(parser, Spending, only=["ledger"])
    add_config(parser)


def run(arguments: Namespace) -> None:
    from dptext._config.loading import load_config
    from dptext._ledger import commands

    named = arguments.ledger or load_config(*arguments.configfile).release.ledger
    path = commands.ledger_path(named)
    budgets = arguments.set_budget, arguments.set_delta_budget
    column, same_as = arguments.set_author_column, arguments.same_as
    asks_for_change = any(value is not None for value in (*budgets, column, same_as))
    if asks_for_change != (arguments.dataset is not None):
        raise DptextError(
            "To change an account, give both --dataset and one of --set-budget, "
            "--set-delta-budget, --set-author-column and --same-as."
        )
    if same_as is not None:
        log.info("%s", commands.merge(path, arguments.dataset, same_as))
    if column is not None:
        log.info("%s", commands.set_author_column(path, arguments.dataset, column))
    if budgets != (None, None):
        log.info("%s", commands.set_budget(path, arguments.dataset, *budgets))
    text = json_text(commands.summary(path)) if arguments.json else commands.describe(path)
    sys.stdout.buffer.write((text.rstrip("\n") + "\n").encode(errors="backslashreplace"))
