"""Fitting the coder's models, on the banks' examples and nothing else."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from dptext._files import sha256
from dptext._progress import log
from dptext._text.meaning.bank import BANKS, MODELS, STANCES, TRADES, Bank, Example, read_bank
from dptext._text.meaning.clauses import Clauses
from dptext._text.meaning.evidence import PieceEvidence
from dptext._text.meaning.model import ClauseModel, fit
from dptext._text.meaning.stances import SIDES, STANCE_MODEL
from dptext._text.tagging import token_table

_SIDE_OF = {"none": "none", "complaint": "unhappy", "request": "unhappy", "praise": "happy"}
_DENIALS = {
    "(?<=[一-龥]{2}|れい)(でした|です|だった)$": (
        "ではありませんでした",
        "ではなかった",
        "ではない",
        "じゃない",
    ),
    "(?<=[一-龥し])かった(です)?$": ("くなかった", "くありませんでした", "くはない"),
}
# A bank with fewer sentences outside its themes borrows as many, or it would see themes everywhere.
_LEAST_OTHERS = 500


def _fitted(
    examples: Sequence[Example], classes: Sequence[int], *, reads_grammar: bool, strength: float
) -> ClauseModel:
    texts = [unicodedata.normalize("NFKC", example.text) for example in examples]
    clauses = Clauses(token_table(texts).combine_chunks().to_batches()[0])
    numbered = np.unique(classes, return_inverse=True)[1]
    return fit(
        PieceEvidence(clauses),
        clauses.whole_reviews,
        numbered,
        reads_grammar=reads_grammar,
        strength=strength,
    )


def fit_stances(banks: Sequence[Bank]) -> ClauseModel:
    """The model of SIDES, from every example of these banks."""
    examples = [example for bank in banks for example in bank.examples]
    examples += _denials(examples)
    sides = [SIDES.index(_SIDE_OF[example.stance]) for example in examples]
    return _fitted(examples, sides, reads_grammar=True, strength=10)


def _denials(examples: Sequence[Example]) -> list[Example]:
    """Short praise, denied by rule. Writers of examples seldom put a complaint that way."""
    short = [each.text for each in examples if each.stance == "praise" and len(each.text) <= 16]
    return [
        Example(re.sub(ending, denied[number % len(denied)], text), "complaint", None)
        for ending, denied in _DENIALS.items()
        for number, text in enumerate(text for text in short if re.search(ending, text))
    ]


def fit_trades(banks: Sequence[Bank]) -> ClauseModel:
    """The model that tells which of these banks a text belongs with."""
    examples = [example for bank in banks for example in bank.examples]
    trades = [number for number, bank in enumerate(banks) for _ in bank.examples]
    return _fitted(examples, trades, reads_grammar=False, strength=3)


def fit_themes(bank: Bank) -> ClauseModel:
    """A model whose first classes are the bank's themes. The others stand for no theme."""
    examples = list(bank.examples)
    examples += [Example(theme.title, theme.stance, at) for at, theme in enumerate(bank.themes)]
    if sum(example.theme is None for example in examples) < _LEAST_OTHERS:
        examples += _borrowed_others()
    classes = [
        len(bank.themes) + (*STANCES, "none").index(each.stance)
        if each.theme is None
        else each.theme
        for each in examples
    ]
    return _fitted(examples, classes, reads_grammar=False, strength=20)


def _borrowed_others() -> list[Example]:
    """Sentences of no theme, evenly from all the trades."""
    others = [each for bank in written_banks() for each in bank.examples if each.theme is None]
    return others[:: len(others) // (3 * _LEAST_OTHERS)]


def written_banks() -> list[Bank]:
    return [read_bank(str(BANKS / f"{trade}.yaml"), trade) for trade in TRADES]


def rebuild() -> None:
    """Fit and store every model. That of the stances is kept, unless its file has been removed."""
    banks = written_banks()
    for bank in banks:
        log.info("Fitting the themes of %s", bank.name)
        about = {
            "bank": sha256(BANKS / f"{bank.name}.yaml"),
            "themes": [asdict(theme) for theme in bank.themes],
        }
        fit_themes(bank).save(MODELS / f"{bank.name}.npz", about)
    log.info("Fitting the trades")
    fit_trades(banks).save(MODELS / "trades.npz", {})
    if not (MODELS / f"{STANCE_MODEL}.npz").exists():
        log.info("Fitting the stances")
        fit_stances(banks).save(MODELS / f"{STANCE_MODEL}.npz", {})


if __name__ == "__main__":
    logging.basicConfig(level="INFO", format="%(message)s")
    rebuild()
