"""What every part of a release says about itself. docs/architecture.md has a worked example."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import pandas as pd

from dptext._input.reviews import Reviews
from dptext._measure.corpus import Corpus
from dptext._measure.findings import Findings
from dptext._measure.games import Game
from dptext._measure.recipe import Needs, Recipe
from dptext._measure.scoring import (
    RELATIVE_ERROR,
    USELESS_ERROR,
    Score,
    Tables,
    Truth,
    relative_error,
)
from dptext._pages.forecasts import Measure
from dptext._pages.published import Published
from dptext._pages.results import Said
from dptext._pages.sections import Section, table_section
from dptext._pages.wording import Text, Wording
from dptext._privacy.accountant import Accountant, Allowance
from dptext._privacy.budget import Budget
from dptext._settings import Settings


class Part(ABC):
    """One thing that a release can hold. A part has no state: all it knows is passed to it.

    The attributes without a default and `measure` are required. The other methods suit a part
    with one table, named like the part, that has the column `count`. Wherever a method takes
    `settings`, that is the config's section `release`, with the part's own fields among the rest.
    """

    name: ClassVar[str]  # in --parts, in release.shares and in privacy.json
    title: ClassVar[Text]
    mechanism: ClassVar[Text]  # one line for the privacy label
    share: ClassVar[float]  # its default weight in the budget
    games: ClassVar[Mapping[str, Game]]  # for the attack, by name
    settings: ClassVar[type[Settings]] = Settings  # its config keys, keywords and flags
    measures: ClassVar[Mapping[str, Measure]] = {}  # those of its own that `score` gives
    draws_totals: ClassVar[bool] = False  # whether it fills `found.totals` itself
    is_scored_on_held_out: ClassVar[bool] = False  # by `score_held_out`, in place of `score`
    needs_one_question: ClassVar[bool] = False  # A release of several leaves the part out.
    # Whether its tables name the question. The page then gives it one question's rows at a time.
    is_by_question: ClassVar[bool] = False

    # Before anything is paid.

    def lack(self, settings: Any, labels: Sequence[str]) -> str | None:
        """What the user must give before this part can run. A default release then omits it."""
        return None

    def builds_on(self, settings: Any) -> tuple[str, ...]:
        """The earlier parts whose findings this one uses. They are released with it."""
        return ()

    def needs(self, settings: Any) -> Needs:
        """What has to be read from the file and found in its texts."""
        return Needs()

    def weight(self, settings: Any, labels: Sequence[str]) -> float:
        """Its weight in this release's budget, or 0 if it draws no noise."""
        return getattr(settings.shares, self.name)

    def check(self, recipe: Recipe) -> None:
        """Raise a `DptextError` if the recipe cannot be released."""
        return None

    def cautions(self, reviews: Reviews, recipe: Recipe, budget: Budget | None) -> Iterator[str]:
        """Warnings for the curator. They may hold secret values. A plan has no one `budget`."""
        yield from ()

    def choices(self, recipe: Recipe) -> dict[str, Any]:
        """The settings that shape this part's results, as JSON: change one, and it is paid anew."""
        return recipe.settings.model_dump(mode="json", include=set(self.settings.model_fields))

    # The release.

    @abstractmethod
    def measure(
        self, corpus: Corpus, recipe: Recipe, allowance: Allowance, found: Findings
    ) -> None:
        """Bound what each unit gives, draw noise through `allowance`, and add to `found`.

        This is the only method of a release that sees the corpus. Each of `found.tables` becomes
        a CSV file of the bundle.
        """

    def label_entries(self, found: Findings, recipe: Recipe) -> dict[str, Any]:
        """Keys of its own for privacy.json. A list is added to what earlier parts gave."""
        return {}

    def files(self, found: Findings, recipe: Recipe) -> dict[str, bytes]:
        """Further files of the bundle, by name, made from released values alone."""
        return {}

    # The page. Both methods are called for each language, and see only what the bundle stores.

    def findings(self, bundle: Published, say: Wording) -> Iterator[Said]:
        """What it says at the top of the page. Say nothing that the noise could explain."""
        yield from ()

    def sections(self, bundle: Published, say: Wording) -> Iterator[Section]:
        """Its sections, made of the pieces in `_pages`. Their charts are its figure files."""
        if self.name in bundle.tables:
            yield table_section(bundle, self.name, say(self.title), say)

    # The plan.

    def score(self, released: Tables, truth: Truth) -> Iterator[Score]:
        """How near the tables of one simulated release are to those without noise."""
        error = relative_error(released[self.name], truth.tables[self.name])
        yield Score(RELATIVE_ERROR, self.name, error)

    def score_held_out(
        self, train: Corpus, test: Corpus, recipe: Recipe, accountants: Sequence[Accountant]
    ) -> Iterator[list[Score]]:
        """For a model: its scores on `test`, when each accountant pays for learning `train`."""
        yield from ()

    def is_worth_its_share(self, means: pd.Series) -> bool:
        """Whether a plan should keep the part. `means` holds mean scores, by (measure, label)."""
        return means.get((RELATIVE_ERROR, self.name), 0) <= USELESS_ERROR
