"""`dptext audit`: three files in, `audit.csv` and `audit.html` out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from dptext._audit.page import render_page
from dptext._audit.tables import audit_tables
from dptext._audit.wording import Language, note_text
from dptext._errors import DptextError
from dptext._files import PathLike, write_text
from dptext._input.table import read_table
from dptext._progress import log
from dptext._tables import write_csv


def audit_files(
    train: PathLike,
    holdout: PathLike,
    synthetic: PathLike,
    out: PathLike,
    *,
    known: Sequence[str] | None = None,
    secret: str | None = None,
    author: str | None = None,
    seed: int = 0,
    language: Language = "en",
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Audit a synthetic table, write the results into the folder `out` and return them."""
    inputs = [Path(path) for path in (train, holdout, synthetic)]
    table_path, page_path = Path(out, "audit.csv"), Path(out, "audit.html")
    if Path(out).is_file():
        raise DptextError(f"{out} is a file. Give --out a folder.")
    if table_path.resolve() in [path.resolve() for path in inputs]:
        raise DptextError(f"{table_path} is an input and would be overwritten. Use another --out.")

    read = partial(read_table, sheet=sheet, encoding=encoding)
    audit = audit_tables(
        read(train),
        read(holdout),
        read(synthetic),
        known=known,
        secret=secret,
        author=author,
        seed=seed,
        language=language,
    )
    for warning in audit.warnings:
        log.warning("%s", note_text(*warning, language))
    page = render_page(audit, [path.name for path in inputs], seed, language)
    write_csv(table_path, audit.measures)
    write_text(page_path, page)
    return audit.measures
