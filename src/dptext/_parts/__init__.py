"""The parts of a release, one file each.

The flags, the request key, the plan, the privacy label, the page and the attack all follow from
the list below. `base.Part` says what a part declares.
"""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Any

from dptext._errors import DptextError
from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.questions import with_question_last
from dptext._measure.recipe import Recipe
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant

# In the order of measuring: a part may use the findings of those before it.
_FILES = (
    "totals",
    "counts",
    "phrases",
    "pairs",
    "aspects",
    "themes",
    "subjects",
    "mean",
    "groups",
    "classifier",
)
PARTS: dict[str, Part] = {name: import_module(f"dptext._parts.{name}").PART for name in _FILES}
# Every release holds the totals. The user chooses among the others.
_TOTALS, *OPTIONAL_PARTS = PARTS.values()


def chosen_parts(settings: Any, labels: Sequence[str]) -> list[Part]:
    """The parts that `settings.parts` names and those they build on, or else all that can run."""
    if settings.parts is None:
        return [part for part in OPTIONAL_PARTS if not part.lack(settings, labels)]
    names = set(settings.parts)
    for part in reversed(OPTIONAL_PARTS):
        if part.name in names:
            if lack := part.lack(settings, labels):
                raise DptextError(f"The part `{part.name}` needs {lack}.")
            names.update(part.builds_on(settings))
    return [part for part in OPTIONAL_PARTS if part.name in names]


def shares_of(parts: Sequence[Part], settings: Any, labels: Sequence[str]) -> dict[str, float]:
    """The share of ρ of each part that draws noise. They add up to 1."""
    weights = {part.name: part.weight(settings, labels) for part in parts}
    if not any(part.draws_totals for part in parts):
        weights[_TOTALS.name] = sum(weights.values()) * _TOTALS.share
    return {name: weight / sum(weights.values()) for name, weight in weights.items() if weight}


def parts_of(recipe: Recipe) -> list[Part]:
    return [PARTS[name] for name in recipe.parts]


def measure(
    corpus: Corpus, recipe: Recipe, accountant: Accountant, leaving: Collection[str] = ()
) -> Findings:
    """The only step that reads the data. A simulation may be `leaving` some shares unspent."""
    allowances, findings = accountant.allowances(recipe.shares), Findings()
    for name, part in PARTS.items():
        if name in allowances and name not in leaving:
            part.measure(corpus, recipe, allowances[name], findings)
    findings.tables = {name: with_question_last(own) for name, own in findings.tables.items()}
    return findings
