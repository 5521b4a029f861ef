"""What the attack measured, as a share of what each mechanism claims."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from dptext._pages.figures.style import COLOURS, GREY, new_figure
from dptext._study.figures.captions import Captioner

_CLAIMS = {"ε": ("lower_bound", "epsilon"), "μ": ("mu_lower_bound", "mu")}


def attack_figure(attack: pd.DataFrame, captioner: Captioner) -> Figure:
    say = captioner.say
    roles = {"sound": say("study.attack.sound"), "faulty": say("study.attack.faulty")}
    rows = attack.sort_values("meant_to_be", ascending=False, kind="stable")
    rows = rows.assign(role=rows["meant_to_be"].map(roles))
    claims = {symbol: pair for symbol, pair in _CLAIMS.items() if pair[1] in attack}
    figure = new_figure(9.5, 2 + 0.28 * rows["mechanism"].nunique())
    panels = figure.subplots(1, len(claims), sharey=True, squeeze=False)[0]
    for axes, (symbol, (bound, claim)) in zip(panels, claims.items(), strict=True):
        ratios = rows.assign(ratio=rows[bound] / rows[claim])
        sns.stripplot(
            ratios,
            x="ratio",
            y="mechanism",
            hue="role",
            palette=dict(zip(roles.values(), COLOURS, strict=False)),
            jitter=False,
            size=7,
            alpha=0.75,
            ax=axes,
        )
        right = 1.08 * max(1.2, ratios["ratio"].max())
        axes.axvspan(1, right, color="#F6E9E0", linewidth=0, zorder=0)
        axes.axvline(1, color=GREY)
        axes.grid(axis="y", visible=True)
        measured = say("study.attack.ratio", symbol=symbol)
        axes.set(xlim=(-0.03 * right, right), xlabel=measured, ylabel="")
        axes.get_legend().remove()
    first = attack.iloc[0]
    small_print = say(
        "study.attack.small_print",
        epsilons=", ".join(f"{epsilon:g}" for epsilon in attack["epsilon"].unique()),
        confidence=first["confidence"],
        delta=first["delta"],
    )
    legend = panels[0].get_legend_handles_labels()
    figure.legend(
        *legend, loc="outside lower center", ncols=2, title=small_print, title_fontsize=8.5
    )
    figure.suptitle(say("study.attack.title"))
    return figure
