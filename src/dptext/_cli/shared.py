"""Flags and output that several commands share."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FILE_HELP = "reviews as CSV, TSV, xlsx, JSON Lines or Parquet"


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help=FILE_HELP)


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--configfile",
        metavar="YAML",
        type=Path,
        action="append",
        default=[],
        help="settings laid over the defaults; may be repeated",
    )


def print_csv(table: "pd.DataFrame") -> None:
    from dptext._tables import csv_text

    # Bytes, so that the locale cannot garble Japanese.
    sys.stdout.buffer.write(csv_text(table).encode())
    sys.stdout.buffer.flush()
