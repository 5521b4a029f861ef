"""`dptext audit`: three tables in, `audit.csv` and `audit.html` out."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from dptext._audit import wording
from dptext._audit.tables import TableAudit, audit_tables
from dptext._audit.verdicts import FALSE_ALARM_RATE
from dptext._errors import DptextError
from dptext._files import PathLike, refuse_bundle, write_text
from dptext._input.settings import InputSettings
from dptext._input.table import Source, read_table
from dptext._pages.page import render_page
from dptext._pages.wording import Language
from dptext._progress import log
from dptext._tables import write_csv


def _page(audit: TableAudit, file_names: list[str], seed: int, language: Language) -> str:
    warnings = [wording.note_text(*note, language) for note in audit.warnings]
    measures = audit.measures.assign(name=audit.measures["measure"].map(wording.NAMES))
    # The page gives each warning once, at its top.
    measures["warned"] = False
    for warning in warnings:
        measures["warned"] |= measures["note"].str.contains(warning, regex=False)
        measures["note"] = measures["note"].str.replace(warning, "").str.strip()
    return render_page(
        "dptext._audit",
        "audit.html",
        language,
        wording=wording,
        audit=audit,
        measures=measures.to_dict("records"),
        warnings=warnings,
        file_names=file_names,
        seed=seed,
        false_alarm_rate=FALSE_ALARM_RATE,
    )


def audit_files(
    train: Source,
    holdout: Source,
    synthetic: Source,
    out: PathLike,
    *,
    known: Sequence[str] | None = None,
    secret: str | None = None,
    author: str | None = None,
    seed: int = 0,
    language: Language = "en",
    **reading: str | None,
) -> pd.DataFrame:
    """Audit a synthetic table, write the results into the folder `out` and return them.

    `reading` is how to read the files: `sheet`, `encoding`, `header_row` and `quoting`.
    """
    try:
        InputSettings.model_validate(reading)
    except ValidationError as error:
        setting = str(error.errors()[0]["loc"][0]).replace("_", "-")
        raise DptextError(f"--{setting} is not valid. See `dptext audit --help`.") from None
    if language not in ("en", "ja"):
        raise DptextError('The language must be "en" or "ja".')
    sources = train, holdout, synthetic
    files = [Path(each).resolve() for each in sources if not isinstance(each, pd.DataFrame)]
    table_path, page_path = Path(out, "audit.csv"), Path(out, "audit.html")
    if Path(out).is_file():
        raise DptextError(f"{out} is a file. Give --out a folder.")
    refuse_bundle(out)
    for path in (table_path, page_path):
        if path.resolve() in files:
            raise DptextError(f"{path} is an input and would be overwritten. Use another --out.")

    names = ["DataFrame" if isinstance(each, pd.DataFrame) else Path(each).name for each in sources]
    audit = audit_tables(
        *(read_table(source, **reading) for source in sources),
        known=known,
        secret=secret,
        author=author,
        seed=seed,
        language=language,
    )
    for warning in audit.warnings:
        log.warning("%s", wording.note_text(*warning, language))
    page = _page(audit, names, seed, language)
    write_csv(table_path, audit.measures, secret=True)
    write_text(page_path, page, secret=True)
    return audit.measures
