"""Verbatim reuse of whole rows, ids and free text. Hashing is cheap, so no row is left out."""

import numpy as np

from dptext._audit.groups import Groups
from dptext._audit.neighbours import RealIndex
from dptext._audit.rows import Records, row_identities
from dptext._audit.verdicts import RULES, Finding, Note


def exact_match(
    real: Records, synthetic: Records, index: RealIndex, groups: Groups, rng: np.random.Generator
) -> Finding:
    whole_row = np.isin(index.identities, row_identities(synthetic.rows.tokens))
    cells = {
        name: (codes >= 0) & np.isin(codes, synthetic.identifiers[name])
        for name, codes in real.identifiers.items()
    }
    telling = whole_row / index.copies[index.distinct_of_row]
    p_value = groups.p_value(np.column_stack([whole_row, telling, *cells.values()]), rng)
    level = RULES["exact_match"].level
    leaking = [
        name
        for name, hits in cells.items()
        if p_value <= level and groups.p_value(hits, rng) <= level
    ]
    notes = [Note("reused_cells", (name,)) for name in leaking]
    # Cells that held-out rows match as well are coincidences, and would swell the share.
    counted = [
        hits for name, hits in cells.items() if name in leaking or not hits[~groups.in_train].any()
    ]
    reused = np.any([whole_row, *counted], axis=0)
    # A handful of copies is below what a test can show, but whoever reads the audit should know.
    if reused.any():
        counts = (int(reused[side].sum()) for side in (groups.in_train, ~groups.in_train))
        notes.append(Note("matches", tuple(counts)))
    excess = groups.difference(reused).clipped(-1, 1)
    return Finding("exact_match", *groups.rates(reused), excess, p_value, tuple(notes))
