"""The look shared by all figures, and how they are saved."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import matplotlib_fontja
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dptext._files import PathLike, atomic

# Okabe and Ito's palette, safe for colour-blind readers. Markers repeat the distinction in print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#555555"
DPI = 130

warnings.filterwarnings("ignore", "Glyph .* missing from font")  # it would quote the data
matplotlib_fontja.japanize()
mpl.rcParams.update(
    {
        # DejaVu comes first because the Japanese font draws ε and δ at full width.
        "font.family": ["DejaVu Sans", *mpl.rcParams["font.family"]],
        "font.size": 10,
        "axes.titlesize": 11,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "#E3E3E3",
        "legend.frameon": False,
        "legend.fontsize": 9,
        "pdf.fonttype": 42,
        "svg.hashsalt": "dptext",  # Otherwise the ids in an SVG file are random.
        # Words and labels come from the data, and "$" in them is not mathematics.
        "text.parse_math": False,
    }
)


def new_figure(width: float = 7.0, height: float = 4.4) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def series_style(index: int) -> dict[str, Any]:
    lap, colour = divmod(index, len(COLOURS))
    return {"color": COLOURS[colour], "marker": MARKERS[(colour + 2 * lap) % len(MARKERS)]}


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    # Without a date, the same tables give the same file.
    metadata = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(file_format)
    # A legend of long names can be wider than the figure. The file grows to hold it.
    figure.savefig(buffer, format=file_format, dpi=DPI, metadata=metadata, bbox_inches="tight")
    return buffer.getvalue()


def save_figure(figure: Figure, paths: Iterable[PathLike]) -> None:
    """Save the figure once per path, in the format that the path's ending names."""
    for path in paths:
        with atomic(path) as scratch:
            scratch.write_bytes(figure_bytes(figure, str(path).rsplit(".", 1)[-1]))
        figure.set_layout_engine("none")  # Laid out once is enough.


def titles(axes: Axes, title: str, *small_print: str) -> None:
    axes.figure.suptitle(title)
    axes.set_title("\n".join(small_print), fontsize=8.5, color=GREY)
