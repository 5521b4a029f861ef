"""How often an honest row matches a real person by chance. Real people are the yardstick: what
they share with each other, a made-up row may share with them too.
"""

from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit.columns import joined

# A generator is not the population, so its odds of a match may be this much higher.
_SLACK = 2
_CONFIDENCE = 0.9
# Up to this share of real rows may repeat because someone is in the data twice.
ENTERED_TWICE = 0.05
_FEWEST_PAIRS_TO_COUNT = 10
_NO_PAIR_EXPECTED = 0.05
SCORES_IN_THE_TAIL = 30

_Rates = TypeVar("_Rates", float, np.ndarray)


class Copies(NamedTuple):
    """Synthetic rows that match real people in one way, and the chance of so many matches."""

    kind: str
    p_value: float = 1
    rows: np.ndarray = np.arange(0)  # positions in the synthetic table
    people: int = 0
    column: str = ""


def with_slack(rate: _Rates) -> _Rates:
    return _SLACK * rate / (1 + (_SLACK - 1) * rate)


def observed_rate(hits: np.ndarray | int, tries: int) -> np.ndarray:
    """An honest row's chance of a hit, at most, if `hits` of `tries` real rows have one."""
    # Real rows match in pairs, so they are half as much evidence as they seem.
    paired_hits, paired_misses = np.divide(hits, 2), np.subtract(tries, hits) / 2
    rate = stats.beta.ppf(_CONFIDENCE, paired_hits + 1, np.maximum(paired_misses, 1e-3))
    return with_slack(rate)


def _equal_pairs(codes: np.ndarray) -> int:
    sizes = np.bincount(codes)
    return int(np.sum(sizes * (sizes - 1)) // 2)


def decides(codes: np.ndarray, others: np.ndarray) -> bool:
    """Whether people who agree on `codes` always agree on `others`, and enough do to tell."""
    pairs = _equal_pairs(codes)
    by_luck = (2 * _equal_pairs(others) / len(others) ** 2) ** pairs
    return by_luck < 1e-6 and _equal_pairs(joined(codes, others)) == pairs


def chance_of_equal_rows(cells: np.ndarray) -> float:
    """The chance that two people have equal rows, which may be too small for any to be seen.

    `cells` is people × columns of codes. As many columns as some people still agree on form one
    half, which keeps columns that depend on each other together. The two halves' rates multiply.
    """
    columns = sorted((pd.factorize(column)[0] for column in cells.T), key=np.max, reverse=True)
    first = second = np.zeros(len(cells), int)
    for column in columns:
        wider = joined(first, column)
        if _equal_pairs(wider) >= _FEWEST_PAIRS_TO_COUNT:
            first = wider
        else:
            second = joined(second, column)
    pairs = max(1, len(cells) * (len(cells) - 1) // 2)
    return min(1, (_equal_pairs(first) + 1) / pairs) * min(1, (_equal_pairs(second) + 1) / pairs)


def modelled_rate(holdings: pd.DataFrame, cells: np.ndarray) -> float:
    """An honest row's chance of holding one of the real values, judged by the values' parts.

    `holdings` has a `value` and a `person` for each row of `cells`, which holds the value's parts.
    """
    apart = ~holdings.duplicated("value") & ~holdings.duplicated("person")
    expected = holdings["value"].nunique() * chance_of_equal_rows(cells[apart.to_numpy()])
    return float(-np.expm1(-_SLACK * expected))


def repeats(holdings: pd.DataFrame) -> int:
    """How many rows hold a value that another person holds too."""
    return int(np.sum(holdings.groupby("value")["person"].transform("nunique") > 1))


def match_rate(holdings: pd.DataFrame, cells: np.ndarray) -> float:
    """The same chance, raised to what real people's repeats show if those can be chance."""
    modelled, repeated = modelled_rate(holdings, cells), repeats(holdings)
    expected_pairs = modelled / _SLACK * len(holdings) / 2
    entered_twice = expected_pairs < _NO_PAIR_EXPECTED and repeated <= ENTERED_TWICE * len(holdings)
    if not repeated or entered_twice:
        return modelled
    return max(modelled, float(observed_rate(repeated, len(holdings))))


def standing_out(
    kind: str, links: pd.DataFrame, tries: int, yardstick: np.ndarray, least_scale: float
) -> Copies:
    """The highest links that `tries` honest rows would be least likely to have.

    `links` holds a synthetic `row`, the real `person` whom it is like, and a `score`. `yardstick`
    holds real rows' scores against other real people. Beyond the highest of those, the chance is
    taken to fall as fast as it does among them, and by e in `least_scale` at the fastest.
    """
    yardstick = np.sort(np.maximum(yardstick, 0))
    links = links[links["score"] > np.median(yardstick)]
    links = links.sort_values("score", ascending=False)
    scores = links.drop_duplicates("person")["score"].to_numpy()
    if not len(scores):
        return Copies(kind)
    tail = yardstick[-SCORES_IN_THE_TAIL:]
    scale = max(least_scale, np.mean(tail - tail[0]))
    rates = observed_rate(len(yardstick) - np.searchsorted(yardstick, scores), len(yardstick))
    rates *= np.exp(-np.maximum(scores - yardstick[-1], 0) / scale)
    chances = stats.binom.sf(np.arange(len(scores)), tries, rates)
    # Of equal chances, such as those too small for a float, the last names the most people.
    people = len(chances) - int(np.argmin(chances[::-1]))
    rows = np.unique(links.loc[links["score"] >= scores[people - 1], "row"])
    return Copies(kind, chances[people - 1], rows, people)
