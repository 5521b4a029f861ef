"""Aspects (coding rules). Their word lists are public, so they need no threshold."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dptext._digests import digest_of
from dptext._measure.comparison import FALSE_ALARMS, Tally, gap, needed_gap
from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import (
    WORDS_OF_A_UNIT,
    Game,
    Run,
    given_words,
    planted_corpus,
    whole_allowance,
)
from dptext._measure.people import ItemsOf, Mentions
from dptext._measure.questions import for_each_question, in_each_question
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import Score, Tables, Truth, count_errors
from dptext._pages.charts.panels import (
    estimates,
    label_panels,
)
from dptext._pages.charts.tables import Bars
from dptext._pages.findings import (
    MOST_NAMED,
    Finding,
    leaders,
    named,
)
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published, beyond_doubt, largest_first
from dptext._pages.sections import Bullets, Details, Piece, Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.clipping import Clip
from dptext._privacy.noisy import Noisy
from dptext._settings import Flag, Settings
from dptext._text.terms.aspects import BUILT_IN, AspectList, load_aspects

_TYPICAL_SHARE = 0.3
_FOR_COMPARING = 0.25
_LEAST_ODDS_RATIO = 1.25


def aspect_items(corpus: Corpus, recipe: Recipe) -> tuple[pd.DataFrame, ItemsOf]:
    """The rows that name each aspect under each question, and their mentions."""
    assert recipe.needs.aspects
    rows = pd.DataFrame({"aspect": recipe.needs.aspects.names}, dtype="str")
    items_of = in_each_question(corpus, lambda own: own.lists["aspects"].entries, len(rows))
    return for_each_question(rows, recipe), items_of


def _leanings(divided: Noisy, false_alarm: float) -> np.ndarray:
    """Aspects × labels: how clearly a label has a larger part in an aspect than in the others.

    The values are standard errors, or 0 where noise and chance could explain the gap.
    """
    of_aspect = Noisy(divided.values, divided.errors).summed()
    own = Tally.of(divided, of_aspect[:, None])
    rest = own.others(axis=0)
    gaps = gap(own, rest)
    is_clear = gaps > needed_gap(gaps, gaps.size, false_alarm)
    matters = own.rate * (1 - rest.rate) > _LEAST_ODDS_RATIO * rest.rate * (1 - own.rate)
    return np.where(is_clear & matters, gaps, 0)


def _aspects_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit mentions several aspects of its own, again and again."""
    own = np.arange(len(planted) * WORDS_OF_A_UNIT).reshape(len(planted), -1)
    corpus = planted_corpus(planted, lambda unit: [{"aspects": own[unit].tolist()}] * 3)
    aspects = AspectList(tuple(map(str, own.flat)), ((),) * own.size)
    recipe = Recipe(("all",), {}, needs=Needs(aspects=aspects))

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words([])
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        return found.tables["aspects"]["count"].to_numpy().reshape(own.shape)

    return run


def aspect_names(bundle: Published, say: Wording) -> dict[str, str]:
    """What the page calls each aspect. A list is translated only if all of it can be."""
    stored = bundle.public.get("aspects") or ()
    if all(AspectList.title(name, "en").isascii() for name in stored):
        return {name: AspectList.title(name, say.language) for name in stored}
    return {name: name for name in stored}


def _word_lists(bundle: Published, say: Wording) -> Details:
    """The words that count as a mention of each aspect, where the bundle has them."""
    names = aspect_names(bundle, say)
    lines = [
        say("aspects.its_words", aspect=names[name], words="、".join(words))
        for name, words in (bundle.public.get("aspect_words") or {}).items()
    ]
    return Details(say("aspects.word_lists"), [Bullets(lines)] if lines else [])


def _rates_game(planted: np.ndarray, _: Budget) -> Run:
    """The same units, in the divided sums by which labels and groups are compared."""
    own = np.arange(len(planted) * WORDS_OF_A_UNIT).reshape(len(planted), -1)
    corpus = planted_corpus(planted, lambda unit: [{"aspects": own[unit].tolist()}] * 3)
    aspects_of = corpus.lists["aspects"].entries
    mentions = Mentions.of(corpus, aspects_of, own.size, corpus.labels, 1, "often")

    def run(accountant: Accountant) -> np.ndarray:
        divided = mentions.divide(np.array([1000]), whole_allowance(accountant))
        return divided.values.reshape(own.shape)

    return run


