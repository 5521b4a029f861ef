"""The flags of `dptext report`, which are the keywords of `dptext.report` too."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from dptext._config.schema import About
from dptext._errors import DptextError
from dptext._settings import Flag, as_flag, check_keywords, flag_keys


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


_Texts = Annotated[list[Annotated[str, Field(pattern=r"\S")]], BeforeValidator(_as_list)]


class ReportSettings(About):
    """Whatever is not given stays as the bundle has it."""

    title: Annotated[str | None, Flag("TEXT")] = Field(default=None, description="of the page")
    language: Literal["en", "ja"] | None = Field(
        default=None, description="of the figures and the workbook (default: the bundle's)"
    )
    unit_word: Annotated[_Texts, Flag("WORD", is_repeated=True)] = Field(
        default=[],
        description="what is counted: 人 or 社 for the Japanese page, a plural such as companies "
        "for the English one; may be given for each",
    )
    leave_out: Annotated[_Texts, Flag("WORDS", is_repeated=True)] = Field(
        default=[],
        description="words to leave out of every file, with commas between them; may be repeated",
    )
    leave_out_file: Annotated[Path | None, Flag("FILE")] = Field(
        default=None, description="a file of such words, one a line"
    )
    name: Annotated[_Texts, Flag("TEXT", is_repeated=True)] = Field(
        default=[],
        description="what a comparison calls each bundle, once for each "
        "(default: its edition, or else its folder)",
    )


def report_settings(flags: dict[str, Any]) -> ReportSettings:
    check_keywords(flags, flag_keys(ReportSettings))
    try:
        return ReportSettings(**{key: value for key, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        is_blank = problem["type"] == "string_pattern_mismatch"
        cause = "it is empty" if is_blank else problem["msg"]
        raise DptextError(f"{as_flag(str(problem['loc'][0]))}: {cause}.") from None
