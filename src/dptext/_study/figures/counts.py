"""Figures about noisy word counts."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.stats import laplace

from dptext._pages.figures.curves import epsilon_axis, interval_curve
from dptext._pages.figures.style import COLOURS, GREY, new_figure, series_style, titles
from dptext._pages.labels import label_looks
from dptext._study.figures.captions import Captioner

_DASHES = ("-", "--", ":", "-.")

_DENSITY_EPSILONS = (3, 1, 0.3, 0.1)


def density_figure(sensitivity: int, captioner: Captioner) -> Figure:
    say, figure = captioner.say, new_figure()
    axes = figure.subplots()
    noise = np.linspace(-10 * sensitivity, 10 * sensitivity, 1001)
    densities = {f"ε = {e:g}": laplace.pdf(noise, scale=sensitivity / e) for e in _DENSITY_EPSILONS}
    palette = COLOURS[: len(densities)]
    for (name, density), colour, dashes in zip(densities.items(), palette, cycle(_DASHES)):
        axes.plot(noise, density, color=colour, linestyle=dashes, label=name)
    axes.legend()
    axes.set(xlabel=say("study.density.noise"), ylim=(0, None))
    axes.set(ylabel=say("study.density.density"))
    title = say("study.density.title", sensitivity=sensitivity)
    titles(axes, title, say("study.density.small_print"))
    return figure


def overlap_figure(overlap: pd.DataFrame, label: str, method: str, captioner: Captioner) -> Figure:
    say, figure = captioner.say, new_figure()
    axes = figure.subplots()
    own = overlap[overlap["label"] == label]
    for index, (k, draws) in enumerate(own.groupby("k")):
        shares = draws.groupby("epsilon")["overlap"]
        rows = (
            shares.mean()
            .to_frame("mean")
            .assign(low=shares.quantile(0.05), high=shares.quantile(0.95))
        )
        interval_curve(axes, rows.reset_index(), label=f"k = {k}", **series_style(index))
    if own.empty:
        axes.text(0.5, 0.5, say("study.no_words"), ha="center", transform=axes.transAxes)
    else:
        axes.axhline(1, color=GREY, linestyle="--", zorder=1, label=say("study.without_noise"))
        axes.legend(loc="best")
    epsilon_axis(axes)
    found = say("study.overlap.found")
    axes.set(ylabel=found, ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    first = overlap.iloc[0]
    band = say(
        "study.overlap.band",
        draws=overlap["repetition"].nunique(),
    )
    titles(
        axes,
        say("study.overlap.title", label=label_looks([label])[label].name),
        f"{captioner.source(method)} · {band}",
        captioner.guarantee(method, first["delta"], first["neighbours"], first["unit"]),
    )
    return figure
