"""From a config to a recipe and a budget. Whatever cannot be released is refused here."""

import operator
from functools import reduce

from dptext._config.schema import Config, Release
from dptext._errors import DptextError
from dptext._measure.recipe import Needs, Recipe
from dptext._parts import chosen_parts, shares_of
from dptext._parts.base import Part
from dptext._privacy.budget import Budget
from dptext._text.terms.term_rules import TermRules, load_term_rules

_SMALLEST_EPSILON, _LARGEST_EPSILON, _SMALLEST_DELTA = 1e-6, 1e9, 1e-12


def _parts_of(config: Config, dataset: str) -> list[Part]:
    entry = config.dataset_settings(dataset)
    parts = chosen_parts(config.release, entry.label_set)
    if len(entry.questions) < 2:
        return parts
    for part in parts:
        if part.needs_one_question and config.release.parts is not None:
            raise DptextError(f"The part `{part.name}` needs one --text-column, not several.")
    return [part for part in parts if not part.needs_one_question]


def needs_of(config: Config, dataset: str) -> Needs:
    """What the chosen parts need, all together."""
    parts = _parts_of(config, dataset)
    return reduce(operator.or_, (part.needs(config.release) for part in parts))


def make_recipe(config: Config, dataset: str, unit: str) -> Recipe:
    """The recipe of the config's release, which protects `unit`. Reads the user's word lists."""
    release, entry = config.release, config.dataset_settings(dataset)
    parts, needs = _parts_of(config, dataset), needs_of(config, dataset)
    recipe = Recipe(
        labels=entry.label_set,
        shares=shares_of(parts, release, entry.label_set),
        unit=unit,
        top_k=release.top_k,
        words=release.words,
        tagger=config.keywords.tagger,
        max_per_review=config.keywords.max_per_review,
        limit=_word_limit(config, unit),
        rules=_term_rules(config, needs),
        target=entry.target_label,
        parts=tuple(part.name for part in parts),
        needs=needs,
        settings=release,
        questions=entry.questions,
    )
    for part in parts:
        part.check(recipe)
    return recipe


def _word_limit(config: Config, unit: str) -> int:
    privacy = config.privacy
    if config.release.words == "keywords":
        return privacy.keywords_per_author if unit == "author" else config.keywords.max_per_review
    if unit == "author" and privacy.max_words_per_author:
        return min(privacy.max_words_per_author, privacy.max_terms_per_unit)
    return privacy.max_terms_per_unit


def _term_rules(config: Config, needs: Needs) -> TermRules | None:
    """The user's rules for terms, or None if the release reads no terms."""
    reads_keywords = needs.words and config.release.words == "keywords"
    if reads_keywords and config.terms.stop_words:
        raise DptextError(
            "terms.stop_words cannot keep a word out of --words keywords. Release terms, which is "
            "the default, or remove the list."
        )
    if needs.phrases or needs.aspects or needs.subjects or (needs.words and not reads_keywords):
        return load_term_rules(config.terms)
    return None


def check_amounts(release: Release, epsilon: float) -> None:
    if not _SMALLEST_EPSILON <= epsilon <= _LARGEST_EPSILON or release.delta < _SMALLEST_DELTA:
        raise DptextError(
            f"A release needs an ε from {_SMALLEST_EPSILON:g} to {_LARGEST_EPSILON:g}, and a δ of "
            f"at least {_SMALLEST_DELTA:g}. Nothing was spent."
        )
    if (not release.series) != (release.editions is None) or release.series == "":
        raise DptextError(
            "A series needs both its name and its length: --series NAME --editions N."
        )


def budget_of(release: Release, recipe: Recipe, epsilon: float) -> Budget:
    """What one bundle may spend, if the request pays this ε."""
    if release.series is None:
        return Budget.within(epsilon, release.delta, selects=recipe.needs.selection)
    # Editions may differ in their parts, so all of them set the same δ aside for selection.
    whole = Budget.within(epsilon, release.delta, selects=True)
    return whole if has_disjoint_editions(release, recipe.unit) else whole / (release.editions or 1)


def has_disjoint_editions(release: Release, unit: str) -> bool:
    """A review lies in one period, but an author may write in many."""
    return release.series is not None and release.period_column is not None and unit == "review"
