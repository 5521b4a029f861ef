"""`dptext audit`: three tables in, `audit.csv` and `audit.html` out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from dptext._audit.decision import described
from dptext._audit.settings import AuditSettings
from dptext._audit.tables import audit_tables
from dptext._errors import DptextError
from dptext._files import PathLike, refuse_bundle, sha256, write_text
from dptext._input.settings import TableSettings
from dptext._input.table import Source, read_table, source_name
from dptext._messages import messages_in
from dptext._pages.page import render_page
from dptext._pages.wording import Wording
from dptext._progress import log
from dptext._settings import as_flag, check_keywords
from dptext._tables import write_csv


def _clear(out: Path, sources: Sequence[Source]) -> None:
    """Remove an earlier audit first, so that its pass cannot be taken for this one's result."""
    if out.is_file():
        raise DptextError(f"{out} is a file. Give --out a folder.")
    refuse_bundle(out)
    inputs = [Path(each).resolve() for each in sources if not isinstance(each, pd.DataFrame)]
    for path in (out / "audit.html", out / "audit.csv"):
        if path.resolve() in inputs:
            raise DptextError(f"{path} is an input and would be overwritten. Use another --out.")
        path.unlink(missing_ok=True)


def _settings(keywords: Mapping[str, Any]) -> AuditSettings:
    check_keywords(keywords, AuditSettings.model_fields)
    try:
        return AuditSettings.model_validate(keywords)
    except ValidationError as error:
        flag = as_flag(str(error.errors()[0]["loc"][0]))
        raise DptextError(f"{flag} is not valid. See `dptext audit --help`.") from None


def audit_files(
    train: Source, holdout: Source, synthetic: Source, out: PathLike, **keywords: Any
) -> pd.DataFrame:
    """Audit a synthetic table, write the results into the folder `out` and return audit.csv's.

    `keywords` are the fields of `AuditSettings`. The table's `attrs` hold the decision.
    """
    folder, sources = Path(out).expanduser(), (train, holdout, synthetic)
    _clear(folder, sources)
    settings = _settings(keywords)
    reading = settings.model_dump(include=set(TableSettings.model_fields))
    with messages_in(settings.language):
        tables = [read_table(source, **reading) for source in sources]
    digests = [None if isinstance(each, pd.DataFrame) else sha256(each) for each in sources]
    audit = audit_tables(tables[0], tables[1], tables[2], settings)

    say, decision = Wording(settings.language), audit.decision
    for warning in [*audit.remarks, *(caution.text for caution in audit.cautions)]:
        log.warning("%s", say(warning))
    page = render_page(
        "dptext._audit",
        "audit.html",
        settings.language,
        audit=audit,
        copies=[(described(each), tables[2].index[each.rows].tolist()) for each in audit.copies],
        files=list(zip(map(source_name, sources), digests, strict=True)),
        flags={as_flag(name): value for name, value in settings if value is not None},
        date=datetime.now().astimezone().isoformat(" ", "minutes"),
        version=version("dptext"),
    )
    write_csv(folder / "audit.csv", audit.measures, secret=True)
    write_text(folder / "audit.html", page, secret=True)
    audit.measures.attrs.update(
        verdict=decision.verdict,
        decision=say(decision.headline),
        reason=say(decision.reason),
        next_step=say(decision.next_step),
    )
    return audit.measures
