"""What a config may hold. The defaults of the study are in config.yaml."""

import math
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PrivateAttr,
    create_model,
    field_validator,
    model_serializer,
    model_validator,
)

from dptext._input.settings import InputSettings
from dptext._parts import OPTIONAL_PARTS
from dptext._settings import (
    Count,
    Flag,
    Number,
    OpenProportion,
    Positive,
    Proportion,
    Settings,
    Whole,
    distinct,
)
from dptext._text.terms.term_settings import TermSettings

BUILT_IN_DATASETS = ("sample", "jalan")
# A dataset's name is a folder name, and braces would be Snakemake wildcards.
UNSAFE_IN_NAME = re.compile(r"[/\\{}\x00-\x1f]|^[.\s]|\s$")

Method = Literal["article", "corrected"]
Weight = Annotated[Number, Field(ge=1e-6, le=1e6)]


class EpsilonEntry(Settings):
    value: Positive | None = None
    logspace: tuple[Positive, Positive, Annotated[Count, Field(ge=2, le=10_000)]] | None = None
    corrected_only: list[Positive] = []

    @model_validator(mode="before")
    @classmethod
    def _number_is_an_entry(cls, entry: Any) -> Any:
        if entry is None or entry == {}:
            raise ValueError("should be a number or {logspace: [from, to, n]}")
        return entry if isinstance(entry, dict) else {"value": entry}

    @model_serializer
    def _as_written(self) -> Any:
        entry = {name: value for name, value in self if value}
        return self.value if list(entry) == ["value"] else entry

    def values(self, method: str) -> list[float]:
        values = [self.value] if self.value else []
        if self.logspace:
            first, last, n = self.logspace
            step = math.log(last / first) / (n - 1)
            # Rounded, so that a cell keeps its seed on every platform and in every grid.
            values += [float(f"{first * math.exp(i * step):.6g}") for i in range(n)]
        return values + (self.corrected_only if method == "corrected" else [])


class Sweep(Settings):
    epsilons: list[EpsilonEntry] = Field(min_length=1)

    def grid(self, method: str = "corrected") -> list[float]:
        return sorted({value for entry in self.epsilons for value in entry.values(method)})

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if not self.grid("article"):
            raise ValueError("epsilons needs a number or a logspace entry")
        return self


class Dataset(InputSettings):
    path: str | None = None
    target: Annotated[str | None, Flag("LABEL")] = Field(
        default=None, description="the label that classifiers tell from the rest"
    )

    @model_validator(mode="after")
    def _target_is_a_label(self) -> Self:
        if self.target not in (None, *self.label_set) and not self.no_labels:
            raise ValueError(f"target should be one of the labels {', '.join(self.label_set)}")
        return self

    @property
    def target_label(self) -> str:
        usual = (self.target, "positive", self.label_set[0])
        return next(label for label in usual if label in self.label_set)


class Keywords(Settings):
    max_per_review: Annotated[Count, Field(le=100)] = 5
    tagger: Literal["ginza", "dictionary"] = Field(
        default="ginza",
        description="for keywords; dictionary is much faster. Terms are the same with both",
    )


class Privacy(Settings):
    unit: Literal["auto", "author", "review"] = "auto"
    max_words_per_author: Annotated[Count, Field(le=1000)] | None = None
    max_terms_per_unit: Annotated[Count, Field(le=1000)] = 100
    delta: Annotated[OpenProportion, Field(ge=1e-12)] = 1e-6

    @property
    def keywords_per_author(self) -> int:
        return self.max_words_per_author or 5


class Counts(Sweep):
    top_k: Annotated[list[Count], Field(min_length=1), AfterValidator(distinct)]
    repetitions: Count
    noise: Literal["pydp", "opendp", "seeded"]


class Model(Settings):
    name: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")
    factory: str | None = Field(default=None, pattern=r"^[\w.]+[:.]\w+$")
    options: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _expand_short_forms(cls, entry: Any) -> Any:
        if isinstance(entry, str):
            entry = {"factory": entry} if re.search("[:.]", entry) else {"name": entry}
        if isinstance(entry, dict) and isinstance(entry.get("factory"), str):
            return {"name": re.split("[:.]", entry["factory"])[-1], **entry}
        return entry

    @model_validator(mode="after")
    def _options_go_to_a_factory(self) -> Self:
        if self.options and not self.factory:
            raise ValueError("options are passed to a factory; built-in models take none")
        return self


class Classification(Sweep):
    repetitions: Count
    test_size: OpenProportion
    models: list[Model] = Field(min_length=1)

    @field_validator("models")
    @classmethod
    def _names_differ(cls, models: Sequence[Model]) -> Sequence[Model]:
        names = [model.name for model in models]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"listed twice: {', '.join(repeated)}")
        return models


class Advice(Settings):
    top_k: Count
    overlap: Proportion
    metric: Literal["accuracy", "balanced_accuracy", "auc"]
    quality: Proportion
    reliability: Proportion