def _spare_cells_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit has a stratum to itself, and is so far over its bound that it fills spare cells."""
    n_units, ones = len(planted), np.ones(len(planted))
    own_stratum = sparse.diags_array(planted.astype(float))
    cells = sparse.hstack([own_stratum] * WORDS_OF_A_UNIT, format="csr")
    clip = Clip(ones, ones, 0 * ones, "never", np.ones((WORDS_OF_A_UNIT, n_units)))
    sums = clip.sums(cells)[0]

    def run(accountant: Accountant) -> np.ndarray:
        noisy = whole_allowance(accountant).gaussian("counts", sums).values
        counts, spare = np.split(noisy, [WORDS_OF_A_UNIT * n_units])
        return np.hstack([counts.reshape(-1, n_units).T, spare.reshape(n_units + 1, -1)[:-1]])

    return run


class AspectsSettings(Settings):
    aspects: Annotated[str | dict[str, list[str]] | None, Flag("X")] = Field(
        default=None, description=f"{', '.join(BUILT_IN)}, or a YAML file of `aspect: [words]`"
    )


class AspectsPart(Part):
    name = "aspects"
    title = Text.of("part.aspects.title")
    mechanism = Text.of("part.aspects.mechanism")
    share = 0.15
    is_by_question = True
    settings = AspectsSettings
    measures = {
        "aspect_error": Measure("error", Text.of("measure.aspect_error"), "error of an aspect")
    }
    games = {
        "aspects": Game(_aspects_game, "counts"),
        "rates": Game(_rates_game, "rates"),
        "spare_cells": Game(_spare_cells_game, "counts", units=500),
    }

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        return None if settings.aspects else "word lists: give --aspects (config: release.aspects)"

    def needs(self, settings: Any) -> Needs:
        return Needs(aspects=load_aspects(settings.aspects))

    def choices(self, recipe: Recipe) -> dict[str, Any]:
        """A user's list counts by its words, wherever they are kept."""
        assert recipe.needs.aspects
        named = recipe.settings.aspects
        return {"aspects": named if named in BUILT_IN else digest_of(recipe.needs.aspects.record())}

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        names, aspects_of = aspect_items(corpus, recipe)
        n_labels = len(recipe.labels)
        mentions = Mentions.of(
            corpus, aspects_of, len(names), corpus.labels, n_labels, found.repeats
        )
        typical = _TYPICAL_SHARE * found.writers.values
        if n_labels > 1:
            counts, divided = mentions.count_and_divide(typical, allowance, _FOR_COMPARING)
        else:
            counts = divided = mentions.count(typical, allowance)
        # An aspect is set against the others of its own question.
        leanings = [
            _leanings(divided[own], FALSE_ALARMS["aspects"] / recipe.n_questions)
            for own in np.split(np.arange(len(names)), recipe.n_questions)
        ]
        table = pd.DataFrame({"label": recipe.labels}, dtype="str").merge(names, how="cross")
        found.tables["aspects"] = table.assign(
            **counts.transposed().interval().within(found.label_sizes[:, None]).columns(),
            leaning=np.vstack(leanings).T.ravel().round(2),
        )

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        yield from super().score(released, truth)
        errors = count_errors(released["aspects"], truth.tables["aspects"])
        yield Score("aspect_error", "", errors.mean())

    def findings(self, bundle: Published, say: Wording) -> Iterator[Finding]:
        cells = bundle.tables["aspects"].replace({"aspect": aspect_names(bundle, say)})
        if "leaning" not in cells:  # Older bundles hold nothing that compares labels fairly.
            cells = cells.assign(leaning=0.0)
        for label in bundle.told_labels:
            ranked = largest_first(cells[cells["label"] == label])
            sure, ahead = beyond_doubt(ranked)["aspect"], leaders(ranked)["aspect"]
            if sure.empty:
                continue
            if 0 < len(ahead) <= len(sure):
                said = [say("aspects.most", aspects=named(ahead, say))]
            else:
                said = [say("aspects.some", aspects=named(sure.head(MOST_NAMED), say))]
            leaning = ranked[ranked["leaning"] > 0].nlargest(MOST_NAMED, "leaning")["aspect"]
            if len(leaning):
                reviews = bundle.looks[label].reviews
                said.append(say("aspects.leaning", aspects=named(leaning, say), reviews=reviews))
            yield Finding(say.sentences(said), label, order=30)

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        cells = bundle.tables["aspects"]
        cells = cells.assign(total=cells.groupby("aspect")["count"].transform("sum"))
        cells = cells.sort_values(["total", "aspect"], ascending=[False, True])
        cells = cells.replace({"aspect": aspect_names(bundle, say)})
        rows = {
            label: estimates(cells[cells["label"] == label], "aspect") for label in bundle.looks
        }
        title, measure = say("aspects.title"), bundle.measure(say)
        bars = Bars(
            file="aspects",
            title=title,
            heading=say("aspects.aspect"),
            measure=measure,
            panels=label_panels(bundle, rows, say),
        )
        introduction = say("aspects.introduction", measure=measure)
        pieces: list[Piece] = [bars] if bars.is_empty else [bars, _word_lists(bundle, say)]
        yield Section("aspects", title, pieces, introduction, order=30)


PART = AspectsPart()
