"""What parts share in their games for the attack: datasets with planted units.

Each planted unit has cells of its own, whose noise is independent, so one run is many trials. It
writes more than any bound allows, so that a bound that is not enforced shows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyarrow as pa

from dptext._measure.corpus import Corpus, Ratings, coded
from dptext._measure.findings import Findings, WordCounts
from dptext._measure.recipe import Rating
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.noisy import Noisy

# Spends the accountant's budget once, and gives units × their outputs.
Run = Callable[[Accountant], np.ndarray]

LIMIT, WORDS_OF_A_UNIT = 5, 6
RATING = Rating(column="rating", bounds=(1, 5))


@dataclass(frozen=True)
class Game:
    """Can an attacker tell from a part's outputs which units were planted in its input?"""

    # From whether each unit is planted, and the budget that the attacked draws get, to a run.
    build: Callable[[np.ndarray, Budget], Run]
    # The attacked draws, as the accountant names them. None: an event as rare as δ is sought.
    statistic: str | None
    units: int = 1000
    noise_factor: float = 1  # below 1 for a control, which the attack has to catch
    cost: int = 1  # divides the number of trials


def whole_allowance(accountant: Accountant) -> Allowance:
    return accountant.allowances({"attacked": 1})["attacked"]


def planted_corpus(planted: np.ndarray, reviews: Callable[[int], Sequence[dict]]) -> Corpus:
    """The corpus of the planted units.

    `reviews(unit)` gives that unit's reviews, each a dict of a `label` code and of lists such as
    `words`.
    """
    rows = [(unit, review) for unit in np.flatnonzero(planted).tolist() for review in reviews(unit)]
    lists = {
        name: pa.array([review[name] for _, review in rows], pa.list_(pa.array(example).type))
        for name, example in reviews(0)[0].items()
        if name != "label"
    }
    labels = np.array([review.get("label", 0) for _, review in rows], int)
    units = np.array([unit for unit, _ in rows], int)
    return Corpus(labels, units, LIMIT, *coded([pa.table(lists)], "words"))


def planted_ratings(planted: np.ndarray, others: int) -> Ratings:
    """A group for each unit, with `others` at the bottom of the range and the unit far over it."""
    own = np.repeat(np.flatnonzero(planted), 10)
    crowd = np.arange(others * len(planted))
    values = np.append(np.full(len(own), 500.0), np.full(len(crowd), 1.0))
    return Ratings(values, np.append(own, crowd + len(planted)), [np.append(own, crowd // others)])


def own_words(unit: int) -> list[str]:
    """Words that no other unit uses."""
    return [f"{unit:04}-{number}" for number in range(WORDS_OF_A_UNIT)]


def made_up_nouns(number: int) -> list[str]:
    """Up to 512 words that the dictionary takes for nouns."""
    return ["ザ" + "".join(kana) for kana in product("ガギグゲゴバビブ", repeat=3)][:number]


def is_among(words: Sequence[str], released: Sequence[str]) -> np.ndarray:
    """Words × 1: whether each was released."""
    known = set(released)
    return np.array([[word in known] for word in words])


def given_words(words: Sequence[str]) -> Findings:
    """Findings of one label, as if these words had been selected, with equal counts."""
    found = Findings()
    found.totals = found.writers = Noisy(np.full(1, 1000.0), 1)
    found.label_sizes = found.everyone = found.totals.interval()
    found.words = WordCounts(list(words), Noisy(np.full((len(words), 1), 100.0), 1), 0)
    return found
