"""The files of a report on several bundles: a comparison of two, or a trend."""

from collections.abc import Sequence
from typing import get_args

import pandas as pd

from dptext._errors import DptextError
from dptext._pages.charts.chart import Chart, png_of
from dptext._pages.guarantee import Guarantee
from dptext._pages.page import render_page
from dptext._pages.published import Published
from dptext._pages.release import Presentation, edition_name, named_for
from dptext._pages.wording import Language, Wording, one_line
from dptext._pages.workbook import workbook
from dptext._report.changes import KEYS, Changes, changes_between, shares_of
from dptext._report.combined import Combined, CombinedGuarantee, series_of
from dptext._report.comparison import ComparisonPage
from dptext._report.source import Source
from dptext._tables import csv_bytes, markdown_text


def in_order(sources: Sequence[Source]) -> list[int]:
    """The places of the sources in the order of time: as typed, unless they are a series."""
    labels, places = [source.privacy for source in sources], range(len(sources))
    if len(set(map(series_of, labels))) > 1 or not labels[0]["series"]:
        return list(places)
    if labels[0]["treated_as_public"]["period_column"]:  # A period may be released late.
        return sorted(places, key=lambda place: labels[place]["edition"])
    return sorted(places, key=lambda place: labels[place]["series"]["number"])


def _names(sources: Sequence[Source], given: Sequence[str], say: Wording) -> list[str]:
    editions = [edition_name(source.privacy, say) or "" for source in sources]
    folders = [source.path.resolve().name.removesuffix(".zip") for source in sources]
    for names in [given] if given else [editions, folders]:
        if all(names) and len(set(names)) == len(sources):
            return list(names)
    raise DptextError("Two of the bundles have the same name. Give each its own with --name.")


def _tables(
    shares: pd.DataFrame, changes: Changes, names: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """changes.csv and shares.csv. In a trend, the first holds only the marked changes."""
    name_of = dict(enumerate(names))
    tests = changes.tests if len(names) == 2 else changes.marked
    tests = tests.sort_values(["marked", "score"], ascending=False)
    changed = tests[KEYS].assign(
        before=tests["release_before"].map(name_of),
        after=tests["release_after"].map(name_of),
        value_before=tests["share_before"],
        value_after=tests["share_after"],
        change=tests["change"],
        low=tests["change_low"],
        high=tests["change_high"],
        marked=tests["marked"].astype(int),
    )
    listed = shares[KEYS].assign(
        release=shares["release"].map(name_of),
        value=shares["share"],
        low=shares["low"],
        high=shares["high"],
    )
    return {"changes": changed.round(4), "shares": listed.round(4)}


def _markdown(guarantee: CombinedGuarantee, say: Wording) -> str:
    blocks = [f"# {say('guarantee.title')}", *map(markdown_text, guarantee.paragraphs())]
    for name, own in guarantee.each.items():
        _, _, passages = own.markdown().partition("\n\n")
        blocks += [f"# {markdown_text(one_line(name))}", passages.strip()]
    return "\n\n".join(blocks) + "\n"


def comparison_files(
    sources: Sequence[Source],
    given_names: Sequence[str],
    figure_language: Language,
    presentation: Presentation,
) -> dict[str, bytes]:
    """Each file's name and content, for sources in the order of time."""
    bundles = [Published(source.tables, source.privacy) for source in sources]
    shares = shares_of(bundles)
    changes, combined = (
        changes_between(bundles, shares),
        Combined([each.privacy for each in sources]),
    )
    files = {}
    for language in get_args(Language):
        say = presentation.wording(language)
        names = _names(sources, given_names, say)
        each = {
            name: Guarantee(source.privacy, language, source.parts)
            for name, source in zip(names, sources, strict=True)
        }
        guarantee = CombinedGuarantee(combined, each, Wording(language))
        comparison = ComparisonPage(bundles, names, shares, changes, say)
        sections = comparison.sections()
        is_example = any(source.privacy["example"] for source in sources)
        page = render_page(
            "dptext._report",
            "comparison.html",
            language,
            say=say,
            label={"about": sources[-1].privacy["about"], "example": is_example},
            presentation=presentation,
            dates=[say("report.span", first=names[0], last=names[-1])],
            comparison=comparison,
            sections=sections,
            guarantee=guarantee,
        )
        files[named_for("report", "html", language)] = page.encode()
        files[named_for("PRIVACY", "md", language)] = _markdown(guarantee, say).encode()
        if language != figure_language:
            continue
        for piece in (piece for section in sections for piece in section.pieces):
            if isinstance(piece, Chart) and piece.file and not piece.is_empty:
                svg = piece.svg(guarantee.claim, say)
                files |= {f"{piece.file}.svg": svg.encode(), f"{piece.file}.png": png_of(svg)}
        tables = _tables(shares, changes, names)
        files |= {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        notes = [guarantee.claim, say("report.values"), *map(say, presentation.notices)]
        files["tables.xlsx"] = workbook(tables, bundles[-1].measure(say), notes, say)
    return files
