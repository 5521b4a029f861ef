"""The privacy-utility figure of the synthetic keyword rows."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dptext._audit.verdicts import worst_verdict
from dptext._pages.figures.curves import epsilon_axis, interval_curve
from dptext._pages.figures.style import COLOURS, GREY, new_figure, series_style
from dptext._pages.wording import Language, Text, Wording
from dptext._study.figures.captions import Look

_WORDS = {
    "utility": Text("Utility: higher is better", "有用性：高いほど良い"),
    "fidelity": Text("Distance from real rows: lower is better", "実データとの距離：低いほど良い"),
    "privacy": Text("Membership attack: 0.5 is a guess", "メンバーシップ推論：0.5は当て推量"),
    "trade": Text("Privacy against utility", "プライバシーと有用性"),
    "test_auc": Text("AUC on held-out real rows", "ホールドアウト行でのAUC"),
    "attack_auc": Text("AUC of the attack", "攻撃のAUC"),
    "variation": Text("Total variation", "全変動距離"),
    "real": Text("Real training rows", "実データ（学習行）"),
    "word_distance": Text("Words", "単語"),
    "pair_distance": Text("Word pairs", "単語の対"),
    "flagged": Text("Risk on some measure and repetition", "いずれかの指標・回でリスクあり"),
    "caption": Text(
        "Points are means over repetitions; bands are their mean 95% intervals.",
        "点は繰り返しの平均、帯は95%区間の平均です。",
    ),
}


def _style(series: int) -> dict[str, Any]:
    return {**series_style(series), "markersize": 5.5}


def _sweep(axes: Axes, rows: pd.DataFrame, series: int, label: str) -> pd.Series:
    means = rows[rows["source"] == "generator"].groupby("epsilon")[["value", "low", "high"]].mean()
    interval_curve(axes, means.reset_index(), "value", label=label, **_style(series))
    epsilon_axis(axes)
    return means["value"]


def _noiseless_line(axes: Axes, rows: pd.DataFrame, language: Language) -> None:
    for value in rows.loc[rows["source"] == "noiseless_generator", "value"]:
        axes.axhline(
            value,
            color=GREY,
            linestyle=":",
            label=Wording(language)("audit.sources.noiseless_generator"),
        )


def _trade_off(
    axes: Axes, table: pd.DataFrame, attack: pd.Series, utility: pd.Series, language: Language
) -> None:
    say = Wording(language)
    axes.plot(attack, utility, label=say("audit.sources.generator"), **_style(0))
    for epsilon in attack.index[[0, len(attack) // 2, -1]].unique() if len(attack) else []:
        point = attack[epsilon], utility[epsilon]
        # The controls lie level with the largest ε, so labels hang below their points.
        offset = (18, -26) if epsilon > attack.index[0] else (14, -3)
        pointer = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "relpos": (0, 0.5)}
        axes.annotate(
            f"ε = {epsilon:g}",
            point,
            offset,
            textcoords="offset points",
            fontsize=8,
            arrowprops=pointer,
        )
    for series, (source, rows) in enumerate(
        table[table["source"] != "generator"].groupby("source", sort=False), start=1
    ):
        values = rows.groupby("measure")["value"].mean()
        worst = worst_verdict(rows["verdict"])
        axes.plot(
            values["membership"],
            values["utility_auc"],
            linestyle="none",
            label=say(f"audit.sources.{source}") + ": " + say(f"audit.verdicts.{worst}"),
            **_style(series),
        )


def privacy_utility_figure(table: pd.DataFrame, language: Language = "en") -> Figure:
    """`table` is the study's audit of the generator and of the controls, in one long table."""
    say = {key: text[language] for key, text in _WORDS.items()}
    measures = {name: table[table["measure"] == name] for name in table["measure"].unique()}
    generator = Wording(language)("audit.sources.generator")
    figure = new_figure(10, 7.4)
    (utility_axes, distance_axes), (attack_axes, trade_axes) = figure.subplots(2, 2)

    utility = _sweep(utility_axes, measures["utility_auc"], 0, generator)
    _noiseless_line(utility_axes, measures["utility_auc"], language)
    real_auc = measures["utility_auc"]["baseline"].mean()
    utility_axes.axhline(real_auc, color=GREY, linestyle="--", label=say["real"])
    utility_axes.set(title=say["utility"], ylabel=say["test_auc"])
    utility_axes.legend(loc="lower right")

    for series, name in enumerate(["word_distance", "pair_distance"]):
        _sweep(distance_axes, measures[name], series, say[name])
        distance_axes.axhline(measures[name]["baseline"].mean(), color=COLOURS[series], ls="--")
    distance_axes.add_line(Line2D([], [], color=GREY, linestyle="--", label=say["real"]))
    distance_axes.set(title=say["fidelity"], ylabel=say["variation"], ylim=(0, 1.15))
    distance_axes.legend(loc="upper center", ncols=3, columnspacing=1, borderaxespad=0)

    attack = _sweep(attack_axes, measures["membership"], 0, generator)
    _noiseless_line(attack_axes, measures["membership"], language)
    attack_axes.axhline(0.5, color=GREY, linewidth=0.8)
    at_risk = table.query("source == 'generator' and verdict == 'risk'")["epsilon"].unique()
    if len(at_risk):
        ring = {"markersize": 12, "markerfacecolor": "none", "color": COLOURS[1]}
        attack_axes.plot(at_risk, attack.loc[at_risk], "o", label=say["flagged"], **ring)
    attack_axes.set(title=say["privacy"], ylabel=say["attack_auc"])
    attack_axes.legend(loc="upper left", bbox_to_anchor=(0, 0.93))

    _trade_off(trade_axes, table, attack, utility, language)
    trade_axes.set(title=say["trade"], xlabel=say["attack_auc"], ylabel=say["test_auc"])
    trade_axes.margins(y=0.08)
    trade_axes.legend(loc="lower right")
    delta, neighbours, unit = table.iloc[0][["delta", "neighbours", "unit"]]
    guarantee = Look("", language).guarantee("corrected", delta, neighbours, unit)
    figure.supxlabel(f"{say['caption']}\n{guarantee}", fontsize=9, color=GREY)
    return figure
