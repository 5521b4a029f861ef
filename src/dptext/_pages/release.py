"""The pages, figures and workbook of a bundle, made from its tables and privacy.json alone."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, get_args

import pandas as pd

from dptext._input.periods import period_kind
from dptext._pages.breakdowns import Breakdown, breakdowns
from dptext._pages.charts.chart import png_of
from dptext._pages.guarantee import Guarantee, cost_text
from dptext._pages.page import render_page
from dptext._pages.published import Published
from dptext._pages.results import PagePart, Results, as_published
from dptext._pages.wording import Language, Text, Wording
from dptext._pages.workbook import workbook
from dptext._workers import ALONE, Workers


@dataclass(frozen=True)
class Presentation:
    """How `dptext report` departs from the page of a release. The defaults depart in nothing."""

    title: str | None = None
    # For each language, entries that stand in for the catalogue's. The guarantee never uses them.
    own_words: Mapping[Language, Mapping[str, str]] = field(default_factory=dict)
    notices: Sequence[Text] = ()
    unshown_parts: Collection[str] = ()

    def wording(self, language: Language) -> Wording:
        return Wording(language, self.own_words.get(language, {}))


def named_for(stem: str, ending: str, language: Language) -> str:
    """The name of a file that each language has, such as report.ja.html."""
    return f"{stem}.{ending}" if language == "en" else f"{stem}.{language}.{ending}"


def claim_of(privacy: Mapping[str, Any], language: Language) -> str:
    """The guarantee in a line, since a figure or a workbook may travel without its page."""
    say = Wording(language)
    cost = cost_text(privacy["epsilon"], privacy["delta"], say)
    claim = say("chart.claim", cost=cost, unit=say(f"unit.{privacy['unit']}.one"))
    return say("chart.example", claim=claim) if privacy["example"] else claim


def edition_name(privacy: Mapping[str, Any], say: Wording) -> str | None:
    """The edition as it was typed, or as a reader calls it if it is a period."""
    edition, column = privacy["edition"], privacy["treated_as_public"].get("period_column")
    if not column:
        return edition
    return Breakdown(column, period_kind(edition), (edition,)).name(edition, say)


def _dates(bundle: Published, say: Wording) -> list[str]:
    """For the header: the period that the settings name, and the day of the release."""
    said = []
    periods = [each for each in breakdowns(bundle) if each.period]
    if bundle.public.get("period_column"):
        said.append(say("header.period", period=edition_name(bundle.privacy, say)))
    elif periods:  # Rows of other dates count too, so this is only the period of the trend.
        first, last = (periods[0].name(periods[0].keys[end], say) for end in (0, -1))
        said.append(say("header.trend", first=first, last=last))
    if bundle.privacy.get("date"):
        said.append(say("header.released", day=date.fromisoformat(bundle.privacy["date"])))
    return said


def release_files(
    tables: Mapping[str, pd.DataFrame],
    privacy: Mapping[str, Any],
    parts: Sequence[PagePart],
    figure_language: Language,
    presentation: Presentation | None = None,
    workers: Workers = ALONE,
) -> dict[str, bytes]:
    """The page and the privacy label in both languages, and the figures, by their files' names."""
    bundle, presentation = as_published(tables, privacy), presentation or Presentation()
    shown_parts = [part for part in parts if part.name not in presentation.unshown_parts]
    results_in = {
        language: Results(bundle, shown_parts, presentation.wording(language))
        for language in get_args(Language)
    }
    files, images = {}, {}
    # The images come first, so that other processes can make them while the pages are written.
    say, claim = presentation.wording(figure_language), claim_of(privacy, figure_language)
    for name, chart in results_in[figure_language].charts().items():
        svg = chart.svg(claim, say)
        files[f"{name}.svg"] = svg.encode()
        images[f"{name}.png"] = workers.submit(png_of, svg)
    for language, results in results_in.items():
        say, guarantee = presentation.wording(language), Guarantee(privacy, language, parts)
        page = render_page(
            "dptext._pages",
            "release.html",
            language,
            say=say,
            label=privacy,
            presentation=presentation,
            dates=_dates(bundle, say),
            results=results,
            guarantee=guarantee,
        )
        files[named_for("report", "html", language)] = page.encode()
        files[named_for("PRIVACY", "md", language)] = guarantee.markdown().encode()
    return files | {name: image.result() for name, image in images.items()}


def release_workbook(
    tables: Mapping[str, pd.DataFrame],
    privacy: Mapping[str, Any],
    language: Language,
    presentation: Presentation | None = None,
) -> bytes:
    """tables.xlsx, for tables as their CSV files give them back."""
    presentation = presentation or Presentation()
    say = presentation.wording(language)
    notes = [claim_of(privacy, language), *map(say, presentation.notices)]
    return workbook(tables, Published(tables, privacy).measure(say), notes, say)
