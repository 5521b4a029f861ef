"""plan.html: the ε to type, what each ε would give, and a preview that must not be published."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from dptext._pages.forecasts import ScoredPart, forecasts
from dptext._pages.guarantee import bound_sentence, guess_bound
from dptext._pages.page import png_address, render_page
from dptext._pages.results import PagePart, Results, as_published
from dptext._pages.wording import Language, Text, Wording


def plan_page(
    plan: pd.DataFrame,
    advice: Mapping[str, Any],
    preview_tables: Mapping[str, pd.DataFrame],
    preview_label: Mapping[str, Any],
    preview_parts: Sequence[PagePart],
    parts: Mapping[str, ScoredPart],
    language: Language,
) -> str:
    """The page for the table of plan.csv, with one simulated release as its preview.

    `parts` holds every part by its name.
    """
    from dptext._pages.figures.parts import parts_figure
    from dptext._pages.figures.style import figure_bytes

    preview = as_published(preview_tables, preview_label)
    dropped = [parts[name] for name in advice["dropped"]]
    figure = parts_figure(plan, parts.values(), language, advised=advice["epsilon"])
    selects = advice["selects_words"]
    return render_page(
        "dptext._pages",
        "plan.html",
        language,
        advice=advice,
        delta=preview_label["delta"],
        unit=Text.of(f"unit.{preview.unit}.one"),
        parts=[parts[name].title for name in advice["parts"]],
        dropped=[part.title for part in dropped],
        plan=plan,
        epsilons=sorted(plan["epsilon"].unique()),
        forecasts=list(forecasts(plan, parts.values())),
        figure=png_address(figure_bytes(figure, "png")),
        bound_sentence=partial(bound_sentence, selects=selects),
        guess_bound=partial(guess_bound, selects=selects),
        results=Results(preview, preview_parts, Wording(language)),
    )
