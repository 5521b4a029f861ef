"""The privacy-utility figure of the synthetic keyword rows."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dptext._audit.verdicts import worst_verdict
from dptext._pages.figures.curves import epsilon_axis, interval_curve
from dptext._pages.figures.style import COLOURS, GREY, new_figure, series_style
from dptext._pages.wording import Wording
from dptext._study.figures.captions import Captioner


def privacy_utility_figure(audit: pd.DataFrame, captioner: Captioner) -> Figure:
    """Four panels from audit.csv, the study's audit of the generator and of the controls."""
    say, figure = captioner.say, new_figure(10, 7.4)
    (utility_axes, distance_axes), (attack_axes, trade_axes) = figure.subplots(2, 2)
    utility = _utility_panel(utility_axes, audit, say)
    _distance_panel(distance_axes, audit, say)
    attack = _attack_panel(attack_axes, audit, say)
    _trade_off_panel(trade_axes, audit, attack, utility, say)
    first = audit.iloc[0]
    guarantee = captioner.guarantee("corrected", first["delta"], first["neighbours"], first["unit"])
    figure.suptitle(captioner.dataset)
    figure.supxlabel(f"{say('study.synthetic.caption')}\n{guarantee}", fontsize=9, color=GREY)
    return figure


def _utility_panel(axes: Axes, audit: pd.DataFrame, say: Wording) -> pd.Series:
    """Returns the generator's mean utility at each ε."""
    rows = audit[audit["measure"] == "utility_auc"]
    means = _generator_curve(axes, rows, 0, say("audit.sources.generator"))
    _noiseless_line(axes, rows, say)
    real_auc = rows["baseline"].mean()
    axes.axhline(real_auc, color=GREY, linestyle="--", label=say("study.synthetic.real"))
    axes.set(title=say("study.synthetic.utility"), ylabel=say("study.synthetic.test_auc"))
    axes.legend(loc="lower right")
    return means


def _distance_panel(axes: Axes, audit: pd.DataFrame, say: Wording) -> None:
    for series, measure in enumerate(["word_distance", "pair_distance"]):
        rows = audit[audit["measure"] == measure]
        _generator_curve(axes, rows, series, say(f"study.synthetic.{measure}"))
        axes.axhline(rows["baseline"].mean(), color=COLOURS[series], linestyle="--")
    axes.add_line(Line2D([], [], color=GREY, linestyle="--", label=say("study.synthetic.real")))
    axes.set(title=say("study.synthetic.fidelity"), ylabel=say("study.synthetic.variation"))
    axes.set_ylim(0, 1.15)
    axes.legend(loc="upper center", ncols=3, columnspacing=1, borderaxespad=0)


def _attack_panel(axes: Axes, audit: pd.DataFrame, say: Wording) -> pd.Series:
    """Returns the attack's mean AUC on the generator at each ε."""
    rows = audit[audit["measure"] == "membership"]
    means = _generator_curve(axes, rows, 0, say("audit.sources.generator"))
    _noiseless_line(axes, rows, say)
    axes.axhline(0.5, color=GREY, linewidth=0.8)
    at_risk = audit.query("source == 'generator' and verdict == 'risk'")["epsilon"].unique()
    if len(at_risk):
        axes.plot(
            at_risk,
            means.loc[at_risk],
            "o",
            label=say("study.synthetic.flagged"),
            markersize=12,
            markerfacecolor="none",
            color=COLOURS[1],
        )
    axes.set(title=say("study.synthetic.privacy"), ylabel=say("study.synthetic.attack_auc"))
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0.93))
    return means


def _trade_off_panel(
    axes: Axes, audit: pd.DataFrame, attack: pd.Series, utility: pd.Series, say: Wording
) -> None:
    axes.plot(attack, utility, label=say("audit.sources.generator"), **_style(0))
    epsilons = attack.index
    first_middle_last = epsilons[[0, len(epsilons) // 2, -1]].unique() if len(epsilons) else []
    for epsilon in first_middle_last:
        axes.annotate(
            f"ε = {epsilon:g}",
            xy=(attack[epsilon], utility[epsilon]),
            # The controls lie level with the largest ε, so labels hang below their points.
            xytext=(18, -26) if epsilon > epsilons[0] else (14, -3),
            textcoords="offset points",
            fontsize=8,
            arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "relpos": (0, 0.5)},
        )
    controls = audit[audit["source"] != "generator"].groupby("source", sort=False)
    for series, (source, rows) in enumerate(controls, start=1):
        values = rows.groupby("measure")["value"].mean()
        worst = worst_verdict(rows["verdict"])
        axes.plot(
            values["membership"],
            values["utility_auc"],
            linestyle="none",
            label=say(f"audit.sources.{source}") + ": " + say(f"audit.verdicts.{worst}"),
            **_style(series),
        )
    axes.set(
        title=say("study.synthetic.trade"),
        xlabel=say("study.synthetic.attack_auc"),
        ylabel=say("study.synthetic.test_auc"),
    )
    axes.margins(y=0.08)
    axes.legend(loc="lower right")


def _generator_curve(axes: Axes, rows: pd.DataFrame, series: int, label: str) -> pd.Series:
    """Draw one measure of the generator against ε, and return its means."""
    means = rows[rows["source"] == "generator"].groupby("epsilon")[["value", "low", "high"]].mean()
    interval_curve(axes, means.reset_index(), "value", label=label, **_style(series))
    epsilon_axis(axes)
    return means["value"]


def _noiseless_line(axes: Axes, rows: pd.DataFrame, say: Wording) -> None:
    label = say("audit.sources.noiseless_generator")
    for value in rows.loc[rows["source"] == "noiseless_generator", "value"]:
        axes.axhline(value, color=GREY, linestyle=":", label=label)


def _style(series: int) -> dict[str, Any]:
    return series_style(series) | {"markersize": 5.5}
