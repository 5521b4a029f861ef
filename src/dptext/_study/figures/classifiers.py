"""Figures about classifier quality, drawn from the summary tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dptext._pages.figures.curves import epsilon_axis, interval_curve
from dptext._pages.figures.style import COLOURS, GREY, new_figure, series_style, titles
from dptext._study.figures.captions import Captioner, private_models

_COMPARED = ("auc", "balanced_accuracy", "accuracy")
_OWN_COLOURS = ("vector_logistic", "logistic_regression", "count_nb", "gaussian_nb")


def _curve(summary: pd.DataFrame, model: str, metric: str) -> pd.DataFrame:
    chosen = (summary["model"] == model) & (summary["metric"] == metric)
    return summary[chosen & np.isfinite(summary["epsilon"])].sort_values("epsilon")


def _level(axes: Axes, summary: pd.DataFrame, model: str, metric: str, **style: Any) -> None:
    """A horizontal line at the model's score without noise, if the model was run."""
    chosen = (summary["model"] == model) & (summary["metric"] == metric)
    for mean in summary.loc[chosen & np.isinf(summary["epsilon"]), "mean"]:
        axes.axhline(mean, linewidth=1.3, zorder=3, **style)


def accuracy_figure(summary: pd.DataFrame, model: str, method: str, captioner: Captioner) -> Figure:
    figure = new_figure()
    axes = figure.subplots()
    curve = _curve(summary, model, "accuracy")
    first = curve.iloc[0]
    axes.errorbar(
        curve["epsilon"],
        curve["mean"],
        curve["sd"].fillna(0),
        marker="o",
        markersize=3.5,
        color=COLOURS[0],
        elinewidth=0.8,
        capsize=2,
        label=captioner.say("study.classifiers.deviations", repetitions=first["repetitions"]),
    )
    exact, majority = (
        captioner.say("study.without_noise"),
        captioner.model("majority"),
    )
    _level(axes, summary, model, "accuracy", color=COLOURS[1], linestyle="--", label=exact)
    _level(axes, summary, "majority", "accuracy", color=GREY, linestyle=":", label=majority)
    epsilon_axis(axes)
    axes.set(ylabel=captioner.say("metric.accuracy"), ylim=(0, 1))
    axes.legend(loc="lower right")
    guarantee = captioner.guarantee(method, first["delta"], first["neighbours"], first["unit"])
    titles(axes, captioner.model(model), captioner.source(method), guarantee)
    return figure


def comparison_figure(summaries: Mapping[str, pd.DataFrame], captioner: Captioner) -> Figure:
    """Every private model of every method, with `corrected` first."""
    figure = new_figure(12.5, 6.2)
    corrected = summaries["corrected"]
    names = [name for table in summaries.values() for name in private_models(table)]
    order = list(dict.fromkeys([*_OWN_COLOURS, *names]))
    lowest = min(0.35, *(summary["mean"].min() - 0.02 for summary in summaries.values()))
    panels = figure.subplots(1, len(_COMPARED), sharey=True)
    for axes, metric in zip(panels, _COMPARED, strict=True):
        for method, summary in summaries.items():
            for model in sorted(private_models(summary), key=order.index):
                curve = _curve(summary, model, metric)
                style, first = series_style(order.index(model)), curve.iloc[0]
                is_sound = method == "corrected"
                dashes = "-" if is_sound else "--"
                claim = captioner.guarantee(
                    method, first["delta"], first["neighbours"], first["unit"]
                )
                interval_curve(
                    axes,
                    curve,
                    linestyle=dashes,
                    linewidth=2 if is_sound else 1.2,
                    markevery=max(len(curve) // 8, 1),
                    markerfacecolor=style["color"] if is_sound else "white",
                    markeredgecolor=style["color"],
                    markeredgewidth=1,
                    label=f"{captioner.model_of(method, model)}\n{claim}",
                    **style,
                )
                faint = {"color": style["color"], "linestyle": dashes, "alpha": 0.35}
                _level(axes, summary, model, metric, **faint)
        axes.plot([], [], color=GREY, alpha=0.35, label=captioner.say("study.classifiers.levels"))
        best = captioner.model("keyword_logistic")
        _level(axes, corrected, "keyword_logistic", metric, color="k", linestyle="-.", label=best)
        majority = captioner.model("majority")
        _level(axes, corrected, "majority", metric, color=GREY, linestyle=":", label=majority)
        epsilon_axis(axes)
        axes.set(title=captioner.say(f"metric.{metric}"), ylim=(lowest, 1))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    repetitions = captioner.say(
        "study.classifiers.intervals",
        repetitions=corrected["repetitions"].max(),
    )
    title = captioner.say("study.classifiers.title")
    figure.suptitle(f"{title} · {captioner.dataset} · {repetitions}")
    return figure
