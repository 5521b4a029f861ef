"""The audit as one self-contained HTML page. It names files and columns, never a cell."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2
import pandas as pd

from dptext._audit import wording
from dptext._audit.page_wording import PAGE
from dptext._audit.tables import TableAudit
from dptext._audit.verdicts import FALSE_ALARM_RATE, overall_verdict


def _number(value: float, measure: str = "") -> str:
    if pd.isna(value):
        return "–"
    if measure in ("k_anonymity", "l_diversity"):
        return f"{value:,.0f}"
    return f"{value:z.3f}".replace("-", "−")


def render_page(
    audit: TableAudit, file_names: Sequence[str], seed: int, language: wording.Language
) -> str:
    def worded(texts: dict[str, wording.Text]) -> dict[str, str]:
        return {key: text[language] for key, text in texts.items()}

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = _number
    template = files("dptext._audit").joinpath("page.html.jinja").read_text(encoding="utf-8")
    table = audit.measures
    verdict = overall_verdict(table)
    taken = table["p_value"].notna()
    return environment.from_string(template).render(
        language=language,
        say=worded(PAGE),
        names=worded(wording.NAMES),
        explanations=worded(wording.EXPLANATIONS),
        excesses=worded(wording.EXCESSES),
        verdicts=worded(wording.VERDICTS),
        caveats=[wording.EVIDENCE_ONLY[language], wording.INTERNAL_ONLY[language]],
        warnings=[wording.note_text(*note, language) for note in audit.warnings],
        verdict=verdict,
        deciding=list(table.loc[taken & (table["verdict"] == verdict), "measure"]),
        not_measured=list(table.loc[~taken, "measure"]),
        measures=table.to_dict("records"),
        audit=audit,
        file_names=file_names,
        seed=seed,
        false_alarm_rate=f"{FALSE_ALARM_RATE:.0%}",
    )
