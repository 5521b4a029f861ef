"""Aspects (coding rules). Their word lists are public, so they need no threshold."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from dptext._digests import digest_of
from dptext._measure.corpus import Corpus, UnitBlock
from dptext._measure.findings import Findings
from dptext._measure.games import (
    WORDS_OF_A_UNIT,
    Game,
    Run,
    given_words,
    planted_corpus,
    whole_allowance,
)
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
from dptext._pages.published import Published, beyond_doubt, largest_first, summed
from dptext._pages.sections import (
    Section,
)
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.counts import private_counts
from dptext._settings import Flag, Settings
from dptext._text.terms.aspects import BUILT_IN, AspectList, load_aspects

_TYPICAL_SHARE = 0.3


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


def _leaning_aspects(cells: pd.DataFrame, label: str) -> list[str]:
    """The aspects in which the label has a clearly larger part than in the others, most first."""
    own = cells["label"] == label
    numbers = cells[["count", "low", "high"]]
    leaning = {}
    for aspect in beyond_doubt(cells[own])["aspect"]:
        same = cells["aspect"] == aspect
        # The log of an odds ratio, whose error is that of the noise and of chance.
        corners = [
            summed(numbers[rows & columns]) for rows in (same, ~same) for columns in (own, ~own)
        ]
        counts = [max(count, margin, 1) for count, margin in corners]
        lean = math.log(counts[0] * counts[3] / (counts[1] * counts[2]))
        variance = sum(
            (margin / 1.96 / count) ** 2 + 1 / count
            for count, (_, margin) in zip(counts, corners, strict=True)
        )
        rest, rest_margin = corners[3]
        if rest > 2 * rest_margin and lean > max(3.5 * math.sqrt(variance), math.log(1.25)):
            leaning[aspect] = lean
    return sorted(leaning, key=leaning.__getitem__, reverse=True)


class AspectsSettings(Settings):
    aspects: Annotated[str | dict[str, list[str]] | None, Flag("X")] = Field(
        default=None, description=f"{', '.join(BUILT_IN)}, or a YAML file of `aspect: [words]`"
    )


class AspectsPart(Part):
    name = "aspects"
    title = Text.of("part.aspects.title")
    mechanism = Text.of("part.aspects.mechanism")
    share = 0.15
    settings = AspectsSettings
    measures = {
        "aspect_error": Measure("error", Text.of("measure.aspect_error"), "error of an aspect")
    }
    games = {"aspects": Game(_aspects_game, "counts")}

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
        assert recipe.needs.aspects
        names, n_labels = recipe.needs.aspects.names, len(recipe.labels)

        @corpus.remembering("aspects")
        def cells_of(block: UnitBlock) -> sparse.csr_array:
            at, aspect = corpus.lists["aspects"].entries(block.rows)
            cells = aspect.astype(int) * n_labels + corpus.labels[block.rows][at]
            return block.uses(at, cells, len(names) * n_labels) > 0

        typical = _TYPICAL_SHARE * found.writers.values
        counts = private_counts(
            corpus.blocks, cells_of, typical, allowance, len(names) * n_labels, recipe.by_author
        )
        labels, aspects = np.indices((n_labels, len(names))).reshape(2, -1)
        cells = {"label": np.array(recipe.labels)[labels], "aspect": np.array(names)[aspects]}
        found.tables["aspects"] = pd.DataFrame(cells | counts[aspects, labels].columns())

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        yield from super().score(released, truth)
        errors = count_errors(released["aspects"], truth.tables["aspects"])
        yield Score("aspect_error", "", errors.mean())

    def findings(self, bundle: Published, say: Wording) -> Iterator[Finding]:
        cells = bundle.tables["aspects"].replace({"aspect": aspect_names(bundle, say)})
        for label in bundle.told_labels:
            ranked = largest_first(cells[cells["label"] == label])
            sure, ahead = beyond_doubt(ranked)["aspect"], leaders(ranked)["aspect"]
            if sure.empty:
                continue
            if 0 < len(ahead) <= len(sure):
                said = [say("aspects.most", aspects=named(ahead, say))]
            else:
                said = [say("aspects.some", aspects=named(sure.head(MOST_NAMED), say))]
            if leaning := _leaning_aspects(cells, label)[:MOST_NAMED]:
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
        yield Section("aspects", title, [bars], introduction, order=30)


PART = AspectsPart()
