"""The report's tables as files for a paper: the rows behind each as CSV, and its look as LaTeX."""

from dataclasses import dataclass, field
from itertools import zip_longest
from xml.etree import ElementTree

import pandas as pd

from dptext._pages.wording import UNPRINTABLE, one_line, text_width
from dptext._tables import csv_bytes

# A column with a line wider than this many em is set as a paragraph.
_WIDEST_LINE = 24
_LATEX_CHARACTERS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these two would be options of the line break before them.
        "[": "{[}",
        "*": "{*}",
        "–": "--",
        "ε": r"$\varepsilon$",
        "δ": r"$\delta$",
        "μ": r"$\mu$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "±": r"$\pm$",
    }
)


@dataclass
class Exports:
    """Collects the files of the tables while the page is rendered."""

    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, name: str, caption: str, rows: pd.DataFrame, html: str) -> list[str]:
        """Keep the files of the table that `html` shows and `rows` holds. Returns their names."""
        made = {
            f"{name}.csv": csv_bytes(rows),
            f"{name}.tex": latex_table(html, caption, name).encode(),
        }
        self.files |= made
        return list(made)


def latex_table(html: str, caption: str, label: str) -> str:
    """A float with the table in `html`. The small print of a row goes on lines below that row."""
    root = ElementTree.fromstring(UNPRINTABLE.sub("", f"<div>{html}</div>"))
    header, *body = root.iter("tr")
    columns = zip(header, *body, strict=True)
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}. For Japanese: LuaLaTeX, \usepackage{luatexja}.",
        r"\begin{table}[htbp]",
        r"\centering",
        r"\caption{" + _escaped(caption) + "}",
        r"\label{tab:" + label + "}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{" + "".join(map(_alignment, columns)) + "}",
        r"\toprule",
        *_latex_lines(header),
        r"\midrule",
        *(line for row in body for line in _latex_lines(row)),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return one_line(text).translate(_LATEX_CHARACTERS)


def _cell_lines(cell: ElementTree.Element) -> list[str]:
    """The cell's own text, and then each of its `small` notes that says anything."""
    own, notes = cell.text or "", []
    for child in cell:
        text = "".join(child.itertext())
        if child.tag != "small":
            own += text
        elif text.strip():
            notes.append(text)
        own += child.tail or ""
    return [one_line(line) for line in (own, *notes)]


def _alignment(column: tuple[ElementTree.Element, ...]) -> str:
    if any(text_width(line, 1) > _WIDEST_LINE for cell in column for line in _cell_lines(cell)):
        return r"p{0.4\linewidth}"
    return "r" if "number" in column[0].get("class", "") else "l"


def _latex_lines(row: ElementTree.Element) -> list[str]:
    texts, *lines_of_notes = zip_longest(*map(_cell_lines, row), fillvalue="")
    lines = [
        [
            r"\emph{" + _escaped(text) + "}" if cell.get("class") == "stray" else _escaped(text)
            for cell, text in zip(row, texts, strict=True)
        ]
    ]
    for notes in lines_of_notes:
        lines.append([r"\footnotesize " + _escaped(note) if note else "" for note in notes])
    return [" & ".join(cells) + r" \\" for cells in lines]