class Attack(Sweep):
    trials: Annotated[Count, Field(ge=100)]


class Synthetic(Sweep):
    repetitions: Count


# Every part's weight in the budget, and every part's own settings.
Shares: Any = create_model(
    "Shares",
    __base__=Settings,
    **{part.name: (Weight, part.share) for part in OPTIONAL_PARTS},  # type: ignore[call-overload]
)
_PartSettings: Any = create_model(
    "PartSettings",
    __base__=tuple(
        part.settings for part in reversed(OPTIONAL_PARTS) if part.settings is not Settings
    ),
)


class Spending(Settings):
    """What a release pays, and to which ledger. The ε has no default: spending is a decision."""

    epsilon: Annotated[Positive | None, Flag("E")] = Field(
        default=None, description="the ε of this release"
    )
    budget: Annotated[Positive | None, Flag("B")] = Field(
        default=None, description="the total ε of all releases of this dataset"
    )
    delta: Annotated[OpenProportion, Flag("D")] = Field(
        default=1e-6, description="the δ of this release"
    )
    delta_budget: Annotated[OpenProportion | None, Flag("D")] = Field(
        default=None, description="the total δ (default: as recorded, or 1e-5)"
    )
    ledger: Annotated[str | None, Flag("PATH")] = Field(
        default=None,
        description="the ledger file (default: $DPTEXT_LEDGER, or else the user's data folder)",
    )
    edition: str | None = Field(
        default=None, description="such as 2026-04; each edition is drawn anew"
    )
    series: str | None = Field(
        default=None, description="pay --epsilon once for all the editions of this series"
    )
    editions: Annotated[Count | None, Flag("N")] = Field(
        default=None, le=1000, description="how many editions the series has"
    )
    period_column: Annotated[str | None, Flag("COL")] = Field(
        default=None, description="release only the rows dated within the edition"
    )


class About(Settings):
    """Free text for the label and the page."""

    publisher: Annotated[str | None, Flag("TEXT")] = Field(
        default=None, description="who publishes it"
    )
    purpose: Annotated[str | None, Flag("TEXT")] = Field(default=None, description="what it is for")
    contact: Annotated[str | None, Flag("TEXT")] = Field(
        default=None, description="where to ask about it"
    )
    settings_chosen: Annotated[str | None, Flag("TEXT")] = Field(
        default=None, description="how ε and the other settings were chosen"
    )


class Content(_PartSettings):
    """What a release holds."""

    parts: Annotated[
        Annotated[list[str], Field(min_length=1), AfterValidator(distinct)] | None, Flag("A,B")
    ] = Field(
        default=None,
        description=f"out of {', '.join(Shares.model_fields)} (default: all that apply)",
    )
    shares: Shares = Shares()
    words: Literal["terms", "keywords"] = Field(
        default="terms", description="all of a review's terms, or its top 5 keywords"
    )
    top_k: Annotated[Count, Flag("K")] = Field(
        default=20, description="words and phrases for each label"
    )

    @field_validator("parts", mode="before")
    @classmethod
    def _parts_as_a_list(cls, parts: Any) -> Any:
        return re.findall(r"[^,\s]+", parts) if isinstance(parts, str) else parts

    @field_validator("parts")
    @classmethod
    def _parts_exist(cls, parts: list[str] | None) -> list[str] | None:
        for part in set(parts or ()) - set(Shares.model_fields):
            raise ValueError(f"unknown part {part!r}; use {', '.join(Shares.model_fields)}")
        return parts


class Release(About, Content, Spending):
    """The config's section `release`."""


class Shards(Settings):
    tagging: Count
    fits: Count


class Config(Settings):
    dataset: str = Field(description="whose budget pays, and whose reading options apply")
    datasets: dict[str, Dataset]
    methods: Annotated[list[Method], Field(min_length=1), AfterValidator(distinct)]
    seed: Whole
    language: Literal["en", "ja"] = Field(default="en", description="of the figures")
    keywords: Keywords = Keywords()
    terms: TermSettings = TermSettings()
    privacy: Privacy = Privacy()
    counts: Counts
    classification: Classification
    advice: Advice
    attack: Attack
    synthetic: Synthetic
    release: Release = Release()
    shards: Shards
    # Set where `dataset` is only a file's stem. It is no key, so that no config can claim it.
    _is_named_after_file: bool = PrivateAttr(False)

    @field_validator("datasets")
    @classmethod
    def _names_are_folder_names(cls, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
        for name in datasets:
            if not name or UNSAFE_IN_NAME.search(name):
                raise ValueError(f"{name!r} cannot be a folder name; choose a plainer one")
        return datasets

    @property
    def dataset_is_named(self) -> bool:
        """Whether `dataset` was typed or configured, and is not just the stem of a file."""
        return not self._is_named_after_file

    def dataset_settings(self, name: str) -> Dataset:
        return self.datasets.get(name, Dataset())

    def is_built_in(self, name: str) -> bool:
        return name in BUILT_IN_DATASETS and self.dataset_settings(name).path is None
