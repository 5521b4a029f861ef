"""The study's audit of the keyword generator, and of controls whose answer is known.

Everything here reads true values and uses seeded noise: it is for the study, never for a release.

A row is the set of a label and keywords, at the Jaccard distance. Only some of the people train
the generator, so it has less data than a release's. Repetitions share one split and differ in
noise.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from dptext._audit.auditor import Auditor, Effort
from dptext._audit.verdicts import findings_table
from dptext._errors import DptextError
from dptext._measure.corpus import Corpus, coded
from dptext._measure.recipe import Recipe
from dptext._measure.synthetic.generator import generator_of
from dptext._pages.wording import Language
from dptext._parts import measure
from dptext._privacy.accountant import Accountant
from dptext._privacy.budget import Budget
from dptext._privacy.noise import SeededNoise
from dptext._progress import progress
from dptext._seeds import derive_seed
from dptext._study.synthetic.controls import changed_copy, partial_copy
from dptext._study.synthetic.keyword_rows import KeywordRows, Vocabulary
from dptext._study.synthetic.utility import Utility

# The people who train the generator, who are held out, and who supply the fresh rows.
_SHARES = (0.4, 0.3, 0.3)
_PARTS = {"counts": 5.0, "pairs": 1.0}
_EFFORT = Effort(synthetic_rows=4_000, real_rows=8_000, forest_rows=5_000, trees=10)
# Noise can shrink or swell the totals without limit; an audit needs rows, and has to finish.
_FEWEST_GENERATED_ROWS = 1_000
_MOST_GENERATED_PER_TRAINING_ROW = 2


def split_units(units: np.ndarray, seed: int) -> np.ndarray:
    """0 (training), 1 (held out) or 2 (fresh) for each row. A unit's rows stay together."""
    people, person = np.unique(units, return_inverse=True)
    turn = np.random.default_rng(derive_seed("synthetic split", seed)).permutation(len(people))
    return np.searchsorted(np.cumsum(_SHARES), (turn + 0.5) / len(people))[person]


class SyntheticStudy:
    """`reviews` has the columns `label`, `words` (a list) and `unit` (author code or row number).

    Each method returns a long table: `source, epsilon, repetition`, then the audit's columns.
    Utility rows have an empty verdict. No result depends on which others were asked for.
    """

    def __init__(
        self,
        reviews: pd.DataFrame,
        *,
        labels: Sequence[str],
        target: str,
        max_words: int,
        limit: int,
        delta: float,
        seed: int,
        unit: str = "review",
        language: Language = "en",
    ) -> None:
        if not {target, *reviews["label"]} <= set(labels):
            raise DptextError(f"The target and every label must be among {', '.join(labels)}.")
        self._labels, self._max_words = list(labels), max_words
        self._delta, self._seed, self._language = delta, seed, language

        words = [list(dict.fromkeys(row))[:max_words] for row in reviews["words"]]
        cells = np.array([row + [""] * (max_words - len(row)) for row in words], dtype=object)
        self._vocabulary = Vocabulary(labels, words)
        rows = self._vocabulary.encode(reviews["label"], cells.reshape(-1, max_words))
        units = reviews["unit"].to_numpy()
        part = split_units(units, seed)
        self._train, self._fresh = rows.take(part == 0), rows.take(part == 2)

        real, in_train = rows.take(part < 2), part[part < 2] == 0
        self._real_labels = [self._labels[code] for code in real.labels]
        self._real_words = self._vocabulary.spell(real)
        self._auditor = Auditor(
            self._vocabulary.records(real), in_train, units[part < 2], seed, _EFFORT
        )
        self._utility = Utility(
            self._vocabulary,
            self._train,
            rows.take(part == 1),
            units[part == 1],
            self._labels.index(target),
            np.random.default_rng(derive_seed("synthetic utility", seed)),
        )
        spelt = pa.table(
            {"words": pa.array(self._vocabulary.spell(self._train), pa.list_(pa.string()))}
        )
        self._corpus = Corpus(self._train.labels, units[part == 0], limit, *coded([spelt], "words"))
        self._recipe = Recipe(
            tuple(labels), _PARTS, unit, words="keywords", max_per_review=max_words
        )

    def audit_controls(self) -> pd.DataFrame:
        """Three copies, the generator without noise, and fresh real rows. ε is infinite."""
        rng = np.random.default_rng(derive_seed("synthetic controls", self._seed))
        controls = {
            "exact_copy": (self._train, None),
            "changed_copy": (changed_copy(self._train, rng), None),
            "partial_copy": (partial_copy(self._train, self._fresh, rng), None),
            "noiseless_generator": self._generate(math.inf, 0),
            "fresh_real": (self._fresh, None),
        }
        tables = [
            self._audit(source, math.inf, 0, rows, losses)
            for source, (rows, losses) in progress(list(controls.items()), "Audit controls")
        ]
        return pd.concat(tables, ignore_index=True)

    def audit_generator(self, epsilon: float, repetition: int) -> pd.DataFrame:
        epsilon, repetition = float(epsilon), int(repetition)  # The seeds depend on their types.
        rows, losses = self._generate(epsilon, repetition)
        return self._audit("generator", epsilon, repetition, rows, losses)

    def _generate(self, epsilon: float, repetition: int) -> tuple[KeywordRows, np.ndarray]:
        """Synthetic rows, and the generator's loss on the real ones."""
        cell = self._seed, epsilon, repetition
        noise = SeededNoise(derive_seed("synthetic noise", *cell))
        budget = Budget.within(epsilon, self._delta, selects=True)
        found = measure(self._corpus, self._recipe, Accountant(budget, noise))
        rng = np.random.default_rng(derive_seed("synthetic rows", *cell))
        generator = generator_of(found, self._recipe, rng)
        size = min(generator.default_rows, _MOST_GENERATED_PER_TRAINING_ROW * len(self._train))
        table = generator.sample(max(size, _FEWEST_GENERATED_ROWS), rng)
        rows = self._vocabulary.encode(table["label"], table.filter(like="word_").to_numpy())
        return rows, -generator.log_likelihood(self._real_labels, self._real_words)

    def _audit(
        self,
        source: str,
        epsilon: float,
        repetition: int,
        rows: KeywordRows,
        losses: np.ndarray | None,
    ) -> pd.DataFrame:
        records = self._vocabulary.records(rows)
        seed = derive_seed(self._seed, source, epsilon, repetition)
        findings = self._auditor.findings(records, seed, losses=losses)
        privacy = findings_table(findings, self._auditor.has_enough_rows(records), self._language)
        table = pd.concat([privacy, self._utility.table(rows, self._language)], ignore_index=True)
        cell = pd.DataFrame(
            {"source": source, "epsilon": epsilon, "repetition": repetition}, table.index
        )
        return cell.join(table).assign(synthetic_rows=len(rows))
