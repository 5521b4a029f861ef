"""Curves against ε."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator


def interval_curve(axes: Axes, rows: pd.DataFrame, y: str = "mean", **style: Any) -> None:
    """A row for each ε, with a band from `low` to `high`."""
    rows = rows.dropna(subset=y).sort_values("epsilon")
    (line,) = axes.plot(rows["epsilon"], rows[y], **{"markeredgewidth": 0, **style})
    low, high = (rows[end].fillna(rows[y]).astype(float) for end in ("low", "high"))
    axes.fill_between(rows["epsilon"], low, high, color=line.get_color(), alpha=0.14, linewidth=0)


def epsilon_axis(axes: Axes) -> None:
    axes.set(xscale="log", xlabel="ε")
    left, right = axes.get_xlim()
    if right < 1.01 * left:  # One ε alone may leave the axis no width.
        left, right = axes.set_xlim(left / 3, right * 3)
    steps = (1, 2, 5) if right < 60 * left else (1, 3) if right < 300 * left else (1,)
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())  # They take a third of the drawing time.
