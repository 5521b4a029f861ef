"""Themes: how many people say each thing of a public bank, such as 「すぐに壊れた」.

The themes are public cells, so they need no threshold and no δ. Wordings are merged by the coder,
a public function of one review, before anything is counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from dptext._digests import digest_of
from dptext._input.questions import Question
from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings, Topics
from dptext._measure.games import Game, Run, given_words, planted_corpus, whole_allowance
from dptext._measure.listing import stands_clear
from dptext._measure.people import ItemsOf, Mentions
from dptext._measure.questions import for_each_question, in_each_question
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import Score, Tables, Truth, share_found
from dptext._pages.charts.panels import estimates
from dptext._pages.charts.tables import Ranking
from dptext._pages.findings import about_share
from dptext._pages.forecasts import Measure
from dptext._pages.points import Point, stance_panels
from dptext._pages.published import Published, beyond_doubt
from dptext._pages.sections import Remark, Section
from dptext._pages.wording import Text, Wording
from dptext._parts.base import Part
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._privacy.counts import private_totals
from dptext._privacy.noisy import ratio
from dptext._settings import Flag, Settings
from dptext._text.meaning.accuracy import accuracy_of
from dptext._text.meaning.bank import STANCES, TRADES, Bank, Theme, bank_named
from dptext._text.meaning.stances import PRAISE
from dptext._text.meaning.themes import CODES_OF_A_BANK

_FOR_THE_VOTE, _FOR_THE_UNTHEMED = 0.08, 0.04
# A bank is used if it fits this share of those who take any stance, and noise cannot explain that.
_LEAST_SHARE_OF_VOTES, _VOTES_CLEAR = 0.15, 2.5
_TYPICAL_SHARE = 0.02
_COLUMNS = ["theme", "stance", "aspect", "count", "low", "high", "clear", "english", "example"]


def _named(settings: Any) -> str:
    """The setting, or what stands for it: the trade of --aspects, and else `auto`."""
    return settings.themes or (settings.aspects if settings.aspects in TRADES else "auto")


def _vote(corpus: Corpus, n_banks: int, allowance: Allowance) -> int | None:
    """The bank that fits the most reviews best, if any does. A unit's reviews share its vote."""
    no_bank, abstains = n_banks, n_banks + 1
    ballots = np.where(corpus.lists["stances"].lengths > 0, no_bank, abstains)
    # Of a review's several answers, the first that fits a bank decides.
    fits = corpus.lists["best_bank"]
    ballots[fits.lengths > 0] = fits.codes[fits.starts[:-1][fits.lengths > 0]]
    votes = private_totals(ballots, n_banks + 2, corpus.units, allowance, "vote")
    best = int(votes.values[:n_banks].argmax())
    needed = max(_LEAST_SHARE_OF_VOTES * votes.values[:abstains].sum(), _VOTES_CLEAR * votes.scale)
    return best if votes.values[best] > needed else None


