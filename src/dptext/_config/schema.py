"""What a config may hold. The defaults are in config.yaml."""

import math
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from dptext._input.settings import InputSettings
from dptext._study.models.catalogue import BUILT_IN_NAMES
from dptext._text.terms.term_settings import TermSettings

BUILT_IN_DATASETS = ("sample", "jalan")
# A dataset's name is a folder name, and braces would be Snakemake wildcards.
UNSAFE_IN_NAME = re.compile(r"[/\\{}\x00-\x1f]|^[.\s]|\s$")


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


Number = Annotated[float, BeforeValidator(_not_boolean), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Proportion = Annotated[Positive, Field(le=1)]
OpenProportion = Annotated[Positive, Field(lt=1)]
Count = Annotated[int, BeforeValidator(_not_boolean), Field(ge=1)]
Method = Literal["article", "corrected"]
Weight = Annotated[Number, Field(ge=1e-6, le=1e6)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class EpsilonEntry(Section):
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


class Sweep(Section):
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
    target: str | None = None

    @model_validator(mode="after")
    def _target_is_a_label(self) -> Self:
        if self.target not in (None, *self.label_set) and not self.no_labels:
            raise ValueError(f"target should be one of the labels {', '.join(self.label_set)}")
        return self

    @property
    def target_label(self) -> str:
        usual = (self.target, "positive", self.label_set[0])
        return next(label for label in usual if label in self.label_set)


class Keywords(Section):
    max_per_review: Annotated[Count, Field(le=100)]
    tagger: Literal["ginza", "dictionary"]


class Privacy(Section):
    unit: Literal["auto", "author", "review"]
    max_words_per_author: Annotated[Count, Field(le=1000)] | None
    max_terms_per_unit: Annotated[Count, Field(le=1000)]
    delta: Annotated[OpenProportion, Field(ge=1e-12)]

    @property
    def keywords_per_author(self) -> int:
        return self.max_words_per_author or 5


class Counts(Sweep):
    top_k: Annotated[list[Count], Field(min_length=1), AfterValidator(_distinct)]
    repetitions: Count
    noise: Literal["pydp", "opendp", "seeded"]


class Model(Section):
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
    def _is_built_in_or_has_a_factory(self) -> Self:
        if self.factory is None and self.name not in BUILT_IN_NAMES:
            raise ValueError(
                f"unknown model {self.name!r}; use one of {', '.join(BUILT_IN_NAMES)}, "
                "or a factory such as 'my_module:my_function'"
            )
        if self.factory and self.name in BUILT_IN_NAMES:
            raise ValueError(f"{self.name!r} is a built-in model; give the factory another name")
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


class Advice(Section):
    top_k: Count
    overlap: Proportion
    metric: Literal["accuracy", "balanced_accuracy", "auc"]
    quality: Proportion
    reliability: Proportion


class Attack(Sweep):
    trials: Annotated[Count, Field(ge=100)]


class Synthetic(Sweep):
    repetitions: Count


class Mean(Section):
    column: str
    bounds: tuple[Number, Number]

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, entry: Any) -> Any:
        if not isinstance(entry, str):
            return entry
        if not (typed := re.fullmatch(r"(.+)[=＝](.+?)\.\.(.+)", entry)):
            raise ValueError("name the column and its bounds, as in 'rating=1..5'")
        return {"column": typed[1].strip(), "bounds": typed.group(2, 3)}

    @field_validator("bounds")
    @classmethod
    def _ascending(cls, bounds: tuple[float, float]) -> tuple[float, float]:
        if not 0 < bounds[1] - bounds[0] < math.inf:
            raise ValueError("should be [lowest, highest]")
        return bounds


class Shares(Section):
    """Every part that `parts` can name."""

    counts: Weight
    phrases: Weight
    pairs: Weight
    aspects: Weight
    mean: Weight
    groups: Weight
    classifier: Weight


class Release(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    epsilon: Positive | None
    budget: Positive | None
    delta: OpenProportion
    delta_budget: OpenProportion | None
    ledger: str | None
    edition: str | None
    series: str | None
    editions: Annotated[Count, Field(le=1000)] | None
    period_column: str | None
    parts: Annotated[list[str], Field(min_length=1), AfterValidator(_distinct)] | None
    words: Literal["terms", "keywords"]
    aspects: str | None
    groups: list[str]
    top_k: Count
    classes: Literal["two", "all"]
    classifier: Literal["vector_logistic", "count_nb"]
    mean: Mean | None
    shares: Shares
    synthetic_rows: Annotated[int, Field(ge=0, le=10_000_000)] | None
    publisher: str | None
    purpose: str | None
    contact: str | None
    settings_chosen: str | None

    @field_validator("parts", "groups", mode="before")
    @classmethod
    def _one_text_is_a_list(cls, value: Any, about: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        return re.findall(r"[^,\s]+", value) if about.field_name == "parts" else [value]

    @field_validator("parts")
    @classmethod
    def _parts_exist(cls, parts: list[str] | None) -> list[str] | None:
        for part in set(parts or ()) - set(Shares.model_fields):
            raise ValueError(f"unknown part {part!r}; use {', '.join(Shares.model_fields)}")
        return parts


class Shards(Section):
    tagging: Count
    fits: Count


class Config(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    dataset: str
    datasets: dict[str, Dataset]
    methods: Annotated[list[Method], Field(min_length=1), AfterValidator(_distinct)]
    seed: Annotated[int, BeforeValidator(_not_boolean)]
    language: Literal["en", "ja"]
    keywords: Keywords
    terms: TermSettings
    privacy: Privacy
    counts: Counts
    classification: Classification
    advice: Advice
    attack: Attack
    synthetic: Synthetic
    release: Release
    shards: Shards

    @field_validator("datasets")
    @classmethod
    def _names_are_folder_names(cls, datasets: dict[str, Dataset]) -> dict[str, Dataset]:
        for name in datasets:
            if not name or UNSAFE_IN_NAME.search(name):
                raise ValueError(f"{name!r} cannot be a folder name; choose a plainer one")
        return datasets

    def dataset_settings(self, name: str) -> Dataset:
        return self.datasets.get(name, Dataset())

    def is_built_in(self, name: str) -> bool:
        return name in BUILT_IN_DATASETS and self.dataset_settings(name).path is None
