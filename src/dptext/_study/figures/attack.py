"""What the attack measured, as a share of what each mechanism claims."""

import pandas as pd
from matplotlib.figure import Figure

from dptext._pages.figures.style import GREY, new_figure, series_style
from dptext._study.figures.captions import Captioner, attack_roles

_CLAIMS = {"ε": ("lower_bound", "epsilon"), "μ": ("mu_lower_bound", "mu")}


def attack_figure(attack: pd.DataFrame, captioner: Captioner) -> Figure:
    say = captioner.say
    rows = attack.assign(
        role=attack_roles(attack), mechanism=attack["mechanism"].map(captioner.mechanism)
    ).sort_values("role", ascending=False, kind="stable")
    names = list(rows["mechanism"].unique())
    claims = {symbol: pair for symbol, pair in _CLAIMS.items() if pair[1] in attack}
    figure = new_figure(9.5, 2 + 0.28 * len(names))
    panels = figure.subplots(1, len(claims), sharey=True, squeeze=False)[0]
    for axes, (symbol, (bound, claim)) in zip(panels, claims.items(), strict=True):
        ratios = rows.assign(ratio=rows[bound] / rows[claim])
        for series, (role, own) in enumerate(ratios.groupby("role", sort=False)):
            axes.scatter(
                own["ratio"],
                own["mechanism"].map(names.index),
                alpha=0.75,
                label=say(f"study.attack.{role}"),
                **series_style(series),
            )
        right = 1.08 * max(1.2, ratios["ratio"].max())
        axes.axvspan(1, right, color="#F6E9E0", linewidth=0, zorder=0)
        axes.axvline(1, color=GREY)
        axes.grid(axis="y", visible=True)
        measured = say("study.attack.ratio", symbol=symbol)
        axes.set(xlim=(-0.03 * right, right), xlabel=measured)
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
    first = attack.iloc[0]
    small_print = say(
        "study.attack.small_print",
        epsilons=", ".join(f"{epsilon:g}" for epsilon in attack["epsilon"].unique()),
        confidence=first["confidence"],
        delta=first["delta"],
    )
    legend = panels[0].get_legend_handles_labels()
    figure.legend(
        *legend, loc="outside lower center", ncols=3, title=small_print, title_fontsize=8.5
    )
    figure.suptitle(say("study.attack.title"))
    return figure