def _themes_of(corpus: Corpus, bank: int) -> ItemsOf:
    def themes_of(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places, codes = corpus.lists["themes"].entries(rows)
        banks, themes = np.divmod(codes, CODES_OF_A_BANK)
        return places, np.where(banks == bank, themes, -1)

    return themes_of


def _unthemed(corpus: Corpus, bank: Bank, themes_of: ItemsOf, allowance: Allowance) -> pd.DataFrame:
    """Of the people who complain or ask, those of whom no theme took a complaint or a request."""
    rows = np.arange(len(corpus.labels))
    places, stances = corpus.lists["stances"].entries(rows)
    unhappy = corpus.units[places[stances != PRAISE]]
    places, themes = themes_of(rows)
    is_unhappy = np.array([theme.stance != "praise" for theme in bank.themes])
    themed = np.unique(corpus.units[places[(themes >= 0) & is_unhappy[themes]]])
    # A unit is in one of the two cells at most.
    sizes = np.array([len(np.setdiff1d(unhappy, themed)), len(themed)], float)
    counts = allowance.gaussian("unthemed", sizes)
    left, everyone = counts[:1].interval(), counts.reshaped(1, 2).summed().interval()
    shares = dict(zip(("share", "share_low", "share_high"), ratio(left, everyone), strict=True))
    table = pd.DataFrame(
        {**left.within(everyone).columns(), **everyone.columns("people"), **shares}
    )
    table.insert(0, "bank", bank.name)
    return table.round(4)


def _top_complaints(tables: Tables) -> list[tuple]:
    themes = tables["themes"]
    listed = themes[(themes["stance"] != "praise") & (themes["clear"] == 1)]
    return [(title,) for title in listed.sort_values("count", ascending=False)["theme"].unique()]


def _game_corpus(planted: np.ndarray, themes_of_unit: np.ndarray, votes: bool) -> Corpus:
    def reviews(unit: int) -> list[dict]:
        themes = themes_of_unit[unit].tolist()
        return [{"themes": themes, "stances": [0], "best_bank": [unit if votes else 0]}] * 3

    return planted_corpus(planted, reviews)


def _themes_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit states several themes of its own, again and again."""
    own = np.arange(len(planted) * 4).reshape(len(planted), -1)
    themes = tuple(Theme(str(code), "", "complaint", "", "") for code in own.flat)
    corpus = _game_corpus(planted, own, votes=False)
    recipe = Recipe(("all",), {}, needs=Needs(banks=(Bank("own", themes),)))

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words([])
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        return found.topics["theme"].counts.count.reshape(own.shape)

    return run


def _questions_game(planted: np.ndarray, _: Budget) -> Run:
    """Each unit states a theme of its own under each of several questions, again and again."""
    questions = tuple(map(Question, "abcd"))
    themes = tuple(Theme(str(unit), "", "complaint", "", "") for unit in range(len(planted)))
    corpus = _game_corpus(planted, np.arange(len(planted))[:, None], votes=False)
    corpus = replace(corpus, answers=[corpus.lists] * len(questions))
    recipe = Recipe(("all",), {}, needs=Needs(banks=(Bank("own", themes),)), questions=questions)

    def run(accountant: Accountant) -> np.ndarray:
        found = given_words([])
        PART.measure(corpus, recipe, whole_allowance(accountant), found)
        return found.topics["theme"].counts.count.reshape(len(questions), -1).T

    return run


def _vote_game(planted: np.ndarray, _: Budget) -> Run:
    """One unit, with many reviews, would tip a tie between two banks."""
    crowd = 2000
    voters = np.append(planted, np.ones(2 * crowd, bool))
    corpus = planted_corpus(
        voters, lambda unit: [{"stances": [0], "best_bank": [unit % 2]}] * (1 if unit else 10)
    )
    return lambda accountant: np.array([[_vote(corpus, 2, whole_allowance(accountant)) == 0]])


class ThemesSettings(Settings):
    themes: Annotated[str | None, Flag("X")] = Field(
        default=None,
        description=f"auto, none, {', '.join(TRADES)}, or a YAML file of your own themes "
        "(default: the trade that --aspects names, or else auto)",
    )


class ThemesPart(Part):
    name = "themes"
    title = Text.of("part.themes.title")
    mechanism = Text.of("part.themes.mechanism")
    share = 1.0
    is_by_question = True
    settings = ThemesSettings
    measures = {
        "theme_recall": Measure("share", Text.of("measure.theme_recall"), "top complaints named")
    }
    games = {
        "themes": Game(_themes_game, "counts", units=250),
        "themes_by_question": Game(_questions_game, "counts", units=250),
        "theme_vote": Game(_vote_game, "vote", units=1, cost=20),
    }

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        return "a bank, so it cannot go with --themes none" if settings.themes == "none" else None

    def needs(self, settings: Any) -> Needs:
        names = TRADES if _named(settings) == "auto" else (_named(settings),)
        return Needs(banks=tuple(map(bank_named, names)))

    def choices(self, recipe: Recipe) -> dict[str, Any]:
        """A user's bank counts by its content, and the default by what it stands for."""
        settings, bank = recipe.settings, recipe.needs.banks[0]
        if bank.examples:
            return {"themes": digest_of(bank.record())}
        is_default = _named(settings) == _named(settings.model_copy(update={"themes": None}))
        choices = {"themes": None if is_default else settings.themes}
        if is_default and "aspects" not in recipe.parts and settings.aspects in TRADES:
            choices["themes"] = settings.aspects
        return choices

    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        banks, chosen = recipe.needs.banks, 0
        if len(banks) > 1:
            for_vote, allowance = allowance.split(_FOR_THE_VOTE, 1 - _FOR_THE_VOTE)
            voted = _vote(corpus, len(banks), for_vote)
            if voted is None:
                found.unspent.append(allowance)
                found.tables["themes"] = for_each_question(pd.DataFrame(columns=_COLUMNS), recipe)
                return
            chosen = voted
        bank = banks[chosen]
        themes_of = in_each_question(corpus, partial(_themes_of, bank=chosen), len(bank.themes))
        table = pd.DataFrame(map(vars, bank.themes)).rename(columns={"title": "theme"})
        table = for_each_question(table, recipe)
        for_unthemed, for_counts = allowance.split(_FOR_THE_UNTHEMED, 1 - _FOR_THE_UNTHEMED)

        mentions = Mentions.overall(corpus, themes_of, len(table), found.repeats)
        counts = mentions.count(
            _TYPICAL_SHARE * found.totals.values.sum(keepdims=True), for_counts
        )[:, 0]
        people, is_clear = counts.interval().within(found.everyone), stands_clear(counts)
        table = table.assign(**people.columns(), clear=is_clear.astype(int))
        order = np.lexsort((-people.count, table["stance"].map(STANCES.index)))
        found.tables["themes"] = (
            table.iloc[order].filter([*_COLUMNS, "question"]).reset_index(drop=True)
        )
        found.tables["unthemed"] = _unthemed(corpus, bank, _themes_of(corpus, chosen), for_unthemed)
        found.bank = bank.name
        found.topics["theme"] = Topics(
            table.filter(["theme", "stance", "aspect", "question"]), themes_of, people, is_clear
        )

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        entry = {"bank": found.bank, "by_vote": len(recipe.needs.banks) > 1}
        return {"themes": entry | {"accuracy": accuracy_of(found.bank)}}

    def findings(self, bundle: Published, say: Wording) -> Iterator[Point]:
        for row in beyond_doubt(_shown(bundle, say)).itertuples():
            yield Point(
                key=("theme", row.theme, row.stance),
                statement=row.name,
                count=row.count,
                low=row.low,
                high=row.high,
                details=[say("themes.example", example=row.example)] if row.example else [],
            )

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        about, shown, title = bundle.privacy["themes"], _shown(bundle, say), say(self.title)
        if about["bank"] is None:
            yield Section("themes", title, [Remark(say("themes.no_bank"))], order=8)
            return
        rows = {stance: estimates(shown[shown["stance"] == stance], "name") for stance in STANCES}
        ranking = Ranking(
            file="themes",
            title=title,
            heading=say("themes.theme"),
            measure=bundle.measure(say),
            panels=stance_panels(rows, say),
        )
        introduction = [say("themes.introduction", bank=say(f"themes.bank.{about['bank']}"))]
        unthemed = bundle.tables["unthemed"].iloc[0]
        if unthemed["share_high"] - unthemed["share_low"] < 0.5:
            introduction.append(say("themes.unthemed", share=about_share(unthemed["share"], say)))
        pieces = [ranking, Remark(_accuracy(about["accuracy"], say))] if len(shown) else [ranking]
        yield Section("themes", title, pieces, say.sentences(introduction), order=4)

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        true = _top_complaints(truth.tables)[: truth.target_k]
        yield Score("theme_recall", "", share_found(true, _top_complaints(released)))

    def is_worth_its_share(self, means: pd.Series) -> bool:
        return means.get(("theme_recall", ""), 1) >= 0.1


def _shown(bundle: Published, say: Wording) -> pd.DataFrame:
    """The themes that stand clear of the noise, with their `name` in the page's language."""
    themes = bundle.rows("themes", clear=1)
    return themes.assign(name=themes["theme" if say.language == "ja" else "english"])


def _accuracy(measured: dict[str, Any] | None, say: Wording) -> str:
    if measured is None:
        return say("themes.unmeasured")
    texts = say(f"themes.judged_on.{measured['texts']}")
    return say(
        "themes.accuracy", texts=texts, precision=measured["precision"], recall=measured["recall"]
    )


PART = ThemesPart()
