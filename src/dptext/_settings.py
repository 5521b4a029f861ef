"""How settings are declared. One pydantic field gives a config key, a keyword and a flag.

A field becomes a flag by having a `description`, which is the flag's help:

    top_k: Annotated[Count, Flag("K")] = Field(default=20, description="words for each label")
"""

import difflib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.fields import FieldInfo

from dptext._errors import DptextError


class Settings(BaseModel):
    """A group of settings. Unknown keys are refused, and YAML's 2026 can stand for "2026"."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


@dataclass(frozen=True)
class Flag:
    """How a field looks on the command line, where the defaults do not serve."""

    metavar: str = "NAME"
    name: str | None = None  # if it is not the field's
    is_repeated: bool = False
    takes_several: bool = False  # values after one flag, as in --known age city


def flag_of(field: FieldInfo) -> Flag:
    return next((each for each in field.metadata if isinstance(each, Flag)), Flag())


def flag_keys(model: type[BaseModel]) -> dict[str, str]:
    """Each flag's keyword, such as `top_k` or `by`, and the name of its field in `model`."""
    return {
        flag_of(field).name or key: key
        for key, field in model.model_fields.items()
        if field.description
    }


def as_flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message about a mistyped name, or "" if no known name is near it."""
    similar = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean {similar[0]}?" if similar else ""


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for keyword in given:
        if keyword not in known:
            raise DptextError(f"Unknown keyword `{keyword}`{nearest(keyword, known) or '.'}")


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


Whole = Annotated[int, BeforeValidator(_not_boolean)]
Count = Annotated[Whole, Field(ge=1)]
Number = Annotated[float, BeforeValidator(_not_boolean), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Proportion = Annotated[Positive, Field(le=1)]
OpenProportion = Annotated[Positive, Field(lt=1)]
