"""What the attack measured, as a share of what each mechanism claims."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from dptext._pages.figures.captions import Look
from dptext._pages.figures.style import COLOURS, GREY, new_figure

_CLAIMS = {"ε": ("lower_bound", "epsilon"), "μ": ("mu_lower_bound", "mu")}


def attack_figure(attack: pd.DataFrame, look: Look) -> Figure:
    say = look.say
    roles = {
        "sound": say(
            "used in releases: must stay left of the line", "リリースで使うもの：線の左なら正常"
        ),
        "faulty": say(
            "control with a planted fault: should cross it",
            "欠陥を仕込んだ対照：線を越えれば検出成功",
        ),
    }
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
        measured = say(
            "lower bound on the true {0} ÷ stated {0}", "真の {0} の下界 ÷ 表示された {0}", symbol
        )
        axes.set(xlim=(-0.03 * right, right), xlabel=measured, ylabel="")
        axes.get_legend().remove()
    first = attack.iloc[0]
    small_print = say(
        "A point for each stated ε ({}), at {:.1%} confidence; δ = {:g}; add/remove one unit",
        "点は表示された ε（{}）ごと。信頼度 {:.1%}、δ = {:g}、1単位の追加・削除",
        ", ".join(f"{epsilon:g}" for epsilon in attack["epsilon"].unique()),
        *(first["confidence"], first["delta"]),
    )
    legend = panels[0].get_legend_handles_labels()
    figure.legend(
        *legend, loc="outside lower center", ncols=2, title=small_print, title_fontsize=8.5
    )
    figure.suptitle(say("Privacy measured by attack", "攻撃で測ったプライバシー"))
    return figure
