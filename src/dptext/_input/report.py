"""What reading a file has to tell the user."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from dptext._messages import message


@dataclass
class Report:
    """Filled in while a file is read. Rows are given as masks, indexed by their numbers."""

    file_name: str
    notes: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)  # notes of anything left out
    # The file is probably misread, so every command refuses it.
    faults: list[str] = field(default_factory=list)
    # The file reads well, but a release needs the user's choice. Each names the flag to give.
    undecided: list[str] = field(default_factory=list)

    def place(self, rows: pd.Series) -> str:
        """The file and the first of these rows, to begin a message with."""
        return message("input.place", file=self.file_name, row=rows.idxmax())

    def skipped(self, what: str, rows: pd.Series) -> None:
        if rows.any():
            self.omissions.append(
                message("input.skipped.note", what=what, count=rows.sum(), row=rows.idxmax())
            )


def listed(problems: Sequence[str]) -> str:
    """One message for all the problems, so that nobody meets them one by one."""
    if len(problems) == 1:
        return problems[0]
    items = [f"{number}. {problem}" for number, problem in enumerate(problems, start=1)]
    return "\n".join([message("input.several_problems", count=len(problems)), *items])
