"""Reuse of whole rows, ids and free text. Hashing is cheap, so no row is left out."""

from collections.abc import Mapping

import numpy as np

from dptext._audit.groups import Groups
from dptext._audit.neighbours import RealIndex
from dptext._audit.rows import TokenRows, row_identities
from dptext._audit.verdicts import DOUBT_LEVEL, RISK_LEVEL, Evidence
from dptext._pages.wording import Text


def exact_match(
    synthetic: TokenRows,
    cells: Mapping[str, np.ndarray],
    index: RealIndex,
    groups: Groups,
    rng: np.random.Generator,
) -> Evidence:
    """`cells` holds, by column, each real row's ways to reappear; the first is unchanged."""
    whole_row = np.isin(index.identities, row_identities(synthetic.tokens))
    telling = np.where(whole_row, 1 / index.copies[index.distinct_of_row], 0)
    p_value = groups.p_value(np.column_stack([whole_row, telling, *cells.values()]), rng)
    by_cell, notes = np.zeros_like(whole_row), []
    for name, ways in cells.items():
        if p_value <= DOUBT_LEVEL and groups.p_value(ways, rng) <= DOUBT_LEVEL:
            by_cell |= max(ways.T, key=lambda hits: groups.difference(hits).low)
            if p_value <= RISK_LEVEL:
                notes.append(Text.of("audit.notes.reused_cells", column=name))
        # Cells that held-out rows match as well are coincidences, and would swell the share.
        elif not ways[~groups.in_train, 0].any():
            by_cell |= ways[:, 0]
    # Where the other columns are few, every row reappears whole, which would mask reused texts.
    masked = by_cell.any() and whole_row[~groups.in_train].mean() > 0.5
    reused = by_cell if masked else by_cell | whole_row
    if reused.any():
        train, holdout = (int(reused[side].sum()) for side in (groups.in_train, ~groups.in_train))
        notes.append(Text.of("audit.notes.matches", train=train, holdout=holdout))
    excess = groups.difference(reused).clipped(-1, 1)
    return Evidence("exact_match", *groups.rates(reused), excess, p_value, tuple(notes))
