"""How good each part of a release is, against the release's ε."""

import math
from collections.abc import Collection

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dptext._pages.figures.curves import epsilon_axis, interval_curve
from dptext._pages.figures.style import GREY, MARKERS, new_figure
from dptext._pages.forecasts import ScoredPart, forecasts
from dptext._pages.wording import Language, Wording, one_line

_MOST_IN_LEGEND = 8


def parts_figure(
    table: pd.DataFrame,
    parts: Collection[ScoredPart],
    language: Language,
    dataset: str = "",
    advised: float | None = None,
) -> Figure:
    """`table` is `epsilon,measure,label,mean,low,high`, from a plan or from the study."""
    say = Wording(language)
    panels = [(forecast, lines) for forecast, lines in forecasts(table, parts) if forecast.is_drawn]
    across = 2 if len(panels) == 4 else min(max(len(panels), 1), 3)
    down = max(math.ceil(len(panels) / across), 1)
    figure = new_figure(max(3.7 * across, 7), 0.8 + 2.6 * down)
    for index, (forecast, lines) in enumerate(panels):
        axes = figure.add_subplot(down, across, index + 1)
        for number, (_, colour, rows) in enumerate(lines):
            marker = MARKERS[number % len(MARKERS)]
            interval_curve(axes, rows, color=colour, marker=marker, markersize=5)
            if len(rows) == 1:
                axes.vlines(rows["epsilon"], rows["low"], rows["high"], color=colour, alpha=0.4)
        names = [
            one_line(say(name) if name else say("forecast.all"), 14)
            for name, *_ in lines[:_MOST_IN_LEGEND]
        ]
        if any(name for name, *_ in lines):
            axes.legend(axes.lines[: len(names)], names, fontsize=8)
        if advised is not None:
            axes.axvline(advised, color=GREY, linestyle=":", zorder=1)
        epsilon_axis(axes)
        axes.set_title(say(forecast.title), fontsize=10)
        if forecast.written(1) == "100%":
            axes.set_ylim(-0.04, 1.04)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        elif forecast.kind != "share":
            axes.set_ylim(bottom=0)
    small_print = [say("forecast.bands")]
    if advised is not None:
        small_print.append(say("forecast.advised"))
    figure.supxlabel(say.sentences(small_print), fontsize=9, color=GREY)
    title = say("forecast.title")
    figure.suptitle(" · ".join(filter(None, [title, dataset])))
    return figure
