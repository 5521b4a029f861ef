"""Which real ids and texts reappear in the synthetic table: whole, reformatted, quoted or edited.

Nothing here knows which table a real row is in, so luck favours neither.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from dptext._audit.cells import digits, skeletons
from dptext._audit.columns import FEWEST_VALUES_OF_AN_ID, Column

# Distinct values for each person who has one. Numbers need more: many are rare by chance.
_DISTINCT_SHARE_OF_TEXT = 0.3
_DISTINCT_SHARE_OF_NUMBERS = 0.99
_LIKE_AN_ID = r"[!-~]+|[^。、]*[0-9][^。、]*"
_NEARLY_ALL = 0.9
_SMALLEST_NUMBER_THAT_IS_AN_ID = 10**7
_RUN_LENGTHS = (4, 8)
_MOST_RUNS = 3_000_000
_TEXTS_IN_A_BLOCK = 10_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Of the runs that no other real cell has: the share that marks an edited copy, or the number that
# marks a quoted passage.
_EDITED_SHARE = 0.3
_PASSAGE_RUNS = 12


def singles_out(column: Column, units: np.ndarray) -> bool:
    """Ids and texts, and numbers such as phone numbers or coordinates that hardly ever repeat."""
    codes = column.codes[: len(units)]
    values, people = len(np.unique(codes[codes >= 0])), len(np.unique(units[codes >= 0]))
    if not column.compared:
        return column.kind == "identifier"
    if column.numbers is not None:
        return values > _DISTINCT_SHARE_OF_NUMBERS * int(np.sum(codes >= 0))
    return values >= max(FEWEST_VALUES_OF_AN_ID, _DISTINCT_SHARE_OF_TEXT * people)


def holds_ids(column: Column, real_rows: int) -> bool:
    """Codes and phone numbers. A name or a sentence may be thought of twice; a code is not."""
    if column.numbers is not None:
        numbers = pd.Series(column.numbers[:real_rows]).dropna()
        is_long = (numbers >= _SMALLEST_NUMBER_THAT_IS_AN_ID) & (numbers % 1 == 0)
        return column.kind != "date" and is_long.mean() >= _NEARLY_ALL
    texts = column.texts[:real_rows]
    return texts[texts != ""].str.fullmatch(_LIKE_AN_ID).mean() >= _NEARLY_ALL


def hashed_runs(texts: np.ndarray, length: int, one_in: int) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of the texts' runs of characters, and the text of each. Whether a run is among
    the `one_in` kept depends on its characters alone, so a copy keeps the same runs."""
    hashes, owners = [np.zeros(0, np.uint64)], [np.zeros(0, int)]
    for start in range(0, len(texts), _TEXTS_IN_A_BLOCK):
        block = texts[start : start + _TEXTS_IN_A_BLOCK]
        joined = "".join(block) + " " * length
        characters = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
        owner = np.repeat(np.arange(len(block) + 1), [*map(len, block), length])
        size = len(characters) - length
        hashed = np.zeros(size, np.uint64)
        for offset in range(length):
            hashed = (hashed + characters[offset : offset + size]) * _MIXER
        kept = (owner[:size] == owner[length - 1 : -1]) & ((hashed >> 32) % one_in == 0)
        hashes.append(hashed[kept])
        owners.append(start + owner[:size][kept])
    return np.concatenate(hashes), np.concatenate(owners)


def runs_kept(texts: Iterable[str]) -> int:
    """One run in this many is kept, which bounds the memory that long texts take."""
    return 1 + sum(map(len, texts)) // _MOST_RUNS


def _by_runs(real: np.ndarray, synthetic: np.ndarray) -> list[np.ndarray]:
    """For each distinct real text, whether it is found whole, in good part, or by a passage."""
    lengths = [len(text) for text in real if text] or [0]
    length = int(np.clip(np.quantile(lengths, 0.1), *_RUN_LENGTHS))
    one_in = runs_kept(real)
    hashes, owner = hashed_runs(real, length, one_in)
    found = pd.Series(hashes).isin(hashed_runs(synthetic, length, one_in)[0]).to_numpy()
    own = ~pd.Series(hashes).duplicated(keep=False).to_numpy()
    missed, owned, taken = (
        np.bincount(owner, runs, len(real)) for runs in (~found, own, own & found)
    )
    return [
        (taken > 0) & (missed == 0),
        (taken > 0) & (taken >= _EDITED_SHARE * owned),
        taken >= _PASSAGE_RUNS,
    ]


def reappearances(column: Column, columns: Sequence[Column], real_rows: int) -> np.ndarray:
    """Real rows × ways to reappear. The first is as the same value, the second within any text."""
    codes, made_codes = np.split(column.codes, [real_rows])
    ways = [(codes >= 0) & np.isin(codes, made_codes)]
    values = None if column.numbers is None else column.numbers[:real_rows]
    if column.kind != "date" and (values is None or not np.any(values % 1 > 0)):
        searched = [c.texts[real_rows:] for c in columns if c is column or c.numbers is None]
        place, distinct = pd.factorize(skeletons(column.texts[:real_rows]))
        synthetic = skeletons(pd.concat(searched).drop_duplicates())
        ways += [hits[place] for hits in _by_runs(distinct.to_numpy(), synthetic.to_numpy())]
        ours, theirs = digits(column.texts[:real_rows]), digits(column.texts[real_rows:])
        ways.append((ours.isin(theirs) & (ours != "")).to_numpy())
    return np.column_stack(ways)
