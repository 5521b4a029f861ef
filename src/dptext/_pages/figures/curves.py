"""Curves against ε, drawn by seaborn. Its themes are left alone: they reset the Japanese font."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator


def curve(axes: Axes, draws: pd.DataFrame, y: str, **style: Any) -> None:
    """The draws at each ε, summed up as seaborn's `estimator` and `errorbar` say."""
    style = {"err_kws": {"alpha": 0.14, "linewidth": 0}, "markeredgewidth": 0} | style
    sns.lineplot(draws, x="epsilon", y=y, ax=axes, legend=False, **style)
    axes.set(ylabel="")


def interval_curve(axes: Axes, rows: pd.DataFrame, y: str = "mean", **style: Any) -> None:
    """A row for each ε, whose interval `low` to `high` is already known."""
    ends = rows.melt("epsilon", ["low", y, "high"], value_name="end")
    middles = rows.set_index("epsilon")[y]
    # A skewed mean can lie outside its percentiles, so it is looked up and not estimated.
    curve(
        axes,
        ends.fillna({"end": ends["epsilon"].map(middles)}),
        "end",
        estimator=lambda three: three.sort_index().iloc[1],
        errorbar=lambda three: three.sort_index().iloc[[0, -1]],
        **style,
    )


def epsilon_axis(axes: Axes) -> None:
    axes.set(xscale="log", xlabel="ε")
    left, right = axes.get_xlim()
    if right < 1.01 * left:  # One ε alone may leave the axis no width.
        left, right = axes.set_xlim(left / 3, right * 3)
    steps = (1, 2, 5) if right < 60 * left else (1, 3) if right < 300 * left else (1,)
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())  # They take a third of the drawing time.
