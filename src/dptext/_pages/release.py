"""The pages and figures of a bundle, made from its tables and privacy.json alone."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

import pandas as pd

from dptext._pages.guarantee import Guarantee, cost_text
from dptext._pages.page import render_page
from dptext._pages.results import PagePart, Results, as_published
from dptext._pages.wording import Language, Wording


def _claim(privacy: Mapping[str, Any], say: Wording) -> str:
    """The guarantee in a line, since a figure may travel without its page."""
    cost = cost_text(privacy["epsilon"], privacy["delta"], say)
    claim = say("chart.claim", cost=cost, unit=say(f"unit.{privacy['unit']}.one"))
    return say("chart.example", claim=claim) if privacy["example"] else claim


def release_files(
    tables: Mapping[str, pd.DataFrame],
    privacy: Mapping[str, Any],
    parts: Sequence[PagePart],
    figure_language: Language,
) -> dict[str, bytes]:
    """The page and the privacy label in both languages, and the figures, by their files' names."""
    bundle = as_published(tables, privacy)
    files = {}
    for language in get_args(Language):
        say, guarantee = Wording(language), Guarantee(privacy, language, parts)
        results = Results(bundle, parts, say)
        page = render_page(
            "dptext._pages",
            "release.html",
            language,
            label=privacy,
            results=results,
            guarantee=guarantee,
        )
        ending = "" if language == "en" else f".{language}"
        files[f"report{ending}.html"] = page.encode()
        files[f"PRIVACY{ending}.md"] = guarantee.markdown().encode()
        if language == figure_language:
            for name, chart in results.charts().items():
                files[f"{name}.png"] = chart.png(_claim(privacy, say), say)
    return files
