"""Everything that shapes the measurements apart from the data. All of it is public."""

from dataclasses import dataclass, field

from dptext._config.schema import Config, Mean, Release
from dptext._errors import DptextError
from dptext._input.groupings import Grouping, parse_groupings
from dptext._privacy.budget import Budget
from dptext._text.features import FeatureSpec
from dptext._text.tagging import Tagger
from dptext._text.terms.aspects import AspectList, load_aspects
from dptext._text.terms.term_rules import TermRules, load_term_rules

# Of `groups`: groups × (labels, words, aspects and the mean's two sums), over all columns.
MAX_GROUP_CELLS = 100_000
GROUP_WORDS = 120
MAX_CLASSES = 50
_SMALLEST_EPSILON, _LARGEST_EPSILON, _SMALLEST_DELTA = 1e-6, 1e9, 1e-12


@dataclass(frozen=True)
class Recipe:
    labels: tuple[str, ...]
    shares: dict[str, float]  # the weight of ρ for each part that is released
    unit: str = "review"
    top_k: int = 20
    words: str = "terms"
    tagger: Tagger = "dictionary"
    max_per_review: int = 5
    limit: int = 100
    rules: TermRules | None = None
    aspects: AspectList | None = None
    groupings: tuple[Grouping, ...] = ()
    mean: Mean | None = None
    classifier: str | None = None
    target: str | None = None  # None if the classifier tells every label apart
    known_words: frozenset[str] = field(default_factory=frozenset)  # public already, so free

    @property
    def wanted(self) -> FeatureSpec:
        """What has to be found in each review."""
        return FeatureSpec(
            tagger=self.tagger,
            max_keywords=self.max_per_review,
            keywords="counts" in self.shares and self.words == "keywords",
            vectors="classifier" in self.shares,
            rules=self.rules,
            phrases="phrases" in self.shares,
            aspects=self.aspects,
        )

    @property
    def by_author(self) -> bool:
        return self.unit == "author"

    @property
    def word_column(self) -> str:
        return "terms" if self.words == "terms" else "corrected"


def privacy_unit(setting: str, has_authors: bool) -> str:
    if setting == "author" and not has_authors:
        raise DptextError(
            "privacy.unit is `author`, but the data has no author column. Name one with "
            "--author-column or datasets.<name>.author_column, or set privacy.unit to `review`."
        )
    return "author" if has_authors and setting != "review" else "review"


def chosen_parts(config: Config, dataset: str) -> list[str]:
    """The parts that were asked for and those they need, or else all that the settings allow."""
    release, labels = config.release, config.dataset_settings(dataset).label_set
    lacking = {
        "aspects": not release.aspects and "word lists: give --aspects (config: release.aspects)",
        "groups": not release.groups and "groups: give --by (config: release.groups)",
        "mean": not release.mean and "a column and its bounds: give --mean (config: release.mean)",
        "classifier": len(labels) < 2 and "labels, so it cannot go with --no-labels",
    }
    known = list(release.shares.model_dump())
    if release.parts is None:
        return [part for part in known if not lacking.get(part)]
    for part in release.parts:
        if lacking.get(part):
            raise DptextError(f"The part `{part}` needs {lacking[part]}.")
    parts = set(release.parts)
    if parts & {"phrases", "pairs"} or ("classifier" in parts and release.classifier == "count_nb"):
        parts.add("counts")
    return [part for part in known if part in parts]


def make_recipe(config: Config, dataset: str, unit: str) -> Recipe:
    """Reads the user's word lists, and refuses settings that cannot be released."""
    settings, release = config.dataset_settings(dataset), config.release
    parts, weights = chosen_parts(config, dataset), release.shares.model_dump()
    shares = {part: weights[part] for part in parts}
    if release.classes == "all" and "classifier" in shares:
        shares["classifier"] *= min(len(settings.label_set), 3)  # It has that many more weights.
    if release.classifier == "count_nb":
        shares.pop("classifier", None)
    if "counts" not in shares:
        shares["totals"] = sum(shares.values()) / 20
    privacy, limit = config.privacy, config.privacy.max_terms_per_unit
    if release.words == "keywords":
        limit = privacy.keywords_per_author if unit == "author" else config.keywords.max_per_review
    elif unit == "author":
        limit = min(privacy.max_words_per_author or limit, limit)
    if release.words == "keywords" and "counts" in parts and config.terms.stop_words:
        raise DptextError(
            "terms.stop_words cannot keep a word out of --words keywords. Release terms, which is "
            "the default, or remove the list."
        )
    uses_terms = "phrases" in parts or "aspects" in parts
    uses_terms |= "counts" in parts and release.words == "terms"
    recipe = Recipe(
        labels=settings.label_set,
        shares={part: share / sum(shares.values()) for part, share in shares.items()},
        unit=unit,
        top_k=release.top_k,
        words=release.words,
        tagger=config.keywords.tagger,
        max_per_review=config.keywords.max_per_review,
        limit=limit,
        rules=load_term_rules(config.terms) if uses_terms else None,
        aspects=load_aspects(release.aspects) if release.aspects and "aspects" in parts else None,
        groupings=parse_groupings(release.groups) if "groups" in parts else (),
        mean=release.mean if "mean" in parts else None,
        classifier=release.classifier if "classifier" in parts else None,
        target=settings.target_label if release.classes == "two" else None,
    )
    _check_size(recipe)
    return recipe


def _check_size(recipe: Recipe) -> None:
    per_group = len(recipe.labels) + GROUP_WORDS * ("counts" in recipe.shares)
    per_group += len(recipe.aspects.names) if recipe.aspects else 0
    per_group += 2 * bool(recipe.mean)
    groups = sum(len(grouping.names) for grouping in recipe.groupings)
    if groups * per_group > MAX_GROUP_CELLS:
        raise DptextError(
            f"--by asks for {groups:,} groups of {per_group:,} cells each, over the limit of "
            f"{MAX_GROUP_CELLS:,} cells. List fewer groups, or use longer periods."
        )
    if recipe.classifier and recipe.target is None and len(recipe.labels) > MAX_CLASSES:
        raise DptextError(f"--classes all takes at most {MAX_CLASSES} labels. Merge some.")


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
        return Budget.within(epsilon, release.delta, selects="counts" in recipe.shares)
    # Editions may differ in their parts, so all of them set the same δ aside for selection.
    whole = Budget.within(epsilon, release.delta, selects=True)
    return whole if has_disjoint_editions(release, recipe.unit) else whole / (release.editions or 1)


def has_disjoint_editions(release: Release, unit: str) -> bool:
    """A review lies in one period, but an author may write in many."""
    return release.series is not None and release.period_column is not None and unit == "review"
