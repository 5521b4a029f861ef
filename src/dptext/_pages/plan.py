"""plan.html: the ε to type, what each ε would give, and a preview that must not be published."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from dptext._pages.figures.parts import parts_figure
from dptext._pages.figures.style import figure_bytes
from dptext._pages.forecasts import METRICS, forecasts
from dptext._pages.guarantee import bound_sentence, guess_bound, part_name
from dptext._pages.page import png_address, render_page
from dptext._pages.release import ReleaseView
from dptext._pages.wording import COUNTED, UNIT, Language


def plan_page(
    plan: pd.DataFrame,
    advice: Mapping[str, Any],
    preview_tables: Mapping[str, pd.DataFrame],
    preview_label: Mapping[str, Any],
    language: Language,
) -> str:
    figure = parts_figure(plan, language, advised=advice["epsilon"])
    return render_page(
        "dptext._pages",
        "plan.html",
        language,
        advice=advice,
        delta=preview_label["delta"],
        unit=UNIT[advice["unit"]],
        counted=COUNTED[advice["unit"]],
        parts=[part_name(part) for part in advice["parts"]],
        dropped=[part_name(part) for part in advice["dropped"]],
        measures=set(plan["measure"])
        - (set(METRICS) if "classifier" in advice["dropped"] else set()),
        epsilons=sorted(plan["epsilon"].unique()),
        forecasts=list(forecasts(plan)),
        figure=png_address(figure_bytes(figure, "png")),
        bound_sentence=bound_sentence,
        guess_bound=guess_bound,
        **ReleaseView(preview_tables, preview_label).page_values(language),
    )
